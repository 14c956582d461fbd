// Compiling patterns, and each thread's cache of them.
#include "rt/regex/pattern.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "rt/base/check.h"

namespace clause::regex {
namespace {

constexpr std::size_t kMaxCachedPatterns = 512;
constexpr std::size_t kMaxCachedSourceBytes = std::size_t{256} << 10;

// Work is counted in bytes searched. The JIT takes about as long as interpreting this much.
constexpr std::size_t kWorkBeforeMachineCode = 8192;
constexpr std::size_t kWorkPerCall = 64;

constexpr std::size_t kMaxMessageBytes = 256;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

std::uint32_t number_info(const Pattern::Code& code, std::uint32_t item) {
  std::uint32_t value = 0;
  pcre2_pattern_info(code.get(), item, &value);
  return value;
}

std::expected<Pattern::Code, CompileError> compile_code(const std::string& source, CompileOptions options) {
  thread_local const Owned<pcre2_compile_context, pcre2_compile_context_free> context(
      pcre2_compile_context_create(nullptr));
  if (context == nullptr) runtime_failure("out of memory");
  pcre2_set_newline(context.get(), options.newline != 0 ? options.newline : PCRE2_NEWLINE_LF);
  pcre2_set_bsr(context.get(), options.backslash_r != 0 ? options.backslash_r : PCRE2_BSR_UNICODE);
  int error = 0;
  std::size_t position = 0;
  Pattern::Code code(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                                   options.flags | PCRE2_USE_OFFSET_LIMIT, &error, &position, context.get()));
  if (code == nullptr) return std::unexpected(CompileError{error, position});
  return code;
}

// "{0,3}" for "{,3}", and "{1,3}" for "{ 1, 3 }". Nothing, unless the text has the form of a quantifier.
std::optional<std::string> plain_quantifier(std::string_view braces) {
  std::string plain;
  bool follows_blank = false;
  for (const char character : braces) {
    const bool is_blank = character == ' ' || character == '\t';
    if (follows_blank && is_digit(character) && is_digit(plain.back())) return std::nullopt;
    if (!is_blank) plain.push_back(character);
    follows_blank = is_blank;
  }
  if (std::ranges::count(plain, ',') > 1 || std::ranges::none_of(plain, is_digit)) return std::nullopt;
  if (plain.starts_with("{,")) plain.insert(1, "0");
  return plain;
}

// OTP's PCRE2 reads "{,3}" and "{ 1, 3 }" as quantifiers, and versions before 10.43 as literal text. So
// they are respelled, but not in a class, a quotation or a comment. PCRE2 itself tells which is which:
// it refuses bounds that are out of order only where they are a quantifier. `source` is a valid pattern.
std::string with_plain_quantifiers(std::string source, CompileOptions options) {
  for (std::size_t open = source.find('{'); open != std::string::npos; open = source.find('{', open + 1)) {
    const std::size_t close = source.find_first_not_of("0123456789, \t", open + 1);
    if (close == std::string::npos || source[close] != '}') continue;
    const std::string braces = source.substr(open, close + 1 - open);
    const std::optional<std::string> plain = plain_quantifier(braces);
    if (!plain || plain == braces) continue;
    const auto probe = compile_code(source.substr(0, open) + "{2,1}", options);
    if (!probe && probe.error().code == PCRE2_ERROR_QUANTIFIER_OUT_OF_ORDER)
      source.replace(open, braces.size(), *plain);
  }
  return source;
}

// PCRE2's table is sorted by name. An entry is a group's number in two bytes, and then a C string.
std::vector<GroupName> read_names(const Pattern::Code& code) {
  const std::uint8_t* entry = nullptr;
  pcre2_pattern_info(code.get(), PCRE2_INFO_NAMETABLE, static_cast<void*>(&entry));
  std::vector<GroupName> names;
  for (std::uint32_t left = number_info(code, PCRE2_INFO_NAMECOUNT); left > 0; --left) {
    const std::string_view text = reinterpret_cast<const char*>(entry + 2);
    if (names.empty() || names.back().text != text) names.push_back({std::string(text), {}});
    names.back().groups.push_back(entry[0] << 8 | entry[1]);
    entry += number_info(code, PCRE2_INFO_NAMEENTRYSIZE);
  }
  return names;
}

// \G, the verbs and `firstline` depend on where the search began. A pattern that is only tried at the
// starts of lines, such as ".*x", would scan a long line again from each new beginning.
bool can_restart(std::string_view source, const Pattern::Code& code) {
  constexpr std::uint32_t kStartsLine = 2;
  return !source.contains("\\G") && !source.contains("(*") &&
         (number_info(code, PCRE2_INFO_ALLOPTIONS) & PCRE2_FIRSTLINE) == 0 &&
         number_info(code, PCRE2_INFO_FIRSTCODETYPE) != kStartsLine;
}

// It starts afresh when it is full, which costs a hit nothing.
class Cache {
 public:
  std::expected<const Pattern*, CompileError> get(std::string_view source, CompileOptions options) {
    key_.assign(reinterpret_cast<const char*>(&options), sizeof options).append(source);
    if (const auto found = patterns_.find(key_); found != patterns_.end()) return found->second.get();

    std::string text(source);
    auto code = compile_code(text, options);
    if (code) text = with_plain_quantifiers(std::move(text), options);
    if (text != source) code = compile_code(text, options);
    if (!code) return std::unexpected(code.error());
    if (patterns_.size() == kMaxCachedPatterns || source_bytes_ > kMaxCachedSourceBytes) {
      patterns_.clear();
      source_bytes_ = 0;
    }
    source_bytes_ += source.size();
    return (patterns_[key_] = std::make_shared<Pattern>(std::move(text), options, std::move(*code))).get();
  }

 private:
  static_assert(std::has_unique_object_representations_v<CompileOptions>);

  std::unordered_map<std::string, std::shared_ptr<Pattern>> patterns_;
  std::size_t source_bytes_ = 0;
  std::string key_;  // kept for its memory
};

}  // namespace

std::string CompileError::message() const {
  std::array<char, kMaxMessageBytes> text{};
  pcre2_get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(text.data()), text.size());
  return text.data();
}

std::expected<const Pattern*, CompileError> Pattern::compile(std::string_view source,
                                                             CompileOptions options) {
  thread_local Cache cache;
  return cache.get(source, options);
}

Pattern::Pattern(std::string source, CompileOptions options, Code code)
    : source_(std::move(source)),
      options_(options),
      code_(std::move(code)),
      all_flags_(number_info(code_, PCRE2_INFO_ALLOPTIONS)),
      group_count_(number_info(code_, PCRE2_INFO_CAPTURECOUNT)),
      newline_(number_info(code_, PCRE2_INFO_NEWLINE)),
      backslash_r_(number_info(code_, PCRE2_INFO_BSR)),
      looks_behind_(number_info(code_, PCRE2_INFO_MAXLOOKBEHIND) != 0),
      is_restartable_(can_restart(source_, code_)),
      may_ignore_case_((all_flags_ & PCRE2_CASELESS) != 0 || source_.contains("(?") ||
                       source_.contains('[') || source_.contains('|')),
      names_(read_names(code_)) {}

const pcre2_code* Pattern::machine_code(bool is_anchored, std::size_t subject_bytes) const {
  MachineCode& machine = machine_code_.at(is_anchored ? 1 : 0);
  if (machine.work.load(std::memory_order_relaxed) < kWorkBeforeMachineCode) {
    const std::size_t work = kWorkPerCall + subject_bytes;
    if (machine.work.fetch_add(work, std::memory_order_relaxed) + work < kWorkBeforeMachineCode)
      return nullptr;
  }
  std::call_once(machine.once, [&] {
    // Only the interpreter obeys these settings, or counts toward them as OTP does.
    if (source_.contains("(*LIMIT_") || source_.contains("(*NO_JIT)")) return;
    CompileOptions options = options_;
    if (is_anchored) options.flags |= PCRE2_ANCHORED;
    auto code = compile_code(source_, options);
    if (code && pcre2_jit_compile(code->get(), PCRE2_JIT_COMPLETE) == 0) machine.code = std::move(*code);
  });
  return machine.code.get();
}

// PCRE2 does not say whether the byte also stands for its other case, as it does in "(?i)a" and "[aA]".
std::optional<char> Pattern::fixed_byte(std::uint32_t type_item, std::uint32_t byte_item) const {
  if (number_info(code_, type_item) != 1) return std::nullopt;
  const std::uint32_t byte = number_info(code_, byte_item);
  if (may_ignore_case_ && byte >= 'A') return std::nullopt;
  return static_cast<char>(byte);
}

std::optional<char> Pattern::first_byte() const {
  return fixed_byte(PCRE2_INFO_FIRSTCODETYPE, PCRE2_INFO_FIRSTCODEUNIT);
}

std::optional<char> Pattern::required_byte() const {
  return fixed_byte(PCRE2_INFO_LASTCODETYPE, PCRE2_INFO_LASTCODEUNIT);
}

const GroupName* Pattern::find_name(std::string_view text) const {
  const auto found = std::ranges::lower_bound(names_, text, {}, &GroupName::text);
  return found != names_.end() && found->text == text ? &*found : nullptr;
}

bool Pattern::has_crlf_newline() const {
  return newline_ == PCRE2_NEWLINE_CRLF || newline_ == PCRE2_NEWLINE_ANYCRLF || newline_ == PCRE2_NEWLINE_ANY;
}

std::string library_version() {
  std::array<char, kMaxMessageBytes> text{};
  pcre2_config(PCRE2_CONFIG_VERSION, text.data());
  return text.data();
}

}  // namespace clause::regex
