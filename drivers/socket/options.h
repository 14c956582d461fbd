// The options of inet:setopts/2 and inet:getopts/2: those that the driver keeps, and those that the kernel
// does.
#pragma once

#include <sys/socket.h>

#include <string>

#include "rt/packet/packet.h"
#include "rt/term/atom.h"

namespace clause::drivers {

enum class Activity : std::uint8_t { kPassive, kActive, kOnce, kCounted };

// What the driver keeps. An accepted socket starts with those of its listener.
struct SocketSettings {
  static constexpr int kForever = -1;

  Activity activity = Activity::kPassive;
  int active_count = 0;
  PacketFormat format;
  // The kernel is only told of {true, 0}: with more, it would block a worker in close().
  bool lingers = false;
  int linger_seconds = 0;
  // The one option that the kernel does not pass from a listener to what it accepts.
  int priority = 0;

  int buffer = 9216;
  bool is_buffer_chosen = false;
  int header = 0;
  int high_watermark = 8192;
  int low_watermark = 4096;
  int send_timeout = kForever;
  bool is_binary = false;
  bool delivers_as_port = false;
  bool exit_on_close = true;
  bool send_timeout_close = false;
  bool show_econnreset = false;
  bool read_ahead = true;

  // These tune queues that only OTP has. They read back as they were set.
  int high_msgq_watermark = 8192;
  int low_msgq_watermark = 4096;
  int read_packets = 5;
  bool delay_send = false;
  bool non_block_send = false;
  bool debug = false;
  bool exclusiveaddruse = false;
};

struct OptionTarget {
  SocketSettings& settings;
  int descriptor;  // -1 once the connection has ended
  int family;
  bool is_stream;
};

bool is_valid_option(Term name, Term value);
// False if a value is not valid, or the kernel refuses one. `has_run_out` is set if {active, N} leaves no
// count.
bool set_options(const OptionTarget& target, Term options, bool& has_run_out);
// A list, without the options that this socket does not have. None if one is unknown.
Term get_options(Heap& heap, const OptionTarget& target, Term names);

// [{tos | tclass | ttl, Value}] for the control messages that were received.
Term ancillary_term(Heap& heap, msghdr& message);
// The control messages for such a list.
std::optional<std::string> read_ancillary(Term items);

}  // namespace clause::drivers
