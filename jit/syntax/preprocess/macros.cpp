// The table of macros.
#include "jit/syntax/preprocess/macros.h"

#include "jit/syntax/limits.h"
#include "jit/syntax/preprocess/arguments.h"
#include "jit/syntax/text.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

constexpr int kOtpRelease = 29;

Token atom_token(Term atom) { return {kAtom, {}, {atom}}; }

}  // namespace

std::optional<std::string_view> macro_name(const Unit& unit, const Token& token) {
  if (token.is(kVariable)) return unit.variable_name(token.variable);
  if (token.is(kAtom)) return atom_name(token.value);
  return std::nullopt;
}

Macros::Definition* Macros::Macro::find(Arity arity) {
  const auto found = std::ranges::find(definitions, arity, &Definition::arity);
  return found != definitions.end() ? &*found : nullptr;
}

Macros::Macros(Unit& unit) : unit_(unit) {
  macros_["FILE"].kind = Kind::kFile;
  macros_["LINE"].kind = Kind::kLine;
  macros_["FUNCTION_NAME"].kind = Kind::kFunctionName;
  macros_["FUNCTION_ARITY"].kind = Kind::kFunctionArity;
  for (const char* const name : {"MODULE", "MODULE_STRING", "BASE_MODULE", "BASE_MODULE_STRING"})
    macros_[name].kind = Kind::kPredefined;
  predefine("MACHINE", atom_token("BEAM"_atom));
  predefine("BEAM", atom_token("true"_atom));
  predefine("OTP_RELEASE", {kInteger, {}, {Term::small(kOtpRelease)}});
  define_feature_test("FEATURE_AVAILABLE", {.maybe_expr = true, .compr_assign = true});
  update_features();
}

void Macros::predefine(std::string_view name, Token value) {
  macros_[name] = {Kind::kPredefined, {Definition{.body = {value}}}};
}

void Macros::set_module(Term name) {
  predefine("MODULE", atom_token(name));
  predefine("MODULE_STRING", string_token(atom_name(name), {}));
}

void Macros::update_features() { define_feature_test("FEATURE_ENABLED", unit_.features); }

// NAME(X) becomes (false orelse (X) == one orelse (X) == another).
void Macros::define_feature_test(std::string_view name, Features features) {
  const Token parameter{.kind = kVariable, .variable = unit_.variable_id("X")};
  std::vector<Token> body{{kLeftParen}, atom_token("false"_atom)};
  for (const auto [feature, is_on] : kFeatureNames) {
    if (features.*is_on)
      body.insert(body.end(),
                  {{kOrelse}, {kLeftParen}, parameter, {kRightParen}, {kEqual}, atom_token(feature)});
  }
  body.push_back({kRightParen});
  undefine(name);
  define(name, {}, std::vector{parameter.variable}, body);
}

void Macros::define(std::string_view name, ast::Location location, const Parameters& parameters,
                    Tokens body) {
  Definition definition{.body = {body.begin(), body.end()}, .uses = uses_in(body)};
  if (parameters) {
    definition.arity = parameters->size();
    for (std::size_t i = 0; i < parameters->size(); ++i) definition.parameter_index[(*parameters)[i]] = i;
  }
  Macro& macro = macros_[name];
  if (macro.kind != Kind::kUser)
    reject_form(location, "macro '{}' is predefined, and cannot be redefined", name);
  if (macro.find(definition.arity) != nullptr) reject_form(location, "macro '{}' is already defined", name);
  macro.definitions.push_back(std::move(definition));
  ++generation_;
}

void Macros::undefine(std::string_view name) {
  macros_.erase(name);
  ++generation_;
}

bool Macros::is_defined(std::string_view name) const {
  const auto found = macros_.find(name);
  if (found == macros_.end()) return false;
  const Macro& macro = found->second;
  return macro.kind == Kind::kFile || macro.kind == Kind::kLine || !macro.definitions.empty();
}

std::vector<Macros::Use> Macros::uses_in(Tokens body) {
  std::vector<Use> uses;
  for (std::size_t i = 0; i + 1 < body.size(); ++i) {
    if (!body[i].is(kQuestion)) continue;
    const Token& token = body[++i];
    const std::optional<std::string_view> name = macro_name(unit_, token);
    if (!name) continue;
    const std::optional<MacroArguments> arguments =
        split_arguments(body.subspan(i + 1), *name, token.location);
    if (arguments) spend(arguments->token_count, token.location);
    uses.push_back({*name, arguments ? Arity(arguments->values.size()) : std::nullopt});
  }
  return uses;
}

void Macros::search_for_cycle(Definition& definition, std::string_view name, ast::Location location,
                              std::size_t depth) {
  if (definition.acyclic_in_generation == generation_) return;
  if (definition.searched_in == search_count_)
    reject_form(location, "macro '{}' is circular: it expands to itself", name);
  if (depth > kMaxNesting) reject_form(location, "macros are nested more than {} deep", kMaxNesting);
  spend(definition.uses.size(), location);
  definition.searched_in = search_count_;
  for (const Use& use : definition.uses) {
    const auto found = macros_.find(use.name);
    if (found == macros_.end()) continue;
    Definition* used = found->second.find(use.arity);
    if (used == nullptr) used = found->second.find(std::nullopt);
    if (used != nullptr) search_for_cycle(*used, use.name, location, depth + 1);
  }
  definition.acyclic_in_generation = generation_;
}

Token Macros::string_token(std::string_view text, ast::Location location) {
  spend(text.size(), location);
  const Characters characters = copy_all_to<char32_t>(unit_.module.arena, to_characters(text));
  return {.kind = kString, .location = location, .characters = copy_to(unit_.scratch, characters)};
}

void Macros::spend(std::size_t steps, ast::Location location) {
  steps_ += steps;
  if (steps_ > kMaxExpansionSteps)
    unit_.reporter.stop(
        location, fmt::format("this module's macros expand to more than {} tokens", kMaxExpansionSteps));
}

}  // namespace clause::syntax
