// The module persistent_term. rt/heap/persistent_terms.h has the table.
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

Term get_all(Process& process) {
  ListBuilder pairs(process.heap);
  for (const auto& [key, value] : table(process).entries()) pairs.push(tuple_of(process.heap, key, value));
  return pairs.finish();
}

template <bool kReplaces>
Term put(Process& process, Term key, Term value) {
  return table(process).put(key, value, kReplaces) ? "ok"_atom : process.badarg();
}

Term erase(Process& process, Term key) { return boolean(table(process).erase(key)); }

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
