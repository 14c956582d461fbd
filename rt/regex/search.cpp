// The steps of a search: checking the subject, seeking a match, and retrying one that was empty.
#include "rt/regex/search.h"

#include <algorithm>

#include "rt/regex/matcher.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause::regex {
namespace {

constexpr std::size_t kWindowBytes = 8192;
constexpr std::size_t kCheckedBytesPerStep = std::size_t{256} << 10;
// A pattern that takes this long over one step is no guest for a worker.
constexpr auto kSlowStep = std::chrono::milliseconds(5);

bool is_inside_character(std::size_t position, std::string_view subject) {
  return position < subject.size() && is_utf8_continuation(static_cast<std::uint8_t>(subject[position]));
}

// The end of a piece of about `size` bytes from `start`, which splits no character and no CR LF.
std::size_t piece_end(std::string_view subject, std::size_t start, std::size_t size) {
  std::size_t end = start + size;
  if (end >= subject.size()) return subject.size();
  for (std::size_t i = 1; i < kMaxUtf8Bytes && is_inside_character(end, subject); ++i) ++end;
  return subject.substr(end - 1).starts_with("\r\n") ? end + 1 : end;
}

Capture capture_of(std::span<const std::size_t> offsets, std::size_t group) {
  if (group >= offsets.size() / 2 || offsets[2 * group] == PCRE2_UNSET) return {};
  const std::size_t end = offsets[2 * group + 1];
  // \K can put the start after the end.
  const std::size_t start = std::min(offsets[2 * group], end);
  return {static_cast<std::int64_t>(start), end - start};
}

Capture capture_of(std::span<const std::size_t> offsets, Selection::Group group) {
  if (group.name == nullptr) return capture_of(offsets, group.number);
  for (const std::uint32_t number : group.name->groups)
    if (const Capture capture = capture_of(offsets, number); capture.start >= 0) return capture;
  return {};
}

}  // namespace

Search::Search(const Pattern& pattern, const MatchOptions& options, Selection selection,
               std::size_t unchecked_from)
    : pattern_(&pattern),
      options_(options),
      selection_(std::move(selection)),
      unchecked_from_(pattern.reads_utf8() ? unchecked_from : SIZE_MAX),
      window_start_(options.offset) {}

Search::Clock::duration Search::advance(std::string_view subject, Clock::duration allowance) {
  thread_local Matcher matcher(Matcher::Pace::kHurried);
  const Clock::time_point start = Clock::now();
  Clock::duration spent{};
  do {
    step(matcher, subject);
    spent = Clock::now() - start;
  } while (status_ == Status::kUnfinished && spent < allowance);
  if (status_ == Status::kUnfinished && spent > allowance + kSlowStep) status_ = Status::kNeedsThread;
  return spent;
}

void Search::finish(std::string_view subject, const std::atomic<bool>& is_abandoned) {
  Matcher matcher(Matcher::Pace::kPatient);
  status_ = Status::kUnfinished;
  while (status_ == Status::kUnfinished && !is_abandoned.load(std::memory_order_relaxed))
    step(matcher, subject);
}

void Search::step(Matcher& matcher, std::string_view subject) {
  if (unchecked_from_ < subject.size()) check_utf8(subject);
  if (unchecked_from_ < subject.size() || status_ != Status::kUnfinished) return;

  if (options_.offset > subject.size()) {
    status_ = options_.is_global ? Status::kFinished : Status::kBadSubject;
  } else if (pattern_->reads_utf8() && is_inside_character(options_.offset, subject)) {
    status_ = Status::kBadSubject;
  } else if (empty_match_) {
    retry_empty_match(matcher, subject, *empty_match_);
  } else {
    seek(matcher, subject);
  }
}

void Search::check_utf8(std::string_view subject) {
  const std::size_t end = piece_end(subject, unchecked_from_, kCheckedBytesPerStep);
  if (!utf8_length(subject.substr(unchecked_from_, end - unchecked_from_))) status_ = Status::kBadSubject;
  unchecked_from_ = end;
}

// One memchr() can rule out many windows. False if it rules out all that is left.
bool Search::skip_hopeless_text(std::string_view subject) {
  if (window_start_ == options_.offset) {
    const std::optional<char> required = pattern_->required_byte();
    if (required && !subject.substr(window_start_).contains(*required)) return false;
  }
  if (const std::optional<char> first = pattern_->first_byte(); first && pattern_->is_restartable()) {
    const std::size_t position = subject.find(*first, window_start_);
    if (position == std::string_view::npos) return false;
    window_start_ = position;
  }
  return true;
}

void Search::seek(Matcher& matcher, std::string_view subject) {
  const bool has_windows = matcher.is_hurried() && subject.size() - window_start_ > kWindowBytes &&
                           !pattern_->is_anchored() && (options_.flags & PCRE2_ANCHORED) == 0;
  if (has_windows && !skip_hopeless_text(subject)) {
    status_ = Status::kFinished;
    return;
  }
  MatchOptions options = options_;
  options.offset = window_start_;
  if (window_start_ != options_.offset) options.flags &= ~PCRE2_NOTEMPTY_ATSTART;
  const std::size_t last_start =
      has_windows ? piece_end(subject, window_start_, kWindowBytes) : subject.size();

  const auto offsets = matcher.match(*pattern_, subject, options, last_start);
  if (!offsets) {
    if (offsets.error() != PCRE2_ERROR_NOMATCH || last_start == subject.size()) {
      status_ = status_after(offsets.error());
    } else if (pattern_->is_restartable()) {
      window_start_ = last_start;
    } else {
      status_ = Status::kNeedsThread;
    }
    return;
  }

  const Capture whole = record(*offsets);
  last_match_was_retry_ = false;
  if (!options_.is_global) {
    status_ = Status::kFinished;
  } else if (whole.size == 0) {
    empty_match_ = whole.start;
  } else {
    go_on_from(static_cast<std::size_t>(whole.start) + whole.size, subject);
  }
}

// As in Perl, a longer match at the same place is also a match.
void Search::retry_empty_match(Matcher& matcher, std::string_view subject, std::size_t position) {
  MatchOptions options = options_;
  options.flags |= PCRE2_ANCHORED | PCRE2_NOTEMPTY_ATSTART;
  if (const auto offsets = matcher.match(*pattern_, subject, options, subject.size())) {
    const std::size_t earlier_matches = match_sizes_.size();
    position += record(*offsets).size;
    last_match_was_retry_ = match_sizes_.size() != earlier_matches;
  } else if (const Status status = status_after(offsets.error()); status != Status::kFinished) {
    status_ = status;
    return;
  }
  const bool is_at_end = empty_match_ == subject.size();
  empty_match_.reset();
  go_on_from(is_at_end ? subject.size() + 1 : position, subject);
}

// Any other failure counts as no match.
Search::Status Search::status_after(int error) const {
  if (error == Matcher::kGaveUp) return Status::kNeedsThread;
  if (options_.reports_errors && error == PCRE2_ERROR_MATCHLIMIT) return Status::kOverMatchLimit;
  if (options_.reports_errors && error == PCRE2_ERROR_DEPTHLIMIT) return Status::kOverDepthLimit;
  return Status::kFinished;
}

// Moves on by a character at least.
void Search::go_on_from(std::size_t position, std::string_view subject) {
  if (position <= options_.offset) {
    const bool is_at_crlf =
        pattern_->has_crlf_newline() && subject.substr(options_.offset).starts_with("\r\n");
    position = options_.offset + (is_at_crlf ? 2 : 1);
    while (pattern_->reads_utf8() && is_inside_character(position, subject)) ++position;
  }
  options_.offset = window_start_ = position;
}

// Adds a match, unless it repeats the one before, and gives the whole of it.
Capture Search::record(std::span<const std::size_t> offsets) {
  const std::size_t first = captures_.size();
  const std::size_t leading_groups = selection_.has_all ? offsets.size() / 2 : 1;
  for (std::size_t group = 0; group < leading_groups; ++group)
    captures_.push_back(capture_of(offsets, group));
  for (const Selection::Group group : selection_.groups) captures_.push_back(capture_of(offsets, group));

  const std::span<const Capture> all(captures_.data(), captures_.size());
  const Capture whole = all[first];
  if (has_matches() && !last_match_was_retry_ &&
      std::ranges::equal(all.first(first).last(match_sizes_.back()), all.subspan(first))) {
    captures_.resize(first);
  } else {
    match_sizes_.push_back(static_cast<std::uint32_t>(all.size() - first));
  }
  return whole;
}

std::span<const Capture> Search::last_match() const {
  return std::span(captures_.data(), captures_.size()).last(match_sizes_.back());
}

void Search::drop_last_match() {
  captures_.resize(captures_.size() - match_sizes_.back());
  match_sizes_.pop_back();
}

}  // namespace clause::regex
