// The natives of the module `re`. OTP's own code builds replace and split on them.
//
// A compiled pattern is {re_pattern, GroupCount, IsUnicode, HasCrlfNewline, Resource}, with 0 or 1 for
// the flags. An exported one is {re_exported_pattern, Header, Source, Options, Code}. Importing always
// compiles the source, since PCRE2 trusts the code that it is given.
#include "rt/builtins/cause.h"
#include "rt/builtins/portions.h"
#include "rt/builtins/regex_run.h"
#include "rt/executor/mail.h"
#include "rt/term/construct.h"
#include "rt/term/map.h"
#include "rt/term/resource.h"
#include "rt/term/text.h"

namespace clause {
namespace {

using regex::Pattern;

constexpr std::size_t kPatternFields = 5;
constexpr std::size_t kTypicalPatternBytes = 1024;

// OTP's mark, then the checksum and the format version of the code, of which ours has none.
constexpr std::string_view kExportMark = "re-PCRE2";
constexpr std::size_t kExportHeaderBytes = 14;

struct PatternResource final : Resource {
  explicit PatternResource(const Pattern& compiled) : pattern(compiled.shared_from_this()) {}

  std::shared_ptr<const Pattern> pattern;
};

bool is_tagged(Term term, Term tag) {
  return is_tuple_of_size(term, kPatternFields) && term.as_tuple()[0] == tag;
}

Term pattern_term(Process& process, const Pattern& pattern) {
  const Term resource = make_resource<PatternResource>(process.heap, new_reference_number(process),
                                                       kTypicalPatternBytes, pattern);
  return tuple_of(process.heap, "re_pattern"_atom, Term::small(pattern.group_count()),
                  Term::small(pattern.is_unicode() ? 1 : 0), Term::small(pattern.has_crlf_newline() ? 1 : 0),
                  resource);
}

// Null, unless the term is a compiled pattern.
const Pattern* pattern_of(Term term) {
  if (!is_tagged(term, "re_pattern"_atom) || !term.as_tuple()[1].is_small()) return nullptr;
  const PatternResource* const resource = resource_of<PatternResource>(term.as_tuple().back());
  return resource != nullptr ? resource->pattern.get() : nullptr;
}

// Nothing, unless the term is text. PCRE2 itself says what is wrong with a binary that is not UTF-8.
std::optional<std::string> read_source(Process& process, Term source, regex::CompileOptions options) {
  std::string text;
  if (!append_regex_text(text, source, options.is_unicode())) return std::nullopt;
  if (options.is_unicode() && source.is_list() && !utf8_length(text)) return std::nullopt;
  charge_elements(process, text.size());
  return text;
}

Term error_term(Heap& heap, const regex::CompileError& error) {
  return tuple_of(heap, make_byte_list(heap, error.message()), size_term(error.position));
}

Term exported_term(Heap& heap, std::string_view source, Term option_list) {
  std::string header(kExportMark);
  header.resize(kExportHeaderBytes);
  return tuple_of(heap, "re_exported_pattern"_atom, make_binary(heap, header), make_binary(heap, source),
                  option_list, make_binary(heap, std::string_view()));
}

Term compile_with(Process& process, Term source, Term option_list) {
  Heap& heap = process.heap;
  const std::optional<RegexOptions> options = read_regex_options(option_list);
  if (!options || options->has_run_only_option) return bad_option(process);
  const std::optional<std::string> text = read_source(process, source, options->compile);
  if (!text) return process.badarg();
  const auto pattern = Pattern::compile(*text, options->compile);
  if (!pattern) return tuple_of(heap, "error"_atom, error_term(heap, pattern.error()));
  return tuple_of(
      heap, "ok"_atom,
      options->exports ? exported_term(heap, *text, option_list) : pattern_term(process, **pattern));
}

Term compile(Process& process, Term source) { return compile_with(process, source, Term::nil()); }

Term import_pattern(Process& process, Term exported) {
  if (!is_tagged(exported, "re_exported_pattern"_atom)) return process.badarg();
  const std::span<const Term> fields = exported.as_tuple();
  const std::optional<RegexOptions> options = read_regex_options(fields[3]);
  if (!is_binary(fields[1]) || !BinaryBytes(fields[1]).view().starts_with(kExportMark) ||
      !is_binary(fields[2]) || !options || options->has_run_only_option || !is_binary(fields[4]))
    return process.badarg();
  const auto pattern = Pattern::compile(BinaryBytes(fields[2]).view(), options->compile);
  return pattern ? pattern_term(process, **pattern) : process.badarg();
}

// A binary that starts on a byte, or none.
Term flat_subject(Process& process, Term subject, bool is_unicode) {
  if (is_binary(subject) && bit_address(subject) % 8 == 0) return subject;
  std::string bytes;
  if (!append_regex_text(bytes, subject, is_unicode)) return Term::none();
  charge_elements(process, bytes.size());
  return make_binary(process.heap, bytes);
}

// `checks_all` asks that even the part of the subject before the offset be valid.
Term run_pattern(Process& process, Term subject, const Pattern& pattern, const RegexOptions& options,
                 bool checks_all) {
  regex::Selection selection;
  const std::optional<CaptureFormat> format = read_capture(options, pattern, selection);
  const Term binary = flat_subject(process, subject, pattern.is_unicode());
  if (!format || binary.is_none()) return process.badarg();
  checks_all = checks_all || subject.is_list() || pattern.looks_behind();
  regex::Search search(pattern, options.match, std::move(selection), checks_all ? 0 : options.match.offset);
  return run_search(process, binary, search, *format);
}

// Beside a compiled pattern, the options for newlines may only repeat what it has.
bool agrees_with(const RegexOptions& options, const Pattern& pattern) {
  const regex::CompileOptions& asked = options.compile;
  return !options.has_compile_only_option && (asked.newline == 0 || asked.newline == pattern.newline()) &&
         (asked.backslash_r == 0 || asked.backslash_r == pattern.backslash_r());
}

Term run_with(Process& process, Term subject, Term expression, Term option_list) {
  const std::optional<RegexOptions> options = read_regex_options(option_list);
  if (!options || options->exports) return bad_option(process);
  if (const Pattern* const pattern = pattern_of(expression))
    return agrees_with(*options, *pattern) ? run_pattern(process, subject, *pattern, *options, false)
                                           : process.badarg();

  const std::optional<std::string> text = read_source(process, expression, options->compile);
  if (!text) return process.badarg();
  const auto pattern = Pattern::compile(*text, options->compile);
  if (pattern) return run_pattern(process, subject, **pattern, *options, expression.is_list());
  if (!options->match.reports_errors) return process.badarg();
  Heap& heap = process.heap;
  return tuple_of(heap, "error"_atom, tuple_of(heap, "compile"_atom, error_term(heap, pattern.error())));
}

Term run(Process& process, Term subject, Term expression) {
  return run_with(process, subject, expression, Term::nil());
}

// The flag lets OTP's global loop skip the check of UTF-8. Ours is native, so the check is always made.
Term internal_run(Process& process, Term subject, Term expression, Term option_list, Term is_first_call) {
  return is_boolean(is_first_call) ? run_with(process, subject, expression, option_list) : process.badarg();
}

Term inspect(Caller& caller, Term compiled, Term item) {
  const Pattern* const pattern = pattern_of(compiled);
  if (pattern == nullptr || item != "namelist"_atom) return caller.badarg();
  ListBuilder names(caller.heap);
  for (const regex::GroupName& name : pattern->names()) names.push(make_binary(caller.heap, name.text));
  return tuple_of(caller.heap, item, names.finish());
}

Term version(Caller& caller) { return make_binary(caller.heap, regex::library_version()); }

constexpr Builtin kRows[] = {
    builtin<"re", "compile", compile>(kImpure, Type::kTuple),
    builtin<"re", "compile", compile_with>(kImpure, Type::kTuple),
    builtin<"re", "import", import_pattern>(kImpure, Type::kTuple),
    long_builtin<"re", "run", run>(),
    long_builtin<"re", "run", run_with>(),
    long_builtin<"re", "internal_run", internal_run>(),
    builtin<"re", "inspect", inspect>(kReads, Type::kTuple),
    builtin<"re", "version", version>(kReads, Type::kBits),
};

}  // namespace

std::span<const Builtin> regex_builtins() { return kRows; }

}  // namespace clause
