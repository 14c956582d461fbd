// The tcp_inet driver: TCP, and streams in the Unix domain.
//
// Input is read only while someone wants a packet, so the socket holds one read besides an unfinished packet.
// Output is written at once as far as that goes. A send that leaves the high watermark or more queued behind
// earlier output waits until the low one is reached, and later ones wait without adding anything.
//
// stream_socket.cpp makes and ends connections, stream_input.cpp reads, and stream_output.cpp writes.
#pragma once

#include <list>

#include "drivers/io/input_buffer.h"
#include "drivers/io/output_queue.h"
#include "drivers/socket/socket.h"

namespace clause::drivers {

class StreamSocket final : public Socket {
 public:
  StreamSocket(Descriptor descriptor, int family, bool is_connected)
      : Socket(std::move(descriptor), family, true),
        state_(is_connected ? State::kConnected : State::kFresh) {}

  // Each gives 0 or an errno.
  int listen(int backlog);
  int shutdown(int how);

  Term connect(PortCall& call, Process& caller, const SocketAddress& address) override;
  Term accept(PortCall& call, Process& caller, Patience patience);
  // `ok`, an error, or {wait, Tag, Timeout}. The answer to that may be `again`: nothing has been sent.
  Term send(PortCall& call, Process& caller, Term data, bool may_wait);
  // Before closing: `ok`, or {wait, Tag, Milliseconds}, which is answered when all output is written.
  Term drain(Process& caller);
  void unreceive(PortCall& call, std::string_view bytes);

  void expire(PortCall& call, Term tag) override;
  Term status(Heap& heap) const override;

  void start(PortCall& call) override;
  void command(PortCall& call, Process& sender, Term data, std::size_t size) override;
  void run(PortCall& call) override;
  void close(PortCall& call) override;
  std::size_t queued_bytes() const override { return output_.size_bytes(); }

 private:
  enum class State : std::uint8_t { kFresh, kListening, kConnecting, kConnected, kEnded };
  enum class Goal : std::uint8_t { kConnection, kRoomAfterSend, kRoomToSend, kAllWritten };
  struct Request {
    Waiter waiter;
    Goal goal;
  };

  // In place of an errno.
  static constexpr int kEndOfInput = -1;

  Term add_request(Process& caller, Goal goal, Patience patience = Patience::kWaits);
  void answer_all(PortCall& call, Term answer);
  void finish_connecting(PortCall& call);
  // None if nobody is there yet.
  Term try_accept(PortCall& call, Heap& heap, Worker& worker, Term owner, bool is_by_message);
  void serve_acceptors(PortCall& call);
  // The port stays, without a descriptor. What is queued is still written.
  void disconnect(PortCall& call, Term reason);
  // What the program is told of an errno, or of kEndOfInput.
  Term reason_for(int error) const;
  // Tells the owner of an active socket, and closes the port unless `exit_on_close` is false.
  void announce_end(PortCall& call, Term reason);

  int refuse_receive(std::size_t length) override;
  Term try_receive(PortCall& call, Heap& heap, std::size_t length, bool insists) override;
  bool deliver_next(PortCall& call) override;
  void note_new_options(PortCall& call, bool was_active) override;
  PacketExtent measure(std::size_t length);
  // After EAGAIN, the port runs when there is more.
  PosixResult<Term> next_packet(PortCall& call, Heap& heap, std::size_t length, bool insists);
  Term take_packet(PortCall& call, Heap& heap, const PacketExtent& extent);

  // Gives none, or the reason for the failure.
  Term write(PortCall& call, Term data, std::size_t size);
  void flush(PortCall& call);
  Term fail_output(PortCall& call, int error);

  State state_;
  std::list<Request> requests_;  // in the order that they came

  InputBuffer input_;
  std::size_t searched_bytes_ = 0;
  // The kernel had no more at the last read, and nothing suggests that it has now. Waiting is then cheaper
  // than trying first.
  bool expects_no_input_ = false;
  bool has_announced_end_ = false;

  OutputQueue output_;
  bool is_congested_ = false;
  std::optional<int> pending_shutdown_;

  // Why the connection ended, for the next receive and the next send if they have not heard.
  Term untold_to_receiver_ = Term::none();
  Term untold_to_sender_ = Term::none();
};

}  // namespace clause::drivers
