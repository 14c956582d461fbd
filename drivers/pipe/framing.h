// The data modes of fd and spawn ports: how input is cut into messages, and what goes before output.
#pragma once

#include "drivers/io/input_buffer.h"
#include "rt/port/port.h"

namespace clause::drivers {

// A stream, unless one of the first two is set.
struct Framing {
  std::size_t header_bytes = 0;  // {packet, N}
  std::size_t line_bytes = 0;    // {line, L}
  bool is_binary = false;
  bool reports_end = false;  // eof

  // Nothing if the size does not fit in it.
  std::optional<std::string> header(std::size_t size) const;
  // Tells the owner that there is no more input, or closes the port.
  void announce_end(PortCall& call) const;
};

// Reads a descriptor, and sends the owner {Port, {data, Data}} for each frame.
class FramedInput {
 public:
  enum class Outcome : std::uint8_t {
    kPaused,   // the port's task will run again by itself, or the port is closing
    kStarved,  // all is delivered; the descriptor must be waited for
    kEnded,    // all is delivered, and no more will come
  };

  explicit FramedInput(const Framing& framing) : framing_(framing) {}

  // Delivers what it holds, reads once if `may_read`, and delivers that. A read error closes the port with
  // `eio`.
  Outcome advance(PortCall& call, int descriptor, bool may_read);

 private:
  struct Frame {
    std::string_view data;
    std::size_t consumed;
    Term flag = Term::none();  // eol or noeol
  };

  bool deliver(PortCall& call);
  std::optional<Frame> next_frame();
  std::optional<Frame> next_line();
  std::size_t packet_bytes() const;

  Framing framing_;
  InputBuffer buffer_;
  std::size_t searched_ = 0;  // bytes at the start that hold no line feed
  bool has_ended_ = false;
};

}  // namespace clause::drivers
