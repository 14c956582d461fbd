// The module persistent_term. rt/process/persistent_terms.h has the table.
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/runtime.h"
#include "rt/term/map.h"

namespace clause {
namespace {

PersistentTerms& table(Process& process) { return process.runtime.persistent_terms(); }

Term get_or(Process& process, Term key, Term otherwise) {
  const Term value = table(process).get(key);
  return value.is_none() ? otherwise : value;
}

Term get(Process& process, Term key) {
  const Term value = table(process).get(key);
  return value.is_none() ? process.badarg() : value;
}

Term get_all(Process& process) { return list_from(process.heap, table(process).entries()); }

// Returns `result` as a builtin does, after a sweep if one is due. The caller waits only for its own part in
// that.
Term after_change(Process& caller, Term result) {
  const std::shared_ptr<PersistentTerms::Sweep> sweep = table(caller).begin_sweep();
  if (sweep == nullptr) return result;
  const auto show = [sweep](Process& subject) {
    const std::function<void(Term)> keep = [&](Term literal) { sweep->keep(literal); };
    subject.heap.request_full_collection();
    subject.collect(&keep);
  };
  // A process that ends first keeps its errands' waiters until its exit reason has been copied.
  const std::shared_ptr<Blocker> keeper(sweep, nullptr);
  Executor& executor = caller.runtime.executor();
  executor.before_long_pause(caller);
  for (const Term pid : caller.runtime.processes().living()) {
    if (!executor.visit_if_idle(*caller.worker, pid, show))
      executor.post_errand(*caller.worker, pid, show, keeper);
  }
  caller.runtime.processes().await_endings();
  return inspect_process(caller, caller.pid, [result](Process& /*self*/) { return result; }, result);
}

template <bool kReplaces>
Term put(Process& process, Term key, Term value) {
  if (!table(process).put(tuple_of(process.heap, key, value), kReplaces)) return process.badarg();
  return after_change(process, "ok"_atom);
}

Term erase(Process& process, Term key) { return after_change(process, boolean(table(process).erase(key))); }

Term info(Process& process) {
  const MapEntry entries[] = {{"count"_atom, size_term(table(process).entries().size())},
                              {"memory"_atom, size_term(table(process).size_bytes())}};
  return map_from_entries(process.heap, entries);
}

constexpr Builtin kRows[] = {
    builtin<"persistent_term", "get", get_all>(kReads, Type::kList),
    builtin<"persistent_term", "get", get>(kReads),
    builtin<"persistent_term", "get", get_or>(kReads),
    builtin<"persistent_term", "put", put<true>>(kImpure, Type::kOtherAtom),
    builtin<"persistent_term", "put_new", put<false>>(kImpure, Type::kOtherAtom),
    builtin<"persistent_term", "erase", erase>(kImpure, Type::kBoolean),
    builtin<"persistent_term", "info", info>(kReads),
};

}  // namespace

std::span<const Builtin> persistent_term_builtins() { return kRows; }

}  // namespace clause
