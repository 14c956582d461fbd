#include "drivers/file/file_info.h"

#include "rt/term/number.h"

namespace clause::drivers {
namespace {

Term type_name(mode_t mode) {
  if (S_ISREG(mode)) return "regular"_atom;
  if (S_ISDIR(mode)) return "directory"_atom;
  if (S_ISLNK(mode)) return "symlink"_atom;
  return S_ISCHR(mode) || S_ISBLK(mode) ? "device"_atom : "other"_atom;
}

Term access_name(bool can_read, bool can_write) {
  if (can_read) return can_write ? "read_write"_atom : "read"_atom;
  return can_write ? "write"_atom : "none"_atom;
}

}  // namespace

Term make_file_info(Heap& heap, const struct stat& status, bool can_read, bool can_write) {
  const auto time = [&](time_t seconds) { return make_integer(heap, seconds); };
  const auto number = [&](std::uint64_t value) { return make_unsigned(heap, value); };
  return ok_with(heap, tuple_of(heap, "file_info"_atom, number(status.st_size), type_name(status.st_mode),
                                access_name(can_read, can_write), time(status.st_atime),
                                time(status.st_mtime), time(status.st_ctime), number(status.st_mode),
                                number(status.st_nlink), number(status.st_dev), number(status.st_rdev),
                                number(status.st_ino), number(status.st_uid), number(status.st_gid)));
}

}  // namespace clause::drivers
