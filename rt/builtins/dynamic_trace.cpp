// The tags of dynamic tracing, which OTP's library passes around. Clause has no probes, so these answer as
// an OTP that was built without them.
#include "rt/builtins/builtin.h"

namespace clause {
namespace {

Term no_tag(Caller& /*caller*/) { return "undefined"_atom; }
Term put_tag(Caller& /*caller*/, Term /*tag*/) { return "undefined"_atom; }
Term spread_tag(Caller& /*caller*/, Term /*is_on*/) { return boolean(true); }
Term restore_tag(Caller& caller, Term saved) { return saved == boolean(true) ? saved : caller.badarg(); }
Term with_tag_data(Caller& /*caller*/, Term data) { return data; }

constexpr Builtin kRows[] = {
    builtin<"erlang", "dt_get_tag", no_tag>(kPure, Type::kOtherAtom),
    builtin<"erlang", "dt_get_tag_data", no_tag>(kPure, Type::kOtherAtom),
    builtin<"erlang", "dt_put_tag", put_tag>(kPure, Type::kOtherAtom),
    builtin<"erlang", "dt_spread_tag", spread_tag>(kPure, Type::kBoolean),
    builtin<"erlang", "dt_restore_tag", restore_tag>(kPure, Type::kBoolean),
    builtin<"erlang", "dt_append_vm_tag_data", with_tag_data>(kPure),
    builtin<"erlang", "dt_prepend_vm_tag_data", with_tag_data>(kPure),
};

}  // namespace

std::span<const Builtin> dynamic_trace_builtins() { return kRows; }

}  // namespace clause
