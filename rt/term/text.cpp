#include "rt/term/text.h"

#include <array>

#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

// An automaton that checks UTF-8 without a branch. A byte's word has the next state for each state, and a
// state is the position of its own field in those words.
constexpr Word kStateMask = 63;
enum Utf8State : std::uint8_t {
  kInvalid = 0,
  kBetween = 6,
  kLacksOne = 12,
  kLacksTwo = 18,
  kLacksThree = 24,
  // These allow only some continuation bytes, which keeps out overlong forms and what is no code point.
  kAfterE0 = 30,
  kAfterED = 36,
  kAfterF0 = 42,
  kAfterF4 = 48,
};

constexpr auto kTransitions = [] {
  std::array<Word, 256> words{};
  const auto allow = [&](Utf8State from, std::size_t first, std::size_t last, Utf8State to) {
    for (std::size_t byte = first; byte <= last; ++byte) words[byte] |= Word{to} << from;
  };
  allow(kBetween, 0x00, 0x7F, kBetween);
  allow(kBetween, 0xC2, 0xDF, kLacksOne);
  allow(kBetween, 0xE0, 0xE0, kAfterE0);
  allow(kBetween, 0xE1, 0xEC, kLacksTwo);
  allow(kBetween, 0xED, 0xED, kAfterED);
  allow(kBetween, 0xEE, 0xEF, kLacksTwo);
  allow(kBetween, 0xF0, 0xF0, kAfterF0);
  allow(kBetween, 0xF1, 0xF3, kLacksThree);
  allow(kBetween, 0xF4, 0xF4, kAfterF4);
  allow(kLacksOne, 0x80, 0xBF, kBetween);
  allow(kLacksTwo, 0x80, 0xBF, kLacksOne);
  allow(kLacksThree, 0x80, 0xBF, kLacksTwo);
  allow(kAfterE0, 0xA0, 0xBF, kLacksOne);
  allow(kAfterED, 0x80, 0x9F, kLacksOne);
  allow(kAfterF0, 0x90, 0xBF, kLacksTwo);
  allow(kAfterF4, 0x80, 0x8F, kLacksTwo);
  return words;
}();

}  // namespace

Term make_string(Heap& heap, std::string_view utf8, Term tail) {
  if (is_ascii(utf8)) return make_byte_list(heap, utf8, tail);
  ListBuilder list(heap);
  while (!utf8.empty()) {
    DecodedUtf8 next = decode_utf8(utf8);
    if (next.size == 0) next = {static_cast<std::uint8_t>(utf8.front()), 1};
    list.push(Term::small(next.code_point));
    utf8.remove_prefix(next.size);
  }
  return list.finish(tail);
}

Term make_byte_list(Heap& heap, std::string_view bytes, Term tail) {
  const auto byte = [bytes](std::size_t i) { return Term::small(static_cast<std::uint8_t>(bytes[i])); };
  return make_list(heap, bytes.size(), byte, tail);
}

std::optional<std::string> string_to_utf8(Term list) {
  std::string text;
  for (; list.is_cons(); list = list.tail()) {
    const Term element = list.head();
    if (!element.is_small() || !is_code_point(element.as_small())) return std::nullopt;
    append_utf8(text, static_cast<char32_t>(element.as_small()));
  }
  if (!list.is_nil()) return std::nullopt;
  return text;
}

std::string latin1_to_utf8(std::string_view latin1) {
  std::string text(latin1.substr(0, ascii_prefix_size(latin1)));
  for (const char byte : latin1.substr(text.size())) append_utf8(text, static_cast<std::uint8_t>(byte));
  return text;
}

std::optional<std::string> utf8_to_latin1(std::string_view utf8) {
  std::string text;
  while (!utf8.empty()) {
    const DecodedUtf8 next = decode_utf8(utf8);
    if (next.size == 0 || next.code_point > 0xFF) return std::nullopt;
    text.push_back(static_cast<char>(next.code_point));
    utf8.remove_prefix(next.size);
  }
  return text;
}

std::size_t ascii_prefix_size(std::string_view text) {
  constexpr Word kHighBits = 0x8080808080808080;
  std::size_t size = 0;
  while (size + sizeof(Word) <= text.size() && (load_word(text.data() + size) & kHighBits) == 0)
    size += sizeof(Word);
  if (size != 0 && text.size() - size < sizeof(Word) &&
      (load_word(text.end() - sizeof(Word)) & kHighBits) == 0)
    return text.size();
  while (size < text.size() && static_cast<std::uint8_t>(text[size]) < 0x80) ++size;
  return size;
}

bool is_utf8(std::string_view text) {
  Word state = kBetween;
  for (const char byte : text.substr(ascii_prefix_size(text)))
    state = kTransitions[static_cast<std::uint8_t>(byte)] >> (state & kStateMask);
  return (state & kStateMask) == kBetween;
}

std::optional<std::size_t> utf8_length(std::string_view text) {
  if (is_ascii(text)) return text.size();
  if (!is_utf8(text)) return std::nullopt;
  return text.size() - std::ranges::count_if(text, is_utf8_continuation);
}

}  // namespace clause
