// The udp_inet driver: UDP, and datagrams in the Unix domain. It holds no data: a datagram is read only when
// someone wants it, and is sent at once or refused.
#pragma once

#include "drivers/socket/socket.h"

namespace clause::drivers {

class DatagramSocket final : public Socket {
 public:
  DatagramSocket(Descriptor descriptor, int family) : Socket(std::move(descriptor), family, false) {}

  // Gives 0 or an errno. A connected socket sends to its peer, whatever the address.
  int send_to(PortCall& call, Term address, Term ancillary, Term data);

  Term connect(PortCall& call, Process& caller, const SocketAddress& address) override;
  Term status(Heap& heap) const override;

  // Output needs an address, which port_command/2 has no place for.
  void command(PortCall& call, Process& sender, Term data, std::size_t size) override;
  void run(PortCall& call) override { serve_input(call); }

 private:
  struct Datagram {
    Term host;
    Term port;
    Term ancillary;  // [] if there is none
    Term data;
  };

  int refuse_receive(std::size_t /*length*/) override { return is_active() ? EINVAL : 0; }
  Term try_receive(PortCall& call, Heap& heap, std::size_t length, bool insists) override;
  bool deliver_next(PortCall& call) override;
  // After EAGAIN, the port runs when there is one.
  PosixResult<Datagram> read(PortCall& call, Heap& heap);

  bool is_connected_ = false;
};

}  // namespace clause::drivers
