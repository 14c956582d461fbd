#include "rt/term/text.h"

#include <cstring>

#include "rt/term/construct.h"
#include "rt/term/utf8.h"

namespace clause {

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
  if (bytes.empty()) return tail;
  Word* const first = heap.allocate(2 * bytes.size());
  Word* cell = first;
  for (const char byte : bytes) {
    cell[0] = Term::small(static_cast<std::uint8_t>(byte)).word();
    cell[1] = Term::tagged(cell + 2, tag::kCons).word();
    cell += 2;
  }
  cell[-1] = tail.word();
  return Term::tagged(first, tag::kCons);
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
  for (; size + sizeof(Word) <= text.size(); size += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, text.data() + size, sizeof word);
    if ((word & kHighBits) != 0) break;
  }
  while (size < text.size() && static_cast<std::uint8_t>(text[size]) < 0x80) ++size;
  return size;
}

std::optional<std::size_t> utf8_length(std::string_view text) {
  std::size_t length = ascii_prefix_size(text);
  for (text.remove_prefix(length); !text.empty(); ++length) {
    const std::size_t size = decode_utf8(text).size;
    if (size == 0) return std::nullopt;
    text.remove_prefix(size);
  }
  return length;
}

}  // namespace clause
