#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "jit/cache/store.h"
#include "rt/base/descriptor.h"

// This header is written for C alone.
#define _Bool bool  // NOLINT(*-reserved-identifier, *-identifier-naming)
#include <sys/platform/x86.h>
#undef _Bool

namespace clause::cache {
namespace {

namespace fs = std::filesystem;

// An entry is HEX.clause, and one that is being written HEX.clause.HEX.
constexpr std::string_view kEnding = ".clause";
constexpr std::size_t kNameDigits = 2 * sizeof(Digest);
constexpr std::size_t kSuffixDigits = 8;
// An entry's date is when it was last used, to within this.
constexpr std::time_t kTouchIntervalSeconds = 3600;
// A larger entry is mapped, so that a run pays only for the records that it uses.
constexpr std::size_t kMaxCopiedBytes = 2 << 20;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::string file_name(const Digest& name) { return fmt::format("{:02x}{}", fmt::join(name, ""), kEnding); }

bool is_own_name(std::string_view name) {
  const auto is_hex = [](std::string_view text, std::size_t size) {
    return text.size() == size && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  };
  if (!is_hex(name.substr(0, kNameDigits), kNameDigits) || !name.substr(kNameDigits).starts_with(kEnding))
    return false;
  const std::string_view suffix = name.substr(kNameDigits + kEnding.size());
  return suffix.empty() || (suffix.starts_with('.') && is_hex(suffix.substr(1), kSuffixDigits));
}

// Whoever can write to the cache can run code as its user. Root can anyway, and often warms a container's
// cache.
std::string_view distrust(const struct stat& status) {
  if (status.st_uid != geteuid() && status.st_uid != 0) return "it belongs to another user";
  return (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 ? "others can write to it" : "";
}

// Judged by what was opened, so it cannot be swapped afterwards.
OwnedDescriptor open_trusted(const StoreSettings& settings, int folder, const char* name, int flags,
                             struct stat& status) {
  OwnedDescriptor file(openat(folder, name, flags | O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file || fstat(file.get(), &status) == -1) return {};
  if (settings.is_installed || distrust(status).empty()) return file;
  errno = EPERM;
  return {};
}

OwnedDescriptor open_folder(const StoreSettings& settings) {
  struct stat status{};
  return open_trusted(settings, AT_FDCWD, settings.folder.c_str(), O_DIRECTORY, status);
}

bool write_whole(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = uninterrupted([&] { return write(descriptor, bytes.data(), bytes.size()); });
    if (written == -1) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::optional<Archive> map_entry(const Digest& name, int descriptor, std::size_t size) {
  void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED) return std::nullopt;
  return Archive(name, {static_cast<const char*>(start), size},
                 {start, [size](void* pages) { munmap(pages, size); }});
}

std::optional<Archive> copy_entry(const Digest& name, int descriptor, std::size_t size) {
  if (!std::in_range<std::int32_t>(size)) return std::nullopt;  // more than one read gives
  const auto words = std::make_shared_for_overwrite<std::uint64_t[]>(size / sizeof(std::uint64_t) + 1);
  const ssize_t count = uninterrupted([&] { return read(descriptor, words.get(), size); });
  if (std::cmp_not_equal(count, size)) return std::nullopt;
  const Archive archive(name, {reinterpret_cast<const char*>(words.get()), size}, words);
  return archive.is_whole() ? std::optional(archive) : std::nullopt;
}

struct OwnFile {
  fs::path path;
  std::uint64_t bytes;
  fs::file_time_type used;
};

std::vector<OwnFile> own_files(const fs::path& folder) {
  std::vector<OwnFile> files;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    std::error_code is_gone;
    if (!is_own_name(at->path().filename().native()) || !fs::is_regular_file(at->symlink_status(is_gone)))
      continue;
    const OwnFile file{at->path(), at->file_size(is_gone), at->last_write_time(is_gone)};
    if (!is_gone) files.push_back(file);
  }
  return files;
}

Store::Usage usage_of(const std::vector<OwnFile>& files) {
  Store::Usage usage{files.size()};
  for (const OwnFile& file : files) usage.bytes += file.bytes;
  return usage;
}

}  // namespace

Digest processor_identity() {
  Digest all{};
  // The C library has asked already; in a virtual machine each cpuid instruction takes tens of microseconds.
  for (unsigned leaf = 0; leaf <= CPUID_INDEX_14_ECX_0; ++leaf) {
    const auto& active = __x86_get_cpuid_feature_leaf(leaf)->active_array;
    all = digest_of({reinterpret_cast<const char*>(active), sizeof active}, all);
  }
  return all;
}

fs::path user_cache_folder() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Clause sets none
    return fs::path(value == nullptr ? "" : value);
  };
  if (fs::path chosen = variable("CLAUSE_CACHE_DIR"); !chosen.empty()) return chosen;
  // The XDG specification has a relative path ignored.
  if (const fs::path caches = variable("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "clause";
  const fs::path home = variable("HOME");
  std::error_code error;
  return fs::is_directory(home, error) ? home / ".cache/clause" : fs::path();
}

Store::Store(StoreSettings settings) : settings_(std::move(settings)) {
  // The program may change the working folder.
  if (std::error_code error; !settings_.folder.empty())
    settings_.folder = fs::absolute(settings_.folder, error);
}

std::string Store::objection() const {
  if (settings_.folder.empty()) return "there is no home folder, and CLAUSE_CACHE_DIR is not set";
  struct stat status{};
  if (stat(settings_.folder.c_str(), &status) == -1) return errno == ENOENT ? "" : last_error().message();
  if (!S_ISDIR(status.st_mode)) return "it is not a folder";
  return std::string(settings_.is_installed ? "" : distrust(status));
}

Archive Store::read(const Digest& name) const {
  Archive missing(name, {}, nullptr);
  const OwnedDescriptor folder = open_folder(settings_);
  if (!folder) return missing;
  struct stat status{};
  const OwnedDescriptor file = open_trusted(settings_, folder.get(), file_name(name).c_str(), 0, status);
  if (!file || !S_ISREG(status.st_mode)) return missing;
  const auto size = static_cast<std::size_t>(status.st_size);
  if (!settings_.is_installed && std::time(nullptr) - status.st_mtime > kTouchIntervalSeconds)
    futimens(file.get(), nullptr);
  const bool maps = settings_.is_installed || (size > kMaxCopiedBytes && !settings_.checks_whole_entries);
  return (maps ? map_entry : copy_entry)(name, file.get(), size).value_or(missing);
}

std::error_code Store::write(const Archive& archive) const {
  std::error_code error;
  fs::create_directories((settings_.folder / "").parent_path().parent_path(), error);
  if (mkdir(settings_.folder.c_str(), settings_.is_installed ? 0755 : 0700) == -1 && errno != EEXIST)
    return last_error();
  const OwnedDescriptor folder = open_folder(settings_);
  if (!folder) return last_error();

  // It is not synced: after a crash of the machine, the checksums find what was lost.
  const std::uint32_t chance = arc4random();
  const std::string name = file_name(archive.name());
  const std::string draft = fmt::format("{}.{:08x}", name, chance);
  const OwnedDescriptor file(openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                    settings_.is_installed ? 0644 : 0600));
  if (!file) return last_error();
  if (!write_whole(file.get(), archive.bytes()) ||
      renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()) == -1) {
    error = last_error();
    unlinkat(folder.get(), draft.c_str(), 0);
    return error;
  }
  // Listing a large folder takes longer than a short run, so it is done about once in each hundredth of the
  // limit.
  constexpr std::uint64_t kAlwaysBelowBytes = 64 << 20;
  const bool is_due = settings_.limit_bytes < kAlwaysBelowBytes ||
                      chance % (settings_.limit_bytes / 100) < archive.bytes().size();
  if (is_due && !settings_.is_installed) evict();
  return {};
}

void Store::evict() const {
  std::vector<OwnFile> files = own_files(settings_.folder);
  std::uint64_t bytes = usage_of(files).bytes;
  std::ranges::sort(files, {}, &OwnFile::used);
  for (auto file = files.begin(); file != files.end() && bytes > settings_.limit_bytes; ++file) {
    unlink(file->path.c_str());
    bytes -= file->bytes;
  }
}

Store::Usage Store::usage() const { return usage_of(own_files(settings_.folder)); }

std::expected<Store::Usage, std::error_code> Store::clear(std::span<const Digest> kept) const {
  std::vector<OwnFile> files = own_files(settings_.folder);
  for (const Digest& name : kept) {
    std::erase_if(files,
                  [own = file_name(name)](const OwnFile& file) { return file.path.filename() == own; });
  }
  for (const OwnFile& file : files) {
    if (unlink(file.path.c_str()) == -1 && errno != ENOENT) return std::unexpected(last_error());
  }
  return usage_of(files);
}

}  // namespace clause::cache
