#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "drivers/file/file_info.h"
#include "drivers/file/open_file.h"
#include "rt/base/standard_streams.h"
#include "rt/executor/slice.h"
#include "rt/term/bits.h"
#include "rt/term/iolist.h"

namespace clause::drivers {
namespace {

// A worker moves this much to or from the page cache in about a millisecond.
constexpr std::size_t kMaxQuickBytes = 4 << 20;
constexpr std::size_t kBytesPerReduction = kMaxQuickBytes / kSliceReductions;
constexpr std::size_t kReductionsPerCall = 4;
// Up to this, a count is taken at its word. Beyond it, memory follows what the file holds.
constexpr std::size_t kMaxTrustedBytes = 64 << 10;
constexpr std::size_t kMinLineReadBytes = 256;
// How soon a wait notices that it is abandoned.
constexpr int kWaitMilliseconds = 200;
constexpr mode_t kNewFileMode = 0666;
// Of /dev/null, /dev/zero, /dev/full and /dev/urandom.
constexpr unsigned kMemoryDevices = 1;

bool opens_at_once(const struct stat& status) {
  return S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
         (S_ISCHR(status.st_mode) && major(status.st_rdev) == kMemoryDevices);
}

bool is_standard_output(const struct stat& status) {
  static const struct stat output = [] {
    struct stat found{};
    fstat(STDOUT_FILENO, &found);
    return found;
  }();
  return status.st_dev == output.st_dev && status.st_ino == output.st_ino;
}

}  // namespace

std::optional<Output> Output::of(Heap& heap, Term iodata) {
  if (!is_binary(iodata) || bit_address(iodata) % 8 != 0) {
    const std::optional<std::size_t> size = iodata_size(iodata);
    if (!size || *size > kMaxByteSize) return std::nullopt;
    iodata = flatten_to_bits(heap, iodata, *size * 8);
  }
  const std::string_view bytes(reinterpret_cast<const char*>(byte_at(bit_address(iodata))),
                               byte_size(iodata));
  if (const Term owner = bits_object(iodata).owner; owner.is_pointer() && bit_size(iodata) > kMaxInlineBits)
    return Output{share(*owned_buffer(owner)), bytes, {}};
  SharedBytes copy(Buffer::create(bytes.size()));
  auto* const start = reinterpret_cast<char*>(copy->data());
  return Output{std::move(copy), {start, bytes.copy(start, bytes.size())}, {}};
}

Status OpenFile::open(const std::string& path) {
  if (descriptor_) return {};
  // What stat() cannot find is a new file, or an error that open() will name.
  struct stat status{};
  const bool is_special = stat(path.c_str(), &status) == 0 && !opens_at_once(status);
  if (is_special && !may_wait) return leave_worker();
  if (S_ISDIR(status.st_mode) && !modes.allows_directory) return std::unexpected(EISDIR);
  may_be_standard_output_ = is_special || is_standard_output(status);
  if (may_be_standard_output_) flush_standard_output();

  int flags = modes.flags | O_CLOEXEC | O_NOCTTY;
  if (modes.writes) flags |= O_CREAT | (modes.reads ? O_RDWR : O_WRONLY);
  descriptor_ = OwnedDescriptor(uninterrupted([&] { return ::open(path.c_str(), flags, kNewFileMode); }));
  if (!descriptor_) return last_error();
  size_when_opened_ = static_cast<std::size_t>(status.st_size);
  // Only now, so that opening a FIFO has waited for its other end. On Linux even /dev/stdout is opened anew,
  // so no other program shares the flag.
  return is_special ? status_of(fcntl(descriptor(), F_SETFL, flags | O_NONBLOCK)) : Status();
}

Status OpenFile::open_in_memory(std::string_view content) {
  descriptor_ = OwnedDescriptor(memfd_create("ram_file", MFD_CLOEXEC));
  if (!descriptor_) return last_error();
  Output output{nullptr, content, 0};
  return write_all(output);
}

Status OpenFile::close() {
  const Status settled = settle();
  if (!settled && settled.error() == EAGAIN) return settled;
  // Linux has closed the descriptor even if it reports EINTR.
  const bool has_failed = descriptor_ && ::close(descriptor_.release()) == -1 && errno != EINTR;
  return settled && has_failed ? last_error() : settled;
}

Status OpenFile::settle() {
  if (delayed_.size() > kMaxQuickBytes && !may_wait) return leave_worker();
  if (!delayed_.empty() && !write_delayed()) return std::unexpected(EAGAIN);
  return has_delayed_error() ? Status(std::unexpected(take_delayed_error())) : Status();
}

bool OpenFile::write_delayed() {
  unread();
  Output output{nullptr, delayed_, {}};
  const Status status = modes.writes ? write_all(output) : std::unexpected(EBADF);
  if (!status && status.error() == EAGAIN) {
    delayed_.erase(0, delayed_.size() - output.bytes.size());
    return false;
  }
  if (!status) delayed_error_ = status.error();
  delayed_.clear();
  return true;
}

PosixResult<std::size_t> OpenFile::transfer(short event, auto call) {
  if (may_be_standard_output_) flush_standard_output();
  while (true) {
    if (const ssize_t count = uninterrupted(call); count != -1) {
      spent_reductions += kReductionsPerCall + static_cast<std::size_t>(count) / kBytesPerReduction;
      return static_cast<std::size_t>(count);
    }
    if (errno != EAGAIN || !may_wait) return last_error();
    pollfd wanted{.fd = descriptor(), .events = event};
    poll(&wanted, 1, kWaitMilliseconds);
    if (is_abandoned) return std::unexpected(EAGAIN);
  }
}

PosixResult<bool> OpenFile::read_more(ReadBuffer& buffer, std::size_t wanted,
                                      std::optional<std::int64_t> offset) {
  if (!modes.reads) return std::unexpected(EBADF);
  if (buffer.size() + wanted > kMaxByteSize) return std::unexpected(ENOMEM);
  if (wanted > kMaxQuickBytes && !may_wait) return std::unexpected(EAGAIN);
  if (is_abandoned) return std::unexpected(ECANCELED);
  const std::span<char> room = buffer.room(wanted);
  const auto count = transfer(POLLIN, [&] {
    return offset ? pread(descriptor(), room.data(), room.size(), *offset + std::ssize(buffer.bytes()))
                  : ::read(descriptor(), room.data(), room.size());
  });
  if (!count) return std::unexpected(count.error());
  buffer.extend(*count);
  return *count != 0;
}

// Zero if the file does not say.
std::size_t OpenFile::bytes_left(std::optional<std::int64_t> offset) const {
  struct stat status{};
  if (fstat(descriptor(), &status) == -1 || !S_ISREG(status.st_mode)) return 0;
  return std::max<std::int64_t>(status.st_size - (offset ? *offset : lseek(descriptor(), 0, SEEK_CUR)), 0);
}

// Reads until there are `count` bytes or the file ends, and up to `ahead` more if they come at once.
Status OpenFile::fill(ReadBuffer& buffer, std::size_t count, std::size_t ahead,
                      std::optional<std::int64_t> offset) {
  // One more than is left, so that the read which finds the end needs no larger buffer.
  std::size_t step = count + ahead > kMaxTrustedBytes ? bytes_left(offset) + 1 : 0;
  while (buffer.size() < count) {
    step = std::max({step, buffer.size(), kMaxTrustedBytes});
    const PosixResult<bool> has_more =
        read_more(buffer, std::min(count - buffer.size() + ahead, step), offset);
    if (!has_more) return std::unexpected(has_more.error());
    if (!*has_more) break;
  }
  return {};
}

PosixResult<Term> OpenFile::take(Heap& heap, ReadBuffer& buffer, std::size_t count) const {
  if (buffer.size() == 0) return "eof"_atom;
  return ok_with(heap, buffer.take(heap, std::min(count, buffer.size()), modes.gives_lists));
}

PosixResult<Term> OpenFile::read(Heap& heap, std::size_t count) {
  if (!modes.reads) return std::unexpected(EBADF);
  if (count == 0) return ok_with(heap, ahead_.take(heap, 0, modes.gives_lists));
  if (ahead_.size() >= count) return take(heap, ahead_, count);
  const std::size_t ahead = modes.read_ahead_bytes - std::min(count, modes.read_ahead_bytes);
  return after(fill(ahead_, count, ahead, {}), [&] { return take(heap, ahead_, count); });
}

PosixResult<Term> OpenFile::read_at(Heap& heap, std::int64_t offset, std::size_t count) {
  ReadBuffer buffer;
  return after(fill(buffer, count, 0, offset), [&] { return take(heap, buffer, count); });
}

PosixResult<Term> OpenFile::read_line(Heap& heap) {
  std::size_t end = ahead_.bytes().find('\n');
  while (end == std::string_view::npos) {
    const std::size_t searched = ahead_.size();
    const PosixResult<bool> has_more =
        read_more(ahead_, std::max({kMinLineReadBytes, modes.read_ahead_bytes, searched}), {});
    if (!has_more) return std::unexpected(has_more.error());
    if (!*has_more) return take(heap, ahead_, searched);
    end = ahead_.bytes().find('\n', searched);
  }
  if (end == 0 || ahead_.bytes()[end - 1] != '\r') return take(heap, ahead_, end + 1);
  ahead_.drop_carriage_return(end + 1);
  return take(heap, ahead_, end);
}

PosixResult<Term> OpenFile::read_all(Heap& heap) {
  // The size is only a guess: those in /proc say 0, and any file may grow.
  while (true) {
    const std::size_t held = ahead_.size();
    const PosixResult<bool> has_more = read_more(
        ahead_, held < size_when_opened_ ? size_when_opened_ - held + 1 : std::max(held, kMaxTrustedBytes),
        {});
    if (!has_more) return std::unexpected(has_more.error());
    if (!*has_more) return ok_with(heap, ahead_.take(heap, held, false));
  }
}

Status OpenFile::write_all(Output& output) {
  while (!output.bytes.empty()) {
    const auto count = transfer(POLLOUT, [&] {
      return output.offset ? pwrite(descriptor(), output.bytes.data(), output.bytes.size(), *output.offset)
                           : ::write(descriptor(), output.bytes.data(), output.bytes.size());
    });
    if (!count) return std::unexpected(count.error());
    if (*count == 0) return std::unexpected(ENOSPC);
    output.bytes.remove_prefix(*count);
    if (output.offset) *output.offset += static_cast<std::int64_t>(*count);
  }
  return {};
}

Status OpenFile::write(Output& output) {
  if (output.bytes.empty()) return {};
  if (!modes.writes) return std::unexpected(EBADF);
  if ((output.bytes.size() > kMaxQuickBytes || (modes.flags & O_SYNC) != 0) && !may_wait)
    return leave_worker();
  unread();
  return write_all(output);
}

// Gives back what was read ahead. A pipe cannot take it, and there it stays valid.
void OpenFile::unread() {
  if (ahead_.size() != 0) std::ignore = seek(0, SEEK_CUR);
}

PosixResult<std::int64_t> OpenFile::seek(std::int64_t offset, int whence) {
  if (whence == SEEK_CUR && __builtin_sub_overflow(offset, ahead_.size(), &offset))
    return std::unexpected(EINVAL);
  const off_t position = lseek(descriptor(), offset, whence);
  if (position == -1) return last_error();
  ahead_.clear();
  return position;
}

Status OpenFile::truncate() {
  if (!modes.writes) return std::unexpected(EINVAL);
  const PosixResult<std::int64_t> position = seek(0, SEEK_CUR);
  if (!position) return std::unexpected(position.error());
  return status_of(uninterrupted([&] { return ftruncate(descriptor(), *position); }));
}

}  // namespace clause::drivers
