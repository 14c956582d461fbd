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
  if (size > kMaxShortBits) return mix(state, hash_long_bits(bits));
  const auto [first, last] = load_ends(bit_address(bits), size);
  return mix(mix(state, first), last);
}

// Mixes in all but the parts of `term`, and gives those.
[[gnu::always_inline]] inline std::span<const Term> mix_outside(Word& state, Term term) {
  for (; term.is_cons() && term.head().is_immediate(); term = term.tail())
    state = mix(state + tag::kCons, term.head().word());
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

[[gnu::noinline]] Word mix_parts(Word state, std::span<const Term> parts) {
  walk_slots(parts, [&](Term part) { return mix_outside(state, part); });
  return state;
}

}  // namespace

// Keys are mostly binaries, strings and flat tuples, which need no stack.
Word detail::hash_pointer(Term term) {
  Word state = kSeed;
  std::span<const Term> parts = mix_outside(state, term);
  for (; !parts.empty() && parts.front().is_immediate(); parts = parts.subspan(1))
    state = mix(state, parts.front().word());
  return mix(parts.empty() ? state : mix_parts(state, parts), kSeed);
}

}  // namespace clause
