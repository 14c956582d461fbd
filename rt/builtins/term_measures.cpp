// The builtins that reduce any term to a number: its portable hashes and its size.
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/copy.h"
#include "rt/term/portable_hash.h"

namespace clause {
namespace {

// The result is one of the `range` integers from `Lowest` on.
template <std::uint32_t (*Hash)(Term), std::size_t Lowest>
Term hash_in_range(Caller& caller, Term term, Term range) {
  const std::size_t count = size_up_to(range, std::size_t{1} << 32).value_or(0);
  return count == 0 ? caller.badarg() : size_term(Lowest + Hash(term) % count);
}

Term phash2_in_default_range(Caller& caller, Term term) {
  return hash_in_range<phash2, 0>(caller, term, Term::small(1 << 27));
}

Term flat_size(Caller& /*caller*/, Term term) { return size_term(flat_size_words(term)); }

// Whether they are one object, which erts_debug:size/1 needs to know.
Term same(Caller& /*caller*/, Term left, Term right) { return boolean(left == right); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "phash", hash_in_range<phash, 1>>(kPure, Type::kSmall),
    builtin<"erlang", "phash2", hash_in_range<phash2, 0>>(kPure, Type::kSmall),
    builtin<"erlang", "phash2", phash2_in_default_range>(kPure, Type::kSmall),
    builtin<"erts_debug", "flat_size", flat_size>(kPure, Type::kSmall),
    builtin<"erts_debug", "same", same>(kReads, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> term_measures_builtins() { return kRows; }

}  // namespace clause
