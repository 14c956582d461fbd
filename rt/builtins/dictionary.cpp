// The process dictionary, and persistent terms.
#include "rt/builtins/builtin.h"
#include "rt/heap/literals.h"
#include "rt/runtime.h"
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

Term persistent_get_or(Process& process, Term key, Term otherwise) {
  Runtime::PersistentTerms& terms = process.runtime.persistent_terms();
  const std::scoped_lock lock(terms.mutex);
  const Term value = terms.table.get(key);
  return value.is_none() ? otherwise : value;
}

Term persistent_get(Process& process, Term key) {
  const Term value = persistent_get_or(process, key, Term::none());
  return value.is_none() ? process.badarg() : value;
}

Term persistent_get_all(Process& process) {
  Runtime::PersistentTerms& terms = process.runtime.persistent_terms();
  const std::scoped_lock lock(terms.mutex);
  return terms.table.to_list(process.heap);
}

// With `Replaces` false, a key that has another value is an error.
template <bool Replaces>
Term persistent_put(Process& process, Term key, Term value) {
  Runtime::PersistentTerms& terms = process.runtime.persistent_terms();
  const std::scoped_lock lock(terms.mutex);
  const Term old = terms.table.get(key);
  if (old.is_none() || !exactly_equal(old, value)) {
    if (!Replaces && !old.is_none()) return process.badarg();
    terms.table.put(terms.heap, old.is_none() ? make_literal(key) : key, make_literal(value));
  }
  return "ok"_atom;
}

Term persistent_erase(Process& process, Term key) {
  Runtime::PersistentTerms& terms = process.runtime.persistent_terms();
  const std::scoped_lock lock(terms.mutex);
  return boolean(!terms.table.erase(terms.heap, key).is_none());
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "get", get>(kReads),
    builtin<"erlang", "get", get_all>(kReads, Type::kList),
    builtin<"erlang", "get_keys", all_keys>(kReads, Type::kList),
    builtin<"erlang", "get_keys", keys_with_value>(kReads, Type::kList),
    builtin<"erlang", "put", put>(kImpure),
    builtin<"erlang", "erase", erase>(kImpure),
    builtin<"erlang", "erase", erase_all>(kImpure, Type::kList),
    builtin<"persistent_term", "get", persistent_get_all>(kReads, Type::kList),
    builtin<"persistent_term", "get", persistent_get>(kReads),
    builtin<"persistent_term", "get", persistent_get_or>(kReads),
    builtin<"persistent_term", "put", persistent_put<true>>(kImpure, Type::kOtherAtom),
    builtin<"persistent_term", "put_new", persistent_put<false>>(kImpure, Type::kOtherAtom),
    builtin<"persistent_term", "erase", persistent_erase>(kImpure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> dictionary_builtins() { return kRows; }

}  // namespace clause
