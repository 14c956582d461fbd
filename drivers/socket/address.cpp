#include "drivers/socket/address.h"

#include <sys/un.h>

#include <limits>

#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/map.h"
#include "rt/term/text.h"

namespace clause::drivers {
namespace {

constexpr std::size_t kPathOffset = offsetof(sockaddr_un, sun_path);

// An IP address is a tuple of the parts, which are in network order.
template <typename Ip, typename Part>
using Parts = std::array<Part, sizeof(Ip) / sizeof(Part)>;

template <typename Part>
Part swap_network_order(Part part) {
  return std::endian::native == std::endian::big ? part : std::byteswap(part);
}

template <typename Ip, typename Part>
std::optional<Ip> read_parts(Term ip) {
  Parts<Ip, Part> parts{};
  if (!is_tuple_of_size(ip, parts.size())) return std::nullopt;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<std::size_t> part = size_up_to(ip.as_tuple()[i], std::numeric_limits<Part>::max());
    if (!part) return std::nullopt;
    parts[i] = swap_network_order(static_cast<Part>(*part));
  }
  return std::bit_cast<Ip>(parts);
}

template <typename Part, typename Ip>
Term parts_term(Heap& heap, const Ip& ip) {
  const auto parts = std::bit_cast<Parts<Ip, Part>>(ip);
  const Unfilled tuple = allocate_tuple(heap, parts.size());
  std::ranges::transform(parts, tuple.fields.begin(),
                         [](Part part) { return Term::small(swap_network_order(part)); });
  return tuple.term;
}

std::optional<SocketAddress> read_internet(int family, Term ip, Term port) {
  const std::optional<std::size_t> number = size_up_to(port, UINT16_MAX);
  if (!number) return std::nullopt;
  SocketAddress address;
  address.storage.ss_family = static_cast<sa_family_t>(family);
  if (const std::optional<in_addr> four = read_ipv4(ip); four && family == AF_INET) {
    address.as<sockaddr_in>().sin_addr = *four;
    address.as<sockaddr_in>().sin_port = htons(static_cast<std::uint16_t>(*number));
    address.size = sizeof(sockaddr_in);
  } else if (const std::optional<in6_addr> six = read_ipv6(ip); six && family == AF_INET6) {
    address.as<sockaddr_in6>().sin6_addr = *six;
    address.as<sockaddr_in6>().sin6_port = htons(static_cast<std::uint16_t>(*number));
    address.size = sizeof(sockaddr_in6);
  } else {
    return std::nullopt;
  }
  return address;
}

// A path that starts with a zero is an abstract name, all of whose bytes count.
std::optional<SocketAddress> read_local(Term name) {
  const std::optional<std::string> path =
      is_binary(name) ? std::string(BinaryBytes(name).view()) : string_to_utf8(name);
  if (!path) return std::nullopt;
  const std::size_t size = path->size() + (path->empty() || path->front() == '\0' ? 0 : 1);
  if (size > sizeof(sockaddr_un::sun_path)) return std::nullopt;
  SocketAddress address;
  address.storage.ss_family = AF_UNIX;
  path->copy(address.as<sockaddr_un>().sun_path, path->size());
  address.size = static_cast<socklen_t>(kPathOffset + size);
  return address;
}

std::optional<SocketAddress> read_map(int family, Term map) {
  if (map_find(map, "family"_atom) != family_term(family)) return std::nullopt;
  if (family == AF_UNIX) return read_local(map_find(map, "path"_atom));
  std::optional<SocketAddress> address =
      read_internet(family, map_find(map, "addr"_atom), map_find(map, "port"_atom));
  if (address && family == AF_INET6) {
    const auto field = [&](Term key) {
      return static_cast<std::uint32_t>(size_up_to(map_find(map, key), UINT32_MAX).value_or(0));
    };
    address->as<sockaddr_in6>().sin6_flowinfo = htonl(field("flowinfo"_atom));
    address->as<sockaddr_in6>().sin6_scope_id = field("scope_id"_atom);
  }
  return address;
}

}  // namespace

int family_from(Term name) {
  for (const int family : {AF_INET, AF_INET6, AF_UNIX}) {
    if (name == family_term(family)) return family;
  }
  return AF_UNSPEC;
}

Term family_term(int family) {
  switch (family) {
    case AF_INET: return "inet"_atom;
    case AF_INET6: return "inet6"_atom;
    case AF_UNIX: return "local"_atom;
    default: return "unspec"_atom;
  }
}

std::optional<in_addr> read_ipv4(Term ip) {
  if (ip == "any"_atom) return in_addr{htonl(INADDR_ANY)};
  if (ip == "loopback"_atom) return in_addr{htonl(INADDR_LOOPBACK)};
  return read_parts<in_addr, std::uint8_t>(ip);
}

std::optional<in6_addr> read_ipv6(Term ip) {
  if (ip == "any"_atom) return in6addr_any;
  if (ip == "loopback"_atom) return in6addr_loopback;
  return read_parts<in6_addr, std::uint16_t>(ip);
}

std::optional<SocketAddress> read_address(int family, Term address) {
  if (address.is_map()) return read_map(family, address);
  if (is_tuple_of_size(address, 2) && address.as_tuple()[0] == family_term(family)) {
    address = address.as_tuple()[1];
    if (family == AF_UNIX) return read_local(address);
  }
  if (!is_tuple_of_size(address, 2)) return std::nullopt;
  return read_internet(family, address.as_tuple()[0], address.as_tuple()[1]);
}

Term ip_term(Heap& heap, in_addr ip) { return parts_term<std::uint8_t>(heap, ip); }

Term ip_term(Heap& heap, const sockaddr& address) {
  if (address.sa_family == AF_INET)
    return ip_term(heap, reinterpret_cast<const sockaddr_in&>(address).sin_addr);
  return parts_term<std::uint16_t>(heap, reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
}

Term address_term(Heap& heap, const SocketAddress& address) {
  const int family = address.storage.ss_family;
  if (family == AF_INET || family == AF_INET6) {
    // Both have the port in the same place.
    const in_port_t port = reinterpret_cast<const sockaddr_in&>(address.storage).sin_port;
    return tuple_of(heap, ip_term(heap, *address.get()), Term::small(ntohs(port)));
  }
  std::string_view path(reinterpret_cast<const sockaddr_un&>(address.storage).sun_path,
                        std::max<std::size_t>(address.size, kPathOffset) - kPathOffset);
  if (!path.starts_with('\0')) path = path.substr(0, path.find('\0'));
  return tuple_of(heap, family_term(family), make_binary(heap, path));
}

}  // namespace clause::drivers
