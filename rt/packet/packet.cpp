#include "rt/packet/packet.h"

#include "rt/packet/http.h"
#include "rt/term/atom.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

using enum PacketType;
using enum PacketExtent::Status;

// In the order of PacketType.
constexpr std::array kTypeTerms{Term::small(0),  Term::small(1), Term::small(2),  Term::small(4),
                                "asn1"_atom,     "cdr"_atom,     "sunrm"_atom,    "fcgi"_atom,
                                "tpkt"_atom,     "line"_atom,    "ssl_tls"_atom,  "http"_atom,
                                "http_bin"_atom, "httph"_atom,   "httph_bin"_atom};
static_assert(kTypeTerms.size() == static_cast<std::size_t>(kHttpHeaderBinary) + 1);

constexpr PacketExtent kUnknownSize{kIncomplete};
constexpr PacketExtent kRefused{kInvalid};
constexpr std::size_t kTlsHeaderBytes = 5;

constexpr PacketExtent whole(std::size_t size) { return {kComplete, size, 0, size}; }
constexpr bool exceeds(std::size_t size, std::size_t limit) { return limit != 0 && size > limit; }

std::uint8_t byte_of(std::string_view bytes, std::size_t index) {
  return static_cast<std::uint8_t>(bytes[index]);
}

std::uint32_t big_endian(std::string_view bytes, std::size_t offset, std::size_t count) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < count; ++i) value = value << 8 | byte_of(bytes, offset + i);
  return value;
}

// The size of the length that the types 1, 2 and 4 put first; 0 for the others.
constexpr std::size_t length_prefix_bytes(PacketType type) {
  return type <= kLength4 ? static_cast<std::size_t>(kTypeTerms[static_cast<std::size_t>(type)].as_small())
                          : 0;
}

// The hello of SSL 2 has its own, shorter header.
bool is_ssl2_hello(std::string_view bytes) { return (byte_of(bytes, 0) & 0x80) != 0 && bytes[2] == 1; }

// Measures the types whose header declares a size.
class DeclaredSize {
 public:
  DeclaredSize(const PacketFormat& format, std::string_view bytes)
      : bytes_(bytes), max_body_bytes_(format.max_body_bytes) {}

  PacketExtent length_prefixed(std::size_t prefix) const {
    if (bytes_.size() < prefix) return kUnknownSize;
    const std::size_t size = big_endian(bytes_, 0, prefix);
    PacketExtent extent = declared(prefix, size);
    extent.body_offset = prefix;
    extent.body_bytes = size;
    return extent;
  }

  // A tag of one or more bytes, then a length in its short or long form (X.690).
  PacketExtent asn1() const {
    if (bytes_.size() < 2) return kUnknownSize;
    std::size_t at = 1;
    if ((bytes_[0] & 0x1F) == 0x1F) {
      while (at < bytes_.size() && (byte_of(bytes_, at) & 0x80) != 0) ++at;
      if (++at >= bytes_.size()) return kUnknownSize;
    }
    const std::size_t first = byte_of(bytes_, at++);
    if (first < 0x80) return declared(at, first);
    const std::size_t count = first & 0x7F;
    if (bytes_.size() < at + count) return kUnknownSize;
    return count > 4 ? kRefused : declared(at + count, big_endian(bytes_, at, count));
  }

  // "GIOP", a version, flags that give the byte order, a message type, and the size.
  PacketExtent cdr() const {
    constexpr std::size_t kHeaderBytes = 12;
    if (bytes_.size() < kHeaderBytes) return kUnknownSize;
    if (!bytes_.starts_with("GIOP")) return kRefused;
    const std::uint32_t size = big_endian(bytes_, 8, 4);
    return declared(kHeaderBytes, (bytes_[6] & 1) != 0 ? std::byteswap(size) : size);
  }

  // The highest bit marks the last fragment of a record.
  PacketExtent sunrm() const {
    return bytes_.size() < 4 ? kUnknownSize : declared(4, big_endian(bytes_, 0, 4) & 0x7FFF'FFFF);
  }

  // The padding counts toward the limit, but is not delivered.
  PacketExtent fcgi() const {
    constexpr std::size_t kHeaderBytes = 8;
    if (bytes_.size() < kHeaderBytes) return kUnknownSize;
    if (bytes_[0] != 1) return kRefused;
    const std::size_t content = big_endian(bytes_, 4, 2);
    PacketExtent extent = declared(kHeaderBytes, content + byte_of(bytes_, 6));
    extent.body_bytes = kHeaderBytes + content;
    return extent;
  }

  // The size includes the header (RFC 1006).
  PacketExtent tpkt() const {
    constexpr std::size_t kHeaderBytes = 4;
    if (bytes_.size() < kHeaderBytes) return kUnknownSize;
    const std::size_t size = big_endian(bytes_, 2, 2);
    return bytes_[0] != 3 || size < kHeaderBytes ? kRefused : declared(kHeaderBytes, size - kHeaderBytes);
  }

  PacketExtent tls() const {
    if (bytes_.size() < kTlsHeaderBytes) return kUnknownSize;
    if (!is_ssl2_hello(bytes_)) return declared(kTlsHeaderBytes, big_endian(bytes_, 3, 2));
    const std::size_t total = 2 + (big_endian(bytes_, 0, 2) & 0x7FFF);
    return total < kTlsHeaderBytes ? kRefused : declared(kTlsHeaderBytes, total - kTlsHeaderBytes);
  }

 private:
  PacketExtent declared(std::size_t header_bytes, std::size_t body_bytes) const {
    const std::size_t total = header_bytes + body_bytes;
    if (exceeds(body_bytes, max_body_bytes_) || total > kMaxPacketBytes) return kRefused;
    return total <= bytes_.size() ? whole(total) : PacketExtent{kIncomplete, total};
  }

  std::string_view bytes_;
  std::size_t max_body_bytes_;
};

PacketExtent measure_line(const PacketFormat& format, std::string_view bytes, std::size_t searched_bytes) {
  const std::size_t end = bytes.find(format.line_delimiter, searched_bytes);
  const bool has_end = end != std::string_view::npos;
  const std::size_t size = has_end ? end + 1 : bytes.size();
  if (exceeds(size, format.max_body_bytes)) return kRefused;
  if (exceeds(size + 1, format.max_line_bytes)) return whole(format.max_line_bytes);
  return has_end ? whole(size) : kUnknownSize;
}

// A header goes on in the next line if that starts with a blank, so its end shows one byte late.
PacketExtent measure_http(const PacketFormat& format, std::string_view bytes, std::size_t searched_bytes) {
  if (bytes == "\n" || bytes == "\r\n") return whole(bytes.size());
  const std::size_t limit = format.max_body_bytes != 0 ? format.max_body_bytes : format.max_line_bytes;
  std::size_t size = searched_bytes == 0 ? 0 : searched_bytes - 1;
  while (true) {
    const std::size_t end = bytes.find('\n', size);
    if (end == std::string_view::npos) return exceeds(bytes.size() + 1, limit) ? kRefused : kUnknownSize;
    size = end + 1;
    if (exceeds(size, limit)) return kRefused;
    if (!format.expects_http_header()) return whole(size);
    if (size == bytes.size()) return kUnknownSize;
    if (size <= 2 || !is_http_blank(bytes[size])) return whole(size);
  }
}

// A hello of SSL 2 is presented as the handshake record of later versions.
Term make_tls_term(Heap& heap, std::string_view record, Term port, Term source) {
  constexpr int kHandshake = 22;
  const auto number = [&](std::size_t index) { return Term::small(byte_of(record, index)); };
  if (!is_ssl2_hello(record)) {
    return tuple_of(heap, "ssl_tls"_atom, port, number(0), tuple_of(heap, number(1), number(2)),
                    make_packet_binary(heap, record.substr(kTlsHeaderBytes), source));
  }
  const std::string_view hello = record.substr(3);
  std::string message{1, 0, static_cast<char>(hello.size() >> 8), static_cast<char>(hello.size())};
  message += hello;
  return tuple_of(heap, "ssl_tls"_atom, port, Term::small(kHandshake), tuple_of(heap, number(3), number(4)),
                  make_binary(heap, message));
}

}  // namespace

std::optional<PacketType> packet_type_from(Term option) {
  if (option == "raw"_atom) return kRaw;
  const auto* const found = std::ranges::find(kTypeTerms, option);
  if (found == kTypeTerms.end()) return std::nullopt;
  return static_cast<PacketType>(found - kTypeTerms.begin());
}

Term packet_type_term(PacketType type) { return kTypeTerms[static_cast<std::size_t>(type)]; }

PacketExtent measure_packet(const PacketFormat& format, std::string_view bytes, std::size_t searched_bytes) {
  const DeclaredSize size(format, bytes);
  switch (format.type) {
    case kRaw: return bytes.empty() ? kUnknownSize : whole(bytes.size());
    case kLength1:
    case kLength2:
    case kLength4: return size.length_prefixed(length_prefix_bytes(format.type));
    case kAsn1: return size.asn1();
    case kCdr: return size.cdr();
    case kSunRm: return size.sunrm();
    case kFcgi: return size.fcgi();
    case kTpkt: return size.tpkt();
    case kSslTls: return size.tls();
    case kLine: return measure_line(format, bytes, searched_bytes);
    default: return measure_http(format, bytes, searched_bytes);
  }
}

Term make_packet_term(Heap& heap, PacketFormat& format, std::string_view body, Term port, Term source) {
  if (is_http(format.type)) return make_http_term(heap, format, body, source);
  if (format.type == kSslTls) return make_tls_term(heap, body, port, source);
  return make_packet_binary(heap, body, source);
}

std::optional<PacketHeader> packet_header(PacketType type, std::size_t body_bytes) {
  PacketHeader header{.size = static_cast<std::uint8_t>(length_prefix_bytes(type))};
  if (header.size != 0 && body_bytes >> (8 * header.size) != 0) return std::nullopt;
  for (std::size_t i = header.size; i > 0; --i, body_bytes >>= 8)
    header.bytes[i - 1] = static_cast<char>(body_bytes);
  return header;
}

}  // namespace clause
