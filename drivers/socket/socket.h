// What stream and datagram sockets share: their options, their counters, and how they answer.
//
// A request is tried on the caller's worker. If it must wait, the caller gets a tag, and later exactly one
// {inet_async, Socket, Tag, Answer}. A time-out is the caller's to keep: it asks for expire(), which answers
// unless an answer is already on its way. So none is lost, and the driver needs no clock.
//
// Threads: as for any Driver.
#pragma once

#include "drivers/io/reactor.h"
#include "drivers/socket/address.h"
#include "drivers/socket/options.h"
#include "rt/port/port.h"

namespace clause::drivers {

// How a caller wants its answer.
enum class Patience : std::uint8_t {
  kNone,       // now, or else {error, timeout}
  kWaits,      // now, or else by a message whose tag is a new reference
  kByMessage,  // always by a message, whose tag is an integer
};

struct Waiter {
  static Waiter of(Process& caller, Patience patience = Patience::kWaits);

  Term tag(Heap& heap) const;
  bool has_tag(Term tag) const;
  // Nothing is taken from the socket for one that has ended.
  bool is_alive(const PortCall& call) const;
  // `answer` is on the call's heap.
  void answer(PortCall& call, Term answer) const;

  Term pid;
  Word number;
  bool is_tag_integer;
};

struct Traffic {
  void count(std::size_t size) {
    bytes += size;
    ++packets;
    max_bytes = std::max(max_bytes, size);
  }
  std::size_t average() const { return packets == 0 ? 0 : bytes / packets; }

  std::size_t bytes = 0;
  std::size_t packets = 0;
  std::size_t max_bytes = 0;
};

Term ok_term(Heap& heap, Term value);
Term error_term(Heap& heap, Term reason);

class Socket : public Driver {
 public:
  // The socket behind a call, or null.
  static Socket* of(const PortCall& call);
  // {ok, Port} or {error, Reason}.
  static Term open(Heap& heap, Runtime& runtime, Worker& worker, Term owner, std::unique_ptr<Socket> socket);

  Socket(Descriptor descriptor, int family, bool is_stream)
      : descriptor_(std::move(descriptor)), family_(family), is_stream_(is_stream) {}

  int family() const { return family_; }
  bool is_stream() const { return is_stream_; }
  // -1 once the connection has ended.
  int number() const { return descriptor_ ? descriptor_->number() : -1; }
  OptionTarget option_target() { return {settings_, number(), family_, is_stream_}; }
  bool set_options(PortCall& call, Term options);
  // None if there is no such counter.
  Term statistic(Term name) const;

  // Each gives its answer on the caller's heap, or the tag of a Waiter.
  virtual Term connect(PortCall& call, Process& caller, const SocketAddress& address) = 0;
  Term receive(PortCall& call, Process& caller, std::size_t length, Patience patience);

  // Answers the waiter with this tag, if it still waits.
  virtual void expire(PortCall& call, Term tag);
  virtual Term status(Heap& heap) const = 0;

  void close(PortCall& call) override;

  // The module that gen_tcp or gen_udp goes through.
  Term module = Term::none();
  // The descriptor that the program handed over. It stays the program's, and the socket has a duplicate.
  std::optional<int> borrowed_number;

 protected:
  // Serves the waiting receiver, and then the owner of an active socket.
  void serve_input(PortCall& call);
  bool is_active() const { return settings_.activity != Activity::kPassive; }
  // Sends an active socket's message, and counts it.
  void deliver(PortCall& call, Term message);
  void answer_receiver(PortCall& call, Term answer);
  // As `mode` and `header` have it. `make_binary` is given a part of `bytes`.
  Term data_term(Heap& heap, std::string_view bytes,
                 const std::function<Term(std::string_view)>& make_binary) const;
  void count_received(PortCall& call, std::size_t bytes);

  std::optional<Descriptor> descriptor_;
  SocketSettings settings_;
  Traffic sent_;
  std::optional<Waiter> receiver_;

 private:
  // An errno, if a receive of `length` bytes cannot be asked for now.
  virtual int refuse_receive(std::size_t length) = 0;
  // The answer to a receive, or none if it must wait. `insists` rules out any guess that nothing has come.
  virtual Term try_receive(PortCall& call, Heap& heap, std::size_t length, bool insists) = 0;
  // Sends the owner one message, and says whether there may be more.
  virtual bool deliver_next(PortCall& call) = 0;
  virtual void note_new_options(PortCall& /*call*/, bool /*was_active*/) {}

  void announce_passive(PortCall& call) const;

  const int family_;
  const bool is_stream_;
  std::size_t wanted_bytes_ = 0;  // by the receiver
  Traffic received_;
  double received_deviation_ = 0;
};

}  // namespace clause::drivers
