// OTP's packet types: where a packet ends in a stream of bytes, and the term that it becomes.
// Sockets, ports and erlang:decode_packet/3 all frame their input here.
//
// Nothing is allocated by a length that the input declares.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "rt/heap/heap.h"

namespace clause {

enum class PacketType : std::uint8_t {
  kRaw,
  kLength1,
  kLength2,
  kLength4,
  kAsn1,
  kCdr,
  kSunRm,
  kFcgi,
  kTpkt,
  kLine,
  // From here on a packet becomes a tuple or an atom.
  kSslTls,
  kHttp,
  kHttpBinary,
  kHttpHeader,
  kHttpHeaderBinary,
};

// Nothing, unless `option` is a value of the `packet` option.
std::optional<PacketType> packet_type_from(Term option);
// As inet:getopts/2 shows it, so kRaw is 0.
Term packet_type_term(PacketType type);

constexpr bool is_http(PacketType type) { return type >= PacketType::kHttp; }
// Whether a packet is more than its bytes, and so needs make_packet_term().
constexpr bool is_structured(PacketType type) { return type >= PacketType::kSslTls; }

// With its header. A packet that declares more is invalid.
inline constexpr std::size_t kMaxPacketBytes = 0x7FFF'FFFF;

// How one stream is cut into packets.
struct PacketFormat {
  PacketType type = PacketType::kRaw;
  char line_delimiter = '\n';
  // `packet_size`: a longer body is invalid. 0 is no limit.
  std::uint32_t max_body_bytes = 0;
  // `line_length`: a longer line is cut. HTTP takes it as max_body_bytes if that is 0. 0 is no limit.
  std::uint32_t max_line_bytes = 0;
  // Kept by make_packet_term(): true from an HTTP start line to the end of its headers.
  bool is_in_http_headers = false;

  bool expects_http_header() const { return is_in_http_headers || type >= PacketType::kHttpHeader; }
};

struct PacketExtent {
  enum class Status : std::uint8_t { kComplete, kIncomplete, kInvalid };

  Status status;
  // What the packet takes of the stream. Of an incomplete one, 0 if that is not known yet.
  std::size_t total_bytes = 0;
  // What is delivered of a complete one.
  std::size_t body_offset = 0;
  std::size_t body_bytes = 0;

  std::string_view body(std::string_view bytes) const { return bytes.substr(body_offset, body_bytes); }
};

// Finds the packet at the start of `bytes`. If an earlier call with the same format found the first
// `searched_bytes` incomplete, saying so keeps a long line from being searched again.
PacketExtent measure_packet(const PacketFormat& format, std::string_view bytes,
                            std::size_t searched_bytes = 0);

// The term for the body of a complete packet: a binary, or else
//   HTTP     http_request, http_response, http_header, http_eoh or http_error
//   ssl_tls  {ssl_tls, Port, ContentType, {Major, Minor}, Data}
// If `body` lies in the binary `source`, binaries share its data; otherwise they are copies.
Term make_packet_term(Heap& heap, PacketFormat& format, std::string_view body, Term port = Term::nil(),
                      Term source = Term::none());

struct PacketHeader {
  std::array<char, 4> bytes{};
  std::uint8_t size = 0;

  std::string_view view() const { return {bytes.data(), size}; }
};

// What goes before `body_bytes` of output: empty, but for the types 1, 2 and 4. Nothing, if the size
// does not fit.
std::optional<PacketHeader> packet_header(PacketType type, std::size_t body_bytes);

}  // namespace clause
