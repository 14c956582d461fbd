// Raising exceptions, by name or for the language's own errors.
#include "rt/builtins/builtin.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term raise_error(Caller& caller, Term reason) { return caller.raise("error"_atom, reason); }
Term raise_exit(Caller& caller, Term reason) { return caller.raise("exit"_atom, reason); }
Term raise_throw(Caller& caller, Term reason) { return caller.raise("throw"_atom, reason); }

Term error_with_arguments(Caller& caller, Term reason, Term arguments) {
  raise_error(caller, reason);
  if (list_length(arguments)) caller.exception.arguments = arguments;
  return Term::none();
}

Term error_with_options(Caller& caller, Term reason, Term arguments, Term options) {
  error_with_arguments(caller, reason, arguments);
  for (; options.is_cons(); options = options.tail()) {
    const Term option = options.head();
    if (is_tuple_of_size(option, 2) && option.as_tuple()[0] == "error_info"_atom &&
        option.as_tuple()[1].is_map()) {
      caller.exception.location_items = list_of(caller.heap, option);
    }
  }
  return Term::none();
}

// {Module, Function, Arity, Location} or {Fun, Arity, Location}, with a missing location added.
// None if it is neither.
Term complete_frame(Heap& heap, Term frame) {
  if (!frame.is_tuple() || frame.as_tuple().size() < 2) return Term::none();
  const std::span<const Term> parts = frame.as_tuple();
  if (!parts[0].is_fun() && !(parts[0].is_atom() && parts[1].is_atom())) return Term::none();
  const std::size_t full_size = parts[0].is_fun() ? 3 : 4;
  if (parts.size() == full_size) return parts.back().is_list() ? frame : Term::none();
  if (parts.size() != full_size - 1) return Term::none();
  const Unfilled completed = allocate_tuple(heap, full_size);
  *std::ranges::copy(parts, completed.fields.begin()).out = Term::nil();
  return completed.term;
}

// With bad arguments this returns badarg rather than raising it, as documented.
Term raise_with_trace(Process& process, Term kind, Term reason, Term trace) {
  if (kind != "error"_atom && kind != "exit"_atom && kind != "throw"_atom) return "badarg"_atom;
  ListBuilder frames(process.heap);
  for (std::size_t depth = 0; trace.is_cons(); trace = trace.tail(), ++depth) {
    const Term frame = complete_frame(process.heap, trace.head());
    if (frame.is_none()) return "badarg"_atom;
    if (depth < process.runtime.builtin_state().stack_trace_depth) frames.push(frame);
  }
  if (!trace.is_nil()) return "badarg"_atom;
  process.raise(kind, reason);
  process.exception.trace = frames.finish();
  return Term::none();
}

Term raise_tagged(Caller& caller, Term tag, Term value) {
  return raise_error(caller, tuple_of(caller.heap, tag, value));
}

Term function_clause(Caller& caller, std::span<const Term> arguments) {
  return error_with_arguments(caller, "function_clause"_atom, list_from(caller.heap, arguments));
}

// The callee, then the arguments.
Term bad_call(Caller& caller, std::span<const Term> call) {
  if (!call[0].is_fun()) return raise_tagged(caller, "badfun"_atom, call[0]);
  return raise_tagged(caller, "badarity"_atom,
                      tuple_of(caller.heap, call[0], list_from(caller.heap, call.subspan(1))));
}

// What is left of a map generator, as {bad_generators, _} shows it.
Term pairs_as_iterator(Caller& caller, Term pairs) {
  Term iterator = "none"_atom;
  for (Term* next = &iterator; pairs.is_cons(); pairs = pairs.tail()) {
    *next = tuple_of(caller.heap, pairs.head().as_tuple()[0], pairs.head().as_tuple()[1], "none"_atom);
    next = reinterpret_cast<Term*>(next->object() + 3);
  }
  return iterator;
}

Term raise_again(Caller& caller, Term caught) {
  caller.raise(caught.as_tuple()[caught::kClass], caught.as_tuple()[caught::kReason]);
  caller.exception.trace = caught;
  return Term::none();
}

Term stack_trace(Caller& caller, Term caught) { return stack_trace_of(caller.heap, caught); }

// The value of `catch Expr`.
Term catch_value(Caller& caller, Term caught) {
  if (caught.as_tuple()[caught::kClass] == "throw"_atom) return caught.as_tuple()[caught::kReason];
  return tuple_of(caller.heap, "EXIT"_atom, exit_reason_of(caller.heap, caught));
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "error", raise_error>(kRaises),
    builtin<"erlang", "error", error_with_arguments>(kRaises),
    builtin<"erlang", "error", error_with_options>(kRaises),
    builtin<"erlang", "nif_error", raise_error>(kRaises),
    builtin<"erlang", "nif_error", error_with_arguments>(kRaises),
    builtin<"erlang", "exit", raise_exit>(kRaises),
    builtin<"erlang", "throw", raise_throw>(kRaises),
    builtin<"erlang", "raise", raise_with_trace>(kReads, Type::kAtom),
    builtin<"$clause", "raise_tagged", raise_tagged>(kRaises),
    builtin<"$clause", "function_clause", function_clause>(kRaises),
    builtin<"$clause", "bad_call", bad_call>(kRaises),
    builtin<"$clause", "pairs_as_iterator", pairs_as_iterator>(kPure),
    builtin<"$clause", "raise_again", raise_again>(kRaises),
    builtin<"$clause", "stack_trace", stack_trace>(kPure, Type::kList),
    builtin<"$clause", "catch_value", catch_value>(kPure),
};

}  // namespace

std::span<const Builtin> exceptions_builtins() { return kRows; }

}  // namespace clause
