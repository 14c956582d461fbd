// The driver of {fd, In, Out}: descriptors that the program was given. They stay open, and keep their
// blocking mode.
#pragma once

#include "drivers/pipe/framing.h"

namespace clause::drivers {

struct FdSettings {
  std::optional<int> input;
  std::optional<int> output;
  Framing framing;
  // It reads once for each port_call(Port, read), and not otherwise.
  bool reads_on_demand = false;
};

PosixResult<std::unique_ptr<Driver>> make_fd_driver(const FdSettings& settings);

}  // namespace clause::drivers
