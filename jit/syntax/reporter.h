// Collects one module's errors and warnings.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "jit/syntax/front_end.h"
#include "jit/syntax/sources.h"

namespace clause::syntax {

// Thrown to give up on one form. Reading goes on with the next.
struct FormError {
  ast::Location location;
  std::string message;
};

// Thrown to give up on the module, once the reason has been reported.
struct ReadingStopped {};

template <typename... Arguments>
[[noreturn, gnu::noinline]] void reject_form(ast::Location location, fmt::format_string<Arguments...> format,
                                             Arguments&&... arguments) {
  throw FormError{location, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

class Reporter {
 public:
  explicit Reporter(bool wants_warnings) : wants_warnings_(wants_warnings) {}

  // These stay out of line, so that recursive callers keep small frames. Line 0 means the whole file.
  template <typename... Arguments>
  [[gnu::noinline]] void error(ast::Location location, fmt::format_string<Arguments...> format,
                               Arguments&&... arguments) {
    add_error(location, fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  template <typename... Arguments>
  [[gnu::noinline]] void warning(ast::Location location, fmt::format_string<Arguments...> format,
                                 Arguments&&... arguments) {
    if (wants_warnings_) add_warning(location, fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  void error(const FormError& error) { add_error(error.location, error.message); }
  [[noreturn]] void stop(ast::Location location, std::string message);

  // Leaves one error, with this remark added to it.
  void keep_first_error(std::string_view remark);

  bool wants_warnings() const { return wants_warnings_; }
  std::size_t error_count() const { return errors_.size(); }

  // In the order of the source.
  std::vector<Diagnostic> diagnostics(const ast::Module& module, Sources& sources) const;

 private:
  struct Entry {
    Diagnostic::Severity severity;
    ast::Location location;
    std::string message;
  };

  void add_error(ast::Location location, std::string message);
  void add_warning(ast::Location location, std::string message);

  bool wants_warnings_;
  std::vector<Entry> errors_;
  std::vector<Entry> warnings_;
};

}  // namespace clause::syntax
