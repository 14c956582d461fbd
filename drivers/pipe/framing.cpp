#include "drivers/pipe/framing.h"

#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::drivers {

std::optional<std::string> Framing::header(std::size_t size) const {
  if (header_bytes != 0 && size >> (8 * header_bytes) != 0) return std::nullopt;
  std::string bytes;
  for (std::size_t i = header_bytes; i-- != 0;) bytes.push_back(static_cast<char>(size >> (8 * i)));
  return bytes;
}

void Framing::announce_end(PortCall& call) const {
  reports_end ? call.send_to_owner(tuple_of(call.heap(), call.port().id, "eof"_atom))
              : call.close("normal"_atom);
}

// With the header. 0 until that has come.
std::size_t FramedInput::packet_bytes() const {
  if (buffer_.bytes().size() < framing_.header_bytes) return 0;
  std::size_t size = 0;
  for (const char byte : buffer_.bytes().substr(0, framing_.header_bytes))
    size = size << 8 | static_cast<std::uint8_t>(byte);
  return framing_.header_bytes + size;
}

std::optional<FramedInput::Frame> FramedInput::next_line() {
  const std::size_t limit = framing_.line_bytes;
  const std::string_view start = buffer_.bytes().substr(0, limit + 2);  // a full line, CR and LF
  const std::size_t feed = start.find('\n', searched_);
  std::string_view line = start.substr(0, feed);
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.size() <= limit && feed != std::string_view::npos) return Frame{line, feed + 1, "eol"_atom};
  if (line.size() > limit || has_ended_)
    return Frame{start.substr(0, limit), std::min(limit, start.size()), "noeol"_atom};
  searched_ = start.size();
  return std::nullopt;
}

std::optional<FramedInput::Frame> FramedInput::next_frame() {
  const std::string_view bytes = buffer_.bytes();
  if (bytes.empty()) return std::nullopt;
  if (framing_.line_bytes != 0) return next_line();
  if (framing_.header_bytes == 0) return Frame{bytes, bytes.size()};
  const std::size_t size = packet_bytes();
  if (size == 0 || bytes.size() < size) return std::nullopt;
  return Frame{bytes.substr(framing_.header_bytes, size - framing_.header_bytes), size};
}

// True if it got to the last whole frame, and may go on.
bool FramedInput::deliver(PortCall& call) {
  Heap& heap = call.heap();
  while (const std::optional<Frame> frame = next_frame()) {
    if (!call.may_deliver()) return false;
    Term data = framing_.is_binary ? buffer_.binary(heap, frame->data) : make_byte_list(heap, frame->data);
    if (!frame->flag.is_none()) data = tuple_of(heap, frame->flag, data);
    call.send_to_owner(tuple_of(heap, call.port().id, tuple_of(heap, "data"_atom, data)),
                       frame->consumed - framing_.header_bytes);
    buffer_.consume(frame->consumed);
    searched_ = 0;
  }
  return true;
}

FramedInput::Outcome FramedInput::advance(PortCall& call, int descriptor, bool may_read) {
  if (!deliver(call)) return Outcome::kPaused;
  if (has_ended_) return Outcome::kEnded;
  if (!may_read) return Outcome::kStarved;
  if (!call.may_deliver()) return Outcome::kPaused;

  const PosixResult<std::size_t> count = buffer_.read_from(descriptor, packet_bytes());
  if (!count) {
    if (count.error() == EAGAIN) return Outcome::kStarved;
    call.close("eio"_atom);
    return Outcome::kPaused;
  }
  has_ended_ = *count == 0;
  if (!deliver(call)) return Outcome::kPaused;
  return has_ended_ ? Outcome::kEnded : Outcome::kStarved;
}

}  // namespace clause::drivers
