// The C++ object behind a port. rt/ knows this interface and no driver.
//
// Threads: every call is made on a worker with the port locked, so calls for one port never overlap.
// None may block for long. Other threads reach a driver only through Port::schedule().
// Terms:   those that a call gets are valid until it returns.
#pragma once

#include <optional>

#include "rt/term/term.h"

namespace clause {

class PortCall;
class Process;

class Driver {
 public:
  virtual ~Driver() = default;

  // Once, before any other call.
  virtual void start(PortCall& /*call*/) {}

  // Output: `data` is I/O data of `size` bytes.
  virtual void command(PortCall& call, Process& sender, Term data, std::size_t size) = 0;

  // port_control/3 and port_call/3. The answer is on the caller's heap; none is a bad argument.
  virtual Term control(PortCall& /*call*/, Process& /*caller*/, std::uint32_t /*operation*/,
                       Term /*request*/) {
    return Term::none();
  }

  // The port's task, after Port::schedule(). It may find nothing to do.
  virtual void run(PortCall& /*call*/) {}

  // The last call, however the port ends. The driver is destroyed next.
  virtual void close(PortCall& /*call*/) {}

  // Output that is accepted and not yet written. This is what makes a port busy.
  virtual std::size_t queued_bytes() const { return 0; }
  virtual std::optional<int> os_pid() const { return std::nullopt; }
};

}  // namespace clause
