// The passes that keep objects out of the heap.
#include "jit/passes/passes.h"
#include "tests/ir/ir_text.h"

namespace clause::ir {
namespace {

using namespace passes;

class SplitParameters : public IrText {
 protected:
  static Pass splits(bool does) {
    return [does](Graph& graph) {
      EXPECT_EQ(split_parameters(graph), does);
      if (does) simplify(graph);
    };
  }
};

TEST_F(SplitParameters, TuplesThatMeetTravelAsTheirElements) {
  expect_pass(splits(true), R"(function m:f/2 {
    entry(%x, %y):
      %c = is<small> %x
      branch %c -> left, right
    left:
      %t = make_tuple %x, %y
      jump -> meet(%t)
    right:
      jump -> meet(`{a,b}`)
    meet(%pair):
      %second = element<1> %pair
      return %second
    })",
              R"(function m:f/2 {
    entry(%x, %y):
      %c = is<small> %x
      branch %c -> left, right
    left:
      jump -> meet(%y)
    right:
      jump -> meet(`b`)
    meet(%second):
      return %second
    })");
}

TEST_F(SplitParameters, LeavesAParameterThatMayBeAnythingElse) {
  expect_unchanged(splits(false), R"(function m:f/2 {
    entry(%x, %y):
      %c = is<small> %x
      branch %c -> left, right
    left:
      %t = make_tuple %x, %y
      jump -> meet(%t)
    right:
      jump -> meet(`{a,b,c}`)
    meet(%either):
      return %either
    })");
}

constexpr std::string_view kFloatLoop = R"( {
    entry(%start):
      jump -> loop(%start)
    loop(%x):
      enter %x
      %frame = frame<m:f/1#0> %x
      %here = checkpoint state %frame
      %is_float = is<float> %x
      guard %is_float
      %real = unbox_float %x
      %negated = real<negate> %real
      %next = box_float %negated
      jump -> loop(%next)
    })";

TEST_F(SplitParameters, ALoopGuardsItsFloatOnceAndKeepsItUnboxed) {
  expect_pass(splits(true), "function m:f/1 may_speculate omits_cold_paths" + std::string(kFloatLoop),
              R"(function m:f/1 may_speculate omits_cold_paths {
    entry(%start):
      %first_frame = frame<m:f/1#0> %start
      %first = checkpoint state %first_frame
      %is_float = is<float> %start
      guard %is_float
      %start_real = unbox_float %start
      %start_word = real_to_word %start_real
      jump -> loop(%start_word)
    loop(%word):
      %real = word_to_real %word
      %x = box_float %real
      enter %x
      %frame = frame<m:f/1#0> %x
      %here = checkpoint state %frame
      %negated = real<negate> %real
      %next = real_to_word %negated
      jump -> loop(%next)
    })");
}

TEST_F(SplitParameters, AddsNoGuardToACarefulVersion) {
  expect_unchanged(splits(false), "function m:f/1 may_speculate" + std::string(kFloatLoop));
}

using SinkObjects = IrText;

TEST_F(SinkObjects, AnObjectMovesToTheRareBlockWithItsFields) {
  expect_pass(sink_objects, R"(function m:f/1 {
    entry(%x):
      %inner = make_cons %x, `[]`
      %outer = make_tuple %inner
      %c = is<small> %x
      branch %c -> often, rarely
    often:
      return %x
    rarely: frequency 0.1
      return %outer
    })",
              R"(function m:f/1 {
    entry(%x):
      %c = is<small> %x
      branch %c -> often, rarely
    often:
      return %x
    rarely: frequency 0.1
      %inner = make_cons %x, `[]`
      %outer = make_tuple %inner
      return %outer
    })");
}

TEST_F(SinkObjects, AnObjectThatEveryPathNeedsStays) {
  expect_unchanged(sink_objects, R"(function m:f/1 {
    entry(%x):
      %t = make_tuple %x
      %c = is<small> %x
      branch %c -> left, right
    left: frequency 0.5
      return %t
    right: frequency 0.5
      tail_call %x, %t
    })");
}

}  // namespace
}  // namespace clause::ir
