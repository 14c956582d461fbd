// The passes other than simplify.
#include "jit/passes/passes.h"

#include "tests/ir/ir_text.h"

namespace clause::ir {
namespace {

using namespace passes;

// A variant of a text, with the first `part` replaced.
std::string with(std::string_view text, std::string_view part, std::string_view replacement) {
  return std::string(text).replace(text.find(part), part.size(), replacement);
}

class InlineCalls : public IrText {
 protected:
  InlineCalls() {
    define(R"(function m:wrap/1 {
      entry(%x):
        enter %x
        %t = make_tuple %x
        return %t
      })");
  }

  // The pass, which must say that it did or did not inline.
  static Pass inlines(bool does) {
    return [does](Graph& graph) {
      EXPECT_EQ(inline_calls(graph, {[](Procedure& callee) { return callee.body.load(); }}), does);
    };
  }
};

constexpr std::string_view kCall = R"(function m:f/1 {
    entry(%x):
      %caller = frame<m:f/1#1>
      %r = call @m:wrap/1, %x state %caller line 1
      %list = make_cons %r, `[]`
      return %list
    })";

TEST_F(InlineCalls, TheCalleesFramesLieWithinTheCallers) {
  expect_pass(inlines(true), kCall, R"(function m:f/1 {
    entry(%x):
      %caller = frame<m:f/1#1>
      spend
      %callee = frame<m:wrap/1#0> %x state %caller
      checkpoint state %callee
      %t = make_tuple %x
      %list = make_cons %t, `[]`
      return %list
    })");
}

TEST_F(InlineCalls, TheCalleesTailCallReturnsOneLevelDeeper) {
  define(R"(function m:pass_on/1 {
    entry(%x):
      enter %x
      tail_call @m:wrap/1, %x
    })");
  expect_pass(inlines(true), with(kCall, "wrap", "pass_on"), R"(function m:f/1 {
    entry(%x):
      %caller = frame<m:f/1#1>
      spend
      %callee = frame<m:pass_on/1#0> %x state %caller
      checkpoint state %callee
      %r = call @m:wrap/1, %x state %caller line 0 depth 1
      %list = make_cons %r, `[]`
      return %list
    })");
}

constexpr std::string_view kRemoteCall = R"(function n:f/1 may_speculate {
    entry(%x):
      %target = export_target<m:wrap/1>
      tail_call %target, %x
    })";

constexpr std::string_view kGuardedCopy = R"(function n:f/1 may_speculate {
    entry(%x):
      %target = export_target<m:wrap/1>
      %c = same %target, @m:wrap/1
      guard %c
      spend
      %callee = frame<m:wrap/1#0> %x
      checkpoint state %callee
      %t = make_tuple %x
      return %t
    })";

TEST_F(InlineCalls, ACalleeThatMayChangeIsGuarded) {
  expect_pass(inlines(true), kRemoteCall, kGuardedCopy);
  const std::string fun_call = with(kRemoteCall, "export_target<m:wrap/1>", "field<0> %x");
  expect_pass(inlines(true), with(fun_call, "%target, %x", "%target, %x, %x callee m:wrap/1"),
              with(kGuardedCopy, "export_target<m:wrap/1>", "field<0> %x"));
  expect_unchanged(inlines(false), fun_call);
  expect_unchanged(inlines(false), with(kRemoteCall, "may_speculate", ""));
}

TEST_F(InlineCalls, LeavesLoopsDeepCallsAndCalleesWithoutCode) {
  define(R"(function m:loop/1 {
    entry(%x):
      enter %x
      tail_call @m:loop/1, %x
    })");
  expect_unchanged(inlines(false), with(kCall, "wrap", "loop"));
  expect_unchanged(inlines(false), with(kCall, "line 1", "line 1 depth 100"));
  expect_unchanged(inlines(false), with(kCall, "wrap", "unknown"));
}

using OpenLists = IrText;

constexpr std::string_view kBodyRecursion = R"(function m:f/2 {
    entry(%a, %b):
      enter %a, %b
      %waiting = frame<m:f/2#1> %a, %b
      %rest = call @m:f/2, %b, %a state %waiting line 1
      checkpoint %rest state %waiting
      %second = make_cons %b, %rest
      %first = make_cons %a, %second
      return %first
    })";

TEST_F(OpenLists, AddsTheHeadsInOrderBeforeATailCall) {
  expect_pass(open_lists, kBodyRecursion, R"(function m:f/2 {
    entry(%a, %b):
      enter %a, %b
      %waiting = frame<m:f/2#1> %a, %b
      extend_list<m:f/2#1> %a
      extend_list<m:f/2#1> %b
      tail_call @m:f/2, %b, %a
    })");
}

TEST_F(OpenLists, LeavesACallWhoseResultOrFrameIsNeeded) {
  expect_unchanged(open_lists, with(kBodyRecursion, "make_cons %b", "make_cons %rest"));
  expect_unchanged(open_lists, with(kBodyRecursion, "return", "call %a state %waiting line 2 \n return"));
  expect_unchanged(open_lists, with(kBodyRecursion, "#1>", "#2 catch #3>"));
}

TEST_F(OpenLists, LeavesCallsThatCannotBecomeALoop) {
  expect_unchanged(open_lists, with(kBodyRecursion, "@m:f/2", "@m:g/2"));
  expect_unchanged(open_lists, with(kBodyRecursion, "{", "resumes m:f/2#0 {"));
}

using FormLoops = IrText;

constexpr std::string_view kTailRecursion = R"(function m:f/2 {
    entry(%list, %constant):
      enter %list, %constant
      %c = is<cons> %list
      branch %c -> again, done
    again:
      %tail = cell<1> %list
      tail_call @m:f/2, %tail, %constant
    done:
      return %constant
    })";

TEST_F(FormLoops, TheLoopSpendsAReductionAndCarriesWhatChanges) {
  expect_pass(form_loops, kTailRecursion, R"(function m:f/2 {
    entry(%first, %constant):
      jump -> loop(%first)
    loop(%list):
      enter %list, %constant
      %c = is<cons> %list
      branch %c -> again, done
    again:
      %tail = cell<1> %list
      jump -> loop(%tail)
    done:
      return %constant
    })");
}

TEST_F(FormLoops, LeavesOtherCalls) {
  expect_unchanged(form_loops, with(kTailRecursion, "@m:f/2", "@m:g/2"));
  expect_unchanged(form_loops, with(kTailRecursion, "@m:f/2", "@export m:f/2"));
  expect_unchanged(form_loops, with(kTailRecursion, "{", "resumes m:f/2#1 {"));
  expect_unchanged(form_loops, kBodyRecursion);
}

using AssignCheckpoints = IrText;

TEST_F(AssignCheckpoints, AnEarlierCheckpointStandsInForALaterOne) {
  expect_pass(assign_checkpoints, R"(function m:f/1 {
    entry(%x):
      %early = frame<m:f/1#0> %x
      checkpoint state %early
      %t = make_tuple %x
      %late = frame<m:g/1#0> %t
      checkpoint state %late
      %sum = checked<add> %x, `1`
      return %sum
    })",
              R"(function m:f/1 {
    entry(%x):
      %early = frame<m:f/1#0> %x
      %back = checkpoint state %early
      %sum = checked<add> %x, `1` state %back
      return %sum
    })");
}

TEST_F(AssignCheckpoints, NoGuardRepeatsAnEffect) {
  constexpr std::string_view kText = R"(function m:f/1 {
    entry(%x):
      %early = frame<m:f/1#0> %x
      %before = checkpoint state %early
      %c = is<fun> %x
      guard %c
      branch %c -> effect, join
    effect:
      extend_list<m:f/1#1> %x
      jump -> join
    join:
      %late = frame<m:f/1#2> %x
      %after = checkpoint state %late
      deoptimise
    })";
  const std::string assigned =
      with(with(kText, "guard %c", "guard %c state %before"), "deoptimise", "deoptimise state %after");
  expect_pass(assign_checkpoints, kText, assigned);
  const auto calling = [](std::string_view text) {
    return with(text, "extend_list<m:f/1#1> %x", "call %x line 1");
  };
  expect_pass(assign_checkpoints, calling(kText), calling(assigned));
}

TEST_F(AssignCheckpoints, LeavesTheFramesOfCalls) { expect_unchanged(assign_checkpoints, kCall); }

using MergeFiniteChecks = IrText;

constexpr std::string_view kTwoChecks = R"(function m:f/1 {
    entry(%x):
      %frame = frame<m:f/1#0> %x
      %back = checkpoint state %frame
      %real = unbox_float %x
      %square = real<multiply> %real, %real
      %square_fits = is_finite %square
      guard %square_fits state %back
      %result = real<divide> %square, %real
      %result_fits = is_finite %result
      guard %result_fits state %back
      %boxed = box_float %result
      return %boxed
    })";

TEST_F(MergeFiniteChecks, AnInfiniteDividendShowsInTheQuotient) {
  expect_pass(
      merge_finite_checks, kTwoChecks,
      with(with(kTwoChecks, "%square_fits = is_finite %square", ""), "guard %square_fits state %back", ""));
}

TEST_F(MergeFiniteChecks, AnInfiniteDivisorDoesNot) {
  expect_unchanged(merge_finite_checks, with(kTwoChecks, "%square, %real", "%real, %square"));
}

TEST_F(MergeFiniteChecks, ACheckIsNotPutOffPastACallOrToAnotherCheckpoint) {
  expect_unchanged(merge_finite_checks, with(kTwoChecks, "%result =", "call %x line 1 \n %result ="));
  expect_unchanged(merge_finite_checks,
                   with(kTwoChecks, "guard %result_fits state %back",
                        "%other = checkpoint state %frame \n guard %result_fits state %other"));
}

using VirtualiseObjects = IrText;

constexpr std::string_view kHeldByAFrame = R"(function m:f/1 {
    entry(%x):
      %inner = make_cons %x, %x
      %outer = make_tuple %inner
      %frame = frame<m:f/1#1> %outer
      %r = call %x state %frame line 1
      return %r
    })";

TEST_F(VirtualiseObjects, AnObjectIsVirtualUnlessItEscapes) {
  const std::string outer_is_virtual = with(kHeldByAFrame, "make_tuple", "virtual make_tuple");
  expect_pass(virtualise_objects, kHeldByAFrame, with(outer_is_virtual, "make_cons", "virtual make_cons"));
  expect_pass(virtualise_objects, with(kHeldByAFrame, "return %r", "return %inner"),
              with(outer_is_virtual, "return %r", "return %inner"));
}

TEST_F(VirtualiseObjects, WhatEscapesTakesItsFieldsAlong) {
  expect_unchanged(virtualise_objects, with(kHeldByAFrame, "return %r", "return %outer"));
  expect_unchanged(virtualise_objects, with(kHeldByAFrame, "call %x", "call %x, %outer"));
  expect_unchanged(virtualise_objects,
                   with(kHeldByAFrame, "return %r", "jump -> next(%outer) \n next(%y): \n return %y"));
}

}  // namespace
}  // namespace clause::ir
