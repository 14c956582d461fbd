// Waiting for descriptors, on Boost.Asio. Only reactor.cpp includes that.
//
// A runtime's one I/O thread starts with its first Descriptor. It only waits and says what is ready: reading
// and writing happen on workers. An idle worker does the waiting too, as rt/executor/poller.h explains.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "drivers/io/posix.h"

namespace clause {
class Port;
class Runtime;
}  // namespace clause

namespace clause::drivers {

class Reactor;

enum class Direction : std::uint8_t { kRead, kWrite };

// An open descriptor that can be waited for. It is non-blocking, or becomes so at the first wait.
// Threads: one at a time, which a port's lock ensures.
class Descriptor {
 public:
  static PosixResult<Descriptor> watch(Runtime& runtime, OwnedDescriptor owned);

  Descriptor(Descriptor&&) noexcept;
  Descriptor& operator=(Descriptor&&) noexcept;
  // Closes it, and drops the waits.
  ~Descriptor();

  int number() const { return number_; }

  // Schedules the port once the descriptor is ready, has failed or has ended, which may be at once.
  // Does nothing while is_awaited().
  void wake_when_ready(Direction direction, Port& port);
  // True from then until just before the port is scheduled. Trying it meanwhile is allowed, but usually in
  // vain.
  bool is_awaited(Direction direction) const;

  // For what outlives its port. Takes the descriptor over and calls `step` now, and then off the workers each
  // time that it is ready, until that returns true. The end of the program waits for those that are for
  // writing, for as long as any makes progress. With `patience`, it is closed if it is not ready within that
  // time.
  using Step = std::move_only_function<bool(int descriptor)>;
  void finish_in_background(Direction direction, Step step,
                            std::optional<std::chrono::seconds> patience = {}) &&;

 private:
  friend class Reactor;
  struct State;

  Descriptor(std::shared_ptr<State> state, int number) : state_(std::move(state)), number_(number) {}

  std::shared_ptr<State> state_;
  int number_;
};

}  // namespace clause::drivers
