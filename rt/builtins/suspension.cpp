// suspend_process and resume_process. The suspender keeps the count; its subject only counts suspenders.
#include "rt/executor/suspension.h"

#include "rt/builtins/builtin.h"
#include "rt/builtins/options.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"

namespace clause {
namespace {

struct SuspendOptions {
  bool is_asynchronous = false;
  bool only_once = false;
  Term reply_tag = Term::none();
};

std::optional<SuspendOptions> read_suspend_options(Term list) {
  SuspendOptions options;
  const bool is_valid = read_options(list, [&](Term name, Term value) {
    if (name == "unless_suspending"_atom && value.is_none()) return options.only_once = true;
    if (!value.is_none()) options.reply_tag = value;
    return options.is_asynchronous = name == "asynchronous"_atom;
  });
  return is_valid ? std::optional(options) : std::nullopt;
}

// Only now and then, so that it costs little for each.
void forget_ended(Signals& signals, std::map<Word, std::size_t>& counts) {
  if (std::has_single_bit(counts.size()))
    std::erase_if(counts, [&](const auto& entry) { return !signals.is_alive(Term::from_word(entry.first)); });
}

// Gives an atom for an error, which OTP's erlang.erl turns into an exception. The subject is suspended when
// this returns, whether or not the caller would wait for that.
Term suspend(Process& process, Term pid, Term option_list) {
  if (!pid.is_pid() || pid == process.pid) return "badarg"_atom;
  const std::optional<SuspendOptions> options = read_suspend_options(option_list);
  if (!options) return "badopt"_atom;
  Signals& signals = process.runtime.signals();
  const bool is_alive = signals.is_alive(pid);
  if (!options->reply_tag.is_none())
    send(process, process.pid,
         tuple_of(process.heap, options->reply_tag, is_alive ? "suspended"_atom : "badarg"_atom));
  if (!is_alive) return options->is_asynchronous ? boolean(true) : "badarg"_atom;

  std::map<Word, std::size_t>& counts = process.ensure_extras().suspended_by_it;
  if (const auto found = counts.find(pid.word()); found != counts.end()) {
    if (!options->only_once) ++found->second;
    return boolean(!options->only_once);
  }
  counts.emplace(pid.word(), 1);
  forget_ended(signals, counts);
  const auto hold_back = [](Process& subject) {
    add_suspender(subject);
    return boolean(true);
  };
  return inspect_process(process, pid, hold_back, options->is_asynchronous ? boolean(true) : "exited"_atom);
}

Term resume(Process& process, Term pid) {
  if (process.extras == nullptr) return process.badarg();
  std::map<Word, std::size_t>& counts = process.extras->suspended_by_it;
  const auto found = counts.find(pid.word());
  if (found == counts.end() || !process.runtime.signals().is_alive(pid)) return process.badarg();
  if (--found->second == 0) {
    counts.erase(found);
    remove_suspender(process.runtime, *process.worker, pid);
  }
  return boolean(true);
}

constexpr Builtin kRows[] = {
    builtin<"erts_internal", "suspend_process", suspend>(kImpure),
    builtin<"erlang", "resume_process", resume>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> suspension_builtins() { return kRows; }

}  // namespace clause
