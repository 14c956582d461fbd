// The type tests as functions.
#include "rt/builtins/builtin.h"
#include "rt/term/bits.h"
#include "rt/term/compare.h"
#include "rt/term/fun.h"
#include "rt/term/native_record.h"
#include "rt/term/number.h"

namespace clause {
namespace {

template <Type Tested>
Term has_type(Caller& /*caller*/, Term term) {
  return boolean(overlaps(type_of(term), Tested));
}

Term has_whole_bytes(Caller& /*caller*/, Term term) { return boolean(is_binary(term)); }

Term is_integer_between(Caller& caller, Term term, Term lowest, Term highest) {
  if (!lowest.is_integer() || !highest.is_integer()) return caller.badarg();
  return boolean(term.is_integer() && compare_terms(lowest, term) <= 0 && compare_terms(term, highest) <= 0);
}

Term is_fun_of_arity(Caller& caller, Term term, Term arity) {
  if (!arity.is_integer() || IntegerView(arity).is_negative()) return caller.badarg();
  return boolean(term.is_fun() && arity == Term::small(fun_arity(term)));
}

bool is_tagged_tuple(Term term, Term tag) {
  return term.is_tuple() && !term.as_tuple().empty() && term.as_tuple()[0] == tag;
}

Term is_record_named(Caller& caller, Term term, Term name) {
  if (!name.is_atom()) return caller.badarg();
  return boolean(term.is_native_record() ? record_name(term) == name : is_tagged_tuple(term, name));
}

// Either is_record(Term, Tag, Size) for a tuple, or is_record(Term, Module, Name) for a native record.
Term is_record_exactly(Caller& caller, Term term, Term first, Term second) {
  if (!first.is_atom()) return caller.badarg();
  if (second.is_small())
    return boolean(is_tagged_tuple(term, first) && std::ssize(term.as_tuple()) == second.as_small());
  if (!second.is_atom()) return caller.badarg();
  return boolean(term.is_native_record() && record_module(term) == first && record_name(term) == second);
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "is_atom", has_type<Type::kAtom>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_binary", has_whole_bytes>(kPure, Type::kBoolean),
    builtin<"erlang", "is_bitstring", has_type<Type::kBits>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_boolean", has_type<Type::kBoolean>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_float", has_type<Type::kFloat>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_function", has_type<Type::kFun>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_function", is_fun_of_arity>(kPure, Type::kBoolean),
    builtin<"erlang", "is_integer", has_type<Type::kInteger>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_integer", is_integer_between>(kPure, Type::kBoolean),
    builtin<"erlang", "is_list", has_type<Type::kList>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_map", has_type<Type::kMap>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_number", has_type<Type::kNumber>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_pid", has_type<Type::kPid>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_port", has_type<Type::kPort>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_record", has_type<Type::kNativeRecord>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_record", is_record_named>(kPure, Type::kBoolean),
    builtin<"erlang", "is_record", is_record_exactly>(kPure, Type::kBoolean),
    builtin<"erlang", "is_reference", has_type<Type::kReference>>(kPure, Type::kBoolean),
    builtin<"erlang", "is_tuple", has_type<Type::kTuple>>(kPure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> type_tests_builtins() { return kRows; }

}  // namespace clause
