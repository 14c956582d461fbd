#include "drivers/os/environment.h"

#include <unistd.h>

#include "rt/base/locks.h"

namespace clause::drivers {
namespace {

struct Shared {
  Shared() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      if (const std::size_t sign = text.find('='); sign != std::string_view::npos)
        variables.emplace(text.substr(0, sign), text.substr(sign + 1));
    }
  }

  Mutex mutex;
  Environment variables CLAUSE_GUARDED_BY(mutex);
};

Shared& shared() {
  [[clang::no_destroy]] static Shared all;
  return all;
}

}  // namespace

Environment copy_environment() {
  Shared& all = shared();
  const Hold hold(all.mutex);
  return all.variables;
}

std::optional<std::string> get_variable(const std::string& name) {
  Shared& all = shared();
  const Hold hold(all.mutex);
  const auto found = all.variables.find(name);
  return found == all.variables.end() ? std::nullopt : std::optional(found->second);
}

void set_variable(const std::string& name, std::optional<std::string> value) {
  Shared& all = shared();
  const Hold hold(all.mutex);
  all.variables.erase(name);
  if (value) all.variables.emplace(name, std::move(*value));
}

}  // namespace clause::drivers
