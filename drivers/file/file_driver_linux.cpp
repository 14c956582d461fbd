#include <sys/timerfd.h>
#include <unistd.h>

#include "drivers/file/file_driver.h"
#include "rt/executor/report.h"
#include "rt/term/iolist.h"

namespace clause::drivers {

PosixResult<std::unique_ptr<FileDriver>> FileDriver::create(Runtime& runtime, const FileModes& modes) {
  auto driver = std::make_unique<FileDriver>();
  driver->file_ = std::make_shared<OpenFile>(modes);
  if (modes.delay_bytes == 0) return driver;
  OwnedDescriptor timer(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK));
  if (!timer) return last_error();
  PosixResult<Descriptor> alarm = Descriptor::watch(runtime, std::move(timer));
  if (!alarm) return std::unexpected(alarm.error());
  driver->alarm_ = std::move(*alarm);
  return driver;
}

bool FileDriver::delay(PortCall& call, Term data, std::size_t size) {
  const std::scoped_lock lock(file_->mutex);
  std::string& delayed = file_->delayed();
  if (delayed.size() + size >= file_->modes.delay_bytes || file_->has_delayed_error()) return false;
  if (delayed.empty()) set_alarm(call);
  has_delayed_ = true;
  return append_iodata(delayed, data);
}

void FileDriver::set_alarm(PortCall& call) {
  if (!alarm_) return;
  const std::int64_t milliseconds = file_->modes.delay_milliseconds;
  // A time of zero would stop the timer.
  const itimerspec time{
      .it_value = {.tv_sec = milliseconds / 1000, .tv_nsec = milliseconds % 1000 * 1'000'000 + 1}};
  timerfd_settime(alarm_->number(), 0, &time, nullptr);
  alarm_->wake_when_ready(Direction::kRead, call.port());
}

// A program is never given the port, and has no commands for it.
void FileDriver::command(PortCall& call, Process& /*sender*/, Term /*data*/, std::size_t /*size*/) {
  call.close("einval"_atom);
}

void FileDriver::run(PortCall& call) {
  if (!alarm_) return;
  if (std::uint64_t rings = 0; read(alarm_->number(), &rings, sizeof rings) == -1) {
    alarm_->wake_when_ready(Direction::kRead, call.port());
    return;
  }
  // An operation that holds the file begins by writing what is delayed.
  const std::unique_lock lock(file_->mutex, std::try_to_lock);
  if (lock && !file_->delayed().empty() && !file_->write_delayed()) set_alarm(call);
}

void FileDriver::close(PortCall& call) {
  file_->is_abandoned = true;
  if (!has_delayed_) return;
  const std::scoped_lock lock(file_->mutex);
  if (file_->delayed().empty() || file_->write_delayed()) {
    // No call is left to return the error.
    if (const int error = file_->take_delayed_error(); error != 0) {
      write_error("clause: a delayed write to a file that was left open has failed: " +
                  std::generic_category().message(error) + "\n");
    }
    return;
  }
  PosixResult<Descriptor> pipe = Descriptor::watch(call.port().runtime, file_->release_descriptor());
  if (!pipe) return;
  std::move(*pipe).finish_in_background(
      Direction::kWrite, [rest = std::move(file_->delayed())](int descriptor) mutable {
        const ssize_t count = uninterrupted([&] { return write(descriptor, rest.data(), rest.size()); });
        return count == -1 ? errno != EAGAIN : rest.erase(0, static_cast<std::size_t>(count)).empty();
      });
}

}  // namespace clause::drivers
