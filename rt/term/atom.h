// Atoms. An atom's word is computed from its name, so C++ and generated code both see constants,
// and code does not depend on the order in which a run met its atoms.
//
//   63                   36 35              5 4     0
//   | first four characters | hash of the name | 01011 |
//
// The prefix keeps the order of names, so most comparisons need no look-up. Two names are never
// merged: if a name's word is taken, it gets the next free one with the same prefix.
// Threads: any. Atoms are shared by all runtimes of a host, and never freed.
#pragma once

#include <algorithm>
#include <string_view>

#include "rt/term/term.h"

namespace clause {

inline constexpr std::size_t kMaxAtomCharacters = 255;
inline constexpr std::size_t kMaxAtoms = std::size_t{1} << 20;
inline constexpr int kAtomPrefixShift = 36;

// The word that `name` gets unless another name has it.
constexpr Term preferred_atom(std::string_view name) {
  constexpr Word kLastAscii = 0x7F;
  Word prefix = 0;
  bool saturated = false;
  for (std::size_t i = 0; i < 4; ++i) {
    const Word byte = i < name.size() ? static_cast<unsigned char>(name[i]) : 0;
    saturated = saturated || byte >= kLastAscii;
    prefix = prefix << 7 | (saturated ? kLastAscii : byte);
  }
  Word hash = name.size();
  for (const char byte : name)
    hash = (std::rotl(hash, 23) ^ static_cast<unsigned char>(byte)) * 0x9E3779B97F4A7C15;
  return Term::from_word(prefix << kAtomPrefixShift | (hash >> 33) << tag::kAtomBits | tag::kAtom);
}

// `name` is valid UTF-8 of at most kMaxAtomCharacters. Gives none if the table is full.
Term intern_atom(std::string_view name);
// Gives none if there is no such atom yet.
Term find_atom(std::string_view name);
// In UTF-8. It never moves, and kBitsPaddingBytes after it can be read.
std::string_view atom_name(Term atom);
std::size_t atom_count();
// Of the names and their table.
std::size_t atom_table_bytes();

// Negative, zero or positive, in the order of the names.
inline int compare_atoms(Term left, Term right) {
  if (left == right) return 0;
  if ((left.word() ^ right.word()) >> kAtomPrefixShift != 0) return left.word() < right.word() ? -1 : 1;
  return atom_name(left).compare(atom_name(right));
}

// A string as a template argument.
template <std::size_t Size>
struct FixedString {
  consteval FixedString(const char (&text)[Size]) {
    std::copy_n(text, Size, characters);
  }  // NOLINT(*-explicit-*)
  constexpr std::string_view view() const { return {characters, Size - 1}; }
  char characters[Size]{};
};

bool register_constant_atom(std::string_view name) noexcept;
template <FixedString Name>
inline const bool kAtomIsRegistered = register_constant_atom(Name.view());

// "ok"_atom is a constant. Naming it anywhere in C++ puts it in the table before main() starts.
template <FixedString Name>
constexpr Term operator""_atom() {
  static_cast<void>(&kAtomIsRegistered<Name>);
  constexpr Term kAtom = preferred_atom(Name.view());
  return kAtom;
}

constexpr Term boolean(bool value) { return value ? "true"_atom : "false"_atom; }
constexpr bool is_boolean(Term term) { return term == "true"_atom || term == "false"_atom; }

}  // namespace clause
