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

// Two rows of terms, to be compared pair by pair.
struct Rows {
  const Term* left = nullptr;
  const Term* right = nullptr;
  std::uint32_t size = 0;
  bool as_keys = false;
};

Rows rows_of(std::span<const Term> left, std::span<const Term> right, bool as_keys) {
  return {left.data(), right.data(), static_cast<std::uint32_t>(left.size()), as_keys};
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
int compare_bitstrings(Term left, Term right) {
  const std::size_t common_bits = std::min(bit_size(left), bit_size(right));
  if (common_bits != 0) {
    const auto count = static_cast<unsigned>(std::min<std::size_t>(common_bits, 64));
    if (const int order = order_of(load_bits(bit_address(left), count), load_bits(bit_address(right), count)))
      return order;
  }
  return common_bits <= 64 ? order_of(bit_size(left), bit_size(right)) : compare_bits(left, right);
}

enum class Question : std::uint8_t { kOrder, kEquality };

class Comparison {
 public:
  explicit Comparison(Question question) : question_(question) {}

  [[gnu::always_inline]] int run(Term left, Term right, bool as_keys) {
    Rows rest{.as_keys = as_keys};
    while (true) {
      if (left != right) {
        if (const int order = compare_outsides(left, right, rest)) return order;
      }
      while (rest.size == 0) {
        if (postponed_.empty()) return 0;
        rest = postponed_.back();
        postponed_.pop_back();
      }
      left = *rest.left++;
      right = *rest.right++;
      --rest.size;
    }
  }

 private:
  // Compares what needs no look at the parts. If that does not decide, the parts go before `rest`.
  [[gnu::always_inline]] int compare_outsides(Term left, Term right, Rows& rest) {
    if (detail::both_small(left, right)) return detail::compare_smalls(left, right);
    if (left.is_tuple() && right.is_tuple()) {
      if (const int order = order_of(left.as_tuple().size(), right.as_tuple().size())) return order;
      descend(rest, rows_of(left.as_tuple(), right.as_tuple(), rest.as_keys));
      return 0;
    }
    if (left.is_cons() && right.is_cons()) {
      descend(rest, rows_of(cell_slots(left), cell_slots(right), rest.as_keys));
      return 0;
    }
    if (left.is_atom() && right.is_atom()) return compare_atoms(left, right);
    if (left.is_bits() && right.is_bits()) return compare_bitstrings(left, right);
    if (!left.is_boxed() || !right.is_boxed() || !left.header().holds_terms())
      return compare_leaves(left, right, rest.as_keys);
    descend(rest, {.as_keys = rest.as_keys});
    return compare_containers(left, right, rest.as_keys);
  }

  [[gnu::always_inline]] void descend(Rows& rest, Rows parts) {
    if (rest.size != 0) postponed_.emplace_back(rest.left, rest.right, rest.size, rest.as_keys);
    rest = parts;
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
        postpone_keys_then_values(flatten(left), flatten(right), map_size(left), as_keys);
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

  // The keys of a trie, then its values. Equal tries list their keys alike, so only order needs a sort.
  std::span<const Term> flatten(Term map) {
    const std::size_t size = map_size(map);
    std::vector<Term>& row = flattened_.emplace_front(2 * size);
    const auto fill = [&](auto&& entries) {
      for (std::size_t i = 0; const MapEntry entry : entries) {
        row[i] = entry.key;
        row[size + i++] = entry.value;
      }
    };
    if (question_ == Question::kOrder) {
      fill(sorted_map_entries(map));
    } else {
      fill(MapEntries(map));
    }
    return row;
  }

  Question question_;
  WorkStack<Rows> postponed_;
  std::forward_list<std::vector<Term>> flattened_;
};

[[gnu::noinline]] int compare(Term left, Term right, bool as_keys, Question question) {
  return Comparison(question).run(left, right, as_keys);
}

// Whether two pointers with the same tag, not to cons cells, are equal but for the parts, which it gives.
[[gnu::always_inline]] inline bool equal_outsides(Term left, Term right, Rows& parts) {
  const Header header = left.header();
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

}  // namespace

namespace detail {

// Equal terms have the same shape, maps included, so this needs to know little about what it walks.
bool pointers_exactly_equal(Term left, Term right) {
  WorkStack<Rows> postponed;
  Rows rest;
  while (true) {
    if (left != right) {
      if (left.is_immediate() || ((left.word() ^ right.word()) & tag::kMask) != 0) return false;
      Rows parts;
      if (left.is_cons()) {
        parts = rows_of(cell_slots(left), cell_slots(right), true);
      } else if (!equal_outsides(left, right, parts)) {
        return false;
      }
      if (parts.size != 0) {
        if (rest.size != 0) postponed.emplace_back(rest.left, rest.right, rest.size);
        rest = parts;
      }
    }
    if (rest.size == 0) {
      if (postponed.empty()) return true;
      rest = postponed.back();
      postponed.pop_back();
    }
    left = *rest.left++;
    right = *rest.right++;
    --rest.size;
  }
}

bool equal_by_value(Term left, Term right) { return compare(left, right, false, Question::kEquality) == 0; }
int compare_by_value(Term left, Term right) {
  // What is sorted is most often atoms, binaries, or tuples that a leading integer or atom tells apart.
  if (left.is_atom() && right.is_atom()) return compare_atoms(left, right);
  if (left.is_bits() && right.is_bits()) return compare_bitstrings(left, right);
  if (left.is_tuple() && right.is_tuple() && left.header().word() == right.header().word()) {
    for (std::size_t i = 0; i < left.as_tuple().size(); ++i) {
      const Term first = left.as_tuple()[i];
      const Term second = right.as_tuple()[i];
      if (first == second) continue;
      if (both_small(first, second)) return compare_smalls(first, second);
      if (first.is_atom() && second.is_atom()) return compare_atoms(first, second);
      break;
    }
  }
  return compare(left, right, false, Question::kOrder);
}
int compare_as_keys(Term left, Term right) {
  if (left.is_bits() && right.is_bits()) return compare_bitstrings(left, right);
  return compare(left, right, true, Question::kOrder);
}

}  // namespace detail
}  // namespace clause
