// Atoms to and from strings and binaries.
#include "rt/builtins/builtin.h"
#include "rt/term/bits.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

enum class Lookup : std::uint8_t { kCreate, kExisting };

bool is_utf8_encoding(Term encoding) { return encoding == "utf8"_atom || encoding == "unicode"_atom; }

// An atom that cannot be made is a system_limit; one that does not exist is a badarg.
template <Lookup How>
Term refuse_atom(Caller& caller) {
  return How == Lookup::kCreate ? caller.system_limit() : caller.badarg();
}

template <Lookup How>
Term atom_named(Caller& caller, std::string_view name) {
  const Term atom = How == Lookup::kCreate ? intern_atom(name) : find_atom(name);
  return atom.is_none() ? refuse_atom<How>(caller) : atom;
}

Term atom_to_list(Caller& caller, Term atom) {
  return atom.is_atom() ? make_string(caller.heap, atom_name(atom)) : caller.badarg();
}

Term atom_to_utf8(Caller& caller, Term atom) {
  if (!atom.is_atom()) return caller.badarg();
  const std::string_view name = atom_name(atom);
  if (8 * name.size() > kMaxInlineBits) return make_binary(caller.heap, name);
  return make_bits_at(caller.heap, bit_address_of(name.data()), 8 * name.size(), Term::nil());
}

Term atom_to_binary(Caller& caller, Term atom, Term encoding) {
  if (is_utf8_encoding(encoding)) return atom_to_utf8(caller, atom);
  if (!atom.is_atom() || encoding != "latin1"_atom) return caller.badarg();
  const std::optional<std::string> latin1 = utf8_to_latin1(atom_name(atom));
  return latin1 ? make_binary(caller.heap, *latin1) : caller.badarg();
}

template <Lookup How>
Term list_to_atom(Caller& caller, Term list) {
  std::array<char, kMaxAtomCharacters * kMaxUtf8Bytes> name;
  char* end = name.data();
  for (std::size_t length = 0; list.is_cons(); list = list.tail(), ++length) {
    if (length == kMaxAtomCharacters) return refuse_atom<How>(caller);
    if (!list.head().is_small() || !is_code_point(list.head().as_small())) return caller.badarg();
    end = encode_utf8(static_cast<char32_t>(list.head().as_small()), end);
  }
  return list.is_nil() ? atom_named<How>(caller, {name.data(), end}) : caller.badarg();
}

template <Lookup How>
Term utf8_to_atom(Caller& caller, Term binary) {
  if (!is_binary(binary)) return caller.badarg();
  if (byte_size(binary) > kMaxAtomCharacters * kMaxUtf8Bytes) return refuse_atom<How>(caller);
  const BinaryBytes name(binary);
  const std::optional<std::size_t> length = utf8_length(name.view());
  if (!length) return caller.badarg();
  return *length > kMaxAtomCharacters ? refuse_atom<How>(caller) : atom_named<How>(caller, name.view());
}

template <Lookup How>
Term binary_to_atom(Caller& caller, Term binary, Term encoding) {
  if (is_utf8_encoding(encoding)) return utf8_to_atom<How>(caller, binary);
  if (!is_binary(binary) || encoding != "latin1"_atom) return caller.badarg();
  if (byte_size(binary) > kMaxAtomCharacters) return refuse_atom<How>(caller);
  return atom_named<How>(caller, latin1_to_utf8(BinaryBytes(binary).view()));
}

// Making an atom is impure too: the look-up of an existing atom sees it.
constexpr Builtin kRows[] = {
    builtin<"erlang", "atom_to_list", atom_to_list>(kPure, Type::kList),
    builtin<"erlang", "atom_to_binary", atom_to_utf8>(kPure, Type::kBits),
    builtin<"erlang", "atom_to_binary", atom_to_binary>(kPure, Type::kBits),
    builtin<"erlang", "list_to_atom", list_to_atom<Lookup::kCreate>>(kImpure, Type::kAtom),
    builtin<"erlang", "list_to_existing_atom", list_to_atom<Lookup::kExisting>>(kImpure, Type::kAtom),
    builtin<"erlang", "binary_to_atom", utf8_to_atom<Lookup::kCreate>>(kImpure, Type::kAtom),
    builtin<"erlang", "binary_to_atom", binary_to_atom<Lookup::kCreate>>(kImpure, Type::kAtom),
    builtin<"erlang", "binary_to_existing_atom", utf8_to_atom<Lookup::kExisting>>(kImpure, Type::kAtom),
    builtin<"erlang", "binary_to_existing_atom", binary_to_atom<Lookup::kExisting>>(kImpure, Type::kAtom),
};

}  // namespace

std::span<const Builtin> atom_text_builtins() { return kRows; }

}  // namespace clause
