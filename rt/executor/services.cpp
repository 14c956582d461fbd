#include "rt/executor/services.h"

#include "rt/base/check.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {

bool Services::exists(Term service) { return index_of(service) < std::size(kServices); }

// Null at the limit of processes.
Process* Services::create(Term function, Term argument) {
  return runtime_.executor().create(runtime_.code().export_of({"clause_boot"_atom, function, 1}),
                                    {&argument, 1});
}

bool Services::must_await(Process& caller, Term service) {
  Entry& entry = entries_[index_of(service)];
  if (entry.is_started || caller.slot.group_leader.load() == entry.keeper.load()) return false;
  Process* keeper = nullptr;
  {
    const Hold hold(mutex_);
    if (entry.is_started) return false;
    entry.waiters.push_back(caller.blocker = std::make_shared<Blocker>(caller));
    if (!entry.keeper.load().is_none()) return true;
    keeper = create("keep"_atom, service);
    if (keeper == nullptr) runtime_failure("too many processes to start a part of the kernel application");
    entry.keeper = keeper->slot.group_leader = keeper->pid;
  }
  runtime_.executor().enqueue(*caller.worker, *keeper);
  return true;
}

Term Services::find_missing_name(Process& caller, Term name) {
  const auto* const row = std::ranges::find(kServiceNames, name, &ServiceName::name);
  // Nothing can start during an invocation.
  if (row == std::end(kServiceNames) || caller.runs_alone) return Term::none();
  // The service may have finished starting since the caller looked.
  return must_await(caller, row->service) ? kMustAwait : runtime_.signals().find_name(*caller.worker, name);
}

void Services::announce_start(Term service) {
  Entry& entry = entries_[index_of(service)];
  std::vector<std::shared_ptr<Blocker>> waiters;
  {
    const Hold hold(mutex_);
    entry.is_started = true;
    waiters.swap(entry.waiters);
  }
  // In the order that they came.
  for (std::shared_ptr<Blocker>& waiter : waiters) waiter.reset();
}

void Services::forward_crash(Worker& worker, Process& process, Term reason) {
  if (!is_started("logger"_atom)) return;
  const Term crash =
      tuple_of(process.heap, "crash"_atom, process.pid, process.slot.group_leader.load(), reason);
  deliver(runtime_, worker, keeper_of("logger"_atom), {crash});
}

void Services::end_program(Worker& worker, int status) {
  Executor& executor = runtime_.executor();
  if (!executor.begin_stopping(status)) return;
  const Term keeper = keeper_of("logger"_atom);
  Process* const closer = is_started("logger"_atom) ? create("close"_atom, keeper) : nullptr;
  if (closer == nullptr) {
    executor.stop(status);
    return;
  }
  closer->slot.group_leader = keeper;
  executor.enqueue(worker, *closer);
}

bool Services::freeze(Process& process) {
  // The standard I/O servers lead their own groups, and disk logs belong to the kernel's supervisors.
  const Term leader = process.slot.group_leader;
  if (leader == process.pid || process.pid == keeper_of("logger"_atom) ||
      leader == keeper_of("logger"_atom) || leader == keeper_of("kernel"_atom)) {
    return false;
  }
  const Hold hold(mutex_);
  if (std::ranges::find(thawed_, process.pid) != thawed_.end()) return false;
  frozen_.push_back(&process);
  return true;
}

void Services::thaw(Worker& worker, Term pid) {
  const Hold hold(mutex_);
  thawed_.push_back(pid);
  const auto found = std::ranges::find(frozen_, pid, &Process::pid);
  if (found == frozen_.end()) return;
  runtime_.executor().enqueue(worker, **found);
  frozen_.erase(found);
}

void Services::clear() {
  const Hold hold(mutex_);
  for (Entry& entry : entries_) {
    entry.is_started = false;
    entry.keeper = Term::none();
    entry.waiters.clear();
  }
  frozen_.clear();
  thawed_.clear();
}

}  // namespace clause
