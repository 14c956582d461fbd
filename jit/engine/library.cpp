#include "jit/engine/library.h"

#include <algorithm>

namespace clause::engine {
namespace {

namespace fs = std::filesystem;

// erts has the sources of `erlang` and its like, parts of which are plain Erlang.
constexpr std::array<std::string_view, 4> kCoreApplications = {"stdlib", "kernel", "compiler", "erts"};

bool is_core(std::string_view application) {
  return std::ranges::find(kCoreApplications, application) != kCoreApplications.end();
}

}  // namespace

Library::Library(const Options& options) : options_(options) {
  std::error_code error;
  base_folder_ = fs::current_path(error);
  roots_ = {fs::canonical(options.library / "otp/lib", error),
            fs::canonical(options.library / "erlib", error)};
  for (const fs::directory_entry& entry : fs::directory_iterator(roots_[0], error)) {
    const std::string name = entry.path().filename();
    const std::size_t dash = std::min(name.find('-'), name.size());
    applications_.push_back(
        {name.substr(0, dash), name.substr(std::min(dash + 1, name.size())), entry.path()});
  }
  std::ranges::sort(applications_, {}, [](const Application& any) -> auto& { return any.folder.native(); });

  const auto folder_of = [](const Application& application) {
    return Folder{application.folder.native() + "/ebin", {application.folder.native() + "/src", true}};
  };
  for (const fs::path& folder : options.module_folders) folders_.push_back({folder, classify(folder)});
  folders_.push_back({roots_[1], {roots_[1], true}});
  for (const std::string_view name : kCoreApplications) {
    if (const Application* application = find_application(name)) folders_.push_back(folder_of(*application));
  }
  for (const fs::path& folder : options.program_folders) folders_.push_back({folder, classify(folder)});
  for (const Application& application : applications_) {
    if (!is_core(application.name)) folders_.push_back(folder_of(application));
  }
}

std::vector<std::string> Library::path() const {
  const Hold hold(mutex_);
  std::vector<std::string> names;
  names.reserve(folders_.size());
  for (const Folder& folder : folders_) names.push_back(folder.name);
  return names;
}

void Library::set_path(const std::vector<std::string>& folders) {
  const Hold hold(mutex_);
  std::vector<Folder> changed;
  for (const std::string& name : folders) {
    if (const auto kept = std::ranges::find(folders_, name, &Folder::name); kept != folders_.end()) {
      changed.push_back(*kept);
      continue;
    }
    std::error_code error;
    const fs::path folder = fs::absolute(name, error).lexically_normal();
    const fs::path beside = folder.parent_path() / "src";
    changed.push_back(
        {name, classify(folder.filename() == "ebin" && fs::is_directory(beside, error) ? beside : folder)});
  }
  folders_ = std::move(changed);
}

const Library::Application* Library::find_application(std::string_view name) const {
  const auto found = std::ranges::find(applications_, name, &Application::name);
  return found == applications_.end() ? nullptr : &*found;
}

std::optional<SourceFile> Library::find_module(std::string_view name) const {
  // A module's name is an atom of the program's, and must not lead out of these folders.
  if (name.contains('/') || name.contains('\0')) return std::nullopt;
  const fs::path file = std::string(name) + ".erl";
  const Hold hold(mutex_);
  for (const auto& [on_path, folder] : folders_) {
    if (std::error_code error; fs::is_regular_file(base_folder_ / folder.path / file, error))
      return SourceFile{(folder.path / file).lexically_normal(), folder.is_library};
  }
  return std::nullopt;
}

SourceFile Library::classify(const fs::path& file) const {
  std::error_code error;
  const fs::path real = fs::canonical(base_folder_ / file, error);
  return {file, std::ranges::any_of(roots_, [&](const fs::path& root) {
            return !root.empty() && std::ranges::mismatch(root, real).in1 == root.end();
          })};
}

std::vector<fs::path> Library::core_files() const {
  std::vector<fs::path> folders = {roots_[1]};
  for (const Application& application : applications_) {
    if (is_core(application.name) || application.name == "eunit")
      folders.push_back(application.folder / "src");
  }
  // By name, so that what erlib replaces is left out.
  std::set<fs::path> files;
  for (const fs::path& folder : folders) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      const auto found =
          entry.path().extension() == ".erl" ? find_module(entry.path().stem().native()) : std::nullopt;
      if (found) files.insert(found->path);
    }
  }
  return {files.begin(), files.end()};
}

syntax::Options Library::reading_options(const SourceFile& file) const {
  syntax::Options reading{options_.include_folders, options_.defines};
  reading.base_folder = base_folder_;
  reading.find_application = [this](std::string_view name) -> std::optional<fs::path> {
    const Application* application = find_application(name);
    return application == nullptr ? std::nullopt : std::optional(application->folder);
  };
  if (!file.is_library) return reading;

  // What OTP's own build passes.
  reading.is_library = true;
  reading.include_folders = {file.path.parent_path().parent_path() / "include"};
  reading.defines = {"EUNIT_NOAUTO", "MERL_NO_TRANSFORM"};
  if (const Application* crypto = find_application("crypto"))
    reading.defines.push_back("CRYPTO_VSN=\"" + crypto->version + "\"");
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
