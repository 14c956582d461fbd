// The machine's network interfaces.
#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <sys/ioctl.h>

#include "drivers/drivers.h"
#include "drivers/socket/socket.h"
#include "rt/builtins/builtin.h"
#include "rt/term/construct.h"
#include "rt/term/iolist.h"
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

// {ok, Value}, for one of the keys of inet:ifget/2. The kernel answers these for IPv4 only.
Term interface_item(Caller& caller, Term name, Term key) {
  constexpr std::pair<Term, unsigned> kQuestions[] = {
      {"addr"_atom, SIOCGIFADDR},       {"broadaddr"_atom, SIOCGIFBRDADDR}, {"dstaddr"_atom, SIOCGIFDSTADDR},
      {"netmask"_atom, SIOCGIFNETMASK}, {"hwaddr"_atom, SIOCGIFHWADDR},     {"flags"_atom, SIOCGIFFLAGS},
      {"mtu"_atom, SIOCGIFMTU}};
  constexpr std::size_t kHardwareAddressBytes = 6;
  Heap& heap = caller.heap;
  const auto* const question = std::ranges::find(kQuestions, key, &std::pair<Term, unsigned>::first);
  std::string text;
  if (!append_iodata(text, name)) return caller.badarg();
  if (question == std::end(kQuestions) || text.size() > UINT8_MAX) return posix_error(heap, EINVAL);
  if (text.size() >= IFNAMSIZ) return posix_error(heap, ENODEV);

  ifreq request{};
  text.copy(request.ifr_name, text.size());
  const OwnedDescriptor any(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (!any || ioctl(any.get(), question->second, &request) != 0) return posix_error(heap, errno);
  switch (question->second) {
    case SIOCGIFMTU: return ok_term(heap, Term::small(request.ifr_mtu));
    case SIOCGIFFLAGS: return ok_term(heap, flags_term(heap, static_cast<std::uint16_t>(request.ifr_flags)));
    case SIOCGIFHWADDR:
      return ok_term(heap, make_byte_list(heap, {request.ifr_hwaddr.sa_data, kHardwareAddressBytes}));
    default: return ok_term(heap, ip_term(heap, request.ifr_addr));
  }
}

constexpr Builtin kRows[] = {
    builtin<"clause_socket", "interfaces", interfaces>(kImpure, Type::kTuple),
    builtin<"clause_socket", "interface_item", interface_item>(kImpure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> interfaces_builtins() { return kRows; }

}  // namespace clause::drivers
