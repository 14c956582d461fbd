// Exit signals, and the end of a process.
#include "rt/executor/signals.h"

#include "rt/executor/mail.h"
#include "rt/executor/report.h"
#include "rt/executor/suspension.h"
#include "rt/executor/watches.h"
#include "rt/port/port.h"
#include "rt/process/exception.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"

namespace clause {
namespace {

using State = ProcessSlot::State;
using enum SliceEnd::Reason;

// Returns as a builtin does: at once if nobody else holds the blocker.
Term block_on(Process& process, std::shared_ptr<Blocker> blocker, Term result) {
  if (blocker.use_count() == 1) return result;
  process.blocker = std::move(blocker);
  return process.suspend(Unwinding::kBlocking, result);
}

}  // namespace

bool Signals::is_alive(Term pid) const {
  bool is_doomed = false;
  return runtime_.processes().with_slot(pid, [&](ProcessSlot& slot) { is_doomed = slot.is_doomed; }) &&
         !is_doomed;
}

Term Signals::ask_if_alive(Process& caller, Term pid) const {
  std::shared_ptr<Blocker> blocker;
  const auto wait_if_doomed = [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    if (slot.doom != nullptr) slot.add_errand({}, blocker = std::make_shared<Blocker>(caller));
  };
  if (!runtime_.processes().with_slot(pid, wait_if_doomed)) {
    await_last_signals(pid);
    return boolean(false);
  }
  return blocker == nullptr ? boolean(true) : block_on(caller, std::move(blocker), boolean(false));
}

void Signals::await_last_signals(Term pid) const {
  if (ProcessSlot* slot = runtime_.processes().candidate(pid)) {
    const Hold hold(slot->ending_lock);
  }
}

Term Signals::send_exit(Process& sender, Term target, Term reason, bool normal_ends_self, Letter::Kind kind) {
  auto own = std::make_shared<Blocker>(sender);
  Cascade cascade{*sender.worker, {}, {own}};
  const Force force = reason == "kill"_atom                      ? Force::kKill
                      : normal_ends_self && target == sender.pid ? Force::kEvenIfNormal
                                                                 : Force::kOrdinary;
  if (target.is_pid()) {
    signal(cascade, sender.pid, target, force == Force::kKill ? "killed"_atom : reason, force, kind);
  } else if (const std::shared_ptr<Port> port = runtime_.ports().find(target)) {
    close_port(cascade, *port, reason);
  }
  finish_victims(cascade);
  if (target.is_pid()) await_last_signals(target);
  sender.charge(cascade.victims.size());
  cascade.waiters.clear();
  // The end of the main process is the end of the program, and so of the sender.
  if (runtime_.executor().is_stopping()) return sender.suspend(Unwinding::kBlocking);
  return block_on(sender, std::move(own), boolean(true));
}

void Signals::signal(Cascade& cascade, Term from, Term target, Term reason, Force force, Letter::Kind kind) {
  Message::Pointer doom =
      reason != "normal"_atom || force != Force::kOrdinary ? Message::copy_of({reason}) : nullptr;
  bool is_trapped = false;
  runtime_.processes().with_slot(target, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    is_trapped = slot.traps_exits && force != Force::kKill;
    if (is_trapped || doom == nullptr) return;
    if (slot.doom == nullptr) slot.doom = std::move(doom);
    slot.is_doomed.store(true, std::memory_order_relaxed);
    slot.needs_attention.store(true, std::memory_order_relaxed);
    const bool is_kept_here = cascade.worker.next == &*slot.process;
    if (is_kept_here) cascade.worker.next = nullptr;
    if (std::exchange(slot.state, State::kOwned) != State::kOwned || is_kept_here) {
      cascade.victims.push_back(&*slot.process);
      return;
    }
    for (const std::shared_ptr<Blocker>& waiter : cascade.waiters) slot.add_errand({}, waiter);
  });
  if (!is_trapped) return;
  const std::array<Word, 4> message = {Header(Kind::kTuple, 3).word(), "EXIT"_atom.word(), from.word(),
                                       reason.word()};
  deliver(runtime_, cascade.worker, target, {Term::tagged(message.data(), tag::kTuple), kind});
}

void Signals::finish(Worker& worker, Process& process, SliceEnd end) {
  Cascade cascade{worker};
  finish_one(cascade, process, end);
  finish_victims(cascade);
}

void Signals::finish_victims(Cascade& cascade) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
  for (std::size_t i = 0; i < cascade.victims.size(); ++i)
    finish_one(cascade, *cascade.victims[i], {kSignalled});
}

// False, with nothing done, if the process is related and the mutex is not held.
bool Signals::mark_ended(Cascade& cascade, ProcessSlot& slot, bool holds_mutex, Watchers& watchers) {
  const Hold hold(slot.lock);
  if (slot.is_related && !holds_mutex) return false;
  slot.pid = Term::none();
  runtime_.processes().uncount();
  for (const Watch& watch : slot.watchers) watchers.emplace_back(watch.watcher, watch.reference);
  slot.watchers.clear();
  for (std::unique_ptr<Errand> errand = std::move(slot.errands); errand != nullptr;
       errand = std::move(errand->next)) {
    // A waiter comes back from each running victim, and must not multiply along a chain of those.
    if (errand->run || std::ranges::find(cascade.waiters, errand->waiter) == cascade.waiters.end())
      cascade.waiters.push_back(errand->waiter);
  }
  return true;
}

void Signals::finish_one(Cascade& cascade, Process& process, SliceEnd end) {
  ProcessSlot& slot = process.slot;
  bool has_tables = false;
  {
    const Hold hold(slot.lock);
    if (slot.doom != nullptr) end = {kSignalled, slot.doom->letter.term};
    has_tables = std::exchange(process.table_ties, Process::TableTies::kClosed) == Process::TableTies::kSome;
  }
  Executor& executor = runtime_.executor();
  if (executor.is_main(process)) {
    if (!executor.is_stopping())
      runtime_.services().end_program(cascade.worker, report_main_ending(cascade.worker, process, end));
    return;
  }
  Term reason = end.reason == kSignalled ? end.value : "normal"_atom;
  if (end.reason == kRaised) {
    reason = exit_reason_of(process.heap, end.value);
    const bool is_crash = end.value.as_tuple()[caught::kClass] != "exit"_atom && !process.runs_alone;
    if (is_crash) {
      report_crash(cascade.worker, process, reason);
      runtime_.services().forward_crash(cascade.worker, process, reason);
    }
  }

  if (has_tables) ets::release_tables_of(process, cascade.worker);
  drop_all_watches(process);
  announce_end(cascade, process, reason);
  if (process.extras != nullptr) resume_all_suspended_by(cascade.worker, process);
  executor.forget(process);
  runtime_.processes().destroy(process);
}

void Signals::announce_end(Cascade& cascade, Process& process, Term reason) {
  ProcessSlot& slot = process.slot;
  const Hold ending(slot.ending_lock);
  Watchers watchers;
  if (!mark_ended(cascade, slot, false, watchers)) announce_related_end(cascade, process, reason, watchers);
  for (const auto& [watcher, reference] : watchers) {
    deliver(runtime_, cascade.worker, watcher, {reason, Letter::Kind::kDown, reference});
  }
}

void Signals::announce_related_end(Cascade& cascade, Process& process, Term reason, Watchers& watchers) {
  // Its ports are shut first, so that whoever hears of its end finds their descriptors closed.
  boost::unordered_flat_map<Term, std::shared_ptr<Port>> shut_ports;
  const Hold hold(mutex_);
  for (auto ports = ports_ending_with(process.pid, reason); !ports.empty();
       ports = ports_ending_with(process.pid, reason)) {
    mutex_.unlock();
    for (const std::shared_ptr<Port>& port : ports) {
      if (port->shut(&cascade.worker)) shut_ports.emplace(port->id, port);
    }
    mutex_.lock();
  }

  // Links are signalled under the mutex, so that none has an effect after unlink/1 has returned.
  if (names_.erase(process.slot.name) != 0) ++names_version_;
  mark_ended(cascade, process.slot, true, watchers);
  for (const Term other : sorted_links(process.pid)) {
    const Letter::Kind kind = forget_link(other, process.pid);
    if (other.is_pid()) {
      signal(cascade, process.pid, other, reason, Force::kOrdinary, kind);
    } else if (const auto shut = shut_ports.find(other); shut != shut_ports.end()) {
      announce_port_end(cascade, *shut->second, reason);
    }
  }
  links_.erase(process.pid);
}

// A subject that is idle is inspected here and now. One that has work to do is asked, by an errand.
Term inspect_process(Process& caller, Term pid, const std::function<Term(Process&)>& inspect,
                     Term otherwise) {
  Executor& executor = caller.runtime.executor();
  Term copy = Term::none();
  if (executor.visit_if_idle(*caller.worker, pid,
                             [&](Process& subject) { copy = copy_term(inspect(subject), caller.heap); }))
    return copy;

  auto blocker = std::make_shared<Blocker>(caller);
  const auto run = [inspect, &answer = blocker->result](Process& subject) {
    answer = Message::copy_of({inspect(subject)});
  };
  if (!executor.post_errand(*caller.worker, pid, run, blocker)) return otherwise;
  caller.blocker = std::move(blocker);
  return caller.suspend(Unwinding::kBlocking, otherwise);
}

}  // namespace clause
