#include "jit/syntax/reporter.h"

#include <map>

#include "jit/syntax/limits.h"

namespace clause::syntax {
namespace {

// A longer line is generated code, and showing it would bury the message.
constexpr std::size_t kMaxShownLineBytes = 1000;

}  // namespace

void Reporter::add_error(ast::Location location, std::string message) {
  if (errors_.size() == kMaxDiagnostics) stop({}, fmt::format("gave up after {} errors", kMaxDiagnostics));
  errors_.push_back({Diagnostic::Severity::kError, location, std::move(message)});
}

void Reporter::add_warning(ast::Location location, std::string message) {
  if (warnings_.size() < kMaxDiagnostics)
    warnings_.push_back({Diagnostic::Severity::kWarning, location, std::move(message)});
}

void Reporter::stop(ast::Location location, std::string message) {
  errors_.push_back({Diagnostic::Severity::kError, location, std::move(message)});
  throw ReadingStopped{};
}

void Reporter::keep_first_error(std::string_view remark) {
  errors_.resize(1);
  errors_.front().message += remark;
  warnings_.clear();
}

std::vector<Diagnostic> Reporter::diagnostics(const ast::Module& module, Sources& sources) const {
  std::multimap<std::vector<std::uint32_t>, const Entry*> ordered;
  for (const auto* entries : {&errors_, &warnings_}) {
    for (const Entry& entry : *entries) ordered.emplace(sources.reading_order(entry.location), &entry);
  }
  std::vector<Diagnostic> diagnostics;
  for (const auto& [order, entry] : ordered) {
    const ast::Location at = entry->location;
    const std::string_view line = sources.line_at(at);
    diagnostics.push_back({entry->severity, module.files[at.file], at.line, at.column, entry->message,
                           std::string(line.size() <= kMaxShownLineBytes ? line : "")});
  }
  return diagnostics;
}

}  // namespace clause::syntax
