// ets: match specifications, and the functions that run them over tables.
//
// A continuation is '$end_of_table', or a tuple of the shape that ets:repair_continuation/2 knows:
//
//   {Table, LastKey, IsAtEnd, Limit, CompiledMatch, ResultsNotYetGiven, Direction, 0}
#include "rt/builtins/ets_access.h"
#include "rt/ets/scan.h"
#include "rt/term/text.h"

namespace clause {
namespace {

using namespace ets;
using enum Direction;
using enum ScanAction;

enum ContinuationField : std::uint8_t {
  kTable,
  kLastKey,
  kIsAtEnd,
  kLimit,
  kMatch,
  kResults,
  kDirection,
  kFieldCount = 8
};

// Moves up to `limit` elements from `list` to `taken`, and gives their number.
std::size_t take_elements(Term& list, std::size_t limit, ListBuilder& taken) {
  std::size_t count = 0;
  for (; count < limit && list.is_cons(); ++count, list = list.tail()) taken.push(list.head());
  return count;
}

// `match` is a CompiledMatch or a specification.
Term as_compiled(Process& process, Term match) {
  return match.is_list() ? CompiledMatch::make(process, match) : match;
}

// What a call with a limit gives.
Term make_chunk(Process& process, Table& table, Term match, const ScanPortion& scanned,
                const ScanState& state) {
  Heap& heap = process.heap;
  Term results = scanned.results;
  Term rest = Term::nil();
  if (results.is_nil()) return kEndOfTable;
  if (state.count > state.limit) {
    ListBuilder taken(heap);
    rest = results;
    take_elements(rest, state.limit, taken);
    results = taken.finish();
  }
  if (scanned.is_at_end && rest.is_nil()) return tuple_of(heap, results, kEndOfTable);
  const Term continuation =
      tuple_of(heap, table.make_identifier(heap), scanned.is_at_end ? Term::nil() : scanned.last_key,
               boolean(scanned.is_at_end), size_term(state.limit), as_compiled(process, match), rest,
               size_term(state.direction == kBackward ? 1 : 0), Term::small(0));
  return tuple_of(heap, results, continuation);
}

Term resume_scan(Process& process, Term id, Term match, Term last_key, Term open_results, ScanState state);

Term scan(Process& process, Table& table, const MatchProgram& program, Term match, Term last_key,
          Term open_results, ScanState state) {
  ScanPortion portion = scan_portion(process, table, program, last_key, state);
  if (!portion.is_at_end && state.count < state.limit) {
    return continue_later<kRetrying<resume_scan>>(
        process, table.make_identifier(process.heap), as_compiled(process, match), portion.last_key,
        extend_open_list(process.heap, open_results, portion.results), state);
  }
  if (state.action != kSelect) return size_term(state.count);
  portion.results = close_open_list(process.heap, open_results, portion.results);
  return state.limit == ScanState::kNoLimit ? portion.results
                                            : make_chunk(process, table, match, portion, state);
}

Access access_for(ScanAction action) { return action >= kDelete ? Access::kWrite : Access::kRead; }

Term resume_scan(Process& process, Term id, Term match, Term last_key, Term open_results, ScanState state) {
  return with_table(process, id, access_for(state.action), [&](Table& table) {
    return scan(process, table, resource_of<CompiledMatch>(match)->program, match, last_key, open_results,
                state);
  });
}

// There is no limit if `limit` is none.
Term start_scan(Process& process, Term id, Term specification, Term limit, ScanState state) {
  return with_table(process, id, access_for(state.action), [&](Table& table) {
    if (!limit.is_none()) {
      state.limit = size_up_to(limit, kMaxSmall).value_or(0);
      if (state.limit == 0) return process.badarg();
    }
    if (state.action == kReplace && table.options.type == TableType::kBag)
      return fail_because(process, "table_type"_atom);
    MatchProgram program;
    if (!compile_match(specification, program).empty()) return process.badarg();
    if (state.action == kReplace && !keeps_keys(program, table.options.key_index)) return process.badarg();
    return scan(process, table, program, specification, Term::none(), Term::nil(), state);
  });
}

template <ScanAction Action, Direction Way = kForward>
Term select_all(Process& process, Term id, Term specification) {
  return start_scan(process, id, specification, Term::none(), {Action, Way});
}

template <Direction Way>
Term select_some(Process& process, Term id, Term specification, Term limit) {
  return start_scan(process, id, specification, limit, {kSelect, Way});
}

template <FixedString Result>
Term match_some(Process& process, Term id, Term pattern, Term limit) {
  Heap& heap = process.heap;
  const Term clause = tuple_of(heap, pattern, Term::nil(), list_of(heap, operator""_atom < Result>()));
  return start_scan(process, id, list_of(heap, clause), limit, {});
}

template <FixedString Result>
Term match_all(Process& process, Term id, Term pattern) {
  return match_some<Result>(process, id, pattern, Term::none());
}

Term select_next(Process& process, Term continuation) {
  if (continuation == kEndOfTable) return kEndOfTable;
  if (!is_tuple_of_size(continuation, kFieldCount)) return process.badarg();
  const std::span<const Term> fields = continuation.as_tuple();
  const Term match = fields[kMatch];
  const CompiledMatch* const compiled = resource_of<CompiledMatch>(match);
  ScanState state{.direction = fields[kDirection] == Term::small(0) ? kForward : kBackward,
                  .limit = size_up_to(fields[kLimit], kMaxSmall).value_or(0)};
  if (compiled == nullptr || state.limit == 0 || !fields[kResults].is_list()) return process.badarg();
  return with_table(process, fields[kTable], Access::kRead, [&](Table& table) {
    ListBuilder taken(process.heap);
    Term rest = fields[kResults];
    state.count = take_elements(rest, state.limit, taken);
    const bool is_at_end = fields[kIsAtEnd] == boolean(true);
    if (!is_at_end && rest.is_nil()) {
      const Term open_results = extend_open_list(process.heap, Term::nil(), taken.finish());
      return scan(process, table, compiled->program, match, fields[kLastKey], open_results, state);
    }
    if (!rest.is_nil()) ++state.count;
    return make_chunk(process, table, match, {taken.finish(rest), fields[kLastKey], is_at_end}, state);
  });
}

// Outside a table, a specification must have a clause.
std::string_view compile_alone(Term specification, MatchProgram& program) {
  return specification.is_nil() ? "A match specification must have a clause."
                                : compile_match(specification, program);
}

Term match_spec_compile(Process& process, Term specification) {
  MatchProgram program;
  return compile_alone(specification, program).empty() ? CompiledMatch::make(process, specification)
                                                       : process.badarg();
}

Term is_compiled_ms(Process& /*process*/, Term term) {
  return boolean(resource_of<CompiledMatch>(term) != nullptr);
}

// Puts the results before `results`, the last first.
Term match_spec_run_reversed(Process& process, Term list, Term match, Term results) {
  const CompiledMatch* const compiled = resource_of<CompiledMatch>(match);
  if (compiled == nullptr) return process.badarg();
  Matcher matcher(process, compiled->program);
  const ListStop stop = walk_portion(process, list, [&](Term subject) {
    if (const Term result = matcher.run(subject); !result.is_none())
      results = cons(process.heap, result, results);
    return true;
  });
  if (stop.is_early()) return continue_later<match_spec_run_reversed>(process, stop.rest, match, results);
  return stop.rest.is_nil() ? results : process.badarg();
}

Term match_spec_test(Process& process, Term subject, Term specification, Term kind) {
  Heap& heap = process.heap;
  if (kind == "trace"_atom)
    return process.fail("unsupported_builtin"_atom,
                        tuple_of(heap, "erlang"_atom, "match_spec_test"_atom, Term::small(3)));
  if (kind != "table"_atom) return process.badarg();
  MatchProgram program;
  if (const std::string_view error = compile_alone(specification, program); !error.empty())
    return tuple_of(heap, "error"_atom,
                    list_of(heap, tuple_of(heap, "error"_atom, make_string(heap, error))));
  const Term result = Matcher(process, program).run(subject);
  return tuple_of(heap, "ok"_atom, result.is_none() ? boolean(false) : result, Term::nil(), Term::nil());
}

constexpr Builtin kRows[] = {
    ets_builtin<"select", select_next>(),
    ets_builtin<"select", select_all<kSelect>>(Type::kList),
    ets_builtin<"select", select_some<kForward>>(),
    ets_builtin<"select_reverse", select_next>(),
    ets_builtin<"select_reverse", select_all<kSelect, kBackward>>(Type::kList),
    ets_builtin<"select_reverse", select_some<kBackward>>(),
    ets_builtin<"select_count", select_all<kCount>>(Type::kSmall),
    ets_builtin<"internal_select_delete", select_all<kDelete>>(Type::kSmall),
    ets_builtin<"select_replace", select_all<kReplace>>(Type::kSmall),
    ets_builtin<"match", select_next>(),
    ets_builtin<"match", match_all<"$$">>(Type::kList),
    ets_builtin<"match", match_some<"$$">>(),
    ets_builtin<"match_object", select_next>(),
    ets_builtin<"match_object", match_all<"$_">>(Type::kList),
    ets_builtin<"match_object", match_some<"$_">>(),
    builtin<"ets", "match_spec_compile", match_spec_compile>(kImpure, Type::kReference),
    builtin<"ets", "is_compiled_ms", is_compiled_ms>(kReads, Type::kBoolean),
    long_builtin<"ets", "match_spec_run_r", match_spec_run_reversed>(),
    builtin<"erlang", "match_spec_test", match_spec_test>(kImpure, Type::kTuple),
};

}  // namespace

std::span<const Builtin> ets_select_builtins() { return kRows; }

}  // namespace clause
