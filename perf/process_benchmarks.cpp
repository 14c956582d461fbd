// Sends, switches and spawns on one worker. The processes are C++ functions, so no compiler is measured.
#include <benchmark/benchmark.h>

#include "rt/abi/abi.h"
#include "rt/executor/mail.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

// What a process does: `step` is called again and again, until it gives a value other than `again`.
class Loop : public Function {
 public:
  static constexpr Term kAgain = "again"_atom;

  explicit Loop(std::function<Term(Process&)> step) : step_(std::move(step)) {
    name = {"benchmark"_atom, "loop"_atom, 0};
    set_plain_entry(*this, enter);
  }

 private:
  // With the safepoint that an Erlang function has.
  static Term enter(Process& process, Function& self) {
    process.charge(1);
    const bool suspends = process.budget.left < 0 && must_suspend(process, Term::nil());
    const Term result = suspends ? Term::none() : static_cast<Loop&>(self).step_(process);
    if (result.is_none()) process.save_call(self, {});
    return result == kAgain ? process.tail_call(self) : result;
  }

  std::function<Term(Process&)> step_;
};

// The oldest message, or none after starting to wait.
Term receive(Process& process) {
  const Term message = CLAUSE_receive_v1(process, "peek"_atom, Term::nil());
  if (message.is_none()) return CLAUSE_wait_frame_v1(process, "infinity"_atom);
  CLAUSE_receive_v1(process, "take"_atom, Term::nil());
  return message;
}

Term yield(Process& process) { return process.suspend(Unwinding::kYielding); }

Term spawn(Executor& executor, Loop& loop) {
  Process& process = *executor.create(loop, {});
  executor.enqueue(executor.first_worker(), process);
  return process.pid;
}

// Runs `step` in the main process, until it has given `again` once for each iteration.
void measure(benchmark::State& state, Executor& executor, const std::function<Term(Process&)>& step) {
  bool is_midway = false;
  Loop main([&](Process& process) {
    if (!is_midway && !state.KeepRunning()) return "ok"_atom;
    const Term result = step(process);
    is_midway = result.is_none();
    return result;
  });
  executor.run(*executor.create(main, {}));
}

// A list of that many integers, there and back: two sends, two receives and two switches.
void send_round_trip(benchmark::State& state) {
  Heap heap;
  const Term list = list_from(heap, std::vector(state.range(), Term::small(1)));
  Runtime runtime({.schedulers = 1});
  Term client = Term::none();
  Loop echo([&](Process& process) {
    const Term message = receive(process);
    if (message.is_none()) return message;
    send(process, client, message);
    return Loop::kAgain;
  });
  const Term server = spawn(runtime.executor(), echo);
  bool awaits_reply = false;
  measure(state, runtime.executor(), [&](Process& process) {
    client = process.pid;
    if (!awaits_reply) send(process, server, list);
    awaits_reply = receive(process).is_none();
    return awaits_reply ? Term::none() : Loop::kAgain;
  });
}
BENCHMARK(send_round_trip)->Arg(0)->Arg(10)->Arg(1000);

// To a receiver that is not waiting, which takes the messages when the sender's slice ends.
void send_one_way(benchmark::State& state) {
  Runtime runtime({.schedulers = 1});
  Loop sink([](Process& process) { return receive(process).is_none() ? Term::none() : Loop::kAgain; });
  const Term receiver = spawn(runtime.executor(), sink);
  measure(state, runtime.executor(), [&](Process& process) {
    send(process, receiver, tuple_of(process.heap, "item"_atom, process.pid));
    return Loop::kAgain;
  });
}
BENCHMARK(send_one_way);

// That many processes each yield once. An item is one switch.
void switch_processes(benchmark::State& state) {
  Runtime runtime({.schedulers = 1});
  Loop other(yield);
  for (std::int64_t i = 1; i < state.range(); ++i) spawn(runtime.executor(), other);
  bool has_yielded = false;
  measure(state, runtime.executor(), [&](Process& process) {
    has_yielded = !has_yielded;
    return has_yielded ? yield(process) : Loop::kAgain;
  });
  state.SetItemsProcessed(state.iterations() * state.range());
}
BENCHMARK(switch_processes)->Arg(2)->Arg(1000)->Arg(100'000);

// The whole life of a process that returns at once.
void spawn_and_end(benchmark::State& state) {
  Runtime runtime({.schedulers = 1});
  Loop child([](Process& /*process*/) { return "ok"_atom; });
  measure(state, runtime.executor(), [&](Process& /*process*/) {
    spawn(runtime.executor(), child);
    return Loop::kAgain;
  });
}
BENCHMARK(spawn_and_end);

}  // namespace
}  // namespace clause
