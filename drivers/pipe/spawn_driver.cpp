#include "drivers/pipe/spawn_driver.h"

#include "drivers/io/output_queue.h"
#include "rt/base/standard_streams.h"
#include "rt/term/construct.h"

namespace clause::drivers {
namespace {

// The child shares our standard error, and perhaps more. So whatever may make it write is done only after our
// own output is out.
class SpawnDriver final : public Driver {
 public:
  SpawnDriver(std::unique_ptr<Child> child, const Framing& framing, bool reports_status)
      : child_(std::move(child)),
        framing_(framing),
        input_(framing),
        reads_(child_->output.has_value()),
        reports_status_(reports_status) {}

  void start(PortCall& call) override { call.port().schedule(); }

  void command(PortCall& call, Process& /*sender*/, Term data, std::size_t size) override {
    flush_standard_output();
    const std::optional<std::string> header = framing_.header(size);
    if (!header) {
      call.close("einval"_atom);
    } else if (child_->input) {
      note_written(call, *child_->input, queue_.write(child_->input->number(), *header, data));
    } else {
      call.close("ebadf"_atom);
    }
  }

  void run(PortCall& call) override {
    if (child_->input && !queue_.empty() && !child_->input->is_awaited(Direction::kWrite))
      note_written(call, *child_->input, queue_.flush(child_->input->number()));
    if (child_->output && read(call, *child_->output)) child_->output.reset();

    const std::optional<int> status = child_->status(call.port());
    // As on OTP, the status comes after all input, even that from the child's own children.
    const bool is_over = !child_->output && (reports_status_ ? status.has_value() : reads_);
    if (!is_over || !call.is_open() || std::exchange(has_announced_, true)) return;
    if (reports_status_ && status) {
      Heap& heap = call.heap();
      call.send_to_owner(
          tuple_of(heap, call.port().id, tuple_of(heap, "exit_status"_atom, Term::small(*status))));
    }
    framing_.announce_end(call);
  }

  void close(PortCall& /*call*/) override {
    flush_standard_output();
    if (child_->input) std::move(queue_).finish(std::move(*child_->input));
  }

  std::size_t queued_bytes() const override { return queue_.size_bytes(); }
  std::optional<int> os_pid() const override { return child_->pid(); }

 private:
  void note_written(PortCall& call, Descriptor& pipe, int error) {
    if (error != 0) call.close(posix_reason(error));
    if (!queue_.empty()) pipe.wake_when_ready(Direction::kWrite, call.port());
  }

  // True at the end.
  bool read(PortCall& call, Descriptor& pipe) {
    const FramedInput::Outcome outcome =
        input_.advance(call, pipe.number(), !pipe.is_awaited(Direction::kRead));
    if (outcome == FramedInput::Outcome::kStarved) pipe.wake_when_ready(Direction::kRead, call.port());
    return outcome == FramedInput::Outcome::kEnded;
  }

  std::unique_ptr<Child> child_;
  const Framing framing_;
  FramedInput input_;
  OutputQueue queue_;
  const bool reads_;
  const bool reports_status_;
  bool has_announced_ = false;
};

}  // namespace

PosixResult<std::unique_ptr<Driver>> make_spawn_driver(Runtime& runtime, const Program& program,
                                                       const Framing& framing, bool reports_status) {
  flush_standard_output();
  PosixResult<std::unique_ptr<Child>> child = Child::start(runtime, program);
  if (!child) return std::unexpected(child.error());
  return std::make_unique<SpawnDriver>(std::move(*child), framing, reports_status);
}

}  // namespace clause::drivers
