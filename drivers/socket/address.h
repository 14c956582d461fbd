// Socket addresses, between the kernel's form and the terms of `inet`.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <optional>

#include "rt/heap/heap.h"

namespace clause::drivers {

struct SocketAddress {
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  template <typename Exact>
  Exact& as() {
    return reinterpret_cast<Exact&>(storage);
  }

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
};

// The AF_ number of `inet`, `inet6` or `local`, and AF_UNSPEC for any other term.
int family_from(Term name);
Term family_term(int family);

// Each takes a tuple, `any` or `loopback`.
std::optional<in_addr> read_ipv4(Term ip);
std::optional<in6_addr> read_ipv6(Term ip);
// {IP, Port}, {Family, {IP, Port}}, {local, Path} or a map. Nothing unless it is of `family`.
std::optional<SocketAddress> read_address(int family, Term address);

Term ip_term(Heap& heap, in_addr ip);
// Of an IPv4 or IPv6 address.
Term ip_term(Heap& heap, const sockaddr& address);
// {IP, Port} or {local, Path}.
Term address_term(Heap& heap, const SocketAddress& address);

}  // namespace clause::drivers
