#include "jit/engine/library.h"

#include <algorithm>

namespace clause::engine {
namespace {

namespace fs = std::filesystem;

// erts has the sources of `erlang` and its like, parts of which are plain Erlang.
constexpr std::array<std::string_view, 4> kCoreApplications = {"stdlib", "kernel", "compiler", "erts"};

bool is_inside(const fs::path& file, const fs::path& folder) {
  std::error_code error;
  const fs::path outer = fs::weakly_canonical(folder, error);
  const fs::path inner = fs::weakly_canonical(file, error);
  return !outer.empty() && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

Library::Library(const Options& options) : options_(options), folders_(options.module_folders) {
  std::error_code error;
  base_folder_ = fs::current_path(error);
  for (const fs::directory_entry& entry :
       fs::directory_iterator(fs::canonical(options.library / "otp/lib", error), error)) {
    const std::string name = entry.path().filename();
    const std::size_t dash = std::min(name.find('-'), name.size());
    applications_.push_back(
        {name.substr(0, dash), name.substr(std::min(dash + 1, name.size())), entry.path()});
  }
  std::ranges::sort(applications_, {}, &Application::folder);

  folders_.push_back(options.library / "erlib");
  for (const std::string_view name : kCoreApplications) {
    if (const Application* application = find_application(name))
      folders_.push_back(application->folder / "src");
  }
  if (!options.program_folder.empty()) folders_.push_back(options.program_folder);
  for (const Application& application : applications_) {
    if (std::ranges::find(kCoreApplications, application.name) == kCoreApplications.end()) {
      folders_.push_back(application.folder / "src");
    }
  }
}

const Library::Application* Library::find_application(std::string_view name) const {
  const auto found = std::ranges::find(applications_, name, &Application::name);
  return found == applications_.end() ? nullptr : &*found;
}

std::optional<fs::path> Library::find_module(std::string_view name) const {
  // A module's name is an atom of the program's, and must not lead out of these folders.
  if (name.contains('/') || name.contains('\0')) return std::nullopt;
  for (const fs::path& folder : folders_) {
    fs::path file = (folder / (std::string(name) + ".erl")).lexically_normal();
    if (std::error_code error; fs::is_regular_file(base_folder_ / file, error)) return file;
  }
  return std::nullopt;
}

bool Library::owns(const fs::path& file) const {
  const fs::path library = base_folder_ / options_.library;
  return is_inside(base_folder_ / file, library / "otp/lib") ||
         is_inside(base_folder_ / file, library / "erlib");
}

syntax::Options Library::reading_options(const fs::path& file) const {
  syntax::Options reading{options_.include_folders, options_.defines};
  reading.base_folder = base_folder_;
  reading.find_application = [this](std::string_view name) -> std::optional<fs::path> {
    const Application* application = find_application(name);
    return application == nullptr ? std::nullopt : std::optional(application->folder);
  };
  if (!owns(file)) return reading;

  // What OTP's own build passes.
  reading.include_folders = {file.parent_path().parent_path() / "include"};
  reading.defines = {"EUNIT_NOAUTO", "MERL_NO_TRANSFORM"};
  for (const std::string_view name : kCoreApplications) {
    const Application* application = find_application(name);
    if (application == nullptr) continue;
    reading.include_folders.push_back(application->folder / "include");
    if (name == "kernel") reading.include_folders.push_back(application->folder / "src");
    if (name == "compiler") reading.defines.push_back("COMPILER_VSN=\"" + application->version + "\"");
  }
  return reading;
}

}  // namespace clause::engine
