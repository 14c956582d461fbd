#include "rt/ets/key_pattern.h"

#include <charconv>

#include "rt/term/bits.h"
#include "rt/term/compare.h"
#include "rt/term/walk.h"

namespace clause::ets {
namespace {

// A map pattern matches maps with more keys too.
bool is_open(Term pattern) { return pattern == "_"_atom || variable_number(pattern) || pattern.is_map(); }

std::span<const Term> parts_of(Term term) {
  if (term.is_cons()) return cell_slots(term);
  return term.is_tuple() ? term.as_tuple() : std::span<const Term>();
}

enum class Rank : std::uint8_t { kNumber, kAtom, kBeforeTuples, kTuple, kAfterTuples, kBits };
constexpr int kRankBits = 3;
constexpr int kSizeBits = 4;

// Keeps the top bits of `rest`.
constexpr Word ranked(Rank rank, Word rest = 0) {
  return static_cast<Word>(rank) << (64 - kRankBits) | rest >> kRankBits;
}

Word abbreviate_number(Term number) {
  constexpr auto kLimit = static_cast<double>(kMaxSmall);
  constexpr Word kSign = Word{1} << 63;
  double value = kLimit;
  if (number.is_small()) {
    value = static_cast<double>(number.as_small());
  } else if (number.is_float()) {
    value = std::clamp(number.as_float(), -kLimit, kLimit) + 0.0;  // the sum turns -0.0 into 0.0
  } else if (compare_terms(number, Term::small(0)) < 0) {
    value = -kLimit;
  }
  const auto bits = std::bit_cast<Word>(value);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

Word abbreviate_outside(Term term) {
  if (term.is_number()) return ranked(Rank::kNumber, abbreviate_number(term));
  if (term.is_atom()) return ranked(Rank::kAtom, term.word() >> kAtomPrefixShift << kAtomPrefixShift);
  if (term.is_tuple()) return ranked(Rank::kTuple);
  if (term.is_bits()) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(bit_size(term), 64));
    return ranked(Rank::kBits, count == 0 ? 0 : load_bits(bit_address(term), count) << (64 - count));
  }
  return ranked(term.is_list() || term.is_map() || term.is_native_record() ? Rank::kAfterTuples
                                                                           : Rank::kBeforeTuples);
}

}  // namespace

std::optional<std::uint32_t> variable_number(Term term) {
  constexpr int kFirstCharacterShift = 64 - 7;
  if (!term.is_atom() || term.word() >> kFirstCharacterShift != '$') return std::nullopt;
  // These need no look at the name.
  static constexpr std::array kUsual{"$0"_atom, "$1"_atom, "$2"_atom, "$3"_atom, "$4"_atom};
  if (const auto* usual = std::ranges::find(kUsual, term); usual != kUsual.end())
    return usual - kUsual.begin();
  const std::string_view digits = atom_name(term).substr(1);
  const char* const end = std::to_address(digits.end());
  std::uint32_t number = 0;
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, number);
  const bool is_number = error == std::errc() && stop == end && (digits.size() == 1 || digits[0] != '0');
  return is_number ? std::optional(number) : std::nullopt;
}

bool is_bound(Term pattern) {
  bool has_open_part = false;
  walk_slots(std::span<const Term>(&pattern, 1), [&](Term part) {
    has_open_part = has_open_part || is_open(part);
    return has_open_part ? std::span<const Term>() : parts_of(part);
  });
  return !has_open_part;
}

int compare_prefix(Term pattern, Term key) {
  WorkStack<std::pair<Term, Term>> pairs{{pattern, key}};
  while (!pairs.empty()) {
    const auto [left, right] = pairs.back();
    pairs.pop_back();
    if (is_open(left)) return 0;
    const std::span<const Term> lefts = parts_of(left);
    const std::span<const Term> rights = parts_of(right);
    if (!lefts.empty() && lefts.size() == rights.size() && left.is_cons() == right.is_cons()) {
      for (std::size_t i = lefts.size(); i-- != 0;) pairs.emplace_back(lefts[i], rights[i]);
    } else if (const int order = compare_terms(left, right); order != 0) {
      return order;
    }
  }
  return 0;
}

Word abbreviate(Term key) {
  if (!key.is_tuple()) return abbreviate_outside(key);
  constexpr Word kLarge = (1 << kSizeBits) - 1;
  const Word size = std::min<Word>(key.as_tuple().size(), kLarge);
  const Word first = size == 0 || size == kLarge ? 0 : abbreviate_outside(key.as_tuple()[0]);
  return ranked(Rank::kTuple, size << (64 - kSizeBits) | first >> kSizeBits);
}

std::optional<Word> abbreviate_prefix(Term pattern) {
  const Term first = pattern.is_tuple() && !pattern.as_tuple().empty() ? pattern.as_tuple()[0] : pattern;
  return is_open(first) ? std::nullopt : std::optional(abbreviate(pattern));
}

}  // namespace clause::ets
