// The builtins of prim_file that work on an open file.
//
// A handle is a #file_descriptor{} whose data is a Handle. Only its owner may use it.
#include <fcntl.h>
#include <unistd.h>

#include "drivers/drivers.h"
#include "drivers/file/file_driver.h"
#include "drivers/file/file_info.h"
#include "rt/executor/mail.h"
#include "rt/term/bits.h"
#include "rt/term/iolist.h"
#include "rt/term/number.h"
#include "rt/term/resource.h"

namespace clause::drivers {
namespace {

constexpr std::size_t kDefaultBufferBytes = 64 << 10;
constexpr std::int64_t kDefaultDelayMilliseconds = 2000;
// Reading further ahead than this gains nothing.
constexpr std::size_t kMaxReadAheadBytes = 1 << 20;

// The port keeps the file alive. Reaching the file from here takes neither the port's lock nor its table's.
struct Handle final : Resource {
  Handle(Term opener, Term own_port, const std::shared_ptr<OpenFile>& open_file)
      : owner(opener), port(own_port), delays_writes(open_file->modes.delay_bytes != 0), file(open_file) {}

  const Term owner;
  const Term port;
  const bool delays_writes;
  const std::weak_ptr<OpenFile> file;
};

bool is_count(Term term) { return term.is_small() && term.as_small() >= 0; }

// {read_ahead, Size} and {delayed_write, Size, Delay}. False if one of them is malformed.
bool read_sized_mode(FileModes& modes, std::span<const Term> mode) {
  if (mode.size() == 2 && mode[0] == "read_ahead"_atom) {
    if (!is_count(mode[1])) return false;
    modes.read_ahead_bytes = std::min<std::size_t>(mode[1].as_small(), kMaxReadAheadBytes);
  } else if (mode.size() == 3 && mode[0] == "delayed_write"_atom) {
    if (!is_count(mode[1]) || !is_count(mode[2])) return false;
    modes.delay_bytes = mode[1].as_small();
    modes.delay_milliseconds = mode[2].as_small();
  }
  return true;
}

void read_plain_mode(FileModes& modes, Term mode) {
  if (mode == "read"_atom) modes.reads = true;
  if (mode == "write"_atom || mode == "append"_atom || mode == "exclusive"_atom) modes.writes = true;
  if (mode == "append"_atom) modes.flags |= O_APPEND;
  if (mode == "exclusive"_atom) modes.flags |= O_EXCL;
  if (mode == "sync"_atom) modes.flags |= O_SYNC;
  if (mode == "list"_atom) modes.gives_lists = true;
  if (mode == "directory"_atom) modes.flags |= O_DIRECTORY;
  if (mode == "directory"_atom || mode == "skip_type_check"_atom) modes.allows_directory = true;
  if (mode == "read_ahead"_atom) modes.read_ahead_bytes = kDefaultBufferBytes;
  if (mode == "delayed_write"_atom) {
    modes.delay_bytes = kDefaultBufferBytes;
    modes.delay_milliseconds = kDefaultDelayMilliseconds;
  }
}

// As on OTP, unknown modes are ignored.
std::optional<FileModes> read_modes(Term list) {
  FileModes modes;
  for (; list.is_cons(); list = list.tail()) {
    read_plain_mode(modes, list.head());
    if (list.head().is_tuple() && !read_sized_mode(modes, list.head().as_tuple())) return std::nullopt;
  }
  if (!modes.writes) modes.reads = true;
  if (!modes.reads && (modes.flags & O_APPEND) == 0) modes.flags |= O_TRUNC;
  return list.is_nil() ? std::optional(modes) : std::nullopt;
}

// A handle with no file yet. Opening one may have to leave the worker, where no port can be made.
Term new_handle(Process& process, Term mode_list) {
  const std::optional<FileModes> modes = read_modes(mode_list);
  if (!modes) return bad_argument(process);
  Heap& heap = process.heap;
  auto driver = FileDriver::create(process.runtime, *modes);
  if (!driver) return posix_error(heap, driver.error());
  const std::shared_ptr<OpenFile> file = (*driver)->file();
  const Term port = open_port(process.runtime, *process.worker, process.pid, std::move(*driver),
                              {.name = "file", .is_hidden = true});
  if (port.is_none()) return tuple_of(heap, "error"_atom, "system_limit"_atom);
  const Term handle =
      make_resource<Handle>(heap, new_reference_number(process), sizeof(OpenFile), process.pid, port, file);
  return ok_with(heap, tuple_of(heap, "file_descriptor"_atom, "prim_file"_atom, handle));
}

// Null, unless this is a handle of the caller's.
const Handle* own_handle(const Process& process, Term record) {
  const Handle* const handle =
      is_tuple_of_size(record, 3) ? resource_of<Handle>(record.as_tuple()[2]) : nullptr;
  return handle != nullptr && handle->owner == process.pid ? handle : nullptr;
}

Term on_file(Process& process, Term record, auto operation) {
  const Handle* const handle = own_handle(process, record);
  if (handle == nullptr) return process.fail("not_on_controlling_process"_atom);
  std::shared_ptr<OpenFile> file = handle->file.lock();
  if (file == nullptr) return posix_error(process.heap, EINVAL);
  return perform(process, std::move(file), std::move(operation));
}

// The same, after the delayed writes.
Term on_settled_file(Process& process, Term handle, auto operation) {
  return on_file(process, handle, [operation = std::move(operation)](OpenFile& file, Heap& heap) mutable {
    return after(file.settle(), [&] { return operation(file, heap); });
  });
}

Term attach(Process& process, Term handle, Term name) {
  std::optional<std::string> path = native_text(name);
  if (!path) return bad_argument(process);
  return on_file(process, handle,
                 [path = std::move(*path)](OpenFile& file, Heap&) { return file.open(path); });
}

Term attach_memory(Process& process, Term handle, Term data) {
  std::optional<Output> content = Output::of(process.heap, data);
  if (!content) return bad_argument(process);
  return on_file(process, handle, [content = std::move(*content)](OpenFile& file, Heap&) {
    return file.open_in_memory(content.bytes);
  });
}

Term close_file(Process& process, Term handle) {
  return on_file(process, handle, [](OpenFile& file, Heap&) { return file.close(); });
}

Term drop_handle(Process& process, Term record) {
  const Handle* const handle = own_handle(process, record);
  if (handle == nullptr) return process.badarg();
  if (PortCall call(process, handle->port); call.is_open()) call.close("normal"_atom);
  return "ok"_atom;
}

// What OTP says of a number that is no offset or size, or of a term that is no number.
Term refuse(Process& process, std::same_as<Term> auto... numbers) {
  return (numbers.is_integer() && ...) ? posix_error(process.heap, EINVAL) : bad_argument(process);
}

std::optional<std::int64_t> to_size(Term term) {
  const std::optional<std::int64_t> value = to_int64(term);
  return value && *value >= 0 ? value : std::nullopt;
}

Term read(Process& process, Term handle, Term size) {
  const std::optional<std::int64_t> count = to_size(size);
  if (!count) return refuse(process, size);
  return on_settled_file(process, handle,
                         [count = *count](OpenFile& file, Heap& heap) { return file.read(heap, count); });
}

Term read_line(Process& process, Term handle) {
  return on_settled_file(process, handle, [](OpenFile& file, Heap& heap) { return file.read_line(heap); });
}

Term read_at(Process& process, Term handle, Term position, Term size) {
  const std::optional<std::int64_t> offset = to_size(position);
  const std::optional<std::int64_t> count = to_size(size);
  if (!offset || !count) return refuse(process, position, size);
  return on_settled_file(process, handle, [offset = *offset, count = *count](OpenFile& file, Heap& heap) {
    return file.read_at(heap, offset, count);
  });
}

Term write_now(Process& process, Term handle, std::optional<std::int64_t> offset, Term data) {
  std::optional<Output> output = Output::of(process.heap, data);
  if (!output) return bad_argument(process);
  output->offset = offset;
  return on_settled_file(process, handle, [output = std::move(*output)](OpenFile& file, Heap&) mutable {
    return file.write(output);
  });
}

bool try_to_delay(Process& process, Term record, Term data) {
  const Handle* const handle = own_handle(process, record);
  if (handle == nullptr || !handle->delays_writes) return false;
  const std::optional<std::size_t> size = iodata_size(data);
  PortCall call(process, handle->port);
  auto* const driver = call.driver_as<FileDriver>();
  return driver != nullptr && size && driver->delay(call, data, *size);
}

Term write(Process& process, Term handle, Term data) {
  return try_to_delay(process, handle, data) ? "ok"_atom : write_now(process, handle, std::nullopt, data);
}

Term write_at(Process& process, Term handle, Term position, Term data) {
  const std::optional<std::int64_t> offset = to_size(position);
  return offset ? write_now(process, handle, offset, data) : refuse(process, position);
}

std::optional<int> read_origin(Term origin) {
  if (origin == "bof"_atom) return SEEK_SET;
  if (origin == "cur"_atom) return SEEK_CUR;
  return origin == "eof"_atom ? std::optional(SEEK_END) : std::nullopt;
}

// `place` is Offset, Origin or {Origin, Offset}.
Term position(Process& process, Term handle, Term place) {
  std::array parts = place.is_atom() ? std::array{place, Term::small(0)} : std::array{"bof"_atom, place};
  if (is_tuple_of_size(place, 2)) std::ranges::copy(place.as_tuple(), parts.begin());
  const std::optional<int> whence = read_origin(parts[0]);
  const std::optional<std::int64_t> offset = to_int64(parts[1]);
  if (!whence || !offset) return bad_argument(process);
  return on_settled_file(process, handle, [whence = *whence, offset = *offset](OpenFile& file, Heap& heap) {
    const PosixResult<std::int64_t> at = file.seek(offset, whence);
    return at ? PosixResult<Term>(ok_with(heap, make_integer(heap, *at))) : std::unexpected(at.error());
  });
}

Term truncate(Process& process, Term handle) {
  return on_settled_file(process, handle, [](OpenFile& file, Heap&) { return file.truncate(); });
}

template <auto Call>
Term synchronise(Process& process, Term handle) {
  return on_settled_file(process, handle, [](OpenFile& file, Heap&) {
    return after(file.leave_worker(),
                 [&] { return status_of(uninterrupted([&] { return Call(file.descriptor()); })); });
  });
}

// Of a call that returns its error.
Status returned_status(int error) { return error == 0 ? Status() : std::unexpected(error); }

Term allocate(Process& process, Term handle, Term position, Term size) {
  const std::optional<std::int64_t> offset = to_size(position);
  const std::optional<std::int64_t> count = to_size(size);
  if (!offset || !count) return refuse(process, position, size);
  return on_settled_file(process, handle, [offset = *offset, count = *count](OpenFile& file, Heap&) {
    return after(file.leave_worker(), [&] {
      int error = EINTR;
      while (error == EINTR) error = posix_fallocate(file.descriptor(), offset, count);
      return returned_status(error);
    });
  });
}

constexpr std::pair<Term, int> kAdvice[] = {
    {"normal"_atom, POSIX_FADV_NORMAL},         {"random"_atom, POSIX_FADV_RANDOM},
    {"sequential"_atom, POSIX_FADV_SEQUENTIAL}, {"will_need"_atom, POSIX_FADV_WILLNEED},
    {"dont_need"_atom, POSIX_FADV_DONTNEED},    {"no_reuse"_atom, POSIX_FADV_NOREUSE}};

Term advise(Process& process, Term handle, Term position, Term size, Term name) {
  const std::optional<std::int64_t> offset = to_size(position);
  const std::optional<std::int64_t> count = to_size(size);
  const auto* const advice = std::ranges::find(kAdvice, name, &std::pair<Term, int>::first);
  if (!offset || !count || advice == std::end(kAdvice)) return refuse(process, position, size);
  return on_settled_file(process, handle, [offset = *offset, count = *count, advice](OpenFile& file, Heap&) {
    return returned_status(posix_fadvise(file.descriptor(), offset, count, advice->second));
  });
}

Term handle_status(Process& process, Term handle) {
  return on_settled_file(process, handle, [](OpenFile& file, Heap& heap) {
    struct stat status{};
    return after(status_of(fstat(file.descriptor(), &status)), [&]() -> PosixResult<Term> {
      return make_file_info(heap, status, (status.st_mode & S_IRUSR) != 0, (status.st_mode & S_IWUSR) != 0);
    });
  });
}

constexpr Builtin kRows[] = {
    builtin<"prim_file", "new_handle", new_handle>(kImpure),
    builtin<"prim_file", "attach", attach>(kImpure),
    builtin<"prim_file", "attach_memory", attach_memory>(kImpure),
    builtin<"prim_file", "close_file", close_file>(kImpure),
    builtin<"prim_file", "drop_handle", drop_handle>(kImpure),
    builtin<"prim_file", "read", read>(kImpure),
    builtin<"prim_file", "read_line", read_line>(kImpure),
    builtin<"prim_file", "pread", read_at>(kImpure),
    builtin<"prim_file", "write", write>(kImpure),
    builtin<"prim_file", "pwrite", write_at>(kImpure),
    builtin<"prim_file", "position", position>(kImpure),
    builtin<"prim_file", "truncate", truncate>(kImpure),
    builtin<"prim_file", "sync", synchronise<fsync>>(kImpure),
    builtin<"prim_file", "datasync", synchronise<fdatasync>>(kImpure),
    builtin<"prim_file", "allocate", allocate>(kImpure),
    builtin<"prim_file", "advise", advise>(kImpure),
    builtin<"prim_file", "handle_status", handle_status>(kImpure),
};

}  // namespace

std::span<const Builtin> file_handles_builtins() { return kRows; }

}  // namespace clause::drivers
