#include "rt/builtins/ets_access.h"

#include "rt/ets/batch.h"
#include "rt/term/map.h"

namespace clause::ets {

Term fail_because(Process& process, Term cause) {
  Heap& heap = process.heap;
  const std::array<MapEntry, 2> info{{{"cause"_atom, cause}, {"module"_atom, "erl_stdlib_errors"_atom}}};
  process.badarg();
  process.exception.location_items =
      list_of(heap, tuple_of(heap, "error_info"_atom, map_from_entries(heap, info)));
  return Term::none();
}

Term detail::refuse_table(Process& process, Term id, Table* table) {
  if (table == nullptr) return fail_because(process, id.is_atom() ? "id"_atom : "type"_atom);
  return table->is_deleted() ? fail_because(process, "id"_atom) : help_table(process, *table);
}

Term help_table(Process& process, Table& table) {
  Batch::help(table);
  process.charge(Batch::kPortionObjects);
  return kTryAgain;
}

}  // namespace clause::ets
