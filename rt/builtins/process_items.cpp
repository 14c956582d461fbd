#include "rt/builtins/process_items.h"

#include "rt/builtins/process_flags.h"
#include "rt/builtins/sizes.h"
#include "rt/executor/mail.h"
#include "rt/executor/report.h"
#include "rt/executor/suspension.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/identifier.h"

namespace clause {
namespace {

using State = ProcessSlot::State;

bool is_sensitive(const Inspection& in) { return in.subject.flags().sensitive == boolean(true); }

Term mfa_term(Heap& heap, const Mfa& name) {
  return tuple_of(heap, name.module, name.function, Term::small(name.arity));
}

Term initial_call(const Inspection& in) {
  const Mfa* const name = in.subject.initial_call;
  return mfa_term(in.heap, name != nullptr ? *name : Mfa{"erlang"_atom, "apply"_atom, 2});
}

Term current_location(const Inspection& in) {
  if (const Term trace = current_stack_trace(in.heap, in.subject, 1); trace.is_cons()) return trace.head();
  // With no frame of a function, it has yet to start, or has dropped them all, or came here by a tail call.
  const Term call = is_in_deep_hibernation(in.subject)
                        ? mfa_term(in.heap, {"erlang"_atom, "hibernate"_atom, 3})
                        : initial_call(in);
  return with_field_inserted(allocate_tuple(in.heap, 4), call.as_tuple(), 3, Term::nil());
}

Term current_function(const Inspection& in) {
  return tuple_from(in.heap, current_location(in).as_tuple().first(3));
}

Term current_stacktrace(const Inspection& in) {
  return current_stack_trace(in.heap, in.subject, in.subject.runtime.builtin_state().stack_trace_depth);
}

Term backtrace(const Inspection& in) {
  const Term trace =
      is_sensitive(in) ? Term::nil() : current_stack_trace(in.heap, in.subject, ~std::size_t{0});
  return make_binary(in.heap, describe_trace(trace));
}

Term catchlevel(const Inspection& in) {
  std::size_t count = 0;
  in.subject.stack.for_each_frame([&](const Point& saved, const Term* /*values*/) {
    for (const Point* point = &saved; point->handler != nullptr && point->handler != point;
         point = point->handler)
      ++count;
    return true;
  });
  return size_term(count);
}

Term status(const Inspection& in) {
  if (is_suspended(in.subject)) return "suspended"_atom;
  if (in.state == State::kOwned) return "running"_atom;
  if (in.state == State::kQueued) return "runnable"_atom;
  // One that a busy port holds back is about to repeat its call.
  const Function* const next = in.state == State::kBlocked ? in.subject.current_function() : nullptr;
  return next != nullptr && next->kind == FunctionKind::kExport ? "suspended"_atom : "waiting"_atom;
}

std::span<const Term> messages(const Inspection& in) {
  admit_all_messages(in.subject);
  return is_sensitive(in) ? std::span<const Term>() : in.subject.mailbox.messages();
}

Term dictionary_value(const Inspection& in, Term key) {
  const Term value = is_sensitive(in) ? Term::none() : in.subject.dictionary.get(key);
  return value.is_none() ? "undefined"_atom : value;
}

Term dictionary(const Inspection& in) {
  if (in.item.is_tuple()) return dictionary_value(in, in.item.as_tuple()[1]);
  return is_sensitive(in) ? Term::nil() : in.subject.dictionary.to_list(in.heap);
}

Term registered_name(const Inspection& in) {
  const Hold hold(in.subject.slot.lock);
  return in.subject.slot.name.is_none() ? Term::nil() : in.subject.slot.name;
}

Term trap_exit(const Inspection& in) {
  const Hold hold(in.subject.slot.lock);
  return boolean(in.subject.slot.traps_exits);
}

Term monitored_thing(Heap& heap, const Watch& watch) {
  if (watch.is_for_clock) return tuple_of(heap, "time_offset"_atom, "clock_service"_atom);
  return tuple_of(heap, watch.is_for_port ? "port"_atom : "process"_atom,
                  watch.item.is_atom() ? tuple_of(heap, watch.item, kLocalNode) : watch.item);
}

// A monitor ends when its 'DOWN' is admitted, here and in priority_messages().
Term monitors(const Inspection& in) {
  admit_all_messages(in.subject);
  std::vector<const Watch*> watches;
  for (const auto& [reference, watch] : in.subject.watches) {
    if (!watch->target.is_none()) watches.push_back(watch.get());
  }
  std::ranges::sort(watches, {}, &Watch::reference);
  ListBuilder list(in.heap);
  for (const Watch* watch : watches) list.push(monitored_thing(in.heap, *watch));
  return list.finish();
}

Term priority_messages(const Inspection& in) {
  admit_all_messages(in.subject);
  return boolean(
      std::ranges::any_of(in.subject.watches, [](const auto& entry) { return entry.second->has_priority; }) ||
      in.subject.runtime.signals().has_priority_link(in.subject.pid));
}

Term monitored_by(const Inspection& in) {
  ListBuilder list(in.heap);
  ProcessSlot& slot = in.subject.slot;
  const Hold hold(slot.lock);
  for (const Watch& watch : slot.watchers) list.push(watch.watcher);
  return list.finish();
}

Term suspending(const Inspection& in) {
  if (in.subject.extras == nullptr) return Term::nil();
  ListBuilder list(in.heap);
  for (const auto& [word, count] : in.subject.extras->suspended_by_it) {
    const Term pid = Term::from_word(word);
    if (in.subject.runtime.signals().is_alive(pid))
      list.push(tuple_of(in.heap, pid, size_term(count), Term::small(0)));
  }
  return list.finish();
}

Term binaries(const Inspection& in) {
  ListBuilder list(in.heap);
  for (const Buffer* buffer : in.subject.heap.buffers()) {
    if (buffer->holds_resource()) continue;
    list.push(tuple_of(in.heap, size_term(reinterpret_cast<Word>(buffer)),
                       size_term(buffer->capacity_bytes()), size_term(buffer->reference_count())));
  }
  return list.finish();
}

std::size_t total_words(Process& subject) {
  admit_all_messages(subject);
  return subject.heap.size_words() + subject.stack.size_words();
}

Term memory(const Inspection& in) {
  const std::size_t words = total_words(in.subject);
  return size_term(sizeof(ProcessSlot) + (words + in.subject.mailbox.messages().size()) * sizeof(Word));
}

Term flag(const Inspection& in) { return flag_value(in.heap, in.subject.flags(), in.item); }

Term garbage_collection(const Inspection& in) {
  ListBuilder list(in.heap);
  for (const Term name :
       {"max_heap_size"_atom, "min_bin_vheap_size"_atom, "min_heap_size"_atom, "fullsweep_after"_atom})
    list.push(tuple_of(in.heap, name, flag_value(in.heap, in.subject.flags(), name)));
  list.push(tuple_of(in.heap, "minor_gcs"_atom, size_term(in.subject.minor_collection_count)));
  return list.finish();
}

// OTP leaves the content of this open. These are those of its sizes that Clause's heaps have.
Term garbage_collection_info(const Inspection& in) {
  const Heap& heap = in.subject.heap;
  const std::size_t old_words = heap.retained_words() - heap.retained_buffer_words();
  const std::pair<Term, std::size_t> sizes[] = {
      {"old_heap_block_size"_atom, heap.old_capacity_words()},
      {"heap_block_size"_atom, heap.size_words() - old_words},
      {"stack_size"_atom, in.subject.stack.size_words()},
      {"old_heap_size"_atom, old_words},
      {"heap_size"_atom, heap.young_words()},
      {"bin_vheap_size"_atom, heap.young_buffer_words()},
      {"bin_old_vheap_size"_atom, heap.retained_buffer_words()},
  };
  ListBuilder list(in.heap);
  for (const auto& [name, words] : sizes) list.push(tuple_of(in.heap, name, size_term(words)));
  return list.finish();
}

Term last_calls(const Inspection& in) {
  return in.subject.flags().save_calls == Term::small(0) ? boolean(false) : Term::none();
}

// Those that are asked for most come first.
constexpr ProcessItem kItems[] = {
    {"registered_name"_atom, registered_name},
    {"dictionary"_atom, dictionary},
    {"message_queue_len"_atom, [](const Inspection& in) { return size_term(messages(in).size()); }},
    {"status"_atom, status},
    {"reductions"_atom, [](const Inspection& in) { return Term::small(in.subject.spent_reductions()); }},
    {"group_leader"_atom, [](const Inspection& in) { return in.subject.slot.group_leader.load(); }},
    {"memory"_atom, memory, true},
    {"async_dist"_atom, flag},
    {"backtrace"_atom, backtrace, true},
    {"binary"_atom, binaries},
    {"catchlevel"_atom, catchlevel, true},
    {"current_function"_atom, current_function, true},
    {"current_location"_atom, current_location, true},
    {"current_stacktrace"_atom, current_stacktrace, true},
    {"error_handler"_atom, flag},
    {"fullsweep_after"_atom, flag},
    {"garbage_collection"_atom, garbage_collection},
    {"garbage_collection_info"_atom, garbage_collection_info, true},
    {"heap_size"_atom, [](const Inspection& in) { return size_term(in.subject.heap.size_words()); }},
    {"initial_call"_atom, initial_call},
    {"label"_atom, [](const Inspection& in) { return dictionary_value(in, "$process_label"_atom); }},
    {"last_calls"_atom, last_calls},
    {"links"_atom,
     [](const Inspection& in) {
       return list_from(in.heap, in.subject.runtime.signals().links_of(in.subject.pid));
     }},
    {"max_heap_size"_atom, flag},
    {"message_queue_data"_atom, flag},
    {"messages"_atom, [](const Inspection& in) { return list_from(in.heap, messages(in)); }},
    {"min_bin_vheap_size"_atom, flag},
    {"min_heap_size"_atom, flag},
    {"monitored_by"_atom, monitored_by},
    {"monitors"_atom, monitors},
    {"parent"_atom, [](const Inspection& in) { return in.subject.parent; }},
    {"priority"_atom, flag},
    {"priority_messages"_atom, priority_messages},
    {"stack_size"_atom, [](const Inspection& in) { return size_term(in.subject.stack.size_words()); }, true},
    {"suspending"_atom, suspending},
    {"total_heap_size"_atom, [](const Inspection& in) { return size_term(total_words(in.subject)); }, true},
    {"trap_exit"_atom, trap_exit},
    // No process is ever traced.
    {"sequential_trace_token"_atom, [](const Inspection& /*in*/) { return Term::nil(); }},
    {"trace"_atom, [](const Inspection& /*in*/) { return Term::small(0); }},
};

}  // namespace

const ProcessItem* find_process_item(Term item) {
  if (is_tuple_of_size(item, 2) && item.as_tuple()[0] == "dictionary"_atom) item = "dictionary"_atom;
  const ProcessItem* const found = std::ranges::find(kItems, item, &ProcessItem::name);
  return found == std::end(kItems) ? nullptr : found;
}

}  // namespace clause
