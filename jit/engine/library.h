// Where a module's source is, and what it is read with.
// Threads: any.
#pragma once

#include <optional>

#include "jit/engine/options.h"
#include "jit/syntax/front_end.h"
#include "rt/base/locks.h"

namespace clause::engine {

struct SourceFile {
  std::filesystem::path path;
  // Whether it is part of erlib or OTP. The user's -I and -D do not apply to those.
  bool is_library = false;
};

class Library {
 public:
  explicit Library(const Options& options);

  // On the path, in erlib, in the core applications, beside the program, then in the other applications.
  std::optional<SourceFile> find_module(std::string_view name) const;
  SourceFile classify(const std::filesystem::path& file) const;
  syntax::Options reading_options(const SourceFile& file) const;
  std::filesystem::path absolute(const std::filesystem::path& path) const {
    return (base_folder_ / path).lexically_normal();
  }

  // As code:get_path/0 has it: an application's folder is its ebin, and its sources are in the src beside
  // that.
  std::vector<std::string> path() const;
  void set_path(const std::vector<std::string>& folders);
  // The one that holds OTP's lib.
  std::filesystem::path otp_root() const { return roots_[0].parent_path(); }

  // The modules that are compiled ahead: erlib, the core applications and eunit.
  std::vector<std::filesystem::path> core_files() const;

 private:
  struct Application {
    std::string name;
    std::string version;
    std::filesystem::path folder;
  };

  struct Folder {
    std::string name;  // on the path
    SourceFile sources;
  };

  const Application* find_application(std::string_view name) const;

  const Options& options_;
  // The current folder at the start. The program may leave it, and must still find its modules.
  std::filesystem::path base_folder_;
  std::vector<Application> applications_;
  std::array<std::filesystem::path, 2> roots_;  // of OTP's applications and of erlib, without links
  mutable Mutex mutex_;
  std::vector<Folder> folders_ CLAUSE_GUARDED_BY(mutex_);
};

}  // namespace clause::engine
