// The builtins on lists, but for '--' (list_subtraction.cpp).
#include "rt/builtins/portions.h"
#include "rt/term/construct.h"
#include "rt/term/search.h"

namespace clause {
namespace {

Term head(Caller& caller, Term list) { return list.is_cons() ? list.head() : caller.badarg(); }
Term tail(Caller& caller, Term list) { return list.is_cons() ? list.tail() : caller.badarg(); }

// A guard cannot suspend.
Term guard_length(Caller& caller, Term list) {
  const std::optional<std::size_t> count = list_length(list);
  if (!count) return caller.badarg();
  charge_elements(caller, *count);
  return size_term(*count);
}

Term count_on(Process& process, Term list, std::size_t count) {
  const ListStop stop = skip_portion(process, list);
  count += stop.passed;
  if (stop.is_early()) return continue_later<count_on>(process, stop.rest, count);
  return stop.rest.is_nil() ? size_term(count) : process.badarg();
}

Term length(Process& process, Term list) { return count_on(process, list, 0); }

// Hands out cons cells from runs, so that a loop keeps its place in a register and not in the heap.
// Nothing else may allocate while it lives.
class CellSupply {
 public:
  explicit CellSupply(Heap& heap) : heap_(heap) {}
  CellSupply(const CellSupply&) = delete;
  CellSupply& operator=(const CellSupply&) = delete;
  ~CellSupply() { heap_.shrink_last(static_cast<std::size_t>(end_ - next_)); }

  Term* take() {
    if (next_ == end_) [[unlikely]] {
      next_ = reinterpret_cast<Term*>(heap_.allocate(2 * kRunCells));
      end_ = next_ + 2 * kRunCells;
    }
    return std::exchange(next_, next_ + 2);
  }

 private:
  static constexpr std::size_t kRunCells = 16;

  Heap& heap_;
  Term* next_ = nullptr;
  Term* end_ = nullptr;
};

[[gnu::always_inline]] inline Term append_on(Process& process, Term left, Term right, Term open) {
  Term copy;
  Term* open_tail = &copy;
  const ListStop stop =
      walk_portion(process, left, [&, cells = CellSupply(process.heap)](Term element) mutable {
        Term* const cell = cells.take();
        cell[0] = element;
        *std::exchange(open_tail, cell + 1) = Term::tagged(cell, tag::kCons);
        return true;
      });
  *open_tail = stop.is_early() ? Term::nil() : right;
  if (stop.is_early())
    return continue_later<append_on>(process, stop.rest, right, extend_open_list(process.heap, open, copy));
  return stop.rest.is_nil() ? close_open_list(process.heap, open, copy) : process.badarg();
}

Term append(Process& process, Term left, Term right) { return append_on(process, left, right, Term::nil()); }

Term reverse(Process& process, Term list, Term reversed) {
  const ListStop stop =
      walk_portion(process, list, [&, cells = CellSupply(process.heap)](Term element) mutable {
        Term* const cell = cells.take();
        cell[0] = element;
        cell[1] = reversed;
        reversed = Term::tagged(cell, tag::kCons);
        return true;
      });
  if (stop.is_early()) return continue_later<reverse>(process, stop.rest, reversed);
  return stop.rest.is_nil() ? reversed : process.badarg();
}

Term member(Process& process, Term wanted, Term list) {
  const ListStop stop = with_equality_to(wanted, [&](auto is_wanted) {
    return walk_portion(process, list, [is_wanted](Term element) { return !is_wanted(element); });
  });
  if (stop.is_early()) return continue_later<member>(process, wanted, stop.rest);
  return stop.rest.is_list() ? boolean(stop.rest.is_cons()) : process.badarg();
}

// `Answer` makes the result from the tuple that has the key.
template <Term Answer(Heap&, Term)>
Term key_find(Process& process, Term key, Term position, Term list) {
  if (!position.is_small() || position.as_small() < 1) return process.badarg();
  const auto index = static_cast<std::size_t>(position.as_small() - 1);
  const auto skip_until_key = [&](auto is_key) {
    return walk_portion(process, list, [index, is_key](Term element) {
      return !element.is_tuple() || index >= element.as_tuple().size() || !is_key(element.as_tuple()[index]);
    });
  };
  // Only a number, or what may hold one, is == to a term that it is not =:= to.
  const bool is_exact = key.is_bits() || (key.is_immediate() && !key.is_small());
  const ListStop stop = is_exact ? with_equality_to(key, skip_until_key)
                                 : skip_until_key([key](Term other) { return loosely_equal(key, other); });
  if (stop.is_early()) return continue_later<key_find<Answer>>(process, key, position, stop.rest);
  if (stop.rest.is_cons()) return Answer(process.heap, stop.rest.head());
  return stop.rest.is_nil() ? "false"_atom : process.badarg();
}

Term the_tuple(Heap& /*heap*/, Term found) { return found; }
Term just_true(Heap& /*heap*/, Term /*found*/) { return "true"_atom; }
Term tagged_value(Heap& heap, Term found) { return tuple_of(heap, "value"_atom, found); }

constexpr Builtin kRows[] = {
    builtin<"erlang", "hd", head>(kPure),
    builtin<"erlang", "tl", tail>(kPure),
    long_builtin<"erlang", "length", length>(Type::kSmall),
    builtin<"$clause", "guard_length", guard_length>(kPure, Type::kSmall),
    long_builtin<"erlang", "++", append>(),
    long_builtin<"erlang", "append", append>(),
    long_builtin<"lists", "reverse", reverse>(),
    long_builtin<"lists", "member", member>(Type::kBoolean),
    long_builtin<"lists", "keyfind", key_find<the_tuple>>(Type::kTuple | Type::kBoolean),
    long_builtin<"lists", "keymember", key_find<just_true>>(Type::kBoolean),
    long_builtin<"lists", "keysearch", key_find<tagged_value>>(Type::kTuple | Type::kBoolean),
};

}  // namespace

std::span<const Builtin> list_builtins() { return kRows; }

}  // namespace clause
