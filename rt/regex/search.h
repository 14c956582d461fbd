// One call of re:run: finding the first match of a pattern in a subject, or all of them.
//
// PCRE2 cannot be paused within a match. So a search advances by attempts that are each kept short,
// by trying a window of starting positions under a low match limit, and it can pause between two.
// If an attempt needs more, the caller must finish() the search on a thread that may take long.
//
// A search holds no term and no address in the subject, so that may move between two calls.
#pragma once

#include <boost/container/small_vector.hpp>
#include <chrono>
#include <optional>
#include <span>

#include "rt/regex/pattern.h"

namespace clause::regex {

struct MatchOptions {
  std::uint32_t flags = 0;  // PCRE2's
  std::size_t offset = 0;
  std::optional<std::uint32_t> match_limit;
  std::optional<std::uint32_t> depth_limit;
  bool is_global = false;
  bool reports_errors = false;
};

// The groups to record after the whole match, which always is.
struct Selection {
  struct Group {
    std::uint32_t number = UINT32_MAX;
    const GroupName* name = nullptr;  // if it has one, the first of its groups that is set
  };

  bool has_all = false;  // up to the last that is set
  boost::container::small_vector<Group, 4> groups;
};

struct Capture {
  std::int64_t start = -1;
  std::size_t size = 0;

  friend bool operator==(Capture, Capture) = default;
};

class Matcher;

class Search {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Status : std::uint8_t {
    kUnfinished,
    kNeedsThread,
    kFinished,
    kBadSubject,  // it is not UTF-8, or the offset is not at a character of it
    kOverMatchLimit,
    kOverDepthLimit,
  };

  // The pattern must outlive the search. If it reads UTF-8, the subject is checked from `unchecked_from`.
  Search(const Pattern& pattern, const MatchOptions& options, Selection selection,
         std::size_t unchecked_from);

  // Works for about `allowance` at most, and gives the time that it took.
  Clock::duration advance(std::string_view subject, Clock::duration allowance);
  // Works to the end under the full limits, unless it sees `is_abandoned` between two attempts.
  void finish(std::string_view subject, const std::atomic<bool>& is_abandoned);

  Status status() const { return status_; }
  const Pattern& pattern() const { return *pattern_; }

  // The matches are taken from the last to the first, as a list is built.
  bool has_matches() const { return !match_sizes_.empty(); }
  std::span<const Capture> last_match() const;
  void drop_last_match();

 private:
  void step(Matcher& matcher, std::string_view subject);
  void check_utf8(std::string_view subject);
  void seek(Matcher& matcher, std::string_view subject);
  bool skip_hopeless_text(std::string_view subject);
  void retry_empty_match(Matcher& matcher, std::string_view subject, std::size_t position);
  Status status_after(int error) const;
  void go_on_from(std::size_t position, std::string_view subject);
  Capture record(std::span<const std::size_t> offsets);

  const Pattern* pattern_;
  MatchOptions options_;  // its offset moves on from match to match
  Selection selection_;
  Status status_ = Status::kUnfinished;
  std::size_t unchecked_from_;
  std::size_t window_start_;                // no match starts between the offset and this
  std::optional<std::size_t> empty_match_;  // where one was found that is yet to be retried
  bool last_match_was_retry_ = false;
  boost::container::small_vector<Capture, 8> captures_;
  boost::container::small_vector<std::uint32_t, 2> match_sizes_;
};

}  // namespace clause::regex
