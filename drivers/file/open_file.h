// An open file: its descriptor, what has been read ahead, and the writes that are delayed.
//
// Every operation is first tried on the caller's worker. One that would block or take long fails there with
// EAGAIN, having kept its progress, and is then repeated on a thread where it may wait: see perform().
// Threads: the owner's operations follow each other. Only a file that delays writes is also used by its
//          port, when the time is up or the owner ends, so only that one is locked.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <mutex>

#include "drivers/file/read_buffer.h"
#include "drivers/io/posix.h"
#include "rt/executor/offload.h"

namespace clause::drivers {

struct FileModes {
  bool reads = false;
  bool writes = false;
  bool gives_lists = false;
  bool allows_directory = false;
  int flags = 0;  // for open(2), besides those of access
  std::size_t read_ahead_bytes = 0;
  std::size_t delay_bytes = 0;
  std::int64_t delay_milliseconds = 0;
};

// What is left to write of some I/O data. It outlives the term.
struct Output {
  // Nothing, unless the term is I/O data. Large binaries are shared.
  static std::optional<Output> of(Heap& heap, Term iodata);

  SharedBytes owner;
  std::string_view bytes;
  std::optional<std::int64_t> offset;  // none: at the file's position
};

using Status = PosixResult<void>;

// Of a system call that gives -1 and sets errno.
inline Status status_of(std::int64_t result) { return result == -1 ? Status(last_error()) : Status(); }

// What `next()` gives, unless `status` is an error.
auto after(const Status& status, auto next) -> decltype(next()) {
  if (!status) return std::unexpected(status.error());
  return next();
}

class OpenFile {
 public:
  explicit OpenFile(const FileModes& own_modes) : modes(own_modes) {}

  // Does nothing once it has succeeded.
  Status open(const std::string& path);
  // A file that has no name, and holds `content`.
  Status open_in_memory(std::string_view content);
  // Closes the descriptor even if a delayed write fails.
  Status close();

  // Writes what is delayed, or reports that this has failed. It comes before each operation below.
  Status settle();

  // Each gives {ok, Data} or `eof`.
  PosixResult<Term> read(Heap& heap, std::size_t count);
  PosixResult<Term> read_at(Heap& heap, std::int64_t offset, std::size_t count);
  PosixResult<Term> read_line(Heap& heap);
  // All of a file that was just opened, as a binary.
  PosixResult<Term> read_all(Heap& heap);

  Status write(Output& output);
  PosixResult<std::int64_t> seek(std::int64_t offset, int whence);
  Status truncate();
  // EAGAIN on a worker. For operations that are always slow.
  Status leave_worker() const { return may_wait ? Status() : std::unexpected(EAGAIN); }

  // Accepted, and not yet written.
  std::string& delayed() { return delayed_; }
  bool has_delayed_error() const { return delayed_error_ != 0; }
  int take_delayed_error() { return std::exchange(delayed_error_, 0); }
  // Writes what is delayed, and keeps an error for settle(). False if some is left, since a pipe is full.
  bool write_delayed();

  std::unique_lock<std::mutex> lock_if_shared() {
    return modes.delay_bytes == 0 ? std::unique_lock<std::mutex>() : std::unique_lock(mutex);
  }

  int descriptor() const { return descriptor_.get(); }
  OwnedDescriptor release_descriptor() { return std::move(descriptor_); }

  const FileModes modes;
  std::mutex mutex;
  bool may_wait = false;
  // What reading and writing have cost since this was reset.
  std::size_t spent_reductions = 0;
  // Set without the mutex when the owner has ended. A wait then gives up, and takes no data.
  std::atomic<bool> is_abandoned = false;

 private:
  // Repeats a read or a write until it does not find the descriptor unready.
  PosixResult<std::size_t> transfer(short event, auto call);
  // One read. False at the end of the file.
  PosixResult<bool> read_more(ReadBuffer& buffer, std::size_t wanted, std::optional<std::int64_t> offset);
  Status fill(ReadBuffer& buffer, std::size_t count, std::size_t ahead, std::optional<std::int64_t> offset);
  std::size_t bytes_left(std::optional<std::int64_t> offset) const;
  PosixResult<Term> take(Heap& heap, ReadBuffer& buffer, std::size_t count) const;
  Status write_all(Output& output);
  void unread();

  OwnedDescriptor descriptor_;
  std::size_t size_when_opened_ = 0;
  bool may_be_standard_output_ = false;
  ReadBuffer ahead_;
  std::string delayed_;
  int delayed_error_ = 0;
};

// As Erlang has them: `ok`, or a term as it is, or {error, Reason}.
inline Term answer(Heap& heap, const Status& status) {
  return status ? "ok"_atom : posix_error(heap, status.error());
}
inline Term answer(Heap& heap, const PosixResult<Term>& result) {
  return result ? *result : posix_error(heap, result.error());
}

// What a builtin returns to have `operation(file, heap)` done. That is as a BlockingJob, and may run twice.
Term perform(Process& caller, std::shared_ptr<OpenFile> file, auto operation) {
  {
    const std::unique_lock lock = file->lock_if_shared();
    file->spent_reductions = 1;
    const auto result = operation(*file, caller.heap);
    caller.charge(file->spent_reductions);
    if (result || result.error() != EAGAIN) return answer(caller.heap, result);
  }
  return offload(caller, [file = std::move(file), operation = std::move(operation)](Heap& heap) mutable {
    const std::unique_lock lock = file->lock_if_shared();
    file->may_wait = true;
    const Term result = answer(heap, operation(*file, heap));
    file->may_wait = false;
    return result;
  });
}

}  // namespace clause::drivers
