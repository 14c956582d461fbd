// What a process can ask of a port, by a builtin or by a message.
#pragma once

#include "rt/port/port.h"

namespace clause {

enum class Handover : std::uint8_t {
  kDone,
  kRefused,  // the data is not I/O data
  kBusy,     // nothing was written
};

// The port is open. Unless `may_wait` is false, a sender that finds it busy is given a blocker.
Handover command_port(PortCall& call, Process& sender, Term data, bool may_wait);

// Port ! Message. False if the port is busy, as command_port() has it.
bool send_to_port(Process& sender, Term port, Term message, bool may_wait);

// What a builtin returns to be called again once the sender's blocker is let go.
Term retry_when_unblocked(Process& sender, Term builtin, std::initializer_list<Term> arguments);

}  // namespace clause
