// Expands the macros of one form.
#include "jit/syntax/limits.h"
#include "jit/syntax/preprocess/arguments.h"
#include "jit/syntax/preprocess/macros.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

// `tokens` follow the parenthesis that opens a function's parameters.
std::int64_t count_parameters(Tokens tokens) {
  if (tokens.front().is(kRightParen)) return 0;
  std::int64_t count = 1;
  std::size_t depth = 1;
  for (const Token& token : tokens) {
    switch (token.kind) {
      case kLeftParen:
      case kLeftBrace:
      case kLeftBracket:
      case kLeftBits: ++depth; break;
      case kRightParen:
      case kRightBrace:
      case kRightBracket:
      case kRightBits: --depth; break;
      case kComma: count += depth == 1 ? 1 : 0; break;
      default: break;
    }
    if (depth == 0) break;
  }
  return count;
}

// Strings count by their length, since joining adjacent ones copies them.
std::size_t weight_of(Tokens tokens) {
  constexpr std::size_t kCharactersPerToken = sizeof(Token) / sizeof(char32_t);
  std::size_t weight = tokens.size();
  for (const Token& token : tokens)
    weight += token.is(kString) ? token.characters->size() / kCharactersPerToken : 0;
  return weight;
}

}  // namespace

Tokens Macros::expand(Tokens form) {
  pending_.assign(form.begin(), form.end());
  next_ = 0;
  barriers_.assign({0});
  output_.clear();
  size_limit_ = form.size() + kMaxExpandedTokens;
  while (next_ < pending_.size()) {
    while (pending_.size() - next_ <= barriers_.back()) barriers_.pop_back();
    const Token& token = pending_[next_++];
    if (token.is(kQuestion) && !upcoming().empty()) {
      // A copy, since the expansion overwrites it.
      const Token name = pending_[next_++];
      expand_use(name);
    } else {
      output_.push_back(token);
    }
  }
  fill_in_function();
  return output_;
}

Tokens Macros::upcoming() const {
  return Tokens(pending_).first(pending_.size() - barriers_.back()).subspan(next_);
}

void Macros::expand_use(const Token& name) {
  const std::optional<std::string_view> text = macro_name(unit_, name);
  if (!text)
    reject_form(name.location, "illegal macro call ?{}: a name must follow the ?",
                token_text(unit_.module, name));
  const auto found = macros_.find(*text);
  switch (found != macros_.end() ? found->second.kind : Kind::kUser) {
    case Kind::kFile:
      return output_.push_back(string_token(unit_.name_file(name.location.file), name.location));
    case Kind::kLine: return output_.push_back({kInteger, name.location, {Term::small(name.location.line)}});
    case Kind::kFunctionName: return output_.push_back({kFunctionName, name.location});
    case Kind::kFunctionArity: return output_.push_back({kFunctionArity, name.location});
    case Kind::kUser:
    case Kind::kPredefined: break;
  }
  if (found == macros_.end() || found->second.definitions.empty())
    reject_form(name.location, "macro '{}' is undefined", *text);
  expand_definition(found->second, *text, name.location);
}

void Macros::expand_definition(Macro& macro, std::string_view name, ast::Location location) {
  // If its only definition has no parameters, what follows a macro is not its arguments.
  const bool takes_arguments = macro.definitions.size() > 1 || macro.definitions.front().arity;
  const std::optional<MacroArguments> arguments =
      takes_arguments ? split_arguments(upcoming(), name, location) : std::nullopt;
  Definition* const definition = macro.find(arguments ? Arity(arguments->values.size()) : std::nullopt);
  if (definition == nullptr && !arguments) reject_form(location, "macro '{}' needs arguments", name);
  if (definition == nullptr)
    reject_form(location, "macro '{}' is not defined with {} argument(s)", name, arguments->values.size());
  ++search_count_;
  search_for_cycle(*definition, name, location, 0);

  if (arguments) {
    substitute(*definition, arguments->values, location);
    spend(arguments->token_count, location);
    next_ += arguments->token_count;
  } else {
    substitute(*definition, {}, location);
    barriers_.push_back(pending_.size() - next_);
  }
  push_front(substituted_);
}

// A token of the body takes the place of the use, or that of the last argument before it.
void Macros::substitute(const Definition& definition, std::span<const Tokens> arguments, ast::Location use) {
  const auto argument_for = [&](const Token& token) {
    const auto found = definition.parameter_index.find(token.variable);
    return found != definition.parameter_index.end() ? arguments[found->second] : Tokens();
  };
  const std::size_t form_size = output_.size() + pending_.size() - next_;
  ast::Location location = use;
  substituted_.clear();
  spend(weight_of(definition.body), use);
  for (Tokens body = definition.body; !body.empty(); body = body.subspan(1)) {
    const bool is_quoted =
        body.size() > 2 && body[0].is(kQuestion) && body[1].is(kQuestion) && body[2].is(kVariable);
    if (is_quoted) body = body.subspan(2);
    const Tokens argument = body.front().is(kVariable) ? argument_for(body.front()) : Tokens();
    if (argument.empty()) {
      substituted_.emplace_back(body.front()).location = location;
    } else if (is_quoted) {
      substituted_.push_back(stringify(argument, location));
    } else {
      spend(weight_of(argument), use);
      substituted_.insert(substituted_.end(), argument.begin(), argument.end());
      location = argument.back().location;
    }
    if (form_size + substituted_.size() > size_limit_)
      reject_form(use, "this form's macros expand to more than {} tokens", kMaxExpandedTokens);
  }
}

Token Macros::stringify(Tokens argument, ast::Location location) {
  std::string text;
  for (const Token& token : argument) {
    const std::string word = token_text(unit_.module, token);
    spend(word.size(), location);
    text += text.empty() ? word : ' ' + word;
  }
  return string_token(text, location);
}

void Macros::push_front(Tokens tokens) {
  if (tokens.size() > next_) {
    const std::size_t room = tokens.size() + pending_.size();
    pending_.insert(pending_.begin(), room, Token{});
    next_ += room;
  }
  next_ -= tokens.size();
  std::ranges::copy(tokens, pending_.begin() + static_cast<std::ptrdiff_t>(next_));
}

void Macros::fill_in_function() {
  const bool is_function = output_.size() > 2 && output_[0].is(kAtom) && output_[1].is(kLeftParen);
  std::optional<std::int64_t> arity;
  for (Token& token : output_) {
    if (!token.is(kFunctionName) && !token.is(kFunctionArity)) continue;
    if (!is_function)
      reject_form(token.location, "{} can only stand inside a function", token_text(unit_.module, token));
    if (!arity) arity = count_parameters(Tokens(output_).subspan(2));
    token = token.is(kFunctionName) ? Token{kAtom, token.location, {output_[0].value}}
                                    : Token{kInteger, token.location, {Term::small(*arity)}};
  }
}

}  // namespace clause::syntax
