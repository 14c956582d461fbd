// Starting a program, and collecting its status.
//
// No signal handler is used and only our own children are waited for, so a host keeps its own.
#pragma once

#include <vector>

#include "drivers/io/reactor.h"
#include "drivers/os/environment.h"

namespace clause::drivers {

struct Program {
  std::string file;  // never looked for on the path
  std::vector<std::string> arguments;
  Environment environment;
  std::optional<std::string> folder;
  // Without a pipe, it gets the null device.
  bool has_input_pipe = true;
  bool has_output_pipe = true;
  bool merges_errors = false;
  // Otherwise the pipes are its descriptors 3 and 4.
  bool uses_standard_streams = true;
};

// A program that is running or has ended. It is never killed, and never left a zombie.
class Child {
 public:
  // An error if there is no such file, it may not be run, or the system is short of something.
  // One that fails to start for any other reason has ended already, with the errno for its status.
  static PosixResult<std::unique_ptr<Child>> start(Runtime& runtime, const Program& program);

  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  std::optional<int> pid() const { return pid_; }
  // Its exit code, or 128 plus a signal. Until it has ended, this schedules the port for when it does.
  std::optional<int> status(Port& port);

  // Our ends of the pipes.
  std::optional<Descriptor> input;
  std::optional<Descriptor> output;

 private:
  std::optional<int> pid_;
  std::optional<Descriptor> ending_;  // readable once it has ended
  std::optional<int> status_;
};

}  // namespace clause::drivers
