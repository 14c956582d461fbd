#include "rt/port/requests.h"

#include "rt/builtins/sizes.h"
#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/iolist.h"

namespace clause {
namespace {

Handover obey(PortCall& call, Process& sender, Term request, bool may_wait) {
  const auto answer = [&](Term what) { call.send_to_owner(tuple_of(call.heap(), call.port().id, what)); };
  if (request == "close"_atom) {
    answer("closed"_atom);
    call.close("normal"_atom);
    return Handover::kDone;
  }
  if (!is_tuple_of_size(request, 2)) return Handover::kRefused;
  const Term name = request.as_tuple()[0];
  const Term argument = request.as_tuple()[1];
  if (name == "command"_atom) return command_port(call, sender, argument, may_wait);
  if (name != "connect"_atom || !argument.is_pid()) return Handover::kRefused;
  answer("connected"_atom);
  call.set_owner(argument);
  return Handover::kDone;
}

}  // namespace

Handover command_port(PortCall& call, Process& sender, Term data, bool may_wait) {
  const std::optional<std::size_t> size = iodata_size(data);
  if (!size) return Handover::kRefused;
  if (call.is_busy()) {
    if (may_wait) call.hold(sender);
    return Handover::kBusy;
  }
  charge_system_call(sender, *size);
  call.count_output(*size);
  call.driver().command(call, sender, data, *size);
  return Handover::kDone;
}

bool send_to_port(Process& sender, Term port, Term message, bool may_wait) {
  Term owner;
  {
    PortCall call(sender, port);
    if (!call.is_open()) return true;
    owner = call.port().owner();
    const bool names_owner = is_tuple_of_size(message, 2) && message.as_tuple()[0] == owner;
    const Handover outcome =
        names_owner ? obey(call, sender, message.as_tuple()[1], may_wait) : Handover::kRefused;
    if (outcome != Handover::kRefused) return outcome == Handover::kDone;
  }
  sender.runtime.signals().signal_from_port(*sender.worker, port, owner, "badsig"_atom);
  return true;
}

Term retry_when_unblocked(Process& sender, Term builtin, std::initializer_list<Term> arguments) {
  const Mfa name{"erlang"_atom, builtin, static_cast<std::uint32_t>(arguments.size())};
  sender.save_call(export_function(sender, name), arguments);
  return sender.suspend(Unwinding::kBlocking);
}

}  // namespace clause
