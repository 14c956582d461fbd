// The builtins beneath erlib/prim_inet.erl and erlib/inet_db.erl. erlib/clause_socket.erl has their types.
#include <fcntl.h>

#include "drivers/drivers.h"
#include "drivers/socket/datagram_socket.h"
#include "drivers/socket/stream_socket.h"
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/construct.h"
#include "rt/term/iolist.h"

namespace clause::drivers {
namespace {

Term outcome(Process& process, int error) {
  return error == 0 ? "ok"_atom : posix_error(process.heap, error);
}
Term invalid(Process& process) { return posix_error(process.heap, EINVAL); }

// Gives `use(call, socket)`, or einval unless `port` is an open socket of that kind.
template <typename Exact = Socket>
Term with_socket(Process& process, Term port, auto use) {
  PortCall call(process, port);
  Exact* socket = nullptr;
  if constexpr (std::is_same_v<Exact, Socket>) {
    socket = Socket::of(call);
  } else {
    socket = call.driver_as<Exact>();
  }
  charge_system_call(process);
  return socket == nullptr ? invalid(process) : use(call, *socket);
}

// `timeout` is a time-out, or `message`.
Patience patience_from(Term timeout) {
  if (timeout == "message"_atom) return Patience::kByMessage;
  return timeout == Term::small(0) ? Patience::kNone : Patience::kWaits;
}

Term open_on(Process& process, OwnedDescriptor owned, int family, bool is_stream,
             std::optional<int> borrowed) {
  if (!owned) return posix_error(process.heap, errno);
  SocketAddress peer;
  const bool is_connected = borrowed && getpeername(owned.get(), peer.get(), &peer.size) == 0;
  PosixResult<Descriptor> descriptor = Descriptor::watch(process.runtime, std::move(owned));
  if (!descriptor) return posix_error(process.heap, descriptor.error());
  std::unique_ptr<Socket> socket;
  if (is_stream) {
    socket = std::make_unique<StreamSocket>(std::move(*descriptor), family, is_connected);
  } else {
    socket = std::make_unique<DatagramSocket>(std::move(*descriptor), family);
  }
  socket->borrowed_number = borrowed;
  return Socket::open(process.heap, process.runtime, *process.worker, process.pid, std::move(socket));
}

Term open_socket(Process& process, Term protocol, Term family_name) {
  const int family = family_from(family_name);
  const bool is_stream = protocol == "tcp"_atom || protocol == "mptcp"_atom;
  if (!is_stream && protocol != "udp"_atom) return posix_error(process.heap, EPROTONOSUPPORT);
  const int type = (is_stream ? SOCK_STREAM : SOCK_DGRAM) | SOCK_NONBLOCK | SOCK_CLOEXEC;
  return open_on(process, OwnedDescriptor(socket(family, type, protocol == "mptcp"_atom ? IPPROTO_MPTCP : 0)),
                 family, is_stream, std::nullopt);
}

Term adopt(Process& process, Term protocol, Term family_name, Term descriptor) {
  const std::optional<std::size_t> size = size_up_to(descriptor, INT32_MAX);
  if (!size) return invalid(process);
  const auto number = static_cast<int>(*size);
  SocketAddress own;
  if (getsockname(number, own.get(), &own.size) != 0) return posix_error(process.heap, errno);
  if (own.storage.ss_family != family_from(family_name)) return invalid(process);
  if (fcntl(number, F_SETFL, fcntl(number, F_GETFL) | O_NONBLOCK) != 0)
    return posix_error(process.heap, errno);
  return open_on(process, OwnedDescriptor(fcntl(number, F_DUPFD_CLOEXEC, 0)), own.storage.ss_family,
                 protocol != "udp"_atom, number);
}

Term bind_socket(Process& process, Term port, Term address) {
  return with_socket(process, port, [&](PortCall&, Socket& socket) {
    std::optional<SocketAddress> own = read_address(socket.family(), address);
    if (!own) return invalid(process);
    if (bind(socket.number(), own->get(), own->size) != 0 ||
        getsockname(socket.number(), own->get(), &own->size) != 0)
      return posix_error(process.heap, errno);
    const Term bound = address_term(process.heap, *own).as_tuple()[1];
    return ok_term(process.heap, bound.is_small() ? bound : Term::small(0));
  });
}

Term listen_on(Process& process, Term port, Term backlog) {
  return with_socket<StreamSocket>(process, port, [&](PortCall&, StreamSocket& socket) {
    if (!backlog.is_small()) return invalid(process);
    return outcome(
        process,
        socket.listen(static_cast<int>(std::clamp<std::int64_t>(backlog.as_small(), -1, INT32_MAX))));
  });
}

Term connect_to(Process& process, Term port, Term address) {
  return with_socket(process, port, [&](PortCall& call, Socket& socket) {
    const std::optional<SocketAddress> peer = read_address(socket.family(), address);
    return peer ? socket.connect(call, process, *peer) : invalid(process);
  });
}

Term accept_on(Process& process, Term port, Term timeout) {
  return with_socket<StreamSocket>(process, port, [&](PortCall& call, StreamSocket& socket) {
    return socket.accept(call, process, patience_from(timeout));
  });
}

Term receive_from(Process& process, Term port, Term length, Term timeout) {
  return with_socket(process, port, [&](PortCall& call, Socket& socket) {
    const std::optional<std::size_t> size = size_up_to(length, kMaxSmall);
    return size ? socket.receive(call, process, *size, patience_from(timeout)) : invalid(process);
  });
}

Term send_data(Process& process, Term port, Term data, Term may_wait) {
  return with_socket<StreamSocket>(process, port, [&](PortCall& call, StreamSocket& socket) {
    return socket.send(call, process, data, may_wait == boolean(true));
  });
}

Term send_datagram(Process& process, Term port, Term address, Term ancillary, Term data) {
  return with_socket<DatagramSocket>(process, port, [&](PortCall& call, DatagramSocket& socket) {
    return outcome(process, socket.send_to(call, address, ancillary, data));
  });
}

Term expire(Process& process, Term port, Term tag) {
  return with_socket(process, port, [&](PortCall& call, Socket& socket) {
    socket.expire(call, tag);
    return "ok"_atom;
  });
}

Term drain(Process& process, Term port) {
  return with_socket<StreamSocket>(process, port,
                                   [&](PortCall&, StreamSocket& socket) { return socket.drain(process); });
}

Term close_socket(Process& process, Term port) {
  PortCall call(process, port);
  if (call.is_open()) call.close("normal"_atom);
  return "ok"_atom;
}

Term shut_down(Process& process, Term port, Term how) {
  return with_socket<StreamSocket>(process, port, [&](PortCall&, StreamSocket& socket) {
    if (how == "read_write"_atom) return outcome(process, socket.shutdown(SHUT_RDWR));
    return outcome(process, socket.shutdown(how == "read"_atom ? SHUT_RD : SHUT_WR));
  });
}

Term unreceive(Process& process, Term port, Term data) {
  return with_socket<StreamSocket>(process, port, [&](PortCall& call, StreamSocket& socket) {
    std::string bytes;
    if (!append_iodata(bytes, data)) return invalid(process);
    socket.unreceive(call, bytes);
    return "ok"_atom;
  });
}

Term setopts(Process& process, Term port, Term options) {
  return with_socket(process, port, [&](PortCall& call, Socket& socket) {
    return outcome(process, socket.set_options(call, options) ? 0 : EINVAL);
  });
}

Term getopts(Process& process, Term port, Term names) {
  return with_socket(process, port, [&](PortCall&, Socket& socket) {
    const Term options = get_options(process.heap, socket.option_target(), names);
    return options.is_none() ? invalid(process) : ok_term(process.heap, options);
  });
}

Term is_option(Caller& /*caller*/, Term name, Term value) { return boolean(is_valid_option(name, value)); }

Term getstat(Process& process, Term port, Term names) {
  return with_socket(process, port, [&](PortCall&, Socket& socket) {
    ListBuilder list(process.heap);
    for (; names.is_cons(); names = names.tail()) {
      const Term value = socket.statistic(names.head());
      if (value.is_none()) break;
      list.push(tuple_of(process.heap, names.head(), value));
    }
    return names.is_nil() ? ok_term(process.heap, list.finish()) : invalid(process);
  });
}

Term describe(Process& process, Term port, Term item) {
  return with_socket(process, port, [&](PortCall&, Socket& socket) {
    Heap& heap = process.heap;
    if (item == "status"_atom) return ok_term(heap, socket.status(heap));
    if (item == "type"_atom)
      return ok_term(heap, tuple_of(heap, family_term(socket.family()),
                                    socket.is_stream() ? "stream"_atom : "dgram"_atom));
    if (socket.number() == -1) return posix_error(heap, item == "peername"_atom ? ENOTCONN : EBADF);
    if (item == "descriptor"_atom)
      return ok_term(heap, Term::small(socket.borrowed_number.value_or(socket.number())));
    SocketAddress address;
    const auto ask = item == "peername"_atom ? getpeername : getsockname;
    if (ask(socket.number(), address.get(), &address.size) != 0) return posix_error(heap, errno);
    return ok_term(heap, address_term(heap, address));
  });
}

Term register_socket(Process& process, Term port, Term module) {
  const PortCall call(process, port);
  Socket* const socket = module.is_atom() ? Socket::of(call) : nullptr;
  if (socket != nullptr) socket->module = module;
  return boolean(socket != nullptr);
}

Term lookup_socket(Process& process, Term port) {
  if (!port.is_port()) return process.fail("function_clause"_atom);
  const PortCall call(process, port);
  const Socket* const socket = Socket::of(call);
  return socket == nullptr || socket->module.is_none() ? error_term(process.heap, "closed"_atom)
                                                       : ok_term(process.heap, socket->module);
}

constexpr Builtin kRows[] = {
    builtin<"clause_socket", "open", open_socket>(kImpure),
    builtin<"clause_socket", "adopt", adopt>(kImpure),
    builtin<"clause_socket", "bind", bind_socket>(kImpure),
    builtin<"clause_socket", "listen", listen_on>(kImpure),
    builtin<"clause_socket", "connect", connect_to>(kImpure),
    builtin<"clause_socket", "accept", accept_on>(kImpure),
    builtin<"clause_socket", "recv", receive_from>(kImpure),
    builtin<"clause_socket", "send", send_data>(kImpure),
    builtin<"clause_socket", "send_to", send_datagram>(kImpure),
    builtin<"clause_socket", "expire", expire>(kImpure),
    builtin<"clause_socket", "drain", drain>(kImpure),
    builtin<"clause_socket", "close", close_socket>(kImpure),
    builtin<"clause_socket", "shutdown", shut_down>(kImpure),
    builtin<"clause_socket", "unrecv", unreceive>(kImpure),
    builtin<"clause_socket", "setopts", setopts>(kImpure),
    builtin<"clause_socket", "getopts", getopts>(kImpure),
    builtin<"clause_socket", "getstat", getstat>(kImpure),
    builtin<"clause_socket", "describe", describe>(kImpure),
    builtin<"prim_inet", "is_sockopt_val", is_option>(kPure, Type::kBoolean),
    builtin<"inet_db", "register_socket", register_socket>(kImpure, Type::kBoolean),
    builtin<"inet_db", "lookup_socket", lookup_socket>(kReads, Type::kTuple),
};

}  // namespace

std::span<const Builtin> sockets_builtins() { return kRows; }

}  // namespace clause::drivers
