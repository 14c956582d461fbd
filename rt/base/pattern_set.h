// Searching for several byte strings at once, with an Aho-Corasick automaton.
//
// The automaton is a flat table without pointers, so it can be kept in a binary. A program can
// therefore hand in any bytes as one: a search then finds nonsense, but stays in bounds and ends.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace clause {

// No pattern is empty. Nothing, if the table would be too large to index.
std::optional<std::string> compile_pattern_set(std::span<const std::string> patterns);

// The part of `text` that is the leftmost match, and the longest of those. Empty if there is none.
std::string_view find_in_pattern_set(std::string_view table, std::string_view text);

}  // namespace clause
