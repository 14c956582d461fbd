// The lines of HTTP/1.x as terms. Private to this folder: packet.h is the interface.
#pragma once

#include "rt/packet/packet.h"
#include "rt/term/bits.h"

namespace clause {

constexpr bool is_http_blank(char byte) { return byte == ' ' || byte == '\t'; }

// `part` as a binary, which shares the data of `source` unless that is none.
inline Term make_packet_binary(Heap& heap, std::string_view part, Term source) {
  if (source.is_none()) return make_binary(heap, part);
  return make_bits_at(heap, bit_address_of(part.data()), part.size() * 8, bits_object(source).owner);
}

// `line` ends with a line feed.
Term make_http_term(Heap& heap, PacketFormat& format, std::string_view line, Term source);

}  // namespace clause
