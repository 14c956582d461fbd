// How a stream socket writes, and makes senders wait.
#include "drivers/socket/stream_socket.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/external.h"
#include "rt/term/iolist.h"

namespace clause::drivers {
namespace {

// How long closing waits for output without `linger`, as on OTP.
constexpr std::int64_t kDefaultLingerSeconds = 180;

class NoFuns final : public FunResolver {
 public:
  const Module* module(Term /*name*/) override { return nullptr; }
  const Function* exported(const Mfa& /*name*/) override { return nullptr; }
};

}  // namespace

Term StreamSocket::send(PortCall& call, Process& caller, Term data, bool may_wait) {
  Heap& heap = caller.heap;
  const auto wait_for = [&](Goal goal) {
    const Term timeout = settings_.send_timeout < 0 ? "infinity"_atom : Term::small(settings_.send_timeout);
    return tuple_of(heap, "wait"_atom, add_request(caller, goal), timeout);
  };
  const std::optional<std::size_t> size = iodata_size(data);
  if (!size) return posix_error(heap, EINVAL);
  if (is_congested_) return may_wait ? wait_for(Goal::kRoomToSend) : error_term(heap, "busy"_atom);

  charge_bytes(caller, *size);
  call.count_output(*size);
  const bool was_behind = !output_.empty();
  if (const Term reason = write(call, data, *size); !reason.is_none()) return error_term(heap, reason);
  is_congested_ = was_behind && std::cmp_greater_equal(output_.size_bytes(), settings_.high_watermark);
  return is_congested_ && may_wait ? wait_for(Goal::kRoomAfterSend) : "ok"_atom;
}

// As on OTP, `data` is <<Size:16, Tag:Size/binary, Output/binary>>, where Tag is a term in the external
// format, and the sender gets {inet_reply, Socket, Result, Tag}.
void StreamSocket::command(PortCall& call, Process& sender, Term data, std::size_t size) {
  constexpr std::size_t kSizeBytes = 2;
  Heap& heap = call.heap();
  const Term whole = flatten_to_bits(heap, data, size * 8);
  const BinaryBytes bytes(whole);
  const std::size_t start = size < kSizeBytes ? kSizeBytes : kSizeBytes + load_bits(bit_address(whole), 16);
  NoFuns funs;
  const Term tag =
      start > size ? Term::none()
                   : decode_external(heap, bytes.view().substr(kSizeBytes, start - kSizeBytes), funs).term;
  if (tag.is_none()) {
    call.close("einval"_atom);
    return;
  }
  const Term reason = write(call, slice_binary(heap, whole, start, size - start), size - start);
  call.send(sender.pid, tuple_of(heap, "inet_reply"_atom, call.port().id,
                                 reason.is_none() ? "ok"_atom : error_term(heap, reason), tag));
}

Term StreamSocket::write(PortCall& call, Term data, std::size_t size) {
  if (state_ != State::kConnected)
    return untold_to_sender_.is_none() ? "enotconn"_atom : std::exchange(untold_to_sender_, Term::none());
  if (pending_shutdown_) return "closed"_atom;
  const std::optional<PacketHeader> header = packet_header(settings_.format.type, size);
  if (!header) return "emsgsize"_atom;
  sent_.count(header->size + size);
  if (const int error = output_.write(number(), header->view(), data); error != 0)
    return fail_output(call, error);
  if (!output_.empty()) descriptor_->wake_when_ready(Direction::kWrite, call.port());
  // What comes next is probably the answer to this.
  expects_no_input_ = input_.has_drained();
  return Term::none();
}

void StreamSocket::flush(PortCall& call) {
  if (const int error = output_.flush(number()); error != 0) {
    const bool is_heard = !requests_.empty();
    const Term reason = fail_output(call, error);
    if (!is_heard) untold_to_sender_ = reason;
    return;
  }
  if (!output_.empty()) {
    descriptor_->wake_when_ready(Direction::kWrite, call.port());
  } else if (pending_shutdown_) {
    ::shutdown(number(), *pending_shutdown_);
    pending_shutdown_.reset();
  }
  if (std::cmp_greater(output_.size_bytes(), settings_.low_watermark)) return;
  is_congested_ = false;
  std::erase_if(requests_, [&](const Request& request) {
    if (request.goal == Goal::kAllWritten && !output_.empty()) return false;
    request.waiter.answer(call, request.goal == Goal::kRoomToSend ? "again"_atom : "ok"_atom);
    return true;
  });
}

Term StreamSocket::fail_output(PortCall& call, int error) {
  const Term reason = reason_for(error);
  if (!receiver_) untold_to_receiver_ = reason;
  disconnect(call, reason);
  if (is_active()) announce_end(call, reason);
  return reason;
}

int StreamSocket::shutdown(int how) {
  if (state_ != State::kConnected) return ENOTCONN;
  if (how == SHUT_RD || output_.empty()) return ::shutdown(number(), how) == 0 ? 0 : errno;
  if (pending_shutdown_ != SHUT_RDWR) pending_shutdown_ = how;
  return 0;
}

Term StreamSocket::drain(Process& caller) {
  const std::int64_t seconds = settings_.lingers ? settings_.linger_seconds : kDefaultLingerSeconds;
  if (output_.empty() || seconds == 0) return "ok"_atom;
  return tuple_of(caller.heap, "wait"_atom, add_request(caller, Goal::kAllWritten),
                  Term::small(seconds * 1000));
}

}  // namespace clause::drivers
