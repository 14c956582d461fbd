#include "rt/process/exception.h"

#include <boost/container/static_vector.hpp>

#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/map.h"

namespace clause {
namespace {

// The rest of a caught tuple. With a given trace, it ends after kGivenTrace.
enum CaughtField : std::uint8_t {
  kGivenTrace = caught::kReason + 1,  // the list given to erlang:raise/3
  kCallee,     // the Mfa* of a builtin that failed or a function that is undefined, or []
  kArguments,  // of the top frame: a list, or none
  kLocationItems,
  kFirstPoint,
};

// The module that can explain which of a builtin's arguments was wrong, or none.
Term explainer_of(Term module) {
  switch (module.word()) {
    case "erlang"_atom.word():
    case "erts_internal"_atom.word():
    case "atomics"_atom.word():
    case "counters"_atom.word():
    case "persistent_term"_atom.word(): return "erl_erts_errors"_atom;
    case "os"_atom.word(): return "erl_kernel_errors"_atom;
    case "binary"_atom.word():
    case "ets"_atom.word():
    case "lists"_atom.word():
    case "maps"_atom.word():
    case "math"_atom.word():
    case "re"_atom.word():
    case "unicode"_atom.word(): return "erl_stdlib_errors"_atom;
    default: return Term::none();
  }
}

// `detail` is a list of location items, or a cause: see rt/builtins/cause.h.
Term callee_items(Heap& heap, const Mfa& name, Term detail) {
  if (detail.is_cons()) return detail;
  const Term explainer = explainer_of(name.module);
  if (explainer.is_none() || find_builtin(name) == nullptr) return Term::nil();
  const MapEntry entries[] = {{"module"_atom, explainer}, {"cause"_atom, detail}};
  const Term info = map_from_entries(heap, std::span(entries).first(detail.is_nil() ? 1 : 2));
  return list_of(heap, tuple_of(heap, "error_info"_atom, info));
}

Term function_frame(Heap& heap, const Point& point, Term arguments, Term more_items) {
  const Mfa& name = point.function->name;
  const Term items[] = {tuple_of(heap, "file"_atom, point.file),
                        tuple_of(heap, "line"_atom, Term::small(point.line))};
  return tuple_of(heap, name.module, name.function, arguments.is_list() ? arguments : Term::small(name.arity),
                  point.line == 0 ? more_items : list_from(heap, items, more_items));
}

// Visits at most `room` points. A run of frames from one place stands once. The search gives up on a
// long run, or raising at the bottom of a deep recursion would cost its whole depth each time.
template <typename Visit>
void for_each_traced_point(const SavedStack& stack, std::size_t room, Visit visit) {
  constexpr std::size_t kMaxFramesSearched = 1024;
  std::size_t searched = 0;
  const Point* last = nullptr;
  stack.for_each_frame([&](const Point& saved, const Term* /*values*/) {
    if (room == 0) return false;
    const Point& point = saved.traced();
    if (point.function != nullptr && std::exchange(last, &point) != &point) {
      visit(point);
      --room;
    }
    return ++searched != kMaxFramesSearched;
  });
}

}  // namespace

Term capture_exception(Process& process) {
  const Exception& exception = process.exception;
  Heap& heap = process.heap;
  // A trace that is a tuple was caught before, with this class and reason.
  if (exception.trace.is_tuple()) return exception.trace;
  if (exception.trace.is_list()) return tuple_of(heap, exception.kind, exception.reason, exception.trace);

  boost::container::static_vector<Term, kFirstPoint + kMaxStackTraceDepth> fields = {
      exception.kind, exception.reason,    Term::nil(),
      Term::nil(),    exception.arguments, exception.location_items};
  std::size_t room = process.runtime.builtin_state().stack_trace_depth;
  bool shows_builtin = exception.blames_builtin && exception.builtin != nullptr && room != 0;
  for_each_traced_point(process.stack, 1,
                        [&](const Point& top) { shows_builtin = shows_builtin && !top.hides_builtin; });
  if (shows_builtin) {
    fields[kCallee] = Term::from_pointer(exception.builtin);
    if (exception.arguments.is_none()) {
      fields[kArguments] =
          list_from(heap, std::span(exception.builtin_arguments).first(exception.builtin->arity));
    }
    --room;
  }
  for_each_traced_point(process.stack, room,
                        [&](const Point& point) { fields.push_back(Term::from_pointer(&point)); });
  return tuple_from(heap, {fields.data(), fields.size()});
}

Term stack_trace_of(Heap& heap, Term caught) {
  const std::span<const Term> fields = caught.as_tuple();
  if (fields.size() == kGivenTrace + 1) return fields[kGivenTrace];

  ListBuilder trace(heap);
  Term arguments = fields[kArguments];
  Term items = fields[kLocationItems];
  if (!fields[kCallee].is_nil()) {
    const Mfa& name = *fields[kCallee].as_pointer<Mfa>();
    trace.push(tuple_of(heap, name.module, name.function, std::exchange(arguments, Term::none()),
                        callee_items(heap, name, std::exchange(items, Term::nil()))));
  }
  // A cause means nothing without the frame of its builtin.
  if (!items.is_list()) items = Term::nil();
  for (const Term point : fields.subspan(kFirstPoint)) {
    trace.push(function_frame(heap, *point.as_pointer<Point>(), std::exchange(arguments, Term::none()),
                              std::exchange(items, Term::nil())));
  }
  return trace.finish();
}

Term current_stack_trace(Heap& heap, const Process& process, std::size_t depth) {
  ListBuilder trace(heap);
  for_each_traced_point(process.stack, depth, [&](const Point& point) {
    trace.push(function_frame(heap, point, Term::none(), Term::nil()));
  });
  return trace.finish();
}

Term exit_reason_of(Heap& heap, Term caught) {
  const Term kind = caught.as_tuple()[caught::kClass];
  const Term reason = caught.as_tuple()[caught::kReason];
  if (kind == "exit"_atom) return reason;
  return tuple_of(heap, kind == "throw"_atom ? tuple_of(heap, "nocatch"_atom, reason) : reason,
                  stack_trace_of(heap, caught));
}

}  // namespace clause
