// Erlang's strings, which are lists of code points, to and from UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rt/heap/heap.h"

namespace clause {

// A byte that is not part of valid UTF-8 stands for itself, as in Latin-1.
Term make_string(Heap& heap, std::string_view utf8, Term tail = Term::nil());

// A list with one element for each byte.
Term make_byte_list(Heap& heap, std::string_view bytes, Term tail = Term::nil());

// Nothing, unless `list` is a flat and proper list of code points.
std::optional<std::string> string_to_utf8(Term list);

std::string latin1_to_utf8(std::string_view latin1);
// Nothing, if a character is beyond Latin-1. `utf8` is valid.
std::optional<std::string> utf8_to_latin1(std::string_view utf8);

// The number of bytes at the start that are below 128.
std::size_t ascii_prefix_size(std::string_view text);
inline bool is_ascii(std::string_view text) { return ascii_prefix_size(text) == text.size(); }

bool is_utf8(std::string_view text);
// The number of code points; nothing, unless the text is valid UTF-8.
std::optional<std::size_t> utf8_length(std::string_view text);

}  // namespace clause
