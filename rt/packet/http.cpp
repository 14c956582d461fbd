#include "rt/packet/http.h"

#include "rt/term/atom.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause {
namespace {

struct KnownName {
  std::string_view text;
  Term atom;
};

template <FixedString... Names>
constexpr std::array kKnownNames{KnownName{Names.view(), operator""_atom < Names>()}...};

constexpr auto kMethods = kKnownNames<"GET", "POST", "PUT", "HEAD", "DELETE", "OPTIONS", "TRACE">;

// A header's term shows its position here, counted from 1.
constexpr auto kFields =
    kKnownNames<"Cache-Control", "Connection", "Date", "Pragma", "Transfer-Encoding", "Upgrade", "Via",
                "Accept", "Accept-Charset", "Accept-Encoding", "Accept-Language", "Authorization", "From",
                "Host", "If-Modified-Since", "If-Match", "If-None-Match", "If-Range", "If-Unmodified-Since",
                "Max-Forwards", "Proxy-Authorization", "Range", "Referer", "User-Agent", "Age", "Location",
                "Proxy-Authenticate", "Public", "Retry-After", "Server", "Vary", "Warning",
                "Www-Authenticate", "Allow", "Content-Base", "Content-Encoding", "Content-Language",
                "Content-Length", "Content-Location", "Content-Md5", "Content-Range", "Content-Type", "Etag",
                "Expires", "Last-Modified", "Accept-Ranges", "Set-Cookie", "Set-Cookie2", "X-Forwarded-For",
                "Cookie", "Keep-Alive", "Proxy-Connection">;

// A longer name of a field keeps its case.
constexpr std::size_t kMaxCapitalisedBytes = 50;
constexpr std::size_t kFieldSlots = 256;

// `name` is not empty.
constexpr std::size_t first_field_slot(std::string_view name) {
  const auto byte = [&](std::size_t index) { return static_cast<std::size_t>(name[index]); };
  return (name.size() * 29 + byte(0) * 7 + byte(name.size() - 1)) % kFieldSlots;
}

// An open hash table of positions in kFields; 0 is a free slot.
constexpr auto kFieldTable = [] {
  std::array<std::uint8_t, kFieldSlots> table{};
  for (std::size_t i = 0; i < kFields.size(); ++i) {
    std::size_t slot = first_field_slot(kFields[i].text);
    while (table[slot] != 0) slot = (slot + 1) % kFieldSlots;
    table[slot] = static_cast<std::uint8_t>(i + 1);
  }
  return table;
}();

// 0 if the capitalised `name` is not a known one.
std::uint8_t field_position(std::string_view name) {
  if (name.empty()) return 0;
  std::size_t slot = first_field_slot(name);
  while (kFieldTable[slot] != 0 && kFields[kFieldTable[slot] - 1].text != name)
    slot = (slot + 1) % kFieldSlots;
  return kFieldTable[slot];
}

// The bytes of a `token` in RFC 9110.
constexpr auto kTokenBytes = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = '!'; byte <= '~'; ++byte)
    table[byte] = !std::string_view(R"("(),/:;<=>?@[\]{})").contains(static_cast<char>(byte));
  return table;
}();

constexpr bool is_token_byte(char byte) { return kTokenBytes[static_cast<std::uint8_t>(byte)]; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr char to_lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
}
constexpr char to_upper(char byte) {
  return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 32) : byte;
}

// Writes `name` with capitals only at its start and after hyphens. A hyphen in such a place starts no word.
std::string_view capitalise(std::string_view name, char* to) {
  bool starts_word = true;
  for (std::size_t i = 0; i < name.size(); ++i) {
    to[i] = starts_word ? to_upper(name[i]) : to_lower(name[i]);
    starts_word = !starts_word && name[i] == '-';
  }
  return {to, name.size()};
}

// Each of these removes what it accepts from the start of `text`.

std::string_view take_while(std::string_view& text, auto accepts) {
  std::size_t size = 0;
  while (size < text.size() && accepts(text[size])) ++size;
  const std::string_view taken(text.data(), size);
  text.remove_prefix(size);
  return taken;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_in_any_case(std::string_view& text, std::string_view lower_prefix) {
  if (!std::ranges::equal(text.substr(0, lower_prefix.size()), lower_prefix, {}, to_lower)) return false;
  text.remove_prefix(lower_prefix.size());
  return true;
}

bool take_blanks(std::string_view& text) { return !take_while(text, is_http_blank).empty(); }

// As in OTP, a number wraps around at 32 bits and has a sign.
std::optional<std::int32_t> take_number(std::string_view& text) {
  const std::string_view digits = take_while(text, is_digit);
  if (digits.empty()) return std::nullopt;
  std::uint32_t value = 0;
  for (const char digit : digits) value = value * 10 + static_cast<std::uint32_t>(digit - '0');
  return static_cast<std::int32_t>(value);
}

// Each parsing function takes a line without its end, and gives none if it is malformed.
class LineParser {
 public:
  LineParser(Heap& heap, bool makes_binaries, Term source)
      : heap_(heap), makes_binaries_(makes_binaries), source_(source) {}

  Term start_line(std::string_view text) {
    return text.starts_with("HTTP/") ? response(text) : request(text);
  }

  Term header(std::string_view text) {
    if (text.empty()) return "http_eoh"_atom;
    const std::string_view name = take_while(text, is_token_byte);
    if (!take(text, ":")) return Term::none();
    take_blanks(text);

    const Term as_written = string(name);
    Term field = as_written;
    std::uint8_t position = 0;
    if (name.size() <= kMaxCapitalisedBytes) {
      std::array<char, kMaxCapitalisedBytes> space;
      const std::string_view capitalised = capitalise(name, space.data());
      position = field_position(capitalised);
      if (position != 0) {
        field = kFields[position - 1].atom;
      } else if (capitalised != name) {
        field = copied_string(capitalised);
      }
    }
    return tuple_of(heap_, "http_header"_atom, Term::small(position), field, as_written, string(text));
  }

  // Of a part of the line.
  Term string(std::string_view part) {
    return makes_binaries_ ? make_packet_binary(heap_, part, source_) : make_byte_list(heap_, part);
  }

 private:
  Term copied_string(std::string_view text) {
    return makes_binaries_ ? make_binary(heap_, text) : make_byte_list(heap_, text);
  }

  Term take_version(std::string_view& text) {
    if (!take(text, "HTTP/")) return Term::none();
    const std::optional<std::int32_t> major = take_number(text);
    if (!major || !take(text, ".")) return Term::none();
    const std::optional<std::int32_t> minor = take_number(text);
    return minor ? tuple_of(heap_, Term::small(*major), Term::small(*minor)) : Term::none();
  }

  Term response(std::string_view text) {
    const Term version = take_version(text);
    if (version.is_none() || !take_blanks(text)) return Term::none();
    const std::int32_t status = take_number(text).value_or(0);
    if (!take_blanks(text) && !text.empty()) return Term::none();
    return tuple_of(heap_, "http_response"_atom, version, Term::small(status), string(text));
  }

  Term request(std::string_view text) {
    const std::string_view name = take_while(text, is_token_byte);
    if (name.empty() || !take_blanks(text)) return Term::none();
    const std::string_view target = take_while(text, [](char byte) { return !is_http_blank(byte); });
    if (target.empty()) return Term::none();
    take_blanks(text);
    const Term version = text.empty() ? tuple_of(heap_, Term::small(0), Term::small(9)) : take_version(text);
    if (version.is_none()) return Term::none();
    const auto* const known = std::ranges::find(kMethods, name, &KnownName::text);
    const Term method = known == kMethods.end() ? string(name) : known->atom;
    return tuple_of(heap_, "http_request"_atom, method, uri(target), version);
  }

  Term uri(std::string_view text) {
    if (text == "*") return "*"_atom;
    if (text[0] == '/' || text.size() == 1) return tuple_of(heap_, "abs_path"_atom, string(text));
    if (take_in_any_case(text, "http://")) return absolute_uri("http"_atom, text);
    if (take_in_any_case(text, "https://")) return absolute_uri("https"_atom, text);
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return string(text);
    return tuple_of(heap_, "scheme"_atom, string(text.substr(0, colon)), string(text.substr(colon + 1)));
  }

  Term absolute_uri(Term scheme, std::string_view text) {
    const std::string_view authority = take_while(text, [](char byte) { return byte != '/'; });
    const Term path = text.empty() ? copied_string("/") : string(text);
    std::size_t host_end = authority.find(':');
    // The colons of an IPv6 address are within brackets.
    if (host_end != std::string_view::npos && authority.starts_with('[') && authority.contains(']'))
      host_end = authority.find(']') + 1;
    const std::string_view host = authority.substr(0, host_end);
    std::string_view rest = authority.substr(host.size());
    const std::int32_t port = take(rest, ":") ? take_number(rest).value_or(0) : 0;
    return tuple_of(heap_, "absoluteURI"_atom, scheme, string(host),
                    port != 0 && rest.empty() ? Term::small(port) : "undefined"_atom, path);
  }

  Heap& heap_;
  bool makes_binaries_;
  Term source_;
};

}  // namespace

Term make_http_term(Heap& heap, PacketFormat& format, std::string_view line, Term source) {
  const bool makes_binaries =
      format.type == PacketType::kHttpBinary || format.type == PacketType::kHttpHeaderBinary;
  LineParser parser(heap, makes_binaries, source);
  const std::string_view text = line.substr(0, line.size() - (line.ends_with("\r\n") ? 2 : 1));
  const Term packet = format.expects_http_header() ? parser.header(text) : parser.start_line(text);
  if (packet.is_none()) return tuple_of(heap, "http_error"_atom, parser.string(line));
  format.is_in_http_headers = packet != "http_eoh"_atom;
  return packet;
}

}  // namespace clause
