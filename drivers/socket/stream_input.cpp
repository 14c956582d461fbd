// How a stream socket reads, and cuts what it has read into packets.
#include "drivers/socket/stream_socket.h"
#include "rt/term/construct.h"

namespace clause::drivers {
namespace {

// OTP's limit for the length in gen_tcp:recv/2.
constexpr std::size_t kMaxReceiveBytes = 64 << 20;

}  // namespace

int StreamSocket::refuse_receive(std::size_t length) {
  if (state_ != State::kConnected) return untold_to_receiver_.is_none() ? ENOTCONN : 0;
  if (is_active() || (length != 0 && settings_.format.type != PacketType::kRaw)) return EINVAL;
  return length > kMaxReceiveBytes ? ENOMEM : 0;
}

Term StreamSocket::try_receive(PortCall& call, Heap& heap, std::size_t length, bool insists) {
  if (state_ != State::kConnected) return error_term(heap, std::exchange(untold_to_receiver_, Term::none()));
  const PosixResult<Term> packet = next_packet(call, heap, length, insists);
  if (packet) return ok_term(heap, *packet);
  if (packet.error() == EAGAIN) return Term::none();
  const Term reason = reason_for(packet.error());
  if (settings_.exit_on_close) {
    if (reason == "closed"_atom) untold_to_sender_ = reason;
    disconnect(call, reason);
  } else if (packet.error() == EMSGSIZE) {
    input_ = {};
  }
  return error_term(heap, reason);
}

bool StreamSocket::deliver_next(PortCall& call) {
  if (state_ != State::kConnected || has_announced_end_) return false;
  Heap& heap = call.heap();
  const PosixResult<Term> packet = next_packet(call, heap, 0, false);
  if (!packet) {
    if (packet.error() != EAGAIN) announce_end(call, reason_for(packet.error()));
    return false;
  }
  const Term id = call.port().id;
  const PacketType type = settings_.format.type;
  if (type == PacketType::kSslTls) {
    deliver(call, *packet);
  } else if (settings_.delivers_as_port && !is_http(type)) {
    deliver(call, tuple_of(heap, id, tuple_of(heap, "data"_atom, *packet)));
  } else {
    deliver(call, tuple_of(heap, is_http(type) ? "http"_atom : "tcp"_atom, id, *packet));
  }
  return true;
}

void StreamSocket::note_new_options(PortCall& call, bool was_active) {
  searched_bytes_ = 0;
  if (state_ != State::kEnded || was_active || !is_active()) return;
  announce_end(call, untold_to_receiver_.is_none() ? "closed"_atom : untold_to_receiver_);
}

void StreamSocket::unreceive(PortCall& call, std::string_view bytes) {
  input_.prepend(bytes);
  searched_bytes_ = 0;
  serve_input(call);
}

PacketExtent StreamSocket::measure(std::size_t length) {
  using enum PacketExtent::Status;
  const std::size_t held = input_.bytes().size();
  const auto buffer = static_cast<std::uint32_t>(settings_.buffer);
  if (settings_.format.type == PacketType::kRaw) {
    if (length == 0) length = settings_.is_buffer_chosen ? std::min<std::size_t>(held, buffer) : held;
    return {.status = held != 0 && held >= length ? kComplete : kIncomplete,
            .total_bytes = length,
            .body_bytes = length};
  }
  if (held == 0) return {.status = kIncomplete};
  settings_.format.max_line_bytes = buffer;
  const PacketExtent extent = measure_packet(settings_.format, input_.bytes(), searched_bytes_);
  searched_bytes_ = extent.status == kIncomplete ? held : 0;
  return extent;
}

PosixResult<Term> StreamSocket::next_packet(PortCall& call, Heap& heap, std::size_t length, bool insists) {
  bool may_read = insists || (!expects_no_input_ && !descriptor_->is_awaited(Direction::kRead));
  while (true) {
    const PacketExtent extent = measure(length);
    if (extent.status == PacketExtent::Status::kComplete) return take_packet(call, heap, extent);
    if (extent.status == PacketExtent::Status::kInvalid) return std::unexpected(EMSGSIZE);
    if (!may_read) break;

    std::size_t limit = SIZE_MAX;
    if (!settings_.read_ahead && (length != 0 || settings_.format.type != PacketType::kRaw))
      limit = extent.total_bytes == 0 ? 1 : extent.total_bytes - input_.bytes().size();
    const PosixResult<std::size_t> count = input_.read_from(number(), extent.total_bytes, limit);
    if (!count && count.error() != EAGAIN) return std::unexpected(count.error());
    if (count == 0) return std::unexpected(kEndOfInput);
    may_read = count && (insists || !input_.has_drained());
  }
  descriptor_->wake_when_ready(Direction::kRead, call.port());
  return std::unexpected(EAGAIN);
}

Term StreamSocket::take_packet(PortCall& call, Heap& heap, const PacketExtent& extent) {
  const std::string_view body = extent.body(input_.bytes());
  const Term packet =
      is_structured(settings_.format.type)
          ? make_packet_term(heap, settings_.format, body, call.port().id)
          : data_term(heap, body, [&](std::string_view part) { return input_.binary(heap, part); });
  input_.consume(extent.total_bytes);
  count_received(call, extent.total_bytes);
  return packet;
}

}  // namespace clause::drivers
