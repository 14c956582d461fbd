// The builtins of prim_file that work on a file's name.
#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "drivers/drivers.h"
#include "drivers/file/file_info.h"
#include "drivers/file/open_file.h"
#include "rt/executor/report.h"
#include "rt/term/bits.h"
#include "rt/term/number.h"
#include "rt/term/text.h"

namespace clause::drivers {
namespace {

// So that a process which only uses files still ends its slice in about a millisecond.
constexpr std::size_t kReductionsPerName = 20;
// The size of a folder of some thousands of names.
constexpr off_t kMaxQuickFolderBytes = 128 << 10;
// Freeing a file's blocks takes about a millisecond for this many bytes.
constexpr off_t kMaxQuickDeleteBytes = 16 << 20;
constexpr mode_t kNewFolderMode = 0777;
// OTP leaves out the sticky bit.
constexpr mode_t kSettableModes = 06777;

using Path = const std::string&;

// Makes builtins of functions whose first one or two parameters are paths.
template <auto Body, typename... Rest>
Term on_name(Process& process, Term name, Rest... rest) {
  const std::optional<std::string> path = native_text(name);
  process.charge(kReductionsPerName);
  return path ? Body(process, *path, rest...) : bad_argument(process);
}

template <auto Body>
Term on_names(Process& process, Term first, Term second) {
  const std::optional<std::string> from = native_text(first);
  const std::optional<std::string> to = native_text(second);
  process.charge(kReductionsPerName);
  return from && to ? answer(process.heap, Body(*from, *to)) : bad_argument(process);
}

// For the calls whose error OTP knows by another name.
Status renaming(int error, int otp_error, int result) {
  return result == -1 && errno == error ? std::unexpected(otp_error) : status_of(result);
}

// On another thread, if what has that name is larger than `max_quick_bytes`.
Term by_size(Process& process, Path path, off_t max_quick_bytes, BlockingJob job) {
  struct stat status{};
  const bool is_large = stat(path.c_str(), &status) == 0 && status.st_size > max_quick_bytes;
  return is_large ? offload(process, std::move(job)) : job(process.heap);
}

Term read_file(Process& process, Path path) {
  return perform(process, std::make_shared<OpenFile>(FileModes{.reads = true}),
                 [path](OpenFile& file, Heap& heap) {
                   return after(file.open(path), [&] { return file.read_all(heap); });
                 });
}

Term write_file(Process& process, Path path, Term data) {
  std::optional<Output> output = Output::of(process.heap, data);
  if (!output) return bad_argument(process);
  return perform(process, std::make_shared<OpenFile>(FileModes{.writes = true, .flags = O_TRUNC}),
                 [path, output = std::move(*output)](OpenFile& file, Heap&) mutable {
                   const Status written = after(file.open(path), [&] { return file.write(output); });
                   return after(written, [&] { return file.close(); });
                 });
}

Term delete_file(Process& process, Path path) {
  return by_size(process, path, kMaxQuickDeleteBytes,
                 [path](Heap& heap) { return answer(heap, renaming(EISDIR, EPERM, unlink(path.c_str()))); });
}

Term make_folder(Process& process, Path path) {
  return answer(process.heap, status_of(mkdir(path.c_str(), kNewFolderMode)));
}

Term delete_folder(Process& process, Path path) {
  return answer(process.heap, renaming(ENOTEMPTY, EEXIST, rmdir(path.c_str())));
}

Status rename_file(Path from, Path to) {
  if (from == "/") return std::unexpected(EINVAL);
  return renaming(ENOTEMPTY, EEXIST, rename(from.c_str(), to.c_str()));
}

Status make_link(Path existing, Path name) { return status_of(link(existing.c_str(), name.c_str())); }
Status make_symlink(Path existing, Path name) { return status_of(symlink(existing.c_str(), name.c_str())); }

// A string, or a binary if it is not UTF-8.
Term make_name(Heap& heap, std::string_view name) {
  return utf8_length(name) ? make_string(heap, name) : make_binary(heap, name);
}

Term name_answer(Heap& heap, const std::filesystem::path& name, std::error_code error) {
  return error ? posix_error(heap, error.value()) : ok_with(heap, make_name(heap, name.native()));
}

Term read_link(Process& process, Path path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::read_symlink(path, error);
  return name_answer(process.heap, target, error);
}

Term current_folder(Caller& caller) {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::current_path(error);
  return name_answer(caller.heap, folder, error);
}

Term change_folder(Process& process, Path path) {
  if (!utf8_length(path)) return tuple_of(process.heap, "error"_atom, "no_translation"_atom);
  return answer(process.heap, status_of(chdir(path.c_str())));
}

Term folder_names(Heap& heap, Path path, bool wants_all) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (folder == nullptr) return posix_error(heap, errno);
  ListBuilder names(heap);
  while (true) {
    errno = 0;
    const dirent* const entry = readdir(folder.get());  // NOLINT(concurrency-mt-unsafe): the stream is ours
    if (entry == nullptr) return errno == 0 ? ok_with(heap, names.finish()) : posix_error(heap, errno);
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    if (const Term term = make_name(heap, name); wants_all || term.is_list()) {
      names.push(term);
    } else {
      write_error(fmt::format("file:list_dir/1 leaves out a name that is not UTF-8: <<{}>>\n",
                              fmt::join(BinaryBytes(term).span(), ",")));
    }
  }
}

template <bool WantsAll>
Term list_folder(Process& process, Path path) {
  return by_size(process, path, kMaxQuickFolderBytes,
                 [path](Heap& heap) { return folder_names(heap, path, WantsAll); });
}

template <int Flags>
Term name_status(Process& process, Path path) {
  struct stat status{};
  if (fstatat(AT_FDCWD, path.c_str(), &status, Flags) == -1) return posix_error(process.heap, errno);
  const auto allows = [&](int use) { return access(path.c_str(), use) == 0; };
  const bool allows_both = allows(R_OK | W_OK);
  return make_file_info(process.heap, status, allows_both || allows(R_OK), allows_both || allows(W_OK));
}

// -1 leaves one as it is.
Term set_owner(Process& process, Path path, Term user, Term group) {
  const auto is_id = [](Term id) {
    return id.is_small() && id.as_small() >= -1 && id.as_small() <= UINT32_MAX;
  };
  if (!is_id(user) || !is_id(group)) return bad_argument(process);
  return answer(process.heap, status_of(chown(path.c_str(), static_cast<uid_t>(user.as_small()),
                                              static_cast<gid_t>(group.as_small()))));
}

Term set_mode(Process& process, Path path, Term mode) {
  if (!mode.is_small() || !std::in_range<mode_t>(mode.as_small())) return bad_argument(process);
  return answer(process.heap,
                status_of(chmod(path.c_str(), static_cast<mode_t>(mode.as_small()) & kSettableModes)));
}

Term set_times(Process& process, Path path, Term accessed, Term modified) {
  if (!accessed.is_small() || !modified.is_small()) return bad_argument(process);
  const std::array<timespec, 2> times{{{.tv_sec = accessed.as_small()}, {.tv_sec = modified.as_small()}}};
  return answer(process.heap, status_of(utimensat(AT_FDCWD, path.c_str(), times.data(), 0)));
}

constexpr Builtin kRows[] = {
    builtin<"prim_file", "read_file", &on_name<read_file>>(kImpure),
    builtin<"prim_file", "write_file", &on_name<write_file, Term>>(kImpure),
    builtin<"prim_file", "delete", &on_name<delete_file>>(kImpure),
    builtin<"prim_file", "make_dir", &on_name<make_folder>>(kImpure),
    builtin<"prim_file", "del_dir", &on_name<delete_folder>>(kImpure),
    builtin<"prim_file", "rename", on_names<rename_file>>(kImpure),
    builtin<"prim_file", "make_link", on_names<make_link>>(kImpure),
    builtin<"prim_file", "make_symlink", on_names<make_symlink>>(kImpure),
    builtin<"prim_file", "read_link_all", &on_name<read_link>>(kImpure),
    builtin<"prim_file", "get_cwd", current_folder>(kImpure),
    builtin<"prim_file", "set_cwd", &on_name<change_folder>>(kImpure),
    builtin<"prim_file", "list_dir", &on_name<list_folder<false>>>(kImpure),
    builtin<"prim_file", "list_dir_all", &on_name<list_folder<true>>>(kImpure),
    builtin<"prim_file", "file_status", &on_name<name_status<0>>>(kImpure),
    builtin<"prim_file", "link_status", &on_name<name_status<AT_SYMLINK_NOFOLLOW>>>(kImpure),
    builtin<"prim_file", "set_owner", &on_name<set_owner, Term, Term>>(kImpure),
    builtin<"prim_file", "set_mode", &on_name<set_mode, Term>>(kImpure),
    builtin<"prim_file", "set_times", &on_name<set_times, Term, Term>>(kImpure),
};

}  // namespace

std::span<const Builtin> file_names_builtins() { return kRows; }

}  // namespace clause::drivers
