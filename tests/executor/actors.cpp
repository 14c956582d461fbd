#include "tests/executor/actors.h"

namespace clause {
namespace {

Term receive_oldest(Process& process, Point& point, const Term* values, Term /*result*/) {
  const Term timeout = values[0];
  const Term message = CLAUSE_receive_v1(process, "peek"_atom, Term::nil());
  if (!message.is_none())
    return CLAUSE_receive_v1(process, "take"_atom, Term::nil()).is_none() ? Term::none() : message;
  if (!CLAUSE_wait_frame_v1(process, timeout).is_none()) return "timeout"_atom;
  process.stack.save(point, [=](std::size_t) { return timeout; });
  return Term::none();
}

constinit Point receiving{.resume = receive_oldest, .frame_size = 1};

}  // namespace

Actor::Outcome Actor::apply(Term module, Term name, std::span<const Term> arguments) {
  const Builtin* builtin = find_builtin({module, name, static_cast<std::uint32_t>(arguments.size())});
  const Term result = builtin->apply(*process_, arguments);
  const bool has_raised = result.is_none() && process_->unwinding == Unwinding::kRaising;
  return {*this, has_raised ? process_->exception.reason : result};
}

Actor::Outcome Actor::receive(Term timeout) {
  return {*this, receive_oldest(*process_, receiving, &timeout, Term::nil())};
}

Actor::Outcome Actor::compute(std::size_t reductions) {
  process_->charge(reductions);
  return {*this, process_->budget.left < 0 ? CLAUSE_return_v1(process_, Term::nil()) : Term::nil()};
}

Actor::Outcome Actor::spawn(Body body, Term options) {
  return call("spawn_opt"_atom, "test"_atom, "act"_atom, list(stage_.add(std::move(body))), options);
}

Term Actor::advance(Process& process, Term result) {
  constexpr Resume kResume = [](Process& resumed, Point&, const Term* values, Term value) {
    return values[0].as_pointer<Actor>()->advance(resumed, value);
  };
  static constinit Point acting{.resume = kResume, .frame_size = 1};
  process_ = &process;
  resumed_with_ = result;
  script_.handle.resume();
  if (script_.handle.done()) return Term::nil();
  process.stack.save(acting, [this](std::size_t) { return Term::from_pointer(this); });
  return Term::none();
}

Stage::Stage(const RuntimeOptions& options) : runtime(options) {
  act_.name = {"test"_atom, "act"_atom, 1};
  set_plain_entry(act_, [](Process& process, Function&) {
    return process.arguments[0].as_pointer<Actor>()->advance(process, Term::nil());
  });
  runtime.code().export_of(act_.name).target = &act_;
}

Term Stage::add(Actor::Body body) {
  const std::scoped_lock lock(mutex_);
  return Term::from_pointer(&actors_.emplace_back(*this, std::move(body)));
}

int Stage::run(Actor::Body main, bool may_be_cut_short) {
  const Term actor = add(std::move(main));
  const int status = runtime.executor().run(*runtime.executor().create(act_, {&actor, 1}));
  EXPECT_TRUE(may_be_cut_short || actor.as_pointer<Actor>()->script_.handle.done());
  return status;
}

}  // namespace clause
