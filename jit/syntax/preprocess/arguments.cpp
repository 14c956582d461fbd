#include "jit/syntax/preprocess/arguments.h"

#include "jit/syntax/reporter.h"

namespace clause::syntax {
namespace {

using enum TokenKind;

// The token that closes what `tokens` open, or kNoMore. For `fun (` it is kFun, which stands for
// not knowing yet whether this is a type, which has no `end`.
TokenKind closer_of(Tokens tokens) {
  switch (tokens.front().kind) {
    case kLeftParen: return kRightParen;
    case kLeftBrace: return kRightBrace;
    case kLeftBracket: return kRightBracket;
    case kLeftBits: return kRightBits;
    case kBegin:
    case kCase:
    case kCond:
    case kIf:
    case kMaybe:
    case kReceive:
    case kTry: return kEnd;
    case kFun:
      if (tokens.size() > 1 && tokens[1].is(kLeftParen)) return kFun;
      return tokens.size() > 2 && tokens[1].is(kVariable) && tokens[2].is(kLeftParen) ? kEnd : kNoMore;
    default: return kNoMore;
  }
}

// The number of tokens before the comma or the parenthesis that ends this argument.
std::size_t argument_size(Tokens tokens) {
  std::vector<TokenKind> closers;
  for (std::size_t size = 0; size < tokens.size(); ++size) {
    const TokenKind kind = tokens[size].kind;
    const bool is_separator = kind == kComma || kind == kRightParen;
    if (kind == kWhen || kind == kArrow) {
      if (!closers.empty() && closers.back() == kFun) closers.back() = kEnd;
    } else if (is_separator || kind == kRightBrace || kind == kRightBracket) {
      while (!closers.empty() && closers.back() == kFun) closers.pop_back();
    }
    if (is_separator && closers.empty()) return size;
    if (const TokenKind closer = closer_of(tokens.subspan(size)); closer != kNoMore) {
      closers.push_back(closer);
    } else if (!closers.empty() && closers.back() == kind && kind != kFun) {
      closers.pop_back();
    }
  }
  return tokens.size();
}

}  // namespace

std::optional<MacroArguments> split_arguments(Tokens tokens, std::string_view macro, ast::Location location) {
  if (tokens.empty() || !tokens.front().is(kLeftParen)) return std::nullopt;
  if (tokens.size() > 1 && tokens[1].is(kRightParen)) return MacroArguments{{}, 2};
  MacroArguments arguments{{}, 1};
  while (true) {
    const Tokens rest = tokens.subspan(arguments.token_count);
    const std::size_t size = argument_size(rest);
    if (size == 0 || size == rest.size())
      reject_form(location, "an argument of macro '{}' is empty, or its brackets do not match", macro);
    arguments.values.push_back(rest.first(size));
    arguments.token_count += size + 1;
    if (rest[size].is(kRightParen)) return arguments;
  }
}

}  // namespace clause::syntax
