#include "rt/term/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "rt/term/bits.h"
#include "rt/term/fun.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

constexpr Word kSeed = 0x243F6A8885A308D3;

// Folding the two halves of a wide product spreads every bit both up and down.
Word mix(Word state, Word word) {
  const __uint128_t product = static_cast<__uint128_t>(state ^ word) * 0xD6E8FEB86659FD93;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

[[gnu::noinline]] Word hash_long_bits(Term bits) {
  const BinaryBytes bytes(bits);
  return XXH3_64bits(bytes.data(), bytes.size()) + trailing_bits(bits);
}

// The header is left out: its size depends on where the data lies.
[[gnu::always_inline]] inline Word mix_bits(Word state, Term bits) {
  const std::size_t size = bit_size(bits);
  state = mix(state, Header(Kind::kBits, size).word());
  if (size == 0) return state;
  return mix(state,
             size <= 64 ? load_bits(bit_address(bits), static_cast<unsigned>(size)) : hash_long_bits(bits));
}

// Mixes in all but the parts of `term`, and gives those.
[[gnu::always_inline]] inline std::span<const Term> mix_outside(Word& state, Term term) {
  if (term.is_immediate()) {
    state = mix(state, term.word());
    return {};
  }
  if (term.is_cons()) {
    state = std::rotl(state, 1) + tag::kCons;
    return cell_slots(term);
  }
  const Header header = term.header();
  if (header.kind() == Kind::kBits) {
    state = mix_bits(state, term);
    return {};
  }
  // A resource equals the plain reference with its number.
  if (header.kind() == Kind::kReference) {
    state = mix(mix(state, Header(Kind::kReference, 1).word()), term.reference_number());
    return {};
  }
  state = mix(state, header.word());
  if (header.kind() == Kind::kFun) {
    const Function& function = fun_function(term);
    state = mix(mix(state, function.name.module.word()),
                function.module != nullptr ? function.index : function.name.function.word());
    return fun_captured(term);
  }
  if (header.holds_terms()) return term.fields();
  for (const Term raw : term.fields()) state = mix(state, raw.word());
  return {};
}

}  // namespace

Word detail::hash_pointer(Term term) {
  Word state = kSeed;
  const std::span<const Term> parts = mix_outside(state, term);
  if (!parts.empty()) walk_slots(parts, [&](Term part) { return mix_outside(state, part); });
  return mix(state, kSeed);
}

}  // namespace clause
