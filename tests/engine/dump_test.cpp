// The dumps of real code parse back, and hold all that the passes read.
#include <map>
#include <set>

#include "jit/ir/invented_names.h"
#include "jit/ir/printer.h"
#include "jit/ir/verifier.h"
#include "jit/passes/pipeline.h"
#include "tests/engine/system.h"

namespace clause::engine {
namespace {

using passes::Speculation;

// Checks the round trip, then calls `use` with the graph that was read.
void reread(const std::string& text, const std::function<void(ir::Graph&)>& use = nullptr) {
  ir::InventedNames names;
  const auto graphs = ir::parse(text, names);
  ASSERT_TRUE(graphs) << graphs.error().render() << "\n" << text;
  ir::Graph& graph = *graphs->at(0);
  ASSERT_EQ(ir::verify(graph), std::nullopt) << text;
  ASSERT_EQ(ir::print(graph), text);
  if (use) use(graph);
}

template <typename Visit>
void for_each_procedure(const StoredModule& module, Visit visit) {
  for (ir::Procedure& procedure : module.procedures()) {
    module.body_of(procedure);
    visit(procedure);
  }
}

passes::PipelineOptions pipeline(Speculation speculation) {
  return {.speculation = speculation,
          .callees = {[](ir::Procedure& callee) { return callee.body.load(); }},
          .verifies = true};
}

void expect_round_trips(const StoredModule& module, Speculation speculation) {
  for_each_procedure(
      module, [](const ir::Procedure& procedure) { reread(ir::print(*procedure.body.load()->graph)); });
  for_each_procedure(module, [&](const ir::Procedure& procedure) {
    reread(ir::print(*passes::optimise(procedure.entrance, pipeline(speculation))));
    for (const ir::ResumePoint& point : procedure.layout.load()->points) {
      if (point.entrance.uses.get() != 0)
        reread(ir::print(*passes::optimise(point.entrance, pipeline(speculation))));
    }
  });
}

TEST(Dumps, OfTheConformanceCasesRoundTrip) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(CLAUSE_CONFORMANCE_FOLDER "/language")) {
    if (entry.path().extension() != ".erl") continue;
    System system(repeatable());
    expect_round_trips(system.load_file(entry.path()), Speculation::kNone);
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Dumps, OfProfiledLibraryCodeRoundTrip) {
  System system(repeatable(Tiers::kBaseline));
  system.load_text(R"erl(
      -module(m). -export([main/0]).
      main() ->
          Pairs = lists:sort(lists:map(fun(N) -> {N rem 7, N / 3} end, lists:seq(1, 20000))),
          Map = maps:map(fun(_, V) -> base64:encode(float_to_binary(V)) end, maps:from_list(Pairs)),
          Text = io_lib:format("~p ~.2f", [Map, 1.5]),
          lists:last(string:lexemes(string:uppercase(lists:flatten(Text)), " ")).)erl");
  ASSERT_EQ(system.run(), "\"1.50\"");
  for (const Term name : {"m"_atom, "lists"_atom, "maps"_atom, "base64"_atom, "string"_atom,
                          "io_lib_format"_atom, "io_lib_pretty"_atom}) {
    expect_round_trips(system.module(name), Speculation::kTypesAndPaths);
  }
}

// This fails if a pass comes to read something that the printer leaves out.
TEST(Dumps, GiveAPassTheSameInputAsTheGraphDid) {
  System system(repeatable(Tiers::kBaseline));
  const StoredModule& module = system.load_text(R"(
      -module(m). -export([main/0]).
      -record(point, {x, y}).
      main() ->
          Points = [#point{x = N, y = N / 2} || N <- [1, 2, 3]],
          {map(fun norm/1, Points), guarded(Points), bytes(<<1, 2>>, #{count => 0, sum => 0})}.
      map(_, []) -> [];
      map(F, [H | T]) -> [F(H) | map(F, T)].
      norm(#point{x = X, y = Y} = P) -> P#point{y = Y * Y + X * X}.
      guarded([]) -> [];
      guarded([H | T]) -> try [H | guarded(T)] catch _:_ -> [] end.
      bytes(<<B, Rest/binary>>, #{sum := Sum} = M) -> bytes(Rest, M#{sum := Sum + B});
      bytes(<<>>, M) -> M.)");
  ASSERT_NE(system.run(), "failed");

  const std::map<std::string_view, void (*)(ir::Graph&)> replayed = {
      {"simplify", passes::simplify},
      {"open-lists", passes::open_lists},
      {"form-loops", passes::form_loops},
      {"assign-checkpoints", passes::assign_checkpoints},
      {"merge-finite-checks", passes::merge_finite_checks},
      {"virtualise-objects", passes::virtualise_objects}};
  std::set<std::string_view> compared;
  std::string before;
  passes::PipelineOptions options = pipeline(Speculation::kTypesAndPaths);
  options.observe = [&](std::string_view pass, const ir::Graph& after) {
    const std::string input = std::exchange(before, ir::print(after));
    if (!replayed.contains(pass)) return;
    reread(input, [&](ir::Graph& graph) {
      replayed.at(pass)(graph);
      EXPECT_EQ(ir::print(graph), before) << pass << " of\n" << input;
      compared.insert(pass);
    });
  };
  for_each_procedure(module,
                     [&](const ir::Procedure& procedure) { passes::optimise(procedure.entrance, options); });
  EXPECT_EQ(compared.size(), replayed.size());
}

}  // namespace
}  // namespace clause::engine
