#include "drivers/io/posix.h"

#include <unistd.h>

#include <cstring>

#include "rt/term/atom.h"
#include "rt/term/bits.h"
#include "rt/term/deep_list.h"
#include "rt/term/utf8.h"

namespace clause::drivers {

Term posix_reason(int error) {
  // These numbers have two names each, and the C library gives the other.
  if (error == ENOTSUP) return "enotsup"_atom;
  const char* const capitals = strerrorname_np(error);
  if (capitals == nullptr) return "unknown"_atom;
  std::string name = capitals;
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return intern_atom(name);
}

Term posix_error(Heap& heap, int error) { return tuple_of(heap, "error"_atom, posix_reason(error)); }

std::optional<std::string> native_text(Term name) {
  std::string text;
  const auto append = [&](Term element) {
    if (element.is_atom()) text += atom_name(element);
    if (!element.is_small() || !is_code_point(element.as_small())) return element.is_atom();
    append_utf8(text, static_cast<char32_t>(element.as_small()));
    return true;
  };
  if (is_binary(name)) {
    text = BinaryBytes(name).view();
  } else if (name.is_atom()) {
    append(name);
  } else if (!for_each_leaf(name, append, [](Term /*bits*/) { return false; })) {
    return std::nullopt;
  }
  return text.contains('\0') ? std::nullopt : std::optional(std::move(text));
}

}  // namespace clause::drivers
