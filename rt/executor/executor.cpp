#include "rt/executor/executor.h"

#include <boost/container/small_vector.hpp>

#include "rt/base/standard_streams.h"
#include "rt/runtime.h"
#include "rt/term/copy.h"

namespace clause {

using State = ProcessSlot::State;
using enum SliceEnd::Reason;

namespace {

// False, with none run, if the process is doomed.
bool run_errands(Process& process) {
  ProcessSlot& slot = process.slot;
  std::unique_ptr<Errand> errands;
  {
    const Hold hold(slot.lock);
    if (slot.doom != nullptr) return false;
    errands = std::move(slot.errands);
    slot.needs_attention.store(false, std::memory_order_relaxed);
  }
  for (; errands != nullptr; errands = std::move(errands->next)) errands->run(process);
  return true;
}

void take_result(Process& process, const Blocker& blocker) {
  if (blocker.result != nullptr) process.resume_value = copy_term(blocker.result->letter.term, process.heap);
}

// Whether a process that runs alone was blocked only on itself, and so can go on.
bool unblock_alone(Process& process) {
  if (!run_errands(process) || process.blocker.use_count() != 1) return false;
  take_result(process, *std::exchange(process.blocker, nullptr));
  return true;
}

// Until the process ends, or needs another to go on.
SliceEnd run_alone(Worker& worker, Process& process) {
  process.runs_alone = true;
  SliceEnd end{kYielded};
  while (end.reason == kYielded || (end.reason == kBlocked && unblock_alone(process))) {
    end = run_slice(process, worker, kSliceReductions);
  }
  return end;
}

bool is_stuck(SliceEnd end) { return end.reason == kWaiting || end.reason == kBlocked; }

// How a process that ran alone ends for its links and monitors.
SliceEnd as_ending(SliceEnd end) { return is_stuck(end) ? SliceEnd{kSignalled, "busy"_atom} : end; }

}  // namespace

Blocker::~Blocker() {
  Process* blocked = nullptr;
  runtime_.processes().with_slot(pid_, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    if (slot.state != State::kBlocked) return;
    slot.state = State::kOwned;
    blocked = &*slot.process;
  });
  if (blocked == nullptr) return;
  take_result(*blocked, *this);
  runtime_.executor().enqueue(Executor::current_worker(), *blocked);
}

Executor::Executor(Runtime& runtime, std::size_t worker_count)
    : runtime_(runtime), pool_(worker_count, timers_, [this](Worker& worker) { work(worker, true); }) {}

Process* Executor::create(Function& function, std::span<const Term> arguments) {
  Process* const process = runtime_.processes().create();
  if (process == nullptr) return nullptr;
  process->initial_call = function.kind == FunctionKind::kExport ? &function.name : nullptr;
  boost::container::small_vector<Term, 4> copies;
  for (const Term argument : arguments) copies.push_back(copy_term(argument, process->heap));
  process->save_call(function, {copies.data(), copies.size()});
  process->stack.finish_unwinding();
  return process;
}

int Executor::run(Process& main) {
  main_ = main.pid;
  enqueue(first_worker(), main);
  for (Process* server : std::exchange(servers_, {})) {
    server->runs_alone = false;
    enqueue(first_worker(), *server);
  }
  pool_.open();
  work(first_worker(), false);
  pool_.close();
  flush_standard_output();
  runtime_.ports().shut_all();
  pool_.await_last_output();
  return *take_exit_status();
}

void Executor::release_processes() {
  servers_.clear();
  timers_.clear();
  runtime_.signals().clear();
  runtime_.processes().clear();
  ets::delete_all_tables(runtime_);
  // These may hold blockers, which now find no process to wake.
  runtime_.services().clear();
  runtime_.ports().shut_all();
  runtime_.offloader().abandon();
  pool_.drop_tasks();
  // The worker may be about to go, with its runtime.
  if (current_worker_ == &first_worker()) current_worker_ = nullptr;
}

bool Executor::begin_stopping(int status) {
  int none = kNoStatus;
  return exit_status_.compare_exchange_strong(none, status);
}

void Executor::stop(int status) {
  begin_stopping(status);
  pool_.request_stop();
}

std::optional<int> Executor::take_exit_status() {
  const int status = exit_status_.exchange(kNoStatus);
  return status == kNoStatus ? std::nullopt : std::optional(status);
}

SliceEnd Executor::invoke(Worker& worker, const Mfa& function, std::span<const Term> arguments, Heap& heap,
                          Term group_leader) {
  Process* const process = create(runtime_.code().export_of(function), arguments);
  if (process == nullptr) return {kSignalled, "system_limit"_atom};
  Worker* const outer = std::exchange(current_worker_, &worker);
  process->slot.group_leader = group_leader.is_none() ? process->pid : group_leader;
  SliceEnd end = run_alone(worker, *process);
  while (is_stuck(end) && run_servers(worker) &&
         (end.reason == kBlocked ? unblock_alone(*process) : run_errands(*process))) {
    end = run_alone(worker, *process);
  }
  if (const Hold hold(process->slot.lock); process->slot.doom != nullptr)
    end = {kSignalled, process->slot.doom->letter.term};
  end.value = copy_term(end.value, heap);
  runtime_.signals().finish(worker, *process, as_ending(end));
  publish_next(worker);
  current_worker_ = outer;
  return end;
}

// Until none has anything to do. Says whether any had.
bool Executor::run_servers(Worker& worker) {
  const auto has_work = [](const Process* server) {
    return server->slot.has_mail || server->slot.needs_attention;
  };
  for (bool has_run = false;; has_run = true) {
    const auto found = std::ranges::find_if(servers_, has_work);
    if (found == servers_.end()) return has_run;
    Process& server = **found;
    const SliceEnd end = run_errands(server) ? run_alone(worker, server) : SliceEnd{kSignalled};
    if (end.reason == kWaiting) continue;
    servers_.erase(found);
    runtime_.signals().finish(worker, server, as_ending(end));
  }
}

void Executor::enqueue(Worker& worker, Process& process) {
  const RunQueue::Entry entry{&process.slot, process.pid};
  {
    const Hold hold(process.slot.lock);
    process.slot.state = State::kQueued;
  }
  worker.queue.push(entry);
  pool_.announce_work();
}

void Executor::wake(Worker& worker, Process& process) {
  if (pool_.size() == 1) {
    enqueue(worker, process);
    return;
  }
  publish_next(worker);
  worker.next = &process;
}

void Executor::publish_next(Worker& worker) {
  if (worker.next != nullptr) enqueue(worker, *std::exchange(worker.next, nullptr));
}

void Executor::before_long_pause(Process& process) { publish_next(*process.worker); }

bool Executor::should_yield(Process& process) {
  Worker& worker = *process.worker;
  publish_next(worker);
  fire_timers(worker);
  if (worker.queue.size() == 0) pool_.balance(worker);
  return has_other_work(worker) || is_stopping() ||
         process.slot.needs_attention.load(std::memory_order_relaxed);
}

void Executor::forget(Process& ended) {
  timers_.disarm(ended.slot);
  if (std::exchange(ended.slot.has_had_timers, false)) message_timers().cancel_all_for(ended.pid);
}

// A subject that is waiting is woken for the errand, and then goes back to its wait by itself.
bool Executor::post_errand(Worker& worker, Term pid, std::function<void(Process&)> run,
                           std::shared_ptr<Blocker> waiter) {
  Process* woken = nullptr;
  const bool is_alive =
      runtime_.processes().with_slot(pid, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
        slot.add_errand(std::move(run), std::move(waiter));
        if (slot.state != State::kWaiting) return;
        slot.state = State::kOwned;
        woken = &*slot.process;
      });
  if (woken != nullptr) wake(worker, *woken);
  return is_alive;
}

bool Executor::visit_if_idle(Worker& worker, Term pid, const std::function<void(Process&)>& visit) {
  Process* subject = nullptr;
  std::shared_ptr<Blocker> blocker;  // keeps it from being let go meanwhile
  runtime_.processes().with_slot(pid, [&](ProcessSlot& slot) CLAUSE_REQUIRES(slot.lock) {
    if (slot.state == State::kBlocked && slot.blocked_by != nullptr)
      blocker = slot.blocked_by->weak_from_this().lock();
    if (slot.state != State::kWaiting && blocker == nullptr) return;
    slot.state = State::kOwned;
    subject = &*slot.process;
  });
  if (subject == nullptr) return false;
  const std::size_t message_count = subject->mailbox.messages().size();
  visit(*subject);
  // The visit may have admitted mail that came meanwhile.
  const bool has_new_mail = subject->mailbox.messages().size() != message_count;
  const SliceEnd end{blocker != nullptr ? kBlocked : has_new_mail ? kYielded : kWaiting};
  subject->blocker = std::move(blocker);
  put_down(worker, *subject, end);
  if (worker.queue.size() != 0) pool_.announce_work();
  return true;
}

void Executor::count_collection(std::size_t reclaimed_words) {
  if (current_worker_ == nullptr) return;
  current_worker_->collections.add(1);
  current_worker_->reclaimed_words.add(static_cast<std::int64_t>(reclaimed_words));
}

void Executor::start_timer(std::unique_ptr<MessageTimers::Timer> timer) {
  const Term destination = timer->destination;
  if (message_timers().start(std::move(timer))) pool_.announce_deadline();
  // After the start, so that either the ending process finds the timer, or it is seen here to have ended.
  if (destination.is_pid() &&
      !runtime_.processes().with_slot(destination, [](ProcessSlot& slot) { slot.has_had_timers = true; }))
    message_timers().cancel_all_for(destination);
}

void Executor::fire_timers(Worker& worker) {
  flush_stale_output();
  if (timers_.earliest() == kNever) return;
  const Clock::time_point now = Clock::now();
  if (message_timers().earliest() <= now) {
    Process* const next = std::exchange(worker.next, nullptr);
    message_timers().fire(runtime_, worker, now);
    publish_next(worker);
    worker.next = next;
  }
  while (timers_.earliest() <= now) {
    // The slot may have a new process by now, to which a poke is harmless.
    ProcessSlot* const slot = timers_.take_due(now);
    if (slot == nullptr) return;
    const Hold hold(slot->lock);
    slot->was_poked = slot->state != State::kWaiting;
    if (slot->was_poked) continue;
    slot->state = State::kQueued;
    worker.queue.push({slot, slot->pid});
  }
}

void Executor::work(Worker& worker, bool is_searching) {
  current_worker_ = &worker;
  if (is_searching) pool_.find_work(worker, true);
  while (!pool_.is_stopping()) {
    fire_timers(worker);
    const bool has_run_task = run_task(worker);
    if (Process* process = take_queued(worker)) {
      if (has_other_work(worker)) pool_.announce_work();
      run_with_successors(worker, *process);
    } else if (!has_run_task) {
      worker.is_busy.store(false, std::memory_order_relaxed);
      pool_.find_work(worker, false);
      worker.is_busy.store(true, std::memory_order_relaxed);
    }
  }
}

// False if there is none.
bool Executor::run_task(Worker& worker) {
  const std::shared_ptr<Task> task = pool_.take_task();
  if (task == nullptr) return false;
  if (has_other_work(worker)) pool_.announce_work();
  task->run(worker);
  if (worker.next != nullptr) run_with_successors(worker, *std::exchange(worker.next, nullptr));
  return true;
}

Process* Executor::take_queued(Worker& worker) {
  while (const std::optional<RunQueue::Entry> entry = worker.queue.pop()) {
    ProcessSlot& slot = *entry->slot;
    const Hold hold(slot.lock);
    if (slot.pid != entry->pid || slot.state != State::kQueued) continue;
    slot.state = State::kOwned;
    return &*slot.process;
  }
  return nullptr;
}

void Executor::run_with_successors(Worker& worker, Process& first) {
  std::int64_t reductions = kSliceReductions;
  for (Process* process = &first; process != nullptr; process = std::exchange(worker.next, nullptr)) {
    if (reductions <= 0 && (fire_timers(worker), !has_other_work(worker))) reductions = kSliceReductions;
    if (reductions <= 0 || pool_.is_stopping()) {
      enqueue(worker, *process);
      return;
    }
    if (is_stopping() && runtime_.services().freeze(*process)) continue;
    if (!attend(worker, *process)) continue;
    const SliceEnd end = run_slice(*process, worker, reductions);
    worker.slices.add(1);
    worker.reductions.add(reductions - process->budget.left - process->budget.withheld);
    reductions = process->budget.left - 1;
    put_down(worker, *process, end);
  }
}

// False if an exit signal had doomed the process, and so it is finished now.
bool Executor::attend(Worker& worker, Process& process) {
  if (!process.slot.needs_attention.load(std::memory_order_relaxed) || run_errands(process)) return true;
  runtime_.signals().finish(worker, process, {kSignalled});
  return false;
}

// Gives up a process whose slice has ended.
void Executor::put_down(Worker& worker, Process& process, SliceEnd end) {
  if (end.reason == kReturned || end.reason == kRaised || end.reason == kSignalled) {
    runtime_.signals().finish(worker, process, end);
    return;
  }
  ProcessSlot& slot = process.slot;
  // Let go only after the process is blocked, so that it cannot be released too soon.
  const std::shared_ptr<Blocker> blocker = std::move(process.blocker);
  while (true) {
    // An errand may move mail from the inbox to the mailbox, so the receive must look again.
    if (end.reason == kWaiting && slot.needs_attention.load(std::memory_order_relaxed)) end.reason = kYielded;
    if (end.reason != kWaiting && !attend(worker, process)) return;
    if (end.reason == kWaiting && timers_.arm(slot, process.deadline)) pool_.announce_deadline();
    const Hold hold(slot.lock);
    if (slot.needs_attention.load(std::memory_order_relaxed)) continue;
    if (end.reason == kBlocked) {
      slot.state = State::kBlocked;
      slot.blocked_by = blocker.get();
    } else if (end.reason == kWaiting && slot.inbox.empty() && !std::exchange(slot.was_poked, false)) {
      slot.state = State::kWaiting;
    } else {
      slot.state = State::kQueued;
      worker.queue.push({&slot, slot.pid});
      if (worker.next != nullptr) break;
    }
    return;
  }
  pool_.announce_work();
}

}  // namespace clause
