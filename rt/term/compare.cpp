#include "rt/term/compare.h"

#include <forward_list>
#include <tuple>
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

// Type lists the sorts of term in their order.
[[gnu::noinline]] int compare_uncommon_leaves(Term left, Term right, bool as_keys) {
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
  return bit_size(left) <= kMaxShortBits && equal_bits(left, right) ? 0 : compare_bits(left, right);
}

bool have_same_pointer_tag(Term left, Term right) {
  return left.is_pointer() && ((left.word() ^ right.word()) & tag::kMask) == 0;
}

bool both_have_parts(Term left, Term right) {
  return have_same_pointer_tag(left, right) && (left.is_cons() || left.header().holds_terms());
}

// Of terms that are not the same word, and not both_have_parts().
[[gnu::always_inline]] inline int compare_leaves(Term left, Term right, bool as_keys) {
  if (detail::both_small(left, right)) return detail::compare_smalls(left, right);
  if (left.is_bits() && right.is_bits()) return compare_bitstrings(left, right);
  if (left.is_atom() && right.is_atom()) return compare_atoms(left, right);
  if (left.is_float() && right.is_float() && !as_keys) return order_of(left.as_float(), right.as_float());
  return compare_uncommon_leaves(left, right, as_keys);
}

// Two rows of terms, to be compared pair by pair.
struct Rows {
  const Term* left;
  const Term* right;
  std::size_t size;
  bool as_keys;
};

enum class Question : std::uint8_t { kOrder, kEquality };

// Compares any terms, with a stack of its own.
class Comparison {
 public:
  explicit Comparison(Question question) : question_(question) {}

  int run(Term left, Term right, bool as_keys) {
    int order = compare_outsides(left, right, as_keys);
    while (order == 0 && !postponed_.empty()) {
      Rows& rows = postponed_.back();
      left = *rows.left++;
      right = *rows.right++;
      as_keys = rows.as_keys;
      if (--rows.size == 0) postponed_.pop_back();
      if (left != right) order = compare_outsides(left, right, as_keys);
    }
    return order;
  }

 private:
  void postpone(std::span<const Term> left, std::span<const Term> right, bool as_keys) {
    if (!left.empty()) postponed_.emplace_back(left.data(), right.data(), left.size(), as_keys);
  }

  // Compares what needs no look at the parts. If that does not decide, the parts come next.
  int compare_outsides(Term left, Term right, bool as_keys) {
    if (!both_have_parts(left, right)) return compare_leaves(left, right, as_keys);
    if (left.is_cons()) {
      postpone(cell_slots(left), cell_slots(right), as_keys);
      return 0;
    }
    if (const int order = order_of(type_of(left), type_of(right))) return order;
    if (left.is_tuple()) return compare_sizes_then_parts(left.as_tuple(), right.as_tuple(), as_keys);
    if (left.is_fun()) {
      if (const int order = compare_functions(fun_function(left), fun_function(right))) return order;
      return compare_sizes_then_parts(fun_captured(left), fun_captured(right), as_keys);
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

  int compare_sizes_then_parts(std::span<const Term> left, std::span<const Term> right, bool as_keys) {
    if (left.size() == right.size()) postpone(left, right, as_keys);
    return order_of(left.size(), right.size());
  }

  void postpone_keys_then_values(std::span<const Term> left, std::span<const Term> right,
                                 std::size_t key_count, bool as_keys) {
    postpone(left.subspan(key_count), right.subspan(key_count), as_keys);
    postpone(left.first(key_count), right.first(key_count), true);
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

// NOLINTBEGIN(misc-no-recursion): `levels` bounds it.

// Compares the first levels of lists, tuples and flat maps with the same keys, which is nearly all there is.
template <bool AsKeys, Question Asked>
struct ShallowComparison {
  [[gnu::always_inline]] static int compare(Term left, Term right, int levels) {
    if (left == right) return 0;
    if (Asked == Question::kEquality && left.is_immediate() && right.is_immediate()) return 1;
    return both_have_parts(left, right) ? compare_parts(left, right, levels)
                                        : compare_leaves(left, right, AsKeys);
  }

  // What is sorted or searched is often a tuple or a string that an integer tells apart, which takes no call.
  [[gnu::always_inline]] static int compare_whole(Term left, Term right) {
    if (left.is_tuple() && right.is_tuple() && left.header().word() == right.header().word()) {
      const auto [first, second] =
          std::mismatch(left.as_tuple().begin(), left.as_tuple().end(), right.as_tuple().begin());
      if (first == left.as_tuple().end()) return 0;
      if (detail::both_small(*first, *second)) return first->as_small() < second->as_small() ? -1 : 1;
      return compare_parts(left, right, kRecursionLevels);
    }
    for (; left.is_cons() && right.is_cons() && left != right; left = left.tail(), right = right.tail()) {
      if (left.head() == right.head()) continue;
      if (!detail::both_small(left.head(), right.head())) break;
      return left.head().as_small() < right.head().as_small() ? -1 : 1;
    }
    return compare(left, right, kRecursionLevels);
  }

  static int compare_parts(Term left, Term right, int levels) {
    if (levels == 0) return compare_in_depth(left, right, AsKeys, Asked);
    if (left.is_cons()) {
      do {
        if (const int order = compare(left.head(), right.head(), levels - 1)) return order;
        left = left.tail();
        right = right.tail();
      } while (left.is_cons() && right.is_cons() && left != right);
      return compare(left, right, levels - 1);
    }
    const bool are_alike =
        left.header().word() == right.header().word() &&
        (left.is_tuple() || (is_flat_map(left) && exactly_equal(left.fields()[0], right.fields()[0])));
    if (!are_alike) return compare_in_depth(left, right, AsKeys, Asked);
    for (std::size_t i = left.is_tuple() ? 0 : 1; i < left.fields().size(); ++i) {
      if (const int order = compare(left.fields()[i], right.fields()[i], levels - 1)) return order;
    }
    return 0;
  }
};

// Equal terms have the same shape, maps included, so this needs to know little about what it walks.
class Equality {
 public:
  // Of two pointers with the same tag.
  [[gnu::always_inline]] bool run(Term left, Term right) {
    while (are_equal_objects(left, right, kRecursionLevels)) {
      if (postponed_.empty()) return true;
      std::tie(left, right) = postponed_.back();
      postponed_.pop_back();
    }
    return false;
  }

 private:
  // What it puts off counts as equal for now.
  [[gnu::always_inline]] bool are_equal(Term left, Term right, int levels) {
    if (left == right) return true;
    if (!have_same_pointer_tag(left, right)) return false;
    return left.is_bits() ? right.is_bits() && equal_bits(left, right)
                          : are_equal_objects(left, right, levels);
  }

  bool are_equal_objects(Term left, Term right, int levels) {
    if (levels == 0) [[unlikely]]
      return postpone(left, right);
    if (left.is_cons()) {
      do {
        if (!are_equal(left.head(), right.head(), levels - 1)) return false;
        left = left.tail();
        right = right.tail();
      } while (left.is_cons() && right.is_cons() && left != right);
      return are_equal(left, right, levels - 1);
    }
    const Header header = left.header();
    // A resource equals the plain reference with its number.
    if (header.kind() == Kind::kReference)
      return right.is_reference() && left.reference_number() == right.reference_number();
    if (header.word() != right.header().word()) return false;
    if (left.is_float()) return left.fields()[0] == right.fields()[0];
    if (!header.holds_terms()) return std::ranges::equal(left.fields(), right.fields());
    const bool is_fun = header.kind() == Kind::kFun;
    if (is_fun && compare_functions(fun_function(left), fun_function(right)) != 0) return false;
    for (std::size_t i = is_fun ? 1 : 0; i < header.size_words(); ++i) {
      if (!are_equal(left.fields()[i], right.fields()[i], levels - 1)) return false;
    }
    return true;
  }

  [[gnu::noinline]] bool postpone(Term left, Term right) {
    postponed_.emplace_back(left, right);
    return true;
  }

  std::vector<std::pair<Term, Term>> postponed_;
};

[[gnu::noinline]] bool equal_in_depth(Term left, Term right) { return Equality().run(left, right); }

// NOLINTEND(misc-no-recursion)

}  // namespace

namespace detail {

// Keys are mostly binaries, strings and flat tuples, which this decides without a call.
bool pointers_exactly_equal(Term left, Term right) {
  if (left.is_tuple()) {
    if (left.header().word() != right.header().word()) return false;
    const auto [first, second] =
        std::mismatch(left.as_tuple().begin(), left.as_tuple().end(), right.as_tuple().begin());
    return first == left.as_tuple().end() ||
           (have_same_pointer_tag(*first, *second) && equal_in_depth(left, right));
  }
  if (left.is_bits()) return right.is_bits() && equal_bits(left, right);
  while (left.is_cons() && left.head().is_immediate()) {
    if (left.head() != right.head()) return false;
    left = left.tail();
    right = right.tail();
    if (left == right) return true;
    if (!left.is_cons() || !right.is_cons()) return exactly_equal(left, right);
  }
  return equal_in_depth(left, right);
}

bool equal_by_value(Term left, Term right) {
  return ShallowComparison<false, Question::kEquality>::compare_whole(left, right) == 0;
}
int compare_by_value(Term left, Term right) {
  return ShallowComparison<false, Question::kOrder>::compare_whole(left, right);
}
int compare_as_keys(Term left, Term right) {
  return ShallowComparison<true, Question::kOrder>::compare_whole(left, right);
}

}  // namespace detail
}  // namespace clause
