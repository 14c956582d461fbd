// The machine's network interfaces.
#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>

#include "drivers/drivers.h"
#include "drivers/socket/socket.h"
#include "rt/builtins/builtin.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::drivers {
namespace {

Term flags_term(Heap& heap, unsigned flags) {
  constexpr std::pair<unsigned, Term> kNames[] = {{IFF_UP, "up"_atom},
                                                  {IFF_BROADCAST, "broadcast"_atom},
                                                  {IFF_LOOPBACK, "loopback"_atom},
                                                  {IFF_POINTOPOINT, "pointtopoint"_atom},
                                                  {IFF_RUNNING, "running"_atom},
                                                  {IFF_MULTICAST, "multicast"_atom}};
  ListBuilder list(heap);
  for (const auto& [flag, name] : kNames) {
    if ((flags & flag) != 0) list.push(name);
  }
  return list.finish();
}

Term addresses_term(Heap& heap, const ifaddrs& entry) {
  ListBuilder list(heap);
  const auto push_ip = [&](Term key, const sockaddr* address) {
    if (address != nullptr) list.push(tuple_of(heap, key, ip_term(heap, *address)));
  };
  const int family = entry.ifa_addr == nullptr ? AF_UNSPEC : entry.ifa_addr->sa_family;
  if (family == AF_PACKET) {
    const auto& link = *reinterpret_cast<const sockaddr_ll*>(entry.ifa_addr);
    list.push(tuple_of(heap, "hwaddr"_atom,
                       make_byte_list(heap, {reinterpret_cast<const char*>(link.sll_addr), link.sll_halen})));
  } else if (family == AF_INET || family == AF_INET6) {
    push_ip("addr"_atom, entry.ifa_addr);
    push_ip("netmask"_atom, entry.ifa_netmask);
    if ((entry.ifa_flags & IFF_POINTOPOINT) != 0) push_ip("dstaddr"_atom, entry.ifa_dstaddr);
    if ((entry.ifa_flags & IFF_BROADCAST) != 0) push_ip("broadaddr"_atom, entry.ifa_broadaddr);
  }
  return list.finish();
}

// {ok, [{Name, Flags, Addresses}]}, where an interface has an entry for each of its addresses.
Term interfaces(Caller& caller) {
  Heap& heap = caller.heap;
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return posix_error(heap, errno);
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  ListBuilder list(heap);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    list.push(tuple_of(heap, make_byte_list(heap, entry->ifa_name), flags_term(heap, entry->ifa_flags),
                       addresses_term(heap, *entry)));
  }
  return ok_term(heap, list.finish());
}

constexpr Builtin kRows[] = {builtin<"clause_socket", "interfaces", interfaces>(kImpure, Type::kTuple)};

}  // namespace

std::span<const Builtin> interfaces_builtins() { return kRows; }

}  // namespace clause::drivers
