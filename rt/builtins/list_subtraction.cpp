// The operator '--'. The shorter list decides how much memory it needs.
#include <boost/container/small_vector.hpp>

#include "rt/builtins/portions.h"
#include "rt/term/compare.h"
#include "rt/term/construct.h"
#include "rt/term/hash.h"

namespace clause {
namespace {

// Two multisets of the terms that are yet to be removed.
class FewTerms {
 public:
  static constexpr std::size_t kCapacity = 16;

  explicit FewTerms(Term list) {
    for (; list.is_cons(); list = list.tail()) terms_.push_back(list.head());
  }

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

// A hash table in a tuple, so that it lasts from portion to portion. It is at most half full.
class ManyTerms {
 public:
  // The size of the tuple has to fit in its header.
  static constexpr std::size_t kMaxKeys = (std::size_t{1} << 29) - 1;

  static Term make_table(Caller& caller, std::size_t key_count) {
    const Unfilled table = allocate_tuple(caller.heap, 2 * std::bit_ceil(2 * key_count + 1));
    std::ranges::fill(as_slots(table.term), Slot{Term::none(), Term::small(0)});
    charge_bytes(caller, table.fields.size_bytes());
    return table.term;
  }

  explicit ManyTerms(Term table) : slots_(as_slots(table)) {}

  void admit(Heap& heap, Term term, std::int64_t count) {
    Slot& slot = slot_of(term);
    if (slot.key.is_none()) heap.store(&slot.key, term);
    slot.add(count);
  }

  bool add_if_admitted(Term term) {
    Slot& slot = slot_of(term);
    if (!slot.key.is_none()) slot.add(1);
    return !slot.key.is_none();
  }

  bool remove(Term term) {
    Slot& slot = slot_of(term);
    if (slot.count == Term::small(0)) return false;
    slot.add(-1);
    return true;
  }

 private:
  struct Slot {
    Term key;
    Term count;

    void add(std::int64_t change) { count = Term::small(count.as_small() + change); }
  };

  static std::span<Slot> as_slots(Term table) {
    return {reinterpret_cast<Slot*>(table.object() + 1), table.as_tuple().size() / 2};
  }

  Slot& slot_of(Term term) const {
    for (std::size_t index = hash_term(term);; ++index) {
      Slot& slot = slots_[index & (slots_.size() - 1)];
      if (slot.key.is_none() || exactly_equal(slot.key, term)) return slot;
    }
  }

  std::span<Slot> slots_;
};

// Once the last of the `count` unwanted terms has gone, the rest of the list is shared.
ListStop filter_portion(Caller& caller, Term list, auto& unwanted, std::size_t& count, ListBuilder& kept) {
  return walk_portion(caller, list, [&](Term element) {
    if (count == 0) return false;
    if (unwanted.remove(element)) {
      --count;
    } else {
      kept.push(element);
    }
    return true;
  });
}

Term filter_on(Process& process, Term list, Term table, std::size_t count, Term open) {
  ManyTerms unwanted(table);
  ListBuilder kept(process.heap);
  const ListStop stop = filter_portion(process, list, unwanted, count, kept);
  if (!stop.is_early()) return close_open_list(process.heap, open, kept.finish(stop.rest));
  return continue_later<filter_on>(process, stop.rest, table, count,
                                   extend_open_list(process.heap, open, kept.finish()));
}

// The table has the terms of `left`, and learns how often each is in `right`.
Term count_on(Process& process, Term left, Term right, Term table, std::size_t count) {
  ManyTerms unwanted(table);
  const ListStop stop = walk_portion(process, right, [&](Term element) {
    count += unwanted.add_if_admitted(element) ? 1 : 0;
    return true;
  });
  return stop.is_early() ? continue_later<count_on>(process, left, stop.rest, table, count)
                         : filter_on(process, left, table, count, Term::nil());
}

struct Lengths {
  std::size_t left = 0;
  std::size_t right = 0;

  std::size_t shorter() const { return std::min(left, right); }
  bool right_is_shorter() const { return right <= left; }
};

Term admit_on(Process& process, Term left, Term right, Lengths lengths, Term table, Term shorter) {
  ManyTerms unwanted(table);
  const ListStop stop = walk_portion(process, shorter, [&](Term element) {
    unwanted.admit(process.heap, element, lengths.right_is_shorter() ? 1 : 0);
    return true;
  });
  if (stop.is_early()) return continue_later<admit_on>(process, left, right, lengths, table, stop.rest);
  return lengths.right_is_shorter() ? filter_on(process, left, table, lengths.right, Term::nil())
                                    : count_on(process, left, right, table, 0);
}

Term measure_on(Process& process, Term left, Term right, Lengths lengths, Term left_rest, Term right_rest) {
  const ListStop in_left = skip_portion(process, left_rest);
  const ListStop in_right = skip_portion(process, right_rest);
  lengths = {lengths.left + in_left.passed, lengths.right + in_right.passed};
  if (in_left.is_early() || in_right.is_early())
    return continue_later<measure_on>(process, left, right, lengths, in_left.rest, in_right.rest);
  if (!in_left.rest.is_nil() || !in_right.rest.is_nil()) return process.badarg();

  if (lengths.shorter() <= FewTerms::kCapacity && lengths.left + lengths.right < kPortionElements) {
    FewTerms unwanted(right);
    ListBuilder kept(process.heap);
    return kept.finish(filter_portion(process, left, unwanted, lengths.right, kept).rest);
  }
  if (lengths.shorter() > ManyTerms::kMaxKeys) return process.system_limit();
  return admit_on(process, left, right, lengths, ManyTerms::make_table(process, lengths.shorter()),
                  lengths.right_is_shorter() ? right : left);
}

Term subtract(Process& process, Term left, Term right) {
  return measure_on(process, left, right, {}, left, right);
}

constexpr Builtin kRows[] = {
    long_builtin<"erlang", "--", subtract>(Type::kList),
    long_builtin<"erlang", "subtract", subtract>(Type::kList),
};

}  // namespace

std::span<const Builtin> list_subtraction_builtins() { return kRows; }

}  // namespace clause
