#include "jit/syntax/front_end.h"

#include "jit/syntax/check/checker.h"
#include "jit/syntax/preprocess/preprocessor.h"
#include "jit/syntax/text.h"
#include "rt/base/check.h"
#include "rt/term/construct.h"

namespace clause::syntax {
namespace {

Term name_from_file(Unit& unit, const std::filesystem::path& file) {
  return unit.atom(to_utf8(to_characters(file.stem().string()).substr(0, kMaxAtomCharacters)), {});
}

std::vector<Form> parse_forms(Unit& unit, Preprocessor& preprocessor, Parser& parser) {
  std::vector<Form> forms;
  const auto is_foreign = [&] {
    return forms.empty() && !preprocessor.has_seen_erlang() && !unit.sources.text(0).starts_with("#!");
  };
  const auto explain_if_foreign = [&] {
    if (!is_foreign() || unit.reporter.error_count() == 0) return;
    unit.reporter.keep_first_error("; nothing in this file reads as Erlang");
    throw ReadingStopped{};
  };
  try {
    for (Tokens tokens = preprocessor.next_form(); !tokens.empty(); tokens = preprocessor.next_form()) {
      try {
        forms.push_back(parser.parse_form(tokens));
      } catch (const FormError& error) {
        unit.reporter.error(error);
      }
    }
  } catch (const ReadingStopped&) {
    explain_if_foreign();
    throw;
  }
  explain_if_foreign();
  return forms;
}

// The one function eval/0.
std::vector<Form> parse_evaluation(Unit& unit, Preprocessor& preprocessor, Parser& parser) {
  const Tokens tokens = preprocessor.next_form();
  if (unit.reporter.error_count() > 0) throw ReadingStopped{};
  if (tokens.empty()) unit.reporter.stop({}, "there is no expression to evaluate");
  const ast::Location start = tokens.front().location;
  try {
    const ast::Clause clause{.location = start, .body = parser.parse_expressions(tokens)};
    if (const Tokens more = preprocessor.next_form(); !more.empty())
      reject_form(more.front().location,
                  "syntax error: expressions are separated by commas, not by full stops");
    const Term exports = list_of(unit.module.heap, tuple_of(unit.module.heap, "eval"_atom, Term::small(0)));
    return {AttributeForm{start, "export"_atom, exports},
            ast::Function{start, {"eval"_atom, 0}, {copy_to(unit.module.arena, clause), 1}}};
  } catch (const FormError& error) {
    unit.reporter.stop(error.location, error.message);
  }
}

enum class Content : std::uint8_t { kModule, kExpressions };

Result read(std::string bytes, const std::filesystem::path& file, const Options& options, Content content) {
  Result result{.module = std::make_unique<ast::Module>()};
  Unit unit(*result.module, options);
  unit.sources.add(file.string(), std::move(bytes), std::nullopt);
  try {
    if (content == Content::kExpressions) {
      unit.script_name = "clause_eval"_atom;
    } else if (options.is_program || unit.sources.text(0).starts_with("#!")) {
      unit.script_name = name_from_file(unit, file);
    }
    Parser parser(unit);
    Preprocessor preprocessor(unit, parser);
    const auto parse = content == Content::kModule ? parse_forms : parse_evaluation;
    const std::vector<Form> forms = parse(unit, preprocessor, parser);
    result.line_count = preprocessor.line_count();
    result.digest = unit.sources.digest();
    check_module(unit, forms, preprocessor.end_location(), result.digest);
  } catch (const ReadingStopped&) {
    check(unit.reporter.error_count() > 0, "reading stops only after an error");
  }
  result.provenance = std::move(unit.sources.provenance);
  result.diagnostics = unit.reporter.diagnostics(*result.module, unit.sources);
  if (unit.reporter.error_count() > 0) result.module.reset();
  return result;
}

}  // namespace

Result unreadable(const std::filesystem::path& file, std::string_view cause) {
  const std::string message = std::string("cannot read the file: ").append(cause);
  return {.diagnostics = {{Diagnostic::Severity::kError, file.string(), 0, 0, message}}};
}

Result read_module(const std::filesystem::path& file, const Options& options) {
  auto bytes = read_file(options.base_folder / file);
  return bytes ? read(std::move(*bytes), file, options, Content::kModule) : unreadable(file, bytes.error());
}

Result read_module_text(std::string_view text, const std::filesystem::path& file, const Options& options) {
  return read(std::string(text), file, options, Content::kModule);
}

Result read_expressions(std::string_view text, const Options& options) {
  return read(std::string(text), "-e", options, Content::kExpressions);
}

}  // namespace clause::syntax
