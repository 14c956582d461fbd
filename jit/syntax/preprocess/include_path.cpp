#include "jit/syntax/preprocess/include_path.h"

#include <cstdlib>

namespace clause::syntax {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

// The first folder of a name, and what follows its slash.
std::pair<std::string, std::string> split_first(const std::string& name) {
  const std::size_t slash = name.find('/');
  return {name.substr(0, slash), slash == std::string::npos ? "" : name.substr(slash + 1)};
}

std::string expand_variable(const std::string& name) {
  if (!name.starts_with('$')) return name;
  const auto [variable, rest] = split_first(name.substr(1));
  const char* const value = std::getenv(variable.c_str());  // NOLINT(concurrency-mt-unsafe)
  if (value == nullptr) return name;
  return rest.empty() ? value : (fs::path(value) / rest).string();
}

}  // namespace

std::optional<fs::path> find_include(const IncludeRequest& request, const Options& options) {
  const std::string name = expand_variable(request.name);
  std::vector<fs::path> folders{request.including_file.parent_path(), {}, request.main_file.parent_path()};
  if (options.is_library) folders.erase(folders.begin() + 1);
  folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
  for (const fs::path& folder : folders) {
    if (fs::path candidate = folder == "." ? fs::path(name) : folder / name;
        is_file(options.base_folder / candidate))
      return candidate;
  }
  if (!request.is_library || !options.find_application) return std::nullopt;
  const auto [application, rest] = split_first(name);
  const std::optional<fs::path> folder = options.find_application(application);
  return folder && is_file(*folder / rest) ? std::optional(*folder / rest) : std::nullopt;
}

}  // namespace clause::syntax
