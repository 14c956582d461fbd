// Pids, ports, references and funs to and from their printed forms.
#include <charconv>

#include "rt/builtins/builtin.h"
#include "rt/term/construct.h"
#include "rt/term/identifier.h"
#include "rt/term/print.h"
#include "rt/term/text.h"

namespace clause {
namespace {

template <Type Sort>
Term to_list(Caller& caller, Term term) {
  return type_of(term) == Sort ? make_string(caller.heap, print_term(term)) : caller.badarg();
}

// The numbers of a string such as "#Ref<0.1.2.3>", after the 0 that stands for this node.
template <typename Number, std::size_t Count>
std::optional<std::array<Number, Count>> parse_numbers(Term string, std::string_view prefix) {
  const std::string text = string_to_utf8(string).value_or("");
  if (!text.starts_with(prefix)) return std::nullopt;
  std::string_view rest = std::string_view(text).substr(prefix.size());
  std::array<Number, Count> numbers{};
  for (Number& number : numbers) {
    if (!rest.starts_with('.')) return std::nullopt;
    const auto [end, error] = std::from_chars(rest.begin() + 1, rest.end(), number);
    if (error != std::errc()) return std::nullopt;
    rest = {end, rest.end()};
  }
  return rest == ">" ? std::optional(numbers) : std::nullopt;
}

Term list_to_pid(Caller& caller, Term string) {
  const auto numbers = parse_numbers<Word, 2>(string, "<0");
  if (!numbers || numbers->front() > kMaxIdentity || numbers->back() != 0) return caller.badarg();
  return Term::pid(numbers->front());
}

Term list_to_port(Caller& caller, Term string) {
  const auto numbers = parse_numbers<Word, 1>(string, "#Port<0");
  return numbers && numbers->front() <= kMaxIdentity ? Term::port(numbers->front()) : caller.badarg();
}

Term list_to_ref(Caller& caller, Term string) {
  std::optional<ReferenceParts> parts = parse_numbers<std::uint32_t, 3>(string, "#Ref<0");
  if (!parts) return caller.badarg();
  std::ranges::reverse(*parts);
  const std::optional<Word> number = join_reference(*parts);
  return number ? make_reference(caller.heap, *number) : caller.badarg();
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "pid_to_list", to_list<Type::kPid>>(kPure, Type::kCons),
    builtin<"erlang", "port_to_list", to_list<Type::kPort>>(kPure, Type::kCons),
    builtin<"erlang", "ref_to_list", to_list<Type::kReference>>(kPure, Type::kCons),
    builtin<"erlang", "fun_to_list", to_list<Type::kFun>>(kPure, Type::kCons),
    builtin<"erlang", "list_to_pid", list_to_pid>(kPure, Type::kPid),
    builtin<"erlang", "list_to_port", list_to_port>(kPure, Type::kPort),
    builtin<"erlang", "list_to_ref", list_to_ref>(kPure, Type::kReference),
};

}  // namespace

std::span<const Builtin> identifier_text_builtins() { return kRows; }

}  // namespace clause
