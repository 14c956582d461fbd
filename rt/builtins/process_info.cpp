// process_info/1,2: getting at the process. process_items.cpp has the items.
#include "rt/builtins/builtin.h"
#include "rt/builtins/process_flags.h"
#include "rt/builtins/process_items.h"
#include "rt/executor/report.h"
#include "rt/runtime.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"

namespace clause {
namespace {

using State = ProcessSlot::State;

// In place of an answer: one of the items is not supported.
constexpr Term kUnsupported = "unsupported_builtin"_atom;
// In place of the items: those of process_info/1.
constexpr Term kUsualItems = Term::small(0);

constexpr Term kUsualNames[] = {"current_function"_atom,  "initial_call"_atom,    "status"_atom,
                                "message_queue_len"_atom, "links"_atom,           "dictionary"_atom,
                                "trap_exit"_atom,         "error_handler"_atom,   "priority"_atom,
                                "group_leader"_atom,      "total_heap_size"_atom, "heap_size"_atom,
                                "stack_size"_atom,        "reductions"_atom,      "garbage_collection"_atom,
                                "suspending"_atom};

// `items` is one item, a list of them, or kUsualItems.
Term read_items(Process& subject, Heap& heap, State state, Term items) {
  bool is_supported = true;
  const auto read = [&](Term item) {
    const Term value = find_process_item(item)->read({subject, heap, state, item});
    is_supported = is_supported && !value.is_none();
    return tuple_of(heap, item, value.is_none() ? Term::nil() : value);
  };
  ListBuilder answers(heap);
  if (items == kUsualItems || items == "registered_name"_atom) {
    // Alone, a name that the process lacks is left out.
    const Term name = read("registered_name"_atom);
    const bool has_name = !name.as_tuple()[1].is_nil();
    if (items != kUsualItems) return has_name ? name : Term::nil();
    if (has_name) answers.push(name);
    for (const Term item : kUsualNames) answers.push(read(item));
    return answers.finish();
  }
  for (Term rest = items; rest.is_cons(); rest = rest.tail()) answers.push(read(rest.head()));
  const Term answer = items.is_list() ? answers.finish() : read(items);
  return is_supported ? answer : kUnsupported;
}

Term give_answer(Process& process, Term answer) {
  return answer == kUnsupported ? unsupported(process, "process_info"_atom, 2) : answer;
}

Term read_own_items(Process& process, Term items) {
  return give_answer(process, read_items(process, process.heap, State::kOwned, items));
}

constinit Point after_saving_frames{.resume = [](Process& process, Point& /*point*/, const Term* items,
                                                 Term /*result*/) { return read_own_items(process, *items); },
                                    .frame_size = 1};

constinit Point after_inspection{.resume = [](Process& process, Point& /*point*/, const Term* /*values*/,
                                              Term answer) { return give_answer(process, answer); }};

Term ask_other(Process& process, Term pid, Term items) {
  State state = State::kOwned;
  process.runtime.processes().with_slot(
      pid, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) { state = slot.state; });
  Heap scratch;
  Term copy = Term::none();
  const auto read = [&](Process& subject) {
    copy = copy_term(read_items(subject, scratch, state, items), process.heap);
  };
  if (process.runtime.executor().visit_if_idle(*process.worker, pid, read)) return give_answer(process, copy);
  // The caller's heap may be collected, or gone, before a busy subject answers.
  const auto heap = std::make_shared<Heap>();
  const Term answer =
      inspect_process(process, pid, [heap, state, items = copy_term(items, *heap)](Process& subject) {
        return read_items(subject, *heap, state, items);
      });
  if (answer.is_none()) process.stack.save(after_inspection, [](std::size_t) { return Term::nil(); });
  return give_answer(process, answer);
}

Term ask(Process& process, Term pid, Term items, bool reads_frames) {
  if (!pid.is_pid()) return process.badarg();
  if (pid != process.pid) return ask_other(process, pid, items);
  if (!reads_frames) return read_own_items(process, items);
  process.stack.save(after_saving_frames, [=](std::size_t) { return items; });
  return process.suspend(Unwinding::kPausing);
}

Term process_info(Process& process, Term pid, Term items) {
  bool reads_frames = false;
  const auto accept = [&](Term item) {
    const ProcessItem* const found = find_process_item(item);
    reads_frames = reads_frames || (found != nullptr && found->reads_frames);
    process.charge(1);
    return found != nullptr;
  };
  Term rest = items;
  while (rest.is_cons() && accept(rest.head())) rest = rest.tail();
  if (items.is_list() ? !rest.is_nil() : !accept(items)) return process.badarg();
  return ask(process, pid, items, reads_frames);
}

Term usual_info(Process& process, Term pid) { return ask(process, pid, kUsualItems, true); }

// Gives an atom for an error, which OTP's erlang.erl turns into an exception.
Term process_display(Process& process, Term pid, Term item) {
  if (item != "backtrace"_atom) return "badopt"_atom;
  const auto display = [=](Process& subject) {
    Heap heap;
    write_error(BinaryBytes(read_items(subject, heap, State::kOwned, item).as_tuple()[1]).view());
    return boolean(true);
  };
  return pid.is_pid() ? inspect_process(process, pid, display, "badarg"_atom) : "badarg"_atom;
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "process_info", usual_info>(kImpure),
    builtin<"erlang", "process_info", process_info>(kImpure),
    builtin<"erts_internal", "process_display", process_display>(kImpure),
};

}  // namespace

std::span<const Builtin> process_info_builtins() { return kRows; }

}  // namespace clause
