#include <fmt/format.h>

#include "jit/syntax/front_end.h"

namespace clause::syntax {

std::string Diagnostic::render() const {
  const std::string_view label = severity == Severity::kWarning ? "Warning: " : "";
  if (line == 0) return fmt::format("{}: {}{}\n", file, label, message);
  return fmt::format("{}:{}:{}: {}{}\n{:5} | {}\n      | {:>{}}\n", file, line, column, label, message, line,
                     source_line, '^', column);
}

}  // namespace clause::syntax
