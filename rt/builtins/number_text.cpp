// Numbers to and from strings and binaries.
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/number.h"
#include "rt/term/text.h"

namespace clause {
namespace {

constexpr Term kDecimal = Term::small(10);
// OTP refuses to make a longer text for a float.
constexpr std::size_t kMaxFloatTextSize = 255;

using MakeText = Term (*)(Heap&, std::string_view);
Term as_list(Heap& heap, std::string_view text) { return make_byte_list(heap, text); }
Term as_binary(Heap& heap, std::string_view text) { return make_binary(heap, text); }

bool is_base(Term base) {
  return base.is_small() && base.as_small() >= kMinBase && base.as_small() <= kMaxBase;
}
int as_int(Term small) { return static_cast<int>(small.as_small()); }

template <MakeText Make>
Term integer_to_text_in(Caller& caller, Term integer, Term base) {
  if (!integer.is_integer() || !is_base(base)) return caller.badarg();
  if (integer.is_small()) {
    SmallIntegerText room;
    return Make(caller.heap, write_small_integer(room, integer.as_small(), as_int(base)));
  }
  std::string text;
  append_integer(text, integer, as_int(base));
  charge_elements(caller, text.size());
  return Make(caller.heap, text);
}

template <MakeText Make>
Term integer_to_text(Caller& caller, Term integer) {
  return integer_to_text_in<Make>(caller, integer, kDecimal);
}

// The characters at the start of a list that `accepts`, given their position.
template <typename Accepts>
std::string leading_characters(Term list, Accepts accepts) {
  std::string text;
  for (; list.is_cons() && list.head().is_small() && accepts(list.head().as_small(), text.size());
       list = list.tail())
    text += static_cast<char>(list.head().as_small());
  return text;
}

Term drop(Term list, std::size_t count) {
  for (; count > 0; --count) list = list.tail();
  return list;
}

// What was read from the start of a list: a number, or else an atom that says why not.
struct Reading {
  Term value;
  Term rest;
};

[[gnu::noinline]] Reading read_any_integer(Caller& caller, Term list, int base) {
  const std::string text = leading_characters(list, [base](std::int64_t character, std::size_t position) {
    return digit_value(character) < base || (position == 0 && (character == '+' || character == '-'));
  });
  charge_elements(caller, text.size());
  return {parse_integer(caller.heap, text, base), drop(list, text.size())};
}

// Most are small and have no sign, and are read where they lie.
Reading read_integer(Caller& caller, Term list, int base) {
  const auto first_of = [](Term rest) {
    return rest.is_cons() && rest.head().is_small() ? rest.head().as_small() : 0;
  };
  std::int64_t magnitude = 0;
  Term rest = list;
  while (add_digit(magnitude, first_of(rest), base)) rest = rest.tail();
  if (rest == list || digit_value(first_of(rest)) < base) return read_any_integer(caller, list, base);
  return {Term::small(magnitude), rest};
}

Term list_to_integer_in(Caller& caller, Term list, Term base) {
  if (!is_base(base)) return caller.badarg();
  const auto [value, rest] = read_integer(caller, list, as_int(base));
  if (!rest.is_nil()) return caller.badarg();
  return value.is_atom() ? caller.fail(value) : value;
}

Term list_to_integer(Caller& caller, Term list) { return list_to_integer_in(caller, list, kDecimal); }

// On `big`, the module string tries again with binary_to_integer/1, and so meets the system_limit.
Term leading_integer(Caller& caller, Term list, Term base) {
  if (!is_base(base)) return "badarg"_atom;
  if (!list.is_list()) return "not_a_list"_atom;
  const auto [value, rest] = read_integer(caller, list, as_int(base));
  if (value.is_atom()) return value == "system_limit"_atom ? "big"_atom : "no_integer"_atom;
  return tuple_of(caller.heap, value, rest);
}

Term binary_to_integer_in(Caller& caller, Term binary, Term base) {
  if (!is_binary(binary) || !is_base(base)) return caller.badarg();
  charge_elements(caller, byte_size(binary));
  const Term value = parse_integer(caller.heap, BinaryBytes(binary).view(), as_int(base));
  return value.is_atom() ? caller.fail(value) : value;
}

Term binary_to_integer(Caller& caller, Term binary) { return binary_to_integer_in(caller, binary, kDecimal); }

struct FloatOptions {
  FloatFormat format{.style = FloatFormat::Style::kScientific, .precision = 20};
  bool is_compact = false;

  // Says whether `option` is one.
  bool add(Term option) {
    if (option == "compact"_atom) {
      is_compact = true;
    } else if (option == "short"_atom) {
      format = {.style = FloatFormat::Style::kShortest};
    } else if (is_tuple_of_size(option, 2) && option.as_tuple()[1].is_small()) {
      return add_precision(option.as_tuple()[0], option.as_tuple()[1].as_small());
    } else {
      return false;
    }
    return true;
  }

  bool add_precision(Term notation, std::int64_t digits) {
    constexpr int kDefaultOfPrintf = 6;
    const int precision = static_cast<int>(std::clamp<std::int64_t>(digits, -1, kMaxFloatPrecision));
    if (notation == "scientific"_atom) {
      format = {.style = FloatFormat::Style::kScientific,
                .precision = precision < 0 ? kDefaultOfPrintf : precision};
      return true;
    }
    format = {.style = FloatFormat::Style::kDecimals, .precision = precision};
    return notation == "decimals"_atom;
  }
};

// One digit stays after the point.
std::string_view without_trailing_zeros(std::string_view decimals) {
  const std::size_t point = decimals.find('.');
  if (point == std::string_view::npos) return decimals;
  return decimals.substr(0, std::max(decimals.find_last_not_of('0'), point + 1) + 1);
}

template <MakeText Make>
Term float_to_text_with(Caller& caller, Term number, Term option_list) {
  FloatOptions options;
  while (option_list.is_cons() && options.add(option_list.head())) option_list = option_list.tail();
  if (!number.is_float() || !option_list.is_nil() || options.format.precision < 0) return caller.badarg();
  FloatText room;
  const std::string_view text = write_float(room, number.as_float(), options.format);
  if (text.size() > kMaxFloatTextSize) return caller.badarg();
  const bool is_trimmed = options.is_compact && options.format.style == FloatFormat::Style::kDecimals;
  return Make(caller.heap, is_trimmed ? without_trailing_zeros(text) : text);
}

template <MakeText Make>
Term float_to_text(Caller& caller, Term number) {
  return float_to_text_with<Make>(caller, number, Term::nil());
}

Reading read_float(Heap& heap, Term list) {
  std::string text = leading_characters(list, [](std::int64_t character, std::size_t /*position*/) {
    return character == static_cast<char>(character) &&
           std::string_view("0123456789.,eE+-").contains(static_cast<char>(character));
  });
  text.resize(float_prefix_length(text));
  const std::optional<double> value = parse_float(text);
  return {value ? make_float(heap, *value) : "no_float"_atom, drop(list, text.size())};
}

Term list_to_float(Caller& caller, Term list) {
  const auto [value, rest] = read_float(caller.heap, list);
  return value.is_float() && rest.is_nil() ? value : caller.badarg();
}

Term leading_float(Caller& caller, Term list) {
  if (!list.is_list()) return tuple_of(caller.heap, "error"_atom, "not_a_list"_atom);
  const auto [value, rest] = read_float(caller.heap, list);
  return value.is_float() ? tuple_of(caller.heap, value, rest) : tuple_of(caller.heap, "error"_atom, value);
}

Term binary_to_float(Caller& caller, Term binary) {
  if (!is_binary(binary)) return caller.badarg();
  const std::optional<double> value = parse_float(BinaryBytes(binary).view());
  return value ? make_float(caller.heap, *value) : caller.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "integer_to_list", integer_to_text<as_list>>(kPure, Type::kCons),
    builtin<"erlang", "integer_to_list", integer_to_text_in<as_list>>(kPure, Type::kCons),
    builtin<"erlang", "integer_to_binary", integer_to_text<as_binary>>(kPure, Type::kBits),
    builtin<"erlang", "integer_to_binary", integer_to_text_in<as_binary>>(kPure, Type::kBits),
    builtin<"erlang", "list_to_integer", list_to_integer>(kPure, Type::kInteger),
    builtin<"erlang", "list_to_integer", list_to_integer_in>(kPure, Type::kInteger),
    builtin<"erlang", "binary_to_integer", binary_to_integer>(kPure, Type::kInteger),
    builtin<"erlang", "binary_to_integer", binary_to_integer_in>(kPure, Type::kInteger),
    builtin<"erts_internal", "list_to_integer", leading_integer>(kPure, Type::kTuple | Type::kOtherAtom),
    builtin<"erlang", "float_to_list", float_to_text<as_list>>(kPure, Type::kCons),
    builtin<"erlang", "float_to_list", float_to_text_with<as_list>>(kPure, Type::kCons),
    builtin<"erlang", "float_to_binary", float_to_text<as_binary>>(kPure, Type::kBits),
    builtin<"erlang", "float_to_binary", float_to_text_with<as_binary>>(kPure, Type::kBits),
    builtin<"erlang", "list_to_float", list_to_float>(kPure, Type::kFloat),
    builtin<"erlang", "binary_to_float", binary_to_float>(kPure, Type::kFloat),
    builtin<"string", "list_to_float", leading_float>(kPure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> number_text_builtins() { return kRows; }

}  // namespace clause
