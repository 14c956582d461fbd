#include <fmt/format.h>

#include "jit/syntax/front_end.h"
#include "jit/syntax/text.h"

namespace clause::syntax {
namespace {

// Blanks as wide as the line up to this column, however wide the terminal shows a tab.
std::string indent_to(std::string_view line, std::uint32_t column) {
  std::string indent;
  for (const char32_t character : to_characters(line).substr(0, column - 1))
    indent.push_back(character == '\t' ? '\t' : ' ');
  return indent;
}

}  // namespace

std::string Diagnostic::render() const {
  const std::string_view label = severity == Severity::kWarning ? "Warning: " : "";
  if (line == 0) return fmt::format("{}: {}{}\n", file, label, message);
  std::string heading = fmt::format("{}:{}:{}: {}{}\n", file, line, column, label, message);
  if (source_line.empty()) return heading;
  const std::string number = fmt::format("{:5}", line);
  return fmt::format("{}{} | {}\n{:{}} | {}^\n", heading, number, source_line, "", number.size(),
                     indent_to(source_line, column));
}

}  // namespace clause::syntax
