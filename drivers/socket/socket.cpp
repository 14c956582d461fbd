#include "drivers/socket/socket.h"

#include <cmath>

#include "drivers/socket/datagram_socket.h"
#include "drivers/socket/stream_socket.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::drivers {

Term ok_term(Heap& heap, Term value) { return tuple_of(heap, "ok"_atom, value); }
Term error_term(Heap& heap, Term reason) { return tuple_of(heap, "error"_atom, reason); }

Waiter Waiter::of(Process& caller, Patience patience) {
  return {caller.pid, new_reference_number(caller), patience == Patience::kByMessage};
}

Term Waiter::tag(Heap& heap) const {
  return is_tag_integer ? size_term(number) : make_reference(heap, number);
}

bool Waiter::has_tag(Term tag) const {
  return is_tag_integer ? tag == size_term(number) : tag.is_reference() && tag.reference_number() == number;
}

bool Waiter::is_alive(const PortCall& call) const {
  bool is_doomed = false;
  return call.port().runtime.processes().with_slot(pid, [&](ProcessSlot& slot) {
    is_doomed = slot.is_doomed;
  }) && !is_doomed;
}

void Waiter::answer(PortCall& call, Term answer) const {
  call.send(pid, tuple_of(call.heap(), "inet_async"_atom, call.port().id, tag(call.heap()), answer));
}

Socket* Socket::of(const PortCall& call) {
  if (Socket* const stream = call.driver_as<StreamSocket>()) return stream;
  return call.driver_as<DatagramSocket>();
}

Term Socket::open(Heap& heap, Runtime& runtime, Worker& worker, Term owner, std::unique_ptr<Socket> socket) {
  PortSettings settings{.name = socket->is_stream() ? "tcp_inet" : "udp_inet",
                        .busy_limits = PortSettings::BusyLimits()};
  const Term port = open_port(runtime, worker, owner, std::move(socket), std::move(settings));
  return port.is_none() ? error_term(heap, "system_limit"_atom) : ok_term(heap, port);
}

bool Socket::set_options(PortCall& call, Term options) {
  const bool was_active = is_active();
  bool has_run_out = false;
  const bool is_done = drivers::set_options(option_target(), options, has_run_out);
  if (has_run_out) announce_passive(call);
  note_new_options(call, was_active);
  serve_input(call);
  return is_done;
}

Term Socket::statistic(Term name) const {
  switch (name.word()) {
    case "recv_oct"_atom.word(): return size_term(received_.bytes);
    case "recv_cnt"_atom.word(): return size_term(received_.packets);
    case "recv_max"_atom.word(): return size_term(received_.max_bytes);
    case "recv_avg"_atom.word(): return size_term(received_.average());
    case "recv_dvi"_atom.word(): return size_term(static_cast<std::size_t>(received_deviation_));
    case "send_oct"_atom.word(): return size_term(sent_.bytes);
    case "send_cnt"_atom.word(): return size_term(sent_.packets);
    case "send_max"_atom.word(): return size_term(sent_.max_bytes);
    case "send_avg"_atom.word(): return size_term(sent_.average());
    case "send_pend"_atom.word(): return size_term(queued_bytes());
    default: return Term::none();
  }
}

void Socket::count_received(PortCall& call, std::size_t bytes) {
  call.count_input(bytes);
  received_.count(bytes);
  const double distance = std::abs(static_cast<double>(bytes) - static_cast<double>(received_.average()));
  received_deviation_ += (distance - received_deviation_) / static_cast<double>(received_.packets);
}

Term Socket::receive(PortCall& call, Process& caller, std::size_t length, Patience patience) {
  Heap& heap = caller.heap;
  if (const int error = refuse_receive(length); error != 0) return posix_error(heap, error);
  if (receiver_ && receiver_->is_alive(call)) return posix_error(heap, EALREADY);
  receiver_.reset();
  if (patience != Patience::kByMessage) {
    const std::size_t bytes_before = received_.bytes;
    const Term answer = try_receive(call, heap, length, patience == Patience::kNone);
    charge_bytes(caller, received_.bytes - bytes_before);
    if (!answer.is_none()) return answer;
    if (patience == Patience::kNone) return error_term(heap, "timeout"_atom);
  }
  const Term tag = receiver_.emplace(Waiter::of(caller, patience)).tag(heap);
  wanted_bytes_ = length;
  if (patience == Patience::kByMessage) serve_input(call);
  return tag;
}

void Socket::answer_receiver(PortCall& call, Term answer) {
  if (const std::optional<Waiter> receiver = std::exchange(receiver_, std::nullopt))
    receiver->answer(call, answer);
}

void Socket::serve_input(PortCall& call) {
  if (receiver_ && !receiver_->is_alive(call)) receiver_.reset();
  if (receiver_) {
    const Term answer = try_receive(call, call.heap(), wanted_bytes_, false);
    if (answer.is_none()) return;
    answer_receiver(call, answer);
  }
  while (is_active() && call.may_deliver() && deliver_next(call)) {
  }
}

void Socket::expire(PortCall& call, Term tag) {
  if (!receiver_ || !receiver_->has_tag(tag)) return;
  const Term answer = try_receive(call, call.heap(), wanted_bytes_, true);
  answer_receiver(call, answer.is_none() ? error_term(call.heap(), "timeout"_atom) : answer);
}

void Socket::close(PortCall& call) { answer_receiver(call, error_term(call.heap(), "closed"_atom)); }

void Socket::deliver(PortCall& call, Term message) {
  call.send_to_owner(message);
  if (settings_.activity == Activity::kOnce) settings_.activity = Activity::kPassive;
  if (settings_.activity == Activity::kCounted && --settings_.active_count == 0) {
    settings_.activity = Activity::kPassive;
    announce_passive(call);
  }
}

void Socket::announce_passive(PortCall& call) const {
  call.send_to_owner(
      tuple_of(call.heap(), is_stream_ ? "tcp_passive"_atom : "udp_passive"_atom, call.port().id));
}

Term Socket::data_term(Heap& heap, std::string_view bytes,
                       const std::function<Term(std::string_view)>& make_binary) const {
  const auto header = static_cast<std::size_t>(settings_.header);
  if (!settings_.is_binary || header > bytes.size()) return make_byte_list(heap, bytes);
  return make_byte_list(heap, bytes.substr(0, header), make_binary(bytes.substr(header)));
}

}  // namespace clause::drivers
