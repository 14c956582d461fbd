#include "drivers/socket/datagram_socket.h"

#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/iolist.h"

namespace clause::drivers {
namespace {

// Any IP datagram fits. One in the Unix domain may be longer.
constexpr std::size_t kMaxIpDatagramBytes = 64 << 10;
constexpr std::size_t kAncillaryBytes = 256;

}  // namespace

int DatagramSocket::send_to(PortCall& call, Term address, Term ancillary, Term data) {
  std::optional<SocketAddress> destination = read_address(family(), address);
  std::optional<std::string> control = read_ancillary(ancillary);
  std::string bytes;
  if ((!destination && !is_connected_) || !control || !append_iodata(bytes, data)) return EINVAL;
  iovec piece{bytes.data(), bytes.size()};
  msghdr message{};
  if (!is_connected_) {
    message.msg_name = destination->get();
    message.msg_namelen = destination->size;
  }
  message.msg_iov = &piece;
  message.msg_iovlen = 1;
  message.msg_control = control->data();
  message.msg_controllen = control->size();
  sent_.count(bytes.size());
  call.count_output(bytes.size());
  return uninterrupted([&] { return sendmsg(number(), &message, MSG_NOSIGNAL); }) == -1 ? errno : 0;
}

Term DatagramSocket::connect(PortCall& /*call*/, Process& caller, const SocketAddress& address) {
  if (::connect(number(), address.get(), address.size) != 0) return posix_error(caller.heap, errno);
  is_connected_ = true;
  return "ok"_atom;
}

Term DatagramSocket::status(Heap& heap) const {
  const Term open = list_of(heap, "open"_atom);
  return is_connected_ ? cons(heap, "connected"_atom, open) : open;
}

void DatagramSocket::command(PortCall& call, Process& /*sender*/, Term /*data*/, std::size_t /*size*/) {
  call.close("einval"_atom);
}

PosixResult<DatagramSocket::Datagram> DatagramSocket::read(PortCall& call, Heap& heap) {
  std::array<char, kMaxIpDatagramBytes> scratch;  // NOLINT(*-member-init): only what is read is used
  std::span<char> room = scratch;
  std::vector<char> larger;
  if (family() == AF_UNIX) {
    const ssize_t size = recv(number(), nullptr, 0, MSG_PEEK | MSG_TRUNC);
    if (size > std::ssize(scratch)) room = larger = std::vector<char>(static_cast<std::size_t>(size));
  }
  if (settings_.is_buffer_chosen)
    room = room.first(std::min(room.size(), static_cast<std::size_t>(settings_.buffer)));

  SocketAddress source;
  source.storage.ss_family = static_cast<sa_family_t>(family());
  alignas(cmsghdr) std::array<char, kAncillaryBytes> control{};
  iovec piece{room.data(), room.size()};
  msghdr message{};
  message.msg_name = source.get();
  message.msg_namelen = source.size;
  message.msg_iov = &piece;
  message.msg_iovlen = 1;
  // With room for them, a peer in the Unix domain could fill this program with descriptors.
  message.msg_control = control.data();
  message.msg_controllen = family() == AF_UNIX ? 0 : control.size();
  const ssize_t size = uninterrupted([&] { return recvmsg(number(), &message, 0); });
  if (size == -1) {
    const int error = errno;
    if (error == EAGAIN) descriptor_->wake_when_ready(Direction::kRead, call.port());
    return std::unexpected(error);
  }
  count_received(call, static_cast<std::size_t>(size));
  source.size = message.msg_namelen;
  const Term address = address_term(heap, source);
  return Datagram{.host = family() == AF_UNIX ? address : address.as_tuple()[0],
                  .port = family() == AF_UNIX ? Term::small(0) : address.as_tuple()[1],
                  .ancillary = ancillary_term(heap, message),
                  .data = data_term(heap, {room.data(), static_cast<std::size_t>(size)},
                                    [&](std::string_view part) { return make_binary(heap, part); })};
}

Term DatagramSocket::try_receive(PortCall& call, Heap& heap, std::size_t /*length*/, bool /*insists*/) {
  const PosixResult<Datagram> datagram = read(call, heap);
  if (!datagram) return datagram.error() == EAGAIN ? Term::none() : posix_error(heap, datagram.error());
  const auto [host, port, ancillary, data] = *datagram;
  return ok_term(heap, ancillary.is_nil() ? tuple_of(heap, host, port, data)
                                          : tuple_of(heap, host, port, ancillary, data));
}

bool DatagramSocket::deliver_next(PortCall& call) {
  Heap& heap = call.heap();
  const Term id = call.port().id;
  const PosixResult<Datagram> datagram = read(call, heap);
  if (!datagram) {
    if (datagram.error() == EAGAIN) return false;
    deliver(call, tuple_of(heap, "udp_error"_atom, id, posix_reason(datagram.error())));
    return true;
  }
  const auto [host, port, ancillary, data] = *datagram;
  deliver(call, ancillary.is_nil() ? tuple_of(heap, "udp"_atom, id, host, port, data)
                                   : tuple_of(heap, "udp"_atom, id, host, port, ancillary, data));
  return true;
}

}  // namespace clause::drivers
