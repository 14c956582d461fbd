// A compiled regular expression. It starts on PCRE2's interpreter, and gets machine code once it has
// done enough work to repay that.
//
// Threads: any. PCRE2's JIT writes to the code that it compiles, so it is given code of its own,
//          which is published when it is complete.
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <atomic>
#include <expected>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clause::regex {

// The owner of an object of PCRE2's.
template <typename T, void (*Free)(T*)>
struct Freeing {
  void operator()(T* object) const { Free(object); }
};
template <typename T, void (*Free)(T*)>
using Owned = std::unique_ptr<T, Freeing<T, Free>>;

// In PCRE2's constants. Zero leaves a setting at its default.
struct CompileOptions {
  std::uint32_t flags = 0;
  std::uint16_t newline = 0;
  std::uint16_t backslash_r = 0;

  bool is_unicode() const { return (flags & PCRE2_UTF) != 0; }
};

struct CompileError {
  int code;  // PCRE2's
  std::size_t position;

  std::string message() const;
};

struct GroupName {
  std::string text;
  std::vector<std::uint32_t> groups;
};

class Pattern : public std::enable_shared_from_this<Pattern> {
 public:
  using Code = Owned<pcre2_code, pcre2_code_free>;

  // Each thread remembers its recent patterns. The result lives until this thread compiles another,
  // unless shared_from_this() keeps it.
  static std::expected<const Pattern*, CompileError> compile(std::string_view source, CompileOptions options);

  Pattern(std::string source, CompileOptions options, Code code);

  const pcre2_code* interpreted_code() const { return code_.get(); }
  // Null while the pattern has done little work, and if the JIT does not support it. `subject_bytes`
  // is how much the caller is about to search. Machine code cannot be anchored once it is made.
  const pcre2_code* machine_code(bool is_anchored, std::size_t subject_bytes) const;

  // In alphabetical order.
  const std::vector<GroupName>& names() const { return names_; }
  const GroupName* find_name(std::string_view text) const;

  std::uint32_t group_count() const { return group_count_; }
  std::uint32_t newline() const { return newline_; }
  std::uint32_t backslash_r() const { return backslash_r_; }
  bool has_crlf_newline() const;
  // Whether the option `unicode` was given. "(*UTF)" makes a pattern read UTF-8 without it.
  bool is_unicode() const { return options_.is_unicode(); }
  bool reads_utf8() const { return (all_flags_ & PCRE2_UTF) != 0; }
  bool is_anchored() const { return (all_flags_ & PCRE2_ANCHORED) != 0; }
  bool looks_behind() const { return looks_behind_; }
  // Whether a search that found nothing up to some position can go on as a new search from there.
  bool is_restartable() const { return is_restartable_; }
  // The byte that every match starts with, and one that every match needs, where PCRE2 knows of one.
  std::optional<char> first_byte() const;
  std::optional<char> required_byte() const;

 private:
  std::optional<char> fixed_byte(std::uint32_t type_item, std::uint32_t byte_item) const;

  struct MachineCode {
    std::atomic<std::size_t> work = 0;
    std::once_flag once;
    Code code;
  };

  std::string source_;
  CompileOptions options_;
  Code code_;
  std::uint32_t all_flags_;
  std::uint32_t group_count_;
  std::uint32_t newline_;
  std::uint32_t backslash_r_;
  bool looks_behind_;
  bool is_restartable_;
  bool may_ignore_case_;
  std::vector<GroupName> names_;
  mutable std::array<MachineCode, 2> machine_code_;  // as written, and anchored
};

// Such as "10.42 2022-12-11".
std::string library_version();

}  // namespace clause::regex
