// The directives that are not conditionals.
#include "jit/syntax/limits.h"
#include "jit/syntax/parse/attribute_values.h"
#include "jit/syntax/preprocess/directive_reader.h"
#include "jit/syntax/preprocess/include_path.h"
#include "jit/syntax/preprocess/preprocessor.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

std::vector<ast::VariableId> read_parameters(const Unit& unit, DirectiveReader& reader) {
  std::vector<ast::VariableId> parameters;
  if (reader.accept(kRightParen)) return parameters;
  boost::unordered_flat_set<ast::VariableId> seen;
  do {
    const Token& token = reader.expect(kVariable);
    if (!seen.insert(token.variable).second)
      reject_form(token.location, "macro parameter '{}' is named twice", unit.variable_name(token.variable));
    parameters.push_back(token.variable);
  } while (reader.accept(kComma));
  reader.expect(kRightParen);
  return parameters;
}

}  // namespace

bool Preprocessor::obey_directive(Tokens directive) {
  switch (directive.front().value.word()) {
    case "define"_atom.word(): define(directive); break;
    case "undef"_atom.word():
      may_switch_features_ = false;
      macros_.undefine(DirectiveReader(unit_, directive, "(MACRO)").expect_only_macro_name());
      break;
    case "include"_atom.word():
    case "include_lib"_atom.word(): include(directive); break;
    case "file"_atom.word(): rename_file(expand(directive)); break;
    case "feature"_atom.word(): switch_feature(directive); break;
    case "error"_atom.word():
    case "warning"_atom.word():
      may_switch_features_ = false;
      report(directive);
      break;
    default: return false;
  }
  return true;
}

void Preprocessor::define(Tokens directive) {
  DirectiveReader reader(unit_, directive, "(NAME, Body) or -define(NAME(Parameters), Body)");
  reader.expect(kLeftParen);
  const ast::Location location = reader.rest().front().location;
  const std::string_view name = reader.expect_macro_name();
  Macros::Parameters parameters;
  if (reader.accept(kLeftParen)) parameters = read_parameters(unit_, reader);
  reader.expect(kComma);

  // The body is anything up to the last three tokens: the parenthesis, the full stop and kNoMore.
  constexpr std::size_t kEndSize = 3;
  const Tokens end = directive.last(kEndSize);
  if (!end[0].is(kRightParen) || !end[1].is(kDot)) reader.reject(end[1]);
  macros_.define(name, location, parameters, reader.rest().first(reader.rest().size() - kEndSize));
}

void Preprocessor::include(Tokens directive) {
  DirectiveReader reader(unit_, directive, "(\"file\")");
  reader.expect(kLeftParen);
  const ast::Location location = reader.rest().front().location;
  const IncludeRequest request{reader.expect_string(), directive.front().value == "include_lib"_atom,
                               files_.back().path, files_.front().path};
  reader.expect_end();
  if (files_.size() > kMaxIncludeDepth)
    reject_form(location, "headers are nested more than {} deep; does \"{}\" include itself?",
                kMaxIncludeDepth, request.name);
  if (unit_.sources.text_count() > kMaxIncludes || unit_.sources.size_bytes() > kMaxSourceBytes)
    unit_.reporter.stop(location, fmt::format("a module is limited to {} includes and {} MB", kMaxIncludes,
                                              kMaxSourceBytes >> 20));

  const std::optional<std::filesystem::path> path = find_include(request, unit_.options);
  if (!path) reject_form(location, "cannot find the include file \"{}\"", request.name);
  auto bytes = read_file(unit_.options.base_folder / *path);
  if (!bytes) reject_form(location, "cannot read the include file \"{}\": {}", path->string(), bytes.error());
  unit_.sources.provenance.inclusions.push_back(
      {request.name, request.is_library, unit_.sources.text_of(location.file), digest_of(*bytes)});
  open(unit_.sources.add(path->string(), std::move(*bytes), location), *path);
}

void Preprocessor::rename_file(Tokens directive) {
  DirectiveReader reader(unit_, directive, "(\"name\", Line)");
  reader.expect(kLeftParen);
  std::string name = reader.expect_string();
  reader.expect(kComma);
  const std::uint32_t line = to_arity(reader.expect(kInteger).value);
  reader.expect_end();
  const ast::Location location = directive.front().location;
  files_.back().scanner.renumber(unit_.sources.rename(location, std::move(name), line), line - location.line);
}

void Preprocessor::switch_feature(Tokens directive) {
  DirectiveReader reader(unit_, directive, "(name, enable) or -feature(name, disable)");
  const Token& parenthesis = reader.expect(kLeftParen);
  const Term name = reader.expect(kAtom).value;
  reader.expect(kComma);
  const Term choice = reader.expect(kAtom).value;
  reader.expect_end();
  const ast::Location location = directive.front().location;
  if (!may_switch_features_)
    reject_form(location, "-feature must come before exports, records and functions");
  if (choice != "enable"_atom && choice != "disable"_atom) reader.reject(parenthesis);
  const auto* const feature = std::ranges::find(kFeatureNames, name, &FeatureName::name);
  if (feature == kFeatureNames.end()) reject_form(location, "there is no feature {}", show(name));
  unit_.features.*feature->is_on = choice == "enable"_atom;
  macros_.update_features();
}

void Preprocessor::report(Tokens directive) {
  const Token& name = directive.front();
  DirectiveReader reader(unit_, directive, "(Term)");
  reader.expect(kLeftParen);
  const ast::Exprs values = parser_.parse_expressions(expand(directive.subspan(1)));
  const Term value = values.size() == 1 ? literal_term(unit_.module.heap, *values.front()) : Term::none();
  if (value.is_none()) reader.reject(name);
  if (name.value == "error"_atom) reject_form(name.location, "-error({}).", show(value));
  unit_.reporter.warning(name.location, "-warning({}).", show(value));
}

}  // namespace clause::syntax
