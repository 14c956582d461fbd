#include "drivers/socket/stream_socket.h"

#include <poll.h>

#include "rt/executor/executor.h"
#include "rt/term/construct.h"

namespace clause::drivers {
namespace {

// For a peer that takes nothing of what a closed socket had queued.
constexpr std::chrono::seconds kLastOutputPatience{180};

}  // namespace

Term StreamSocket::add_request(Process& caller, Goal goal, Patience patience) {
  return requests_.emplace_back(Waiter::of(caller, patience), goal).waiter.tag(caller.heap);
}

void StreamSocket::answer_all(PortCall& call, Term answer) {
  for (const Request& request : std::exchange(requests_, {})) request.waiter.answer(call, answer);
}

void StreamSocket::expire(PortCall& call, Term tag) {
  Socket::expire(call, tag);
  if (state_ == State::kConnecting) finish_connecting(call);
  const auto found =
      std::ranges::find_if(requests_, [&](const Request& any) { return any.waiter.has_tag(tag); });
  if (found == requests_.end()) return;
  const Request request = *found;
  requests_.erase(found);
  request.waiter.answer(call, error_term(call.heap(), "timeout"_atom));
  const bool is_send = request.goal == Goal::kRoomAfterSend || request.goal == Goal::kRoomToSend;
  if (!is_send || !settings_.send_timeout_close) return;
  output_ = {};
  disconnect(call, "closed"_atom);
  if (is_active()) announce_end(call, "closed"_atom);
}

Term StreamSocket::status(Heap& heap) const {
  ListBuilder list(heap);
  if (is_congested_) list.push("busy"_atom);
  if (state_ == State::kListening && !requests_.empty()) list.push("accepting"_atom);
  if (state_ == State::kListening) list.push("listen"_atom);
  if (state_ == State::kConnecting) list.push("connecting"_atom);
  if (state_ == State::kConnected) list.push("connected"_atom);
  if (state_ != State::kEnded) list.push("open"_atom);
  return list.finish();
}

void StreamSocket::start(PortCall& call) {
  if (is_active()) descriptor_->wake_when_ready(Direction::kRead, call.port());
}

void StreamSocket::run(PortCall& call) {
  if (state_ == State::kListening) serve_acceptors(call);
  if (state_ == State::kConnecting) finish_connecting(call);
  if (state_ == State::kConnected && !output_.empty() && !descriptor_->is_awaited(Direction::kWrite))
    flush(call);
  if (state_ != State::kConnected) return;
  expects_no_input_ = false;
  serve_input(call);
}

void StreamSocket::close(PortCall& call) { disconnect(call, "closed"_atom); }

int StreamSocket::listen(int backlog) {
  if (state_ != State::kFresh) return EINVAL;
  if (::listen(number(), backlog) != 0) return errno;
  state_ = State::kListening;
  return 0;
}

Term StreamSocket::connect(PortCall& call, Process& caller, const SocketAddress& address) {
  if (state_ != State::kFresh)
    return posix_error(caller.heap, state_ == State::kConnected ? EISCONN : EINVAL);
  if (::connect(number(), address.get(), address.size) == 0) {
    state_ = State::kConnected;
    start(call);
    return "ok"_atom;
  }
  if (errno != EINPROGRESS) return posix_error(caller.heap, errno);
  state_ = State::kConnecting;
  const Term tag = add_request(caller, Goal::kConnection);
  finish_connecting(call);
  return tag;
}

void StreamSocket::finish_connecting(PortCall& call) {
  pollfd question{.fd = number(), .events = POLLOUT, .revents = 0};
  if (poll(&question, 1, 0) != 1) {
    descriptor_->wake_when_ready(Direction::kWrite, call.port());
    return;
  }
  int error = 0;
  socklen_t size = sizeof error;
  if (question.revents != POLLOUT && getsockopt(number(), SOL_SOCKET, SO_ERROR, &error, &size) != 0)
    error = errno;
  state_ = error == 0 ? State::kConnected : State::kFresh;
  answer_all(call, error == 0 ? "ok"_atom : posix_error(call.heap(), error));
  if (error == 0) start(call);
}

Term StreamSocket::accept(PortCall& call, Process& caller, Patience patience) {
  if (state_ != State::kListening) return posix_error(caller.heap, EINVAL);
  // Those that came earlier go first.
  serve_acceptors(call);
  if (requests_.empty() && patience != Patience::kByMessage) {
    const Term answer = try_accept(call, caller.heap, *caller.worker, caller.pid, false);
    if (!answer.is_none()) return answer;
  }
  if (patience == Patience::kNone) return error_term(caller.heap, "timeout"_atom);
  descriptor_->wake_when_ready(Direction::kRead, call.port());
  return add_request(caller, Goal::kConnection, patience);
}

Term StreamSocket::try_accept(PortCall& call, Heap& heap, Worker& worker, Term owner, bool is_by_message) {
  OwnedDescriptor accepted(
      uninterrupted([&] { return accept4(number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC); }));
  if (!accepted) return errno == EAGAIN || errno == ECONNABORTED ? Term::none() : posix_error(heap, errno);
  if (settings_.priority != 0)
    setsockopt(accepted.get(), SOL_SOCKET, SO_PRIORITY, &settings_.priority, sizeof settings_.priority);
  Runtime& runtime = call.port().runtime;
  PosixResult<Descriptor> descriptor = Descriptor::watch(runtime, std::move(accepted));
  if (!descriptor) return posix_error(heap, descriptor.error());
  auto socket = std::make_unique<StreamSocket>(std::move(*descriptor), family(), true);
  socket->settings_ = settings_;
  // Whoever accepts by message sets the socket up before it may send any.
  if (is_by_message) {
    socket->settings_.activity = Activity::kPassive;
    socket->settings_.active_count = 0;
  }
  return open(heap, runtime, worker, owner, std::move(socket));
}

void StreamSocket::serve_acceptors(PortCall& call) {
  for (; !requests_.empty(); requests_.pop_front()) {
    const Waiter& waiter = requests_.front().waiter;
    if (!waiter.is_alive(call)) continue;
    const Term answer =
        try_accept(call, call.heap(), Executor::current_worker(), waiter.pid, waiter.is_tag_integer);
    if (answer.is_none()) {
      descriptor_->wake_when_ready(Direction::kRead, call.port());
      return;
    }
    waiter.answer(call, answer);
  }
}

void StreamSocket::disconnect(PortCall& call, Term reason) {
  const bool aborts = settings_.lingers && settings_.linger_seconds == 0;
  if (descriptor_ && !output_.empty() && !aborts)
    std::move(output_).finish(std::move(*descriptor_), kLastOutputPatience);
  descriptor_.reset();
  output_ = {};
  input_ = {};
  is_congested_ = false;
  state_ = State::kEnded;
  const Term answer = error_term(call.heap(), reason);
  answer_receiver(call, answer);
  answer_all(call, answer);
}

Term StreamSocket::reason_for(int error) const {
  const bool is_reset = error == ECONNRESET || error == EPIPE;
  if (is_reset && settings_.show_econnreset) return "econnreset"_atom;
  return is_reset || error == kEndOfInput ? "closed"_atom : posix_reason(error);
}

void StreamSocket::announce_end(PortCall& call, Term reason) {
  if (std::exchange(has_announced_end_, true)) return;
  Heap& heap = call.heap();
  if (reason != "closed"_atom) call.send_to_owner(tuple_of(heap, "tcp_error"_atom, call.port().id, reason));
  call.send_to_owner(tuple_of(heap, "tcp_closed"_atom, call.port().id));
  if (settings_.exit_on_close) call.close("normal"_atom);
}

}  // namespace clause::drivers
