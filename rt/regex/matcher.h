// One attempt at a match, and the memory that PCRE2 needs for it. A matcher belongs to one thread.
#pragma once

#include "rt/regex/search.h"

namespace clause::regex {

class Matcher {
 public:
  // Not an error of PCRE2's: the attempt needs more time or memory than a hurried matcher allows.
  static constexpr int kGaveUp = -1000;

  enum class Pace : std::uint8_t { kHurried, kPatient };

  explicit Matcher(Pace pace);

  bool is_hurried() const { return pace_ == Pace::kHurried; }

  // Looks for a match that starts between options.offset and `last_start`, in a subject that is known
  // to be valid. Gives the start and end of each group up to the last that is set, or PCRE2's error.
  std::expected<std::span<const std::size_t>, int> match(const Pattern& pattern, std::string_view subject,
                                                         const MatchOptions& options, std::size_t last_start);

 private:
  void make_room(std::uint32_t group_count);
  int run_machine_code(const pcre2_code* code, std::string_view subject, const MatchOptions& options);

  Pace pace_;
  Owned<pcre2_match_context, pcre2_match_context_free> context_;
  Owned<pcre2_match_data, pcre2_match_data_free> data_;
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack_;
};

}  // namespace clause::regex
