// Where a module's source is, and what it is read with.
#pragma once

#include <optional>

#include "jit/engine/options.h"
#include "jit/syntax/front_end.h"

namespace clause::engine {

class Library {
 public:
  explicit Library(const Options& options);

  // On the path, in erlib, in the core applications, beside the program, then in the other applications.
  std::optional<std::filesystem::path> find_module(std::string_view name) const;

  // Whether the file is part of erlib or OTP. The user's -I and -D do not apply to those.
  bool owns(const std::filesystem::path& file) const;
  syntax::Options reading_options(const std::filesystem::path& file) const;

 private:
  struct Application {
    std::string name;
    std::string version;
    std::filesystem::path folder;
  };

  const Application* find_application(std::string_view name) const;

  const Options& options_;
  // The current folder at the start. The program may leave it, and must still find its modules.
  std::filesystem::path base_folder_;
  std::vector<Application> applications_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace clause::engine
