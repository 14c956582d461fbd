#include "tests/syntax/reading.h"

#include <pthread.h>

#include "rt/base/check.h"

namespace clause::syntax::testing {
namespace {

void run_on_large_stack(std::function<void()> task) {
  constexpr std::size_t kStackBytes = std::size_t{256} << 20;
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  check(pthread_create(&thread, &attributes, start, &task) == 0, "a thread can be started");
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace

Result read_text(std::string_view text, const Options& options) {
  Result result{};
  run_on_large_stack([&] { result = read_module_text(text, "m.erl", options); });
  return result;
}

Result read_forms(std::string_view forms) {
  return read_text("-module(m).\n" + std::string(forms) + '\n', {.wants_warnings = true});
}

std::string places(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (!text.empty()) text += ' ';
    text += std::to_string(diagnostic.line) + ':' + std::to_string(diagnostic.column);
    if (diagnostic.severity == Diagnostic::Severity::kWarning) text += 'w';
  }
  return text;
}

std::string rendered(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) text += diagnostic.render();
  return text;
}

std::string printed(const Result& result) {
  if (!result.module) return rendered(result);
  std::string text;
  for (const ast::Function& function : result.module->functions)
    text += print_function(*result.module, function);
  return text;
}

std::string printed_expression(std::string_view expression, std::string_view forms) {
  constexpr std::string_view kHead = "f(A, B, C) ->\n    ";
  constexpr std::string_view kEnd = ".\n";
  const std::string text =
      printed(read_forms(std::string(forms) + "\nf(A, B, C) -> " + std::string(expression) + " ."));
  return text.starts_with(kHead) ? text.substr(kHead.size(), text.size() - kHead.size() - kEnd.size()) : text;
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace clause::syntax::testing
