// The names of hosts and services, from the C library. A look-up may block, so it is offloaded.
#include <netdb.h>
#include <unistd.h>

#include <climits>

#include "drivers/drivers.h"
#include "drivers/socket/socket.h"
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/offload.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::drivers {
namespace {

using AddressList = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

// Null if there is none.
AddressList look_up(const char* host, const char* service, int family, int type, int flags) {
  addrinfo hints{};
  hints.ai_family = family;
  hints.ai_socktype = type;
  hints.ai_flags = flags;
  addrinfo* first = nullptr;
  return {getaddrinfo(host, service, &hints, &first) == 0 ? first : nullptr, freeaddrinfo};
}

// {ok, Name, Addresses}
Term host_by_name(Process& process, Term name, Term family_name) {
  std::optional<std::string> text = native_text(name);
  const int family = family_from(family_name);
  if (!text || (family != AF_INET && family != AF_INET6)) return error_term(process.heap, "formerr"_atom);
  return offload(process, [host = std::move(*text), family](Heap& heap) {
    const AddressList found = look_up(host.c_str(), nullptr, family, SOCK_STREAM, AI_CANONNAME);
    if (found == nullptr) return error_term(heap, "nxdomain"_atom);
    std::vector<Term> addresses;
    for (const addrinfo* entry = found.get(); entry != nullptr; entry = entry->ai_next) {
      const Term ip = ip_term(heap, *entry->ai_addr);
      const auto is_same = [&](Term other) { return std::ranges::equal(other.as_tuple(), ip.as_tuple()); };
      if (std::ranges::none_of(addresses, is_same)) addresses.push_back(ip);
    }
    return tuple_of(heap, "ok"_atom, make_byte_list(heap, found->ai_canonname), list_from(heap, addresses));
  });
}

Term host_by_address(Process& process, Term ip) {
  const std::optional<SocketAddress> address =
      read_address(is_tuple_of_size(ip, 4) ? AF_INET : AF_INET6, tuple_of(process.heap, ip, Term::small(0)));
  if (!address) return error_term(process.heap, "formerr"_atom);
  return offload(process, [address = *address](Heap& heap) {
    std::array<char, NI_MAXHOST> name{};
    if (getnameinfo(address.get(), address.size, name.data(), name.size(), nullptr, 0, NI_NAMEREQD) != 0)
      return error_term(heap, "nxdomain"_atom);
    return ok_term(heap, make_byte_list(heap, name.data()));
  });
}

constexpr std::size_t kServiceEntryBytes = 4096;

// `service` is a name, which gives the port, or a port, which gives the name.
Term find_service(Process& process, Term service, Term protocol_name) {
  const std::optional<std::size_t> port = size_up_to(service, UINT16_MAX);
  std::optional<std::string> name = port ? "" : native_text(service);
  std::optional<std::string> protocol = native_text(protocol_name);
  if (!name || !protocol) return posix_error(process.heap, EINVAL);
  return offload(process, [port, name = std::move(*name), protocol = std::move(*protocol)](Heap& heap) {
    servent entry{};
    servent* found = nullptr;
    std::array<char, kServiceEntryBytes> room{};
    if (port) {
      getservbyport_r(htons(static_cast<std::uint16_t>(*port)), protocol.c_str(), &entry, room.data(),
                      room.size(), &found);
    } else {
      getservbyname_r(name.c_str(), protocol.c_str(), &entry, room.data(), room.size(), &found);
    }
    if (found == nullptr) return posix_error(heap, EINVAL);
    return ok_term(heap, port ? make_byte_list(heap, entry.s_name)
                              : Term::small(ntohs(static_cast<std::uint16_t>(entry.s_port))));
  });
}

Term host_name(Caller& caller) {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return make_byte_list(caller.heap, name.data());
}

constexpr Builtin kRows[] = {
    builtin<"clause_socket", "host_by_name", host_by_name>(kImpure),
    builtin<"clause_socket", "host_by_address", host_by_address>(kImpure),
    builtin<"clause_socket", "find_service", find_service>(kImpure),
    builtin<"clause_socket", "host_name", host_name>(kReads),
};

}  // namespace

std::span<const Builtin> hosts_builtins() { return kRows; }

}  // namespace clause::drivers
