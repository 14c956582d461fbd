// The process dictionary.
#include "rt/builtins/builtin.h"
#include "rt/process/process.h"
#include "rt/term/compare.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

Term or_undefined(Term value) { return value.is_none() ? "undefined"_atom : value; }

Term get(Process& process, Term key) { return or_undefined(process.dictionary.get(key)); }
Term put(Process& process, Term key, Term value) {
  return or_undefined(process.dictionary.put(process.heap, key, value));
}
Term erase(Process& process, Term key) { return or_undefined(process.dictionary.erase(process.heap, key)); }

Term get_all(Process& process) { return process.dictionary.to_list(process.heap); }

Term erase_all(Process& process) {
  const Term all = get_all(process);
  process.dictionary.clear();
  return all;
}

// Of every key, if `wanted` is none.
Term keys_with_value(Process& process, Term wanted) {
  ListBuilder keys(process.heap);
  process.dictionary.for_each([&](Term key, Term value) {
    if (wanted.is_none() || exactly_equal(value, wanted)) keys.push(key);
  });
  return keys.finish();
}

Term all_keys(Process& process) { return keys_with_value(process, Term::none()); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "get", get>(kReads),
    builtin<"erlang", "get", get_all>(kReads, Type::kList),
    builtin<"erlang", "get_keys", all_keys>(kReads, Type::kList),
    builtin<"erlang", "get_keys", keys_with_value>(kReads, Type::kList),
    builtin<"erlang", "put", put>(kImpure),
    builtin<"erlang", "erase", erase>(kImpure),
    builtin<"erlang", "erase", erase_all>(kImpure, Type::kList),
};

}  // namespace

std::span<const Builtin> dictionary_builtins() { return kRows; }

}  // namespace clause
