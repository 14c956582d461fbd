// The builtins on lists.
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/compare.h"
#include "rt/term/construct.h"
#include "rt/term/hash.h"

namespace clause {
namespace {

Term head(Caller& caller, Term list) { return list.is_cons() ? list.head() : caller.badarg(); }
Term tail(Caller& caller, Term list) { return list.is_cons() ? list.tail() : caller.badarg(); }

Term length(Caller& caller, Term list) {
  const std::optional<std::size_t> count = list_length(list);
  if (!count) return caller.badarg();
  charge_elements(caller, *count);
  return size_term(*count);
}

// Hands out cons cells from runs, so that a loop keeps its place in a register and not in the heap.
// Nothing else may allocate while it lives.
class CellSupply {
 public:
  explicit CellSupply(Caller& caller) : caller_(caller) {}
  CellSupply(const CellSupply&) = delete;
  CellSupply& operator=(const CellSupply&) = delete;
  ~CellSupply() { caller_.heap.shrink_last(static_cast<std::size_t>(end_ - next_)); }

  Term* take() {
    if (next_ == end_) [[unlikely]] {
      if (next_ != nullptr) charge_elements(caller_, kRunCells);
      next_ = reinterpret_cast<Term*>(caller_.heap.allocate(2 * kRunCells));
      end_ = next_ + 2 * kRunCells;
    }
    return std::exchange(next_, next_ + 2);
  }

 private:
  static constexpr std::size_t kRunCells = 16;

  Caller& caller_;
  Term* next_ = nullptr;
  Term* end_ = nullptr;
};

Term append(Caller& caller, Term left, Term right) {
  CellSupply cells(caller);
  Term result = right;
  Term* open_tail = &result;
  for (; left.is_cons(); left = left.tail()) {
    Term* const cell = cells.take();
    cell[0] = left.head();
    *open_tail = Term::tagged(cell, tag::kCons);
    open_tail = cell + 1;
  }
  *open_tail = right;
  return left.is_nil() ? result : caller.badarg();
}

Term reverse(Caller& caller, Term list, Term reversed) {
  CellSupply cells(caller);
  for (; list.is_cons(); list = list.tail()) {
    Term* const cell = cells.take();
    cell[0] = list.head();
    cell[1] = reversed;
    reversed = Term::tagged(cell, tag::kCons);
  }
  return list.is_nil() ? reversed : caller.badarg();
}

// Two multisets of the terms that '--' has yet to remove.
class FewTerms {
 public:
  static constexpr std::size_t kCapacity = 16;

  void add(Term term) { terms_.push_back(term); }
  bool remove(Term term) {
    const auto found =
        std::ranges::find_if(terms_, [term](Term other) { return exactly_equal(term, other); });
    if (found == terms_.end()) return false;
    *found = terms_.back();
    terms_.pop_back();
    return true;
  }

 private:
  boost::container::small_vector<Term, kCapacity> terms_;
};

class ManyTerms {
 public:
  void add(Term term) { ++counts_[term]; }
  bool remove(Term term) {
    const auto found = counts_.find(term);
    if (found == counts_.end()) return false;
    if (--found->second == 0) counts_.erase(found);
    return true;
  }

 private:
  struct Hash {
    std::size_t operator()(Term term) const { return hash_term(term); }
  };
  struct Equal {
    bool operator()(Term left, Term right) const { return exactly_equal(left, right); }
  };
  boost::unordered_flat_map<Term, std::size_t, Hash, Equal> counts_;
};

template <typename Multiset>
Term remove_first_occurrences(Heap& heap, Term list, Term unwanted_list) {
  Multiset unwanted;
  std::size_t count = 0;
  for (; unwanted_list.is_cons(); unwanted_list = unwanted_list.tail(), ++count)
    unwanted.add(unwanted_list.head());
  ListBuilder kept(heap);
  for (; count != 0 && list.is_cons(); list = list.tail()) {
    if (unwanted.remove(list.head())) {
      --count;
    } else {
      kept.push(list.head());
    }
  }
  return kept.finish(list);
}

Term subtract(Caller& caller, Term left, Term right) {
  const std::optional<std::size_t> left_length = list_length(left);
  const std::optional<std::size_t> right_length = list_length(right);
  if (!left_length || !right_length) return caller.badarg();
  charge_elements(caller, *left_length + *right_length);
  return std::min(*left_length, *right_length) <= FewTerms::kCapacity
             ? remove_first_occurrences<FewTerms>(caller.heap, left, right)
             : remove_first_occurrences<ManyTerms>(caller.heap, left, right);
}

// The rest of the list from its first element that is wanted, or else the list's last tail.
Term skip_until(Caller& caller, Term list, auto is_wanted) {
  std::size_t skipped = 0;
  for (; list.is_cons() && !is_wanted(list.head()); list = list.tail()) ++skipped;
  charge_elements(caller, skipped);
  return list;
}

Term member(Caller& caller, Term wanted, Term list) {
  const Term rest =
      wanted.is_immediate()
          ? skip_until(caller, list, [wanted](Term element) { return element == wanted; })
          : skip_until(caller, list, [wanted](Term element) { return exactly_equal(wanted, element); });
  return rest.is_list() ? boolean(rest.is_cons()) : caller.badarg();
}

Term key_find(Caller& caller, Term key, Term position, Term list) {
  if (!position.is_small() || position.as_small() < 1) return caller.badarg();
  const auto index = static_cast<std::size_t>(position.as_small() - 1);
  const auto skip_until_key = [&](auto is_key) {
    return skip_until(caller, list, [index, is_key](Term element) {
      return element.is_tuple() && index < element.as_tuple().size() && is_key(element.as_tuple()[index]);
    });
  };
  const Term rest = key.is_immediate() && !key.is_small()
                        ? skip_until_key([key](Term other) { return other == key; })
                        : skip_until_key([key](Term other) { return loosely_equal(key, other); });
  if (rest.is_cons()) return rest.head();
  return rest.is_nil() ? "false"_atom : caller.badarg();
}

Term key_member(Caller& caller, Term key, Term position, Term list) {
  const Term found = key_find(caller, key, position, list);
  return found.is_tuple() ? "true"_atom : found;
}

Term key_search(Caller& caller, Term key, Term position, Term list) {
  const Term found = key_find(caller, key, position, list);
  return found.is_tuple() ? tuple_of(caller.heap, "value"_atom, found) : found;
}

constexpr Builtin kRows[] = {
    builtin<"erlang", "hd", head>(kPure),
    builtin<"erlang", "tl", tail>(kPure),
    builtin<"erlang", "length", length>(kPure, Type::kSmall),
    builtin<"erlang", "++", append>(kPure),
    builtin<"erlang", "append", append>(kPure),
    builtin<"erlang", "--", subtract>(kPure, Type::kList),
    builtin<"erlang", "subtract", subtract>(kPure, Type::kList),
    builtin<"lists", "reverse", reverse>(kPure),
    builtin<"lists", "member", member>(kPure, Type::kBoolean),
    builtin<"lists", "keyfind", key_find>(kPure, Type::kTuple | Type::kBoolean),
    builtin<"lists", "keymember", key_member>(kPure, Type::kBoolean),
    builtin<"lists", "keysearch", key_search>(kPure, Type::kTuple | Type::kBoolean),
};

}  // namespace

std::span<const Builtin> list_builtins() { return kRows; }

}  // namespace clause
