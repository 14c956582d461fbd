// The builtins beneath the module os.
#include <sys/utsname.h>
#include <unistd.h>

#include <charconv>

#include "drivers/drivers.h"
#include "drivers/os/environment.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::drivers {
namespace {

std::optional<std::string> read_value(Term string) {
  std::optional<std::string> text = string_to_utf8(string);
  return text && !text->contains('\0') ? text : std::nullopt;
}

std::optional<std::string> read_name(Term string) {
  std::optional<std::string> text = read_value(string);
  return text && !text->contains('=') ? text : std::nullopt;
}

Term getenv(Caller& caller, Term name) {
  const std::optional<std::string> text = read_name(name);
  if (!text) return caller.badarg();
  const std::optional<std::string> value = get_variable(*text);
  return value ? make_string(caller.heap, *value) : boolean(false);
}

Term putenv(Caller& caller, Term name, Term value) {
  const std::optional<std::string> name_text = read_name(name);
  const std::optional<std::string> value_text = read_value(value);
  if (!name_text || name_text->empty() || !value_text) return caller.badarg();
  set_variable(*name_text, value_text);
  return boolean(true);
}

Term unsetenv(Caller& caller, Term name) {
  const std::optional<std::string> text = read_name(name);
  if (!text) return caller.badarg();
  set_variable(*text, std::nullopt);
  return boolean(true);
}

Term all_variables(Caller& caller) {
  Heap& heap = caller.heap;
  ListBuilder list(heap);
  for (const auto& [name, value] : copy_environment())
    list.push(tuple_of(heap, make_string(heap, name), make_string(heap, value)));
  return list.finish();
}

Term process_id(Caller& caller) { return make_string(caller.heap, std::to_string(getpid())); }

// The numbers that the kernel's release starts with, such as {6, 1, 0} for "6.1.0-18-amd64".
Term version(Caller& caller) {
  utsname system{};
  uname(&system);
  std::string_view rest = system.release;
  std::array<Term, 3> numbers{};
  for (Term& number : numbers) {
    std::uint32_t value = 0;
    rest = {std::from_chars(rest.begin(), rest.end(), value).ptr, rest.end()};
    if (rest.starts_with('.')) rest.remove_prefix(1);
    number = Term::small(value);
  }
  return tuple_from(caller.heap, numbers);
}

constexpr Builtin kRows[] = {
    builtin<"os", "getenv", getenv>(kReads),
    builtin<"os", "putenv", putenv>(kImpure, Type::kBoolean),
    builtin<"os", "unsetenv", unsetenv>(kImpure, Type::kBoolean),
    builtin<"os", "env", all_variables>(kReads, Type::kList),
    builtin<"os", "getpid", process_id>(kReads, Type::kCons),
    builtin<"os", "version", version>(kReads, Type::kTuple),
};

}  // namespace

std::span<const Builtin> os_builtins() { return kRows; }

}  // namespace clause::drivers
