// Choosing between machine code and the interpreter, and the limits that each runs under.
#include "rt/regex/matcher.h"

#include <algorithm>

#include "rt/base/check.h"

namespace clause::regex {
namespace {

// OTP's limit on both steps and depth.
constexpr std::uint32_t kDefaultLimit = 10'000'000;
// PCRE2 counts steps afresh at each starting position, so the positions of an attempt share these.
constexpr std::size_t kHurriedSteps = std::size_t{1} << 20;

// A matcher keeps the most memory that it ever used. A hurried one lasts as long as its thread.
constexpr std::size_t kHurriedBytes = std::size_t{1} << 20;
constexpr std::size_t kPatientStackBytes = std::size_t{64} << 20;
constexpr std::size_t kFirstStackBytes = std::size_t{32} << 10;

PCRE2_SPTR code_units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

}  // namespace

Matcher::Matcher(Pace pace) : pace_(pace), context_(pcre2_match_context_create(nullptr)) {
  if (context_ == nullptr) runtime_failure("out of memory");
  if (is_hurried()) pcre2_set_heap_limit(context_.get(), kHurriedBytes >> 10);
}

void Matcher::make_room(std::uint32_t group_count) {
  if (data_ != nullptr && pcre2_get_ovector_count(data_.get()) > group_count) return;
  data_.reset(pcre2_match_data_create(group_count + 1, nullptr));
  if (data_ == nullptr) runtime_failure("out of memory");
}

int Matcher::run_machine_code(const pcre2_code* code, std::string_view subject, const MatchOptions& options) {
  if (stack_ == nullptr) {
    // If this fails, PCRE2 uses a little of the C stack.
    stack_.reset(
        pcre2_jit_stack_create(kFirstStackBytes, is_hurried() ? kHurriedBytes : kPatientStackBytes, nullptr));
    pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
  }
  return pcre2_jit_match(code, code_units(subject), subject.size(), options.offset, options.flags,
                         data_.get(), context_.get());
}

std::expected<std::span<const std::size_t>, int> Matcher::match(const Pattern& pattern,
                                                                std::string_view subject,
                                                                const MatchOptions& options,
                                                                std::size_t last_start) {
  const bool is_anchored = (options.flags & PCRE2_ANCHORED) != 0;
  const std::size_t starts = is_anchored || pattern.is_anchored() ? 1 : last_start - options.offset + 1;
  const std::size_t full_limit = options.match_limit.value_or(kDefaultLimit);
  const std::size_t limit = is_hurried() ? std::min(full_limit, kHurriedSteps / starts) : full_limit;
  make_room(pattern.group_count());
  pcre2_set_match_limit(context_.get(), static_cast<std::uint32_t>(limit));
  pcre2_set_offset_limit(context_.get(), last_start < subject.size() ? last_start : PCRE2_UNSET);

  // Machine code counts steps in its own way and depth not at all, so a caller's limits rule it out.
  const pcre2_code* const machine_code =
      options.match_limit || options.depth_limit
          ? nullptr
          : pattern.machine_code(is_anchored, is_hurried() ? starts : kDefaultLimit);
  int result = machine_code != nullptr ? run_machine_code(machine_code, subject, options) : 0;
  if (machine_code == nullptr || result == PCRE2_ERROR_JIT_STACKLIMIT) {
    pcre2_set_depth_limit(context_.get(), options.depth_limit.value_or(kDefaultLimit));
    result = pcre2_match(pattern.interpreted_code(), code_units(subject), subject.size(), options.offset,
                         options.flags | PCRE2_NO_UTF_CHECK, data_.get(), context_.get());
  }

  if (result > 0)
    return std::span(pcre2_get_ovector_pointer(data_.get()), 2 * static_cast<std::size_t>(result));
  const bool gave_up = (result == PCRE2_ERROR_MATCHLIMIT && limit < full_limit) ||
                       (result == PCRE2_ERROR_HEAPLIMIT && is_hurried());
  return std::unexpected(gave_up ? kGaveUp : result);
}

}  // namespace clause::regex
