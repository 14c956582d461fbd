// The walk through a module's files, and conditional compilation.
#include "jit/syntax/preprocess/preprocessor.h"

#include "jit/syntax/parse/attribute_values.h"
#include "jit/syntax/preprocess/condition.h"
#include "jit/syntax/preprocess/directive_reader.h"

namespace clause::syntax {

using enum TokenKind;

namespace {

bool has_outline_of_form(Tokens tokens) {
  if (tokens[0].is(kMinus)) return tokens[1].is(kAtom) && tokens[2].is(kLeftParen);
  return tokens[0].is(kAtom) && tokens[1].is(kLeftParen) &&
         std::ranges::find(tokens, kArrow, &Token::kind) != tokens.end();
}

}  // namespace

Preprocessor::Preprocessor(Unit& unit, Parser& parser) : unit_(unit), parser_(parser), macros_(unit) {
  if (!unit.script_name.is_none()) macros_.set_module(unit.script_name);
  for (const std::string& option : unit.options.defines) define_from_option(option);
  open(0, unit.module.files.front());
}

void Preprocessor::define_from_option(std::string_view option) {
  const std::string_view name = option.substr(0, option.find('='));
  const std::string_view value = option.substr(std::min(name.size() + 1, option.size()));
  const std::string text = to_utf8(to_characters(value.empty() ? "true" : value));
  try {
    if (!Scanner(unit_, text, 0).read_form(form_)) reject_form({}, "its value is blank");
    if (form_.error) throw FormError(*form_.error);
    const Tokens body = Tokens(form_.tokens).first(form_.tokens.size() - 1);
    const ast::Exprs exprs = parser_.parse_expressions(form_.tokens);
    if (exprs.size() != 1 || body.back().is(kDot) ||
        literal_term(unit_.module.heap, *exprs.front()).is_none())
      reject_form({}, "its value is not a term");
    macros_.define(name, {}, std::nullopt, body);
  } catch (const FormError& error) {
    unit_.reporter.stop({}, fmt::format("bad option -D {}: {}", option, error.message));
  }
}

void Preprocessor::open(std::uint32_t file, std::filesystem::path path) {
  const std::string_view text = unit_.sources.text(file);
  if (const std::optional<ast::Location> invalid = unit_.sources.find_invalid_byte(file)) {
    if (text.contains('\0')) unit_.reporter.stop({file, 0, 0}, "this is a binary file, not Erlang source");
    unit_.reporter.stop(*invalid,
                        "invalid UTF-8; a file in Latin-1 must start with the comment %% coding: latin-1");
  }
  files_.push_back({std::move(path), Scanner(unit_, text, file)});
}

void Preprocessor::close() {
  const OpenFile& file = files_.back();
  end_location_ = file.scanner.here();
  line_count_ += file.scanner.lines_read();
  for (const Conditional& conditional : file.conditionals)
    unit_.reporter.error(end_location_, "unterminated -{}: its -endif is missing",
                         atom_name(conditional.directive));
  files_.pop_back();
}

Tokens Preprocessor::next_form() {
  while (!files_.empty()) {
    if (!files_.back().scanner.read_form(form_)) {
      close();
      continue;
    }
    try {
      if (const Tokens form = handle_form(); !form.empty()) return form;
    } catch (const FormError& error) {
      unit_.reporter.error(error);
    }
  }
  return {};
}

bool Preprocessor::is_skipping() const {
  const std::vector<Conditional>& conditionals = files_.back().conditionals;
  return !conditionals.empty() && conditionals.back().state != Conditional::State::kReading;
}

// Empty if nothing is left for the parser.
Tokens Preprocessor::handle_form() {
  const Tokens tokens = form_.tokens;
  const bool has_name = tokens[0].is(kMinus) && (tokens[1].is(kAtom) || tokens[1].is_keyword());
  has_seen_erlang_ = has_seen_erlang_ || has_outline_of_form(tokens);
  if (form_.error) {
    if (!is_skipping()) unit_.reporter.error(*form_.error);
    return {};
  }
  if (has_name && obey_conditional(tokens.subspan(1))) return {};
  if (is_skipping() || (has_name && obey_directive(tokens.subspan(1)))) return {};
  const Tokens form = expand(tokens);
  note_attribute(form);
  return form;
}

Tokens Preprocessor::expand(Tokens tokens) { return form_.has_macros ? macros_.expand(tokens) : tokens; }

void Preprocessor::note_attribute(Tokens form) {
  const auto is_attribute = [&](Term name) { return form[0].is(kMinus) && form[1].is_atom(name); };
  if (is_attribute("module"_atom)) {
    if (form[2].is(kLeftParen) && form[3].is(kAtom)) macros_.set_module(form[3].value);
  } else if (!is_attribute("moduledoc"_atom) && !is_attribute("doc"_atom)) {
    may_switch_features_ = false;
  }
}

bool Preprocessor::obey_conditional(Tokens directive) {
  const Token& name = directive.front();
  std::vector<Conditional>& conditionals = files_.back().conditionals;
  switch (name.value.word()) {
    case "if"_atom.word():
    case "ifdef"_atom.word():
    case "ifndef"_atom.word(): open_conditional(directive); return true;
    case "elif"_atom.word():
    case "else"_atom.word():
    case "endif"_atom.word(): break;
    default: return false;
  }
  if (name.value != "elif"_atom && !is_skipping()) DirectiveReader(unit_, directive, "").expect(kDot);
  if (conditionals.empty())
    reject_form(name.location, "unbalanced -{}: no -if, -ifdef or -ifndef is open", atom_name(name.value));
  if (name.value == "endif"_atom) {
    conditionals.pop_back();
  } else {
    switch_branch(directive);
  }
  return true;
}

// If a condition is rejected, its branch is skipped.
void Preprocessor::open_conditional(Tokens directive) {
  using enum Conditional::State;
  const bool is_dead = is_skipping();
  Conditional& conditional = files_.back().conditionals.emplace_back(
      directive.front().value, is_dead ? kSkippingRest : kSeekingBranch);
  if (!is_dead && is_branch_taken(directive)) conditional.state = kReading;
}

void Preprocessor::switch_branch(Tokens directive) {
  using enum Conditional::State;
  const Token& name = directive.front();
  Conditional& conditional = files_.back().conditionals.back();
  if (conditional.state == kReading) conditional.state = kSkippingRest;
  if (conditional.has_else) reject_form(name.location, "-{} cannot follow -else", atom_name(name.value));
  conditional.has_else = name.value == "else"_atom;
  if (conditional.state == kSeekingBranch && (conditional.has_else || is_branch_taken(directive)))
    conditional.state = kReading;
}

bool Preprocessor::is_branch_taken(Tokens directive) {
  const Token& name = directive.front();
  if (name.value == "ifdef"_atom || name.value == "ifndef"_atom) {
    const std::string_view macro = DirectiveReader(unit_, directive, "(MACRO)").expect_only_macro_name();
    return macros_.is_defined(macro) == (name.value == "ifdef"_atom);
  }
  DirectiveReader(unit_, directive, "(Condition)").expect(kLeftParen);
  return condition_holds(unit_, macros_, parser_.parse_expressions(expand(directive.subspan(1))),
                         name.location);
}

}  // namespace clause::syntax
