#include "rt/executor/watches.h"

#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"
#include "rt/term/identifier.h"

namespace clause {
namespace {

Watch* find_watch(Process& watcher, Word reference) {
  const auto found = watcher.watches.find(reference);
  return found == watcher.watches.end() ? nullptr : found->second.get();
}

// The key is a copy, since it may come from the watch that this frees.
void forget_watch(Process& watcher, Word reference) { watcher.watches.erase(reference); }

// A process that has ended has let go of its list already.
void leave_target(Process& watcher, Watch& watch) {
  const Term target = std::exchange(watch.target, Term::none());
  if (target.is_port()) watcher.runtime.signals().unwatch_port(target, watch.reference);
  if (!target.is_pid()) return;
  watcher.runtime.processes().with_slot(target, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    slot.watchers.erase(slot.watchers.iterator_to(watch));
  });
}

// The watch is gone afterwards, unless its alias outlives the monitor.
void end_monitor(Process& watcher, Watch& watch) {
  leave_target(watcher, watch);
  if (watch.alias != Watch::Alias::kUntilUnalias) forget_watch(watcher, watch.reference);
}

}  // namespace

Watch& add_watch(Process& watcher, Watch::Alias alias, bool has_priority) {
  auto watch = std::make_unique<Watch>();
  watch->reference = new_reference_number(watcher, alias != Watch::Alias::kNo);
  watch->watcher = watcher.pid;
  watch->alias = alias;
  watch->has_priority = has_priority;
  if (has_priority) watcher.takes_priority_messages = true;
  const Word reference = watch->reference;
  return *watcher.watches.emplace(reference, std::move(watch)).first->second;
}

void start_monitor(Process& watcher, Watch& watch, Term item) {
  watch.item = item;
  Signals& signals = watcher.runtime.signals();
  const Term target = watch.target = item.is_atom() ? signals.find_name(*watcher.worker, item) : item;
  if (watch.is_for_port) {
    if (signals.watch_port(target, watcher.pid, watch.reference)) return;
  } else if (target == watcher.pid) {
    // A process cannot outlive itself, so there is no monitor, nor an alias with it.
    forget_watch(watcher, watch.reference);
    return;
  } else if (target.is_pid()) {
    const auto join = [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) { slot.watchers.push_back(watch); };
    if (watcher.runtime.processes().with_slot(target, join)) return;
    signals.await_last_signals(target);
  }
  watch.target = Term::nil();
  deliver(watcher.runtime, *watcher.worker, watcher.pid,
          {"noproc"_atom, Letter::Kind::kDown, watch.reference});
}

// What was sent before these three calls still arrives, so it is admitted first.

bool stop_monitor(Process& watcher, Word reference) {
  admit_all_messages(watcher);
  Watch* const watch = find_watch(watcher, reference);
  if (watch == nullptr || watch->target.is_none()) return false;
  end_monitor(watcher, *watch);
  return true;
}

bool stop_alias(Process& watcher, Word reference) {
  admit_all_messages(watcher);
  Watch* const watch = find_watch(watcher, reference);
  if (watch == nullptr || std::exchange(watch->alias, Watch::Alias::kNo) == Watch::Alias::kNo) return false;
  if (watch->target.is_none()) forget_watch(watcher, reference);
  return true;
}

bool has_alias(Process& watcher, Word reference) {
  admit_all_messages(watcher);
  const Watch* const watch = find_watch(watcher, reference);
  return watch != nullptr && watch->alias != Watch::Alias::kNo;
}

void drop_all_watches(Process& watcher) {
  for (const auto& [reference, watch] : watcher.watches) leave_target(watcher, *watch);
}

bool is_priority_letter(Process& watcher, const Letter& letter) {
  const Watch* const watch = find_watch(watcher, letter.reference);
  return watch != nullptr && watch->has_priority && letter.kind != Letter::Kind::kToAlias;
}

Term open_watched_letter(Process& watcher, const Letter& letter) {
  Watch* const watch = find_watch(watcher, letter.reference);
  if (watch == nullptr) return Term::none();
  if (letter.kind != Letter::Kind::kDown) {
    if (watch->alias == Watch::Alias::kNo) return Term::none();
    if (watch->alias == Watch::Alias::kUntilReply) end_monitor(watcher, *watch);
    return letter.term;
  }
  if (watch->target.is_none()) return Term::none();

  Heap& heap = watcher.heap;
  const Term usual_tag = watch->is_for_clock ? "CHANGE"_atom : "DOWN"_atom;
  const Term tag = watch->tag == nullptr ? usual_tag : copy_term(watch->tag->letter.term, heap);
  if (watch->is_for_clock) {
    return tuple_of(heap, tag, make_reference(heap, letter.reference), "time_offset"_atom,
                    "clock_service"_atom, letter.term);
  }
  const Term item = watch->item.is_atom() ? tuple_of(heap, watch->item, kLocalNode) : watch->item;
  const Term type = watch->is_for_port ? "port"_atom : "process"_atom;
  // A closed port has let go of its watchers, and its 'DOWN' is delivered under Signals' mutex.
  if (watch->is_for_port) watch->target = Term::nil();
  end_monitor(watcher, *watch);
  return tuple_of(heap, tag, make_reference(heap, letter.reference), type, item, letter.term);
}

}  // namespace clause
