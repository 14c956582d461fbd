#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>

#include "drivers/io/reactor.h"
#include "drivers/pipe/fd_driver.h"
#include "rt/base/standard_streams.h"
#include "rt/term/iolist.h"

namespace clause::drivers {
namespace {

// Whether a read would return at once. It always would from a regular file.
bool is_readable(int descriptor) {
  pollfd wanted{.fd = descriptor, .events = POLLIN};
  return uninterrupted([&] { return poll(&wanted, 1, 0); }) != 0;
}

// A descriptor of our own that is readable when `borrowed` is. Waiting for that one itself would make it
// non-blocking, for the shell too.
PosixResult<Descriptor> make_stand_in(Runtime& runtime, int borrowed) {
  OwnedDescriptor set(epoll_create1(EPOLL_CLOEXEC));
  epoll_event wanted{.events = EPOLLIN};
  if (!set || epoll_ctl(set.get(), EPOLL_CTL_ADD, borrowed, &wanted) == -1) return last_error();
  return Descriptor::watch(runtime, std::move(set));
}

class FdDriver final : public Driver {
 public:
  explicit FdDriver(const FdSettings& settings)
      : settings_(settings),
        input_(settings.framing),
        is_reading_(settings.input && !settings.reads_on_demand) {}

  void start(PortCall& call) override {
    if (is_reading_) call.port().schedule();
  }

  void command(PortCall& call, Process& /*sender*/, Term data, std::size_t size) override {
    std::optional<std::string> bytes = settings_.framing.header(size);
    int error = bytes ? EBADF : EINVAL;
    if (bytes && settings_.output) {
      append_iodata(*bytes, data);
      error = write_to_descriptor(*settings_.output, *bytes);
    }
    if (error != 0) call.close(posix_reason(error));
  }

  Term control(PortCall& call, Process& /*caller*/, std::uint32_t /*operation*/, Term request) override {
    if (!settings_.reads_on_demand || !settings_.input || request != "read"_atom) return Term::none();
    // A terminal can give more after an end of input.
    input_ = FramedInput(settings_.framing);
    is_reading_ = true;
    run(call);
    return "ok"_atom;
  }

  void run(PortCall& call) override {
    if (!is_reading_) return;
    const int descriptor = settings_.input.value_or(-1);
    const std::uint64_t delivered = call.input_bytes();
    const bool may_read = is_readable(descriptor);
    const FramedInput::Outcome outcome = input_.advance(call, descriptor, may_read);
    if (outcome == FramedInput::Outcome::kEnded) {
      is_reading_ = false;
      settings_.framing.announce_end(call);
    } else if (settings_.reads_on_demand && call.input_bytes() != delivered) {
      is_reading_ = false;
    } else if (outcome == FramedInput::Outcome::kStarved) {
      may_read ? call.port().schedule() : await_input(call, descriptor);
    }
  }

 private:
  void await_input(PortCall& call, int descriptor) {
    // Whoever is to write may be waiting for a prompt.
    flush_standard_output();
    if (!stand_in_) {
      PosixResult<Descriptor> made = make_stand_in(call.port().runtime, descriptor);
      if (!made) {
        call.close(posix_reason(made.error()));
        return;
      }
      stand_in_ = std::move(*made);
    }
    stand_in_->wake_when_ready(Direction::kRead, call.port());
  }

  const FdSettings settings_;
  FramedInput input_;
  bool is_reading_;
  std::optional<Descriptor>
      stand_in_;  // from the first wait, so input that is there already starts no thread
};

}  // namespace

PosixResult<std::unique_ptr<Driver>> make_fd_driver(const FdSettings& settings) {
  for (const std::optional<int> descriptor : {settings.input, settings.output}) {
    if (descriptor && fcntl(*descriptor, F_GETFD) == -1) return last_error();
  }
  return std::make_unique<FdDriver>(settings);
}

}  // namespace clause::drivers
