// Processes whose code is a C++ coroutine, so that the executor can be tested without the compiler.
//
// A collection may happen at any co_await, so only immediate terms may be kept across one.
#pragma once

#include <gtest/gtest.h>

#include <coroutine>
#include <list>

#include "rt/abi/abi.h"
#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/print.h"

namespace clause {

inline void PrintTo(Term term, std::ostream* stream) { *stream << print_term(term); }

inline constexpr Term kForever = "infinity"_atom;
// For what must come. It only bounds how long a failing test takes.
inline constexpr Term kPatience = Term::small(20'000);

struct Script {
  struct promise_type {  // NOLINT(readability-identifier-naming): the language looks for this name
    Script get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };

  std::coroutine_handle<> handle;
};

class Stage;

class Actor {
 public:
  using Body = std::function<Script(Actor&)>;

  // What a builtin gives, after the suspension if it asked for one.
  struct [[nodiscard]] Outcome {
    bool await_ready() const { return !result.is_none(); }
    void await_suspend(std::coroutine_handle<> /*handle*/) const {}
    Term await_resume() const { return result.is_none() ? actor.resumed_with_ : result; }

    Actor& actor;
    Term result;
  };

  Actor(Stage& stage, Body body) : stage_(stage), body_(std::move(body)), script_(body_(*this)) {}
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  ~Actor() { script_.handle.destroy(); }

  Process& process() const { return *process_; }
  Term pid() const { return process_->pid; }
  Term tuple(std::same_as<Term> auto... elements) const { return tuple_of(process_->heap, elements...); }
  Term list(std::same_as<Term> auto... elements) const { return list_of(process_->heap, elements...); }

  // Calls a builtin of the module erlang. The outcome of an error is its reason.
  Outcome call(Term name, std::same_as<Term> auto... arguments) {
    return call_in("erlang"_atom, name, arguments...);
  }
  Outcome call_in(Term module, Term name, std::same_as<Term> auto... arguments) {
    return apply(module, name, std::array<Term, sizeof...(arguments)>{arguments...});
  }
  Outcome send(Term destination, Term message) { return call("send"_atom, destination, message); }
  // The oldest message, or `timeout`.
  Outcome receive(Term timeout = kPatience);
  // Spends reductions, as a stretch of Erlang code would.
  Outcome compute(std::size_t reductions);
  Outcome spawn(Body body, Term options = Term::nil());

 private:
  friend class Stage;

  Outcome apply(Term module, Term name, std::span<const Term> arguments);
  Term advance(Process& process, Term result);

  Stage& stage_;
  Body body_;
  Script script_;
  Process* process_ = nullptr;
  Term resumed_with_ = Term::nil();
};

// A runtime, and the actors that have been started in it.
class Stage {
 public:
  explicit Stage(const RuntimeOptions& options);

  // Gives the exit status. Unless `may_be_cut_short`, the test fails if `main` does not reach its end.
  int run(Actor::Body main, bool may_be_cut_short = false);
  // The argument with which test:act/1 becomes this actor.
  Term add(Actor::Body body);

  Runtime runtime;

 private:
  Function act_;
  std::mutex mutex_;
  std::list<Actor> actors_;
};

}  // namespace clause
