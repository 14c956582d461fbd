#include "rt/term/compare.h"

#include <forward_list>
#include <vector>

#include "rt/code/module.h"
#include "rt/term/bits.h"
#include "rt/term/fun.h"
#include "rt/term/map.h"
#include "rt/term/number.h"
#include "rt/term/type.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

// Two rows of terms, to be compared pair by pair. Its fields are whole words, so that a copy of it never
// waits for narrower stores.
struct Rows {
  const Term* left = nullptr;
  const Term* right = nullptr;
  std::size_t size = 0;
  Word as_keys = 0;
};

Rows rows_of(std::span<const Term> left, std::span<const Term> right, bool as_keys) {
  return {left.data(), right.data(), left.size(), as_keys ? 1U : 0U};
}

// Funs of a module come before the funs that name an export.
int compare_functions(const Function& left, const Function& right) {
  if (&left == &right) return 0;
  if (const int order = order_of(left.module == nullptr, right.module == nullptr)) return order;
  if (const int order = compare_atoms(left.name.module, right.name.module)) return order;
  if (left.module == nullptr) {
    if (const int order = compare_atoms(left.name.function, right.name.function)) return order;
    return order_of(left.name.arity, right.name.arity);
  }
  if (const int order = order_of(left.index, right.index)) return order;
  // Loading the same source again makes new Functions, but the same funs.
  return compare_keys(left.module->md5, right.module->md5);
}

// Of terms that are not both made of parts. Type lists the sorts of term in their order.
[[gnu::noinline]] int compare_leaves(Term left, Term right, bool as_keys) {
  if (left.is_number() && right.is_number()) {
    if (as_keys && left.is_float() != right.is_float()) return left.is_float() ? 1 : -1;
    const int order = compare_numbers(left, right);
    if (order != 0 || !as_keys || !left.is_float()) return order;
    return order_of(std::bit_cast<std::int64_t>(left.as_float()),
                    std::bit_cast<std::int64_t>(right.as_float()));
  }
  if (const int order = order_of(type_of(left), type_of(right))) return order;
  if (left.is_reference()) return order_of(left.reference_number(), right.reference_number());
  return order_of(left.identity(), right.identity());
}

// Most bitstrings that differ do so in their first word.
[[gnu::always_inline]] inline int compare_bitstrings(Term left, Term right) {
  const std::size_t common_bits = std::min(bit_size(left), bit_size(right));
  if (common_bits != 0) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(common_bits, 64));
    const Word left_start = load_bits(bit_address(left), count);
    const Word right_start = load_bits(bit_address(right), count);
    if (left_start != right_start) return left_start < right_start ? -1 : 1;
  }
  return equal_bits(left, right) ? 0 : compare_bits(left, right);
}

// Passes the start of two lists for as long as their elements are the same words.
[[gnu::always_inline]] inline void skip_same_heads(Term& left, Term& right) {
  while (left.is_cons() && right.is_cons() && left.head() == right.head() && left != right) {
    left = left.tail();
    right = right.tail();
  }
}

// The same for rows.
[[gnu::always_inline]] inline void skip_same_words(Rows& rows) {
  for (; rows.size != 0 && *rows.left == *rows.right; --rows.size) {
    ++rows.left;
    ++rows.right;
  }
}

// Takes the next pair that are not the same word, from `rest` or else from what was put off.
[[gnu::always_inline]] inline bool take_next_pair(Rows& rest, WorkStack<Rows>& postponed, Term& left,
                                                  Term& right) {
  for (skip_same_words(rest); rest.size == 0; skip_same_words(rest)) {
    if (postponed.empty()) return false;
    rest = postponed.back();
    postponed.pop_back();
  }
  left = *rest.left++;
  right = *rest.right++;
  --rest.size;
  return true;
}

[[gnu::always_inline]] inline void descend(Rows& rest, WorkStack<Rows>& postponed, Rows parts) {
  if (rest.size != 0) postponed.push_back(rest);
  rest = parts;
}

enum class Question : std::uint8_t { kOrder, kEquality };

class Comparison {
 public:
  explicit Comparison(Question question) : question_(question) {}

  [[gnu::always_inline]] int run(Term left, Term right, bool as_keys) {
    Rows rest = rows_of({}, {}, as_keys);
    do {
      if (const int order = compare_outsides(left, right, rest)) return order;
    } while (take_next_pair(rest, postponed_, left, right));
    return 0;
  }

 private:
  // Compares what needs no look at the parts. If that does not decide, the parts go before `rest`.
  [[gnu::always_inline]] int compare_outsides(Term left, Term right, Rows& rest) {
    const bool as_keys = rest.as_keys != 0;
    skip_same_heads(left, right);
    if (left == right) return 0;
    if (left.is_cons() && right.is_cons()) {
      descend(rest, postponed_, rows_of(cell_slots(left), cell_slots(right), as_keys));
      return 0;
    }
    if (left.is_tuple() && right.is_tuple()) {
      if (const int order = order_of(left.as_tuple().size(), right.as_tuple().size())) return order;
      descend(rest, postponed_, rows_of(left.as_tuple(), right.as_tuple(), as_keys));
      return 0;
    }
    if (detail::both_small(left, right)) return detail::compare_smalls(left, right);
    if (left.is_bits() && right.is_bits()) return compare_bitstrings(left, right);
    if (left.is_atom() && right.is_atom()) return compare_atoms(left, right);
    if (left.is_float() && right.is_float() && !as_keys) return order_of(left.as_float(), right.as_float());
    if (!left.is_boxed() || !right.is_boxed() || !left.header().holds_terms())
      return compare_leaves(left, right, as_keys);
    if (left.is(Kind::kFlatMap) && right.is(Kind::kFlatMap) && left.fields()[0] == right.fields()[0]) {
      descend(rest, postponed_, rows_of(flat_map_values(left), flat_map_values(right), as_keys));
      return 0;
    }
    descend(rest, postponed_, rows_of({}, {}, as_keys));
    return compare_containers(left, right, as_keys);
  }

  // The same for maps, funs and native records, whose parts are postponed.
  [[gnu::noinline]] int compare_containers(Term left, Term right, bool as_keys) {
    if (const int order = order_of(type_of(left), type_of(right))) return order;
    if (left.is_fun()) {
      if (const int order = compare_functions(fun_function(left), fun_function(right))) return order;
      if (const int order = order_of(fun_captured(left).size(), fun_captured(right).size())) return order;
      postponed_.push_back(rows_of(fun_captured(left), fun_captured(right), as_keys));
      return 0;
    }
    if (left.is_map()) {
      if (const int order = order_of(map_size(left), map_size(right))) return order;
      if (!is_flat_map(left)) {
        postpone_tries(left, right, as_keys);
        return 0;
      }
    }
    // The first field is the keys or the definition. Unless it decides, the sizes are the same.
    postpone_keys_then_values(left.fields(), right.fields(), 1, as_keys);
    return 0;
  }

  void postpone_keys_then_values(std::span<const Term> left, std::span<const Term> right,
                                 std::size_t key_count, bool as_keys) {
    postponed_.push_back(rows_of(left.subspan(key_count), right.subspan(key_count), as_keys));
    postponed_.push_back(rows_of(left.first(key_count), right.first(key_count), true));
  }

  // Of the same size. An entry that both have decides nothing, and equal tries list their entries alike.
  void postpone_tries(Term left, Term right, bool as_keys) {
    std::vector<MapEntry> left_entries;
    std::vector<MapEntry> right_entries;
    MapEntries others(right);
    for (const MapEntry entry : MapEntries(left)) {
      if (entry.value != others.entry().value || !exactly_equal(entry.key, others.entry().key)) {
        left_entries.push_back(entry);
        right_entries.push_back(others.entry());
      }
      others.advance();
    }
    postpone_keys_then_values(flatten(left_entries), flatten(right_entries), left_entries.size(), as_keys);
  }

  // The keys, then the values. Only order needs a sort.
  std::span<const Term> flatten(std::span<MapEntry> entries) {
    if (question_ == Question::kOrder) sort_by_key(entries);
    std::vector<Term>& row = flattened_.emplace_front(2 * entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      row[i] = entries[i].key;
      row[entries.size() + i] = entries[i].value;
    }
    return row;
  }

  Question question_;
  WorkStack<Rows> postponed_;
  std::forward_list<std::vector<Term>> flattened_;
};

[[gnu::noinline]] int compare_in_depth(Term left, Term right, bool as_keys, Question question) {
  return Comparison(question).run(left, right, as_keys);
}

// What is sorted or searched is most often told apart by the first parts that are not the same word.
[[gnu::always_inline]] inline int compare(Term left, Term right, bool as_keys, Question question) {
  if (left.is_bits() && right.is_bits()) return compare_bitstrings(left, right);
  skip_same_heads(left, right);
  if (left == right) return 0;
  Term first = left;
  Term second = right;
  if (left.is_cons() && right.is_cons()) {
    first = left.head();
    second = right.head();
  } else if (left.is_tuple() && right.is_tuple() && left.header().word() == right.header().word()) {
    Rows rows = rows_of(left.as_tuple(), right.as_tuple(), as_keys);
    skip_same_words(rows);
    if (rows.size == 0) return 0;
    first = *rows.left;
    second = *rows.right;
  }
  if (detail::both_small(first, second)) return detail::compare_smalls(first, second);
  if (first.is_atom() && second.is_atom())
    return question == Question::kOrder ? compare_atoms(first, second) : 1;
  if (first.is_float() && second.is_float() && first.as_float() != second.as_float())
    return first.as_float() < second.as_float() ? -1 : 1;
  return compare_in_depth(left, right, as_keys, question);
}

// Whether two pointers with the same tag, not to cons cells, are equal but for the parts, which it gives.
[[gnu::always_inline]] inline bool equal_outsides(Term left, Term right, Rows& parts) {
  const Header header = left.header();
  if (left.is_float()) return left.object()[1] == right.object()[1];
  if (header.kind() == Kind::kBits) return right.header().kind() == Kind::kBits && equal_bits(left, right);
  // A resource equals the plain reference with its number.
  if (header.kind() == Kind::kReference)
    return right.header().kind() == Kind::kReference && left.reference_number() == right.reference_number();
  if (header.word() != right.header().word()) return false;
  if (!header.holds_terms()) return std::ranges::equal(left.fields(), right.fields());
  if (header.kind() == Kind::kFun) {
    parts = rows_of(fun_captured(left), fun_captured(right), true);
    return compare_functions(fun_function(left), fun_function(right)) == 0;
  }
  parts = rows_of(left.fields(), right.fields(), true);
  return true;
}

bool have_same_pointer_tag(Term left, Term right) {
  return left.is_pointer() && ((left.word() ^ right.word()) & tag::kMask) == 0;
}

// Equal terms have the same shape, maps included, so this needs to know little about what it walks.
[[gnu::noinline]] bool equal_in_depth(Term left, Term right) {
  WorkStack<Rows> postponed;
  Rows rest;
  do {
    skip_same_heads(left, right);
    if (left == right) continue;
    if (!have_same_pointer_tag(left, right)) return false;
    Rows parts;
    if (left.is_cons()) {
      parts = rows_of(cell_slots(left), cell_slots(right), true);
    } else if (!equal_outsides(left, right, parts)) {
      return false;
    }
    skip_same_words(parts);
    if (parts.size != 0) descend(rest, postponed, parts);
  } while (take_next_pair(rest, postponed, left, right));
  return true;
}

}  // namespace

namespace detail {

// Keys are mostly binaries, strings and flat tuples, which need no stack.
bool pointers_exactly_equal(Term left, Term right) {
  if (left.is_tuple()) {
    if (left.header().word() != right.header().word()) return false;
    Rows rows = rows_of(left.as_tuple(), right.as_tuple(), true);
    skip_same_words(rows);
    return rows.size == 0 || (have_same_pointer_tag(*rows.left, *rows.right) && equal_in_depth(left, right));
  }
  if (left.is_bits()) return right.is_bits() && equal_bits(left, right);
  skip_same_heads(left, right);
  if (left == right) return true;
  if (left.is_cons() && left.head().is_immediate()) return false;
  return equal_in_depth(left, right);
}

bool equal_by_value(Term left, Term right) { return compare(left, right, false, Question::kEquality) == 0; }
int compare_by_value(Term left, Term right) { return compare(left, right, false, Question::kOrder); }
int compare_as_keys(Term left, Term right) { return compare(left, right, true, Question::kOrder); }

}  // namespace detail
}  // namespace clause
