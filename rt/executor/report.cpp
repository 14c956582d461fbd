#include "rt/executor/report.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "rt/base/standard_streams.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/print.h"
#include "rt/term/text.h"

namespace clause {
namespace {

constexpr std::size_t kMaxReasonLength = 4000;
constexpr std::size_t kMaxArgumentLength = 200;

// A trace may come from erlang:raise/3, so nothing in a frame is taken for granted.
std::string describe_location(Term items) {
  std::string file;
  std::string line;
  for (; items.is_cons(); items = items.tail()) {
    if (!is_tuple_of_size(items.head(), 2)) continue;
    const std::span<const Term> item = items.head().as_tuple();
    if (item[0] == "file"_atom) file = string_to_utf8(item[1]).value_or("");
    if (item[0] == "line"_atom) line = ":" + print_term(item[1]);
  }
  return file.empty() ? "" : fmt::format(" ({}{})", file, line);
}

std::string describe_frame(Term frame) {
  if (!is_tuple_of_size(frame, 4)) return print_term(frame, kMaxReasonLength);
  const std::span<const Term> parts = frame.as_tuple();
  const std::string name = print_term(parts[0]) + ":" + print_term(parts[1]);
  if (!parts[2].is_list())
    return fmt::format("{}/{}{}", name, print_term(parts[2]), describe_location(parts[3]));

  std::vector<std::string> arguments;
  for (Term list = parts[2]; list.is_cons(); list = list.tail()) {
    arguments.push_back(print_term(list.head(), kMaxArgumentLength));
  }
  return fmt::format("{}/{}{}\n       called as {}({})", name, arguments.size(), describe_location(parts[3]),
                     name, fmt::join(arguments, ", "));
}

// Nothing, unless clause_main's `function` returns a binary.
std::optional<std::string> text_from_library(Worker& worker, Runtime& runtime, Term function,
                                             std::span<const Term> arguments) {
  Heap heap;
  const Mfa name{"clause_main"_atom, function, static_cast<std::uint32_t>(arguments.size())};
  const SliceEnd end = runtime.executor().invoke(worker, name, arguments, heap);
  if (end.reason != SliceEnd::Reason::kReturned || !is_binary(end.value)) return std::nullopt;
  return std::string(BinaryBytes(end.value).view());
}

bool has_error_info(Term frame) {
  if (!is_tuple_of_size(frame, 4)) return false;
  for (Term items = frame.as_tuple()[3]; items.is_cons(); items = items.tail()) {
    if (is_tuple_of_size(items.head(), 2) && items.head().as_tuple()[0] == "error_info"_atom) return true;
  }
  return false;
}

}  // namespace

void write_error(std::string_view text) { write_to_descriptor(kStandardError, text); }

void write_error_report(std::string_view text) {
  using namespace std::chrono;
  const system_clock::time_point now = system_clock::now();
  const std::tm local = fmt::localtime(system_clock::to_time_t(now));
  write_error(fmt::format("=ERROR REPORT==== {}-{:%b-%Y::%T}.{:06} ===\n{}\n\n", local.tm_mday, local,
                          duration_cast<microseconds>(now.time_since_epoch()).count() % 1'000'000, text));
}

std::string describe_trace(Term trace) {
  std::string text;
  for (; trace.is_cons(); trace = trace.tail())
    text += fmt::format("  in {}\n", describe_frame(trace.head()));
  return text;
}

int report_main_ending(Worker& worker, Process& process, const SliceEnd& end) {
  if (end.reason == SliceEnd::Reason::kReturned) return 0;
  const bool raised = end.reason == SliceEnd::Reason::kRaised;
  const Term kind = raised ? end.value.as_tuple()[caught::kClass] : "exit"_atom;
  const Term reason = raised ? end.value.as_tuple()[caught::kReason] : end.value;
  if (kind == "exit"_atom && reason == "normal"_atom) return 0;

  std::string text =
      fmt::format("clause: exception {}: {}\n", atom_name(kind), print_term(reason, kMaxReasonLength));
  const Term trace = raised ? stack_trace_of(process.heap, end.value) : Term::nil();
  for (Term rest = trace; rest.is_cons(); rest = rest.tail()) {
    text += fmt::format("  in {}\n", describe_frame(rest.head()));
    if (rest == trace && has_error_info(rest.head()))
      text +=
          text_from_library(worker, process.runtime, "explain"_atom, std::array{reason, trace}).value_or("");
  }
  write_error(text);
  return kProgramFailureStatus;
}

void FailureContext::describe(std::FILE* stream) const {
  fmt::print(stream, ", in process <0.{}.0>", process_.pid.identity());
  if (const Function* function = process_.current_function()) {
    fmt::print(stream, " running {}:{}/{}", atom_name(function->name.module),
               atom_name(function->name.function), function->name.arity);
  }
}

void report_crash(Worker& worker, const Process& process, Term reason) {
  const std::optional<std::string> laid_out =
      text_from_library(worker, process.runtime, "format"_atom, {&reason, 1});
  const std::string text = laid_out ? *laid_out : print_term(reason, kMaxReasonLength);
  write_error_report(fmt::format("Error in process {} with exit value:\n{}", print_term(process.pid), text));
}

}  // namespace clause
