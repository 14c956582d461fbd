// tidy, remove_dead_code, and the points of make_body as copy_entrance shows them.
#include "jit/ir/control_flow.h"

#include "jit/passes/copy_body.h"
#include "tests/ir/ir_text.h"

namespace clause::ir {
namespace {

using Tidy = IrText;
using RemoveDeadCode = IrText;
using MakeBody = IrText;
using CopyEntrance = IrText;

// A counter that ends the loop, and a value that only goes round it.
constexpr std::string_view kLoop = R"(function m:f/1 {
    entry(%n):
      jump -> loop(%n, `[]`)
    loop(%i, %unused):
      %is_done = same %i, `0`
      branch %is_done -> done, again
    done:
      return %i
    again:
      %next = small<subtract> %i, `1`
      %longer = make_cons %i, %unused
      jump -> loop(%next, %longer)
    })";

TEST_F(Tidy, DropsUnreachableBlocksAndJoinsTheRestInOrder) {
  const std::unique_ptr<Graph> graph = graph_of(R"(function m:f/1 {
    entry(%x):
      jump -> second(%x)
    third(%z):
      return %z
    lost:
      jump -> third(`1`)
    second(%y):
      %t = make_tuple %y
      jump -> third(%t)
    })");
  tidy(*graph);
  expect_graph(*graph, R"(function m:f/1 {
    entry(%x):
      %t = make_tuple %x
      return %t
    })");
}

TEST_F(Tidy, SkipsEmptyBlocksAndParametersWithOneValue) {
  expect_pass(tidy, R"(function m:f/1 {
    entry(%x):
      jump -> loop(%x)
    loop(%same):
      %c = is<nil> %same
      branch %c -> empty, again
    empty:
      jump -> done
    done:
      return %same
    again:
      spend
      jump -> loop(%same)
    })",
              R"(function m:f/1 {
    entry(%x):
      jump -> loop
    loop:
      %c = is<nil> %x
      branch %c -> done, again
    done:
      return %x
    again:
      spend
      jump -> loop
    })");
}

TEST_F(Tidy, KeepsParametersThatVaryAndHandlers) {
  expect_unchanged(tidy, kLoop);
  expect_unchanged(tidy, R"(function m:f/1 {
    entry(%x):
      %r = call %x line 1 catch handler
      return %r
    handler:
      %caught = resume
      return %caught
    })");
}

TEST_F(RemoveDeadCode, DropsAValueThatOnlyGoesRoundALoop) {
  expect_pass(remove_dead_code, kLoop, R"(function m:f/1 {
    entry(%n):
      jump -> loop(%n)
    loop(%i):
      %is_done = same %i, `0`
      branch %is_done -> done, again
    done:
      return %i
    again:
      %next = small<subtract> %i, `1`
      jump -> loop(%next)
    })");
}

TEST_F(RemoveDeadCode, KeepsWhatMayRaiseAndWhatFramesHold) {
  expect_pass(remove_dead_code, R"(function m:f/2 {
    entry(%x, %unused):
      %held = make_tuple %x
      %frame = frame<m:f/2#0> %held
      %dropped = make_cons %x, %x
      frame<m:f/2#1> %dropped
      builtin<erlang:abs/1> %x
      builtin<erlang:abs/1> %x state %frame line 1
      checked<add> %x, %x
      checked<divide> %x, %x
      return %x
    })",
              R"(function m:f/2 {
    entry(%x, %unused):
      %held = make_tuple %x
      %frame = frame<m:f/2#0> %held
      builtin<erlang:abs/1> %x state %frame line 1
      checked<divide> %x, %x
      return %x
    })");
}

// The paths that meet at `join` have passed different points only if `work` is a call.
std::string diamond(const std::string& name, const std::string& start, const std::string& work,
                    const std::string& join) {
  return "function " + name + R"( {
    entry(%x):
      enter %x
      )" +
         start + R"(
      %c = is<fun> %x
      branch %c -> work, join
    work:
      )" +
         work + R"(
      jump -> join
    join:
      )" +
         join + R"(
      return %x
    })";
}

TEST_F(MakeBody, AddsAPointWherePathsFromDifferentPointsMeet) {
  expect_graph(*define(diamond("m:f/1", "", "call %x line 1", "")).graph,
               diamond("m:f/1", "resume", "call %x line 1", "resume"));
}

TEST_F(MakeBody, FindsTheSamePointsInItsOwnDump) {
  const std::string dump = print(*define(diamond("m:f/1", "", "call %x line 1", "")).graph);
  EXPECT_EQ(print(*define(dump).graph), dump);
}

TEST_F(MakeBody, AddsNoneWhereThePathsCanBeRepeated) {
  const std::string work = "builtin<erlang:abs/1> %x line 1";
  const Body& body = define(diamond("m:f/1", "", work, ""));
  expect_graph(*body.graph, diamond("m:f/1", "resume", work, ""));
  ASSERT_EQ(body.layout->points.size(), 2);
  EXPECT_FALSE(body.layout->points[1].is_resumable);
  EXPECT_EQ(body.layout->points[1].frame_size, 0);
}

TEST_F(MakeBody, AFrameStartsWithTheValuesOfItsHandler) {
  const Body& body = define(R"(function m:f/3 {
    entry(%for_result, %for_handler, %fun):
      enter %for_result, %for_handler, %fun
      jump -> try
    try:
      call %fun line 1 catch handler
      return %for_result
    handler:
      resume
      return %for_handler
    })");
  const Values& parameters = body.graph->entry()->parameters;
  ASSERT_EQ(body.layout->points.size(), 3);
  EXPECT_EQ(body.layout->points[1].handler, &body.layout->points[2]);
  EXPECT_EQ(body.places[1].values, (std::vector<const Instr*>{parameters[1], parameters[0]}));
  EXPECT_EQ(body.layout->points[1].result_slot, kNoSlot);
  EXPECT_EQ(body.places[2].values, (std::vector<const Instr*>{parameters[1]}));
}

constexpr std::string_view kCallThenBuild = R"(function m:f/2 {
    entry(%x, %unused):
      enter %x, %unused
      %r = call @m:g/0 line 1
      %t = make_tuple %x, %r
      return %t
    })";

TEST_F(CopyEntrance, PointsBecomeFramesOfWhatIsLive) {
  const Procedure& procedure = *as_procedure(define(kCallThenBuild).graph->function);
  expect_graph(*passes::copy_entrance(procedure.entrance, passes::Speculation::kNone), R"(function m:f/2 {
    entry(%x, %unused):
      enter %x, %unused
      %start = frame<m:f/2#0> %x
      checkpoint state %start
      %waiting = frame<m:f/2#1> %x
      %r = call @m:g/0 state %waiting line 1
      checkpoint %r state %waiting
      %t = make_tuple %x, %r
      return %t
    })");
}

TEST_F(CopyEntrance, APointTakesItsFrameAndAResult) {
  expect_graph(
      *passes::copy_entrance(define(kCallThenBuild).layout->points[1].entrance, passes::Speculation::kNone),
      R"(function m:f/2 resumes m:f/2#1 {
    entry(%x, %r):
      %waiting = frame<m:f/2#1> %x
      checkpoint %r state %waiting
      %t = make_tuple %x, %r
      return %t
    })");
}

TEST_F(CopyEntrance, ABlockThatNeverRanDeoptimises) {
  Body& body = define(R"(function m:f/1 {
    entry(%x):
      enter %x
      %c = is<nil> %x
      branch %c -> hot, cold
    hot:
      return %x
    cold:
      %r = call %x line 1
      return %r
    })");
  body.layout->block_counts[body.graph->blocks[2]->id].set(0);
  expect_graph(*passes::copy_entrance(as_procedure(body.graph->function)->entrance,
                                      passes::Speculation::kTypesAndPaths),
               R"(function m:f/1 may_speculate omits_cold_paths {
    entry(%x):
      enter %x
      %start = frame<m:f/1#0> %x
      checkpoint state %start
      %c = is<nil> %x
      branch %c -> hot, cold
    hot:
      return %x
    cold: frequency 0
      deoptimise
    })");
}

}  // namespace
}  // namespace clause::ir
