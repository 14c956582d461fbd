#include "jit/passes/passes.h"
#include "tests/ir/ir_text.h"

namespace clause::ir {
namespace {

// The texts are the blocks of a function whose parameters are %x and %y.
class Simplify : public IrText {
 protected:
  void expect_simplified(const std::string& before, const std::string& after) {
    expect_pass(passes::simplify, header_ + before + "\n}", header_ + after + "\n}");
  }
  void expect_kept(const std::string& text) { expect_simplified(text, text); }
  void allow_speculation() { header_ = "function m:f/2 may_speculate {\nentry(%x, %y):\n"; }

 private:
  std::string header_ = "function m:f/2 {\nentry(%x, %y):\n";
};

TEST_F(Simplify, FoldsConstantsThroughObjectsAndBranches) {
  expect_simplified(R"(
      %two = element<1> `{a,2}`
      %six = builtin<erlang:'*'/2> %two, `3` line 1
      %c = less %six, `7`
      branch %c -> yes, no
    yes:
      %list = make_cons %six, `[]`
      return %list
    no:
      return %x)",
                    "return `[6]`");
}

TEST_F(Simplify, KeepsAConstantOperationThatRaises) {
  expect_kept("%r = builtin<erlang:'div'/2> `1`, `0` line 1 \n return %r");
}

TEST_F(Simplify, ReadsFieldsFromTheInstructionThatMadeTheObject) {
  expect_simplified(R"(
      %cell = make_cons %x, %y
      %tuple = make_tuple `tag`, %cell
      %inner = element<1> %tuple
      %tail = cell<1> %inner
      %size = tuple_size %tuple
      tail_call @m:g/2, %tail, %size)",
                    "tail_call @m:g/2, %y, `2`");
}

TEST_F(Simplify, MergesUpdatesAndReadsThroughThem) {
  expect_simplified(R"(
      %first = update_tuple<3> %x, `0`, `old`, `1`, %y
      %second = update_tuple<3> %first, `0`, `new`
      %updated = element<1> %second
      %other = element<2> %second
      tail_call @m:g/3, %second, %updated, %other)",
                    R"(
      %both = update_tuple<3> %x, `1`, %y, `0`, `new`
      %other = element<2> %x
      tail_call @m:g/3, %both, %y, %other)");
}

TEST_F(Simplify, SharesEqualValues) {
  expect_simplified(R"(
      %a = builtin<erlang:map_size/1> %x line 1
      %b = builtin<erlang:map_size/1> %x line 2
      tail_call @m:g/2, %a, %b)",
                    R"(
      %a = builtin<erlang:map_size/1> %x line 1
      tail_call @m:g/2, %a, %a)");
}

TEST_F(Simplify, SharesNeitherEffectsNorReadsNorValuesOfAnotherPath) {
  expect_kept(R"(
      %a = builtin<erlang:whereis/1> %x line 1
      %b = builtin<erlang:whereis/1> %x line 1
      %c = builtin<erlang:make_ref/0> line 1
      %d = builtin<erlang:make_ref/0> line 1
      tail_call @m:g/4, %a, %b, %c, %d)");
  expect_kept(R"(
      %c = is<nil> %y
      branch %c -> yes, no
    yes:
      %a = make_tuple %x
      return %a
    no:
      %b = make_tuple %x
      return %b)");
}

TEST_F(Simplify, LearnsTypesFromBothSidesOfABranch) {
  expect_simplified(R"(
      %c = is<number> %x
      branch %c -> yes, no
    yes:
      %is_atom = is<atom> %x
      %a = to_boolean %is_atom
      return %a
    no:
      %is_float = is<float> %x
      %b = select %is_float, %x, %y
      return %b)",
                    R"(
      %c = is<number> %x
      branch %c -> yes, no
    yes:
      return `false`
    no:
      return %y)");
}

TEST_F(Simplify, ForgetsWhatABranchShowedWhereThePathsMeet) {
  expect_kept(R"(
      %c = is<small> %x
      branch %c -> yes, join
    yes:
      spend
      jump -> join
    join:
      %again = is<number> %x
      %r = to_boolean %again
      return %r)");
}

TEST_F(Simplify, DoesNotTakeALoopParameterForItsFirstValue) {
  expect_kept(R"(
      jump -> loop(`0`)
    loop(%i):
      %c = is<small> %i
      branch %c -> again, done
    again:
      jump -> loop(%x)
    done:
      return %i)");
}

TEST_F(Simplify, DropsTheCasesThatATypeRulesOut) {
  expect_simplified(R"(
      %size = tuple_size %x
      switch %size -> `a`: atom, `1`: one, other
    atom:
      return %x
    one:
      return %size
    other:
      return %y)",
                    R"(
      %size = tuple_size %x
      %c = same %size, `1`
      branch %c -> one, other
    one:
      return `1`
    other:
      return %y)");
}

TEST_F(Simplify, ComparesWordsOnlyWhereThatDecides) {
  expect_simplified("%c = loosely_equal %x, `a` \n %r = to_boolean %c \n return %r",
                    "%c = same %x, `a` \n %r = to_boolean %c \n return %r");
  expect_kept("%c = loosely_equal %x, `1` \n %r = to_boolean %c \n return %r");
  expect_kept("%c = equal %x, `{a}` \n %r = to_boolean %c \n return %r");
}

TEST_F(Simplify, ABranchToDeoptimiseIsAGuard) {
  expect_simplified(R"(
      %c = is<cons> %x
      branch %c -> cold, hot
    cold:
      deoptimise
    hot:
      return %x)",
                    R"(
      %c = is<cons> %x
      %not = not %c
      guard %not
      return %x)");
}

TEST_F(Simplify, NothingFollowsAGuardThatAlwaysFails) {
  expect_simplified(R"(
      %large = update_tuple<9> %x, `8`, %y
      %size = tuple_size %large
      %is_pair = same %size, `2`
      guard %is_pair
      %pair = update_tuple<2> %large, `0`, %y
      return %pair)",
                    "deoptimise");
}

TEST_F(Simplify, ArithmeticSeenOnSmallsIsGuardedOnce) {
  allow_speculation();
  expect_simplified(R"(
      %sum = builtin<erlang:'+'/2> %x, `1` line 1 seen<small,small> gave<small>
      %bits = builtin<erlang:'band'/2> %sum, %x line 1 seen<small,small> gave<small>
      return %bits)",
                    R"(
      %c = is<small> %x
      guard %c
      %sum = checked<add> %x, `1`
      %bits = small<and> %sum, %x
      return %bits)");
}

TEST_F(Simplify, FloatsStayUnboxedBetweenOperations) {
  allow_speculation();
  expect_simplified(R"(
      %square = builtin<erlang:'*'/2> %x, %x line 1 seen<float,float> gave<float>
      %sum = builtin<erlang:'+'/2> %square, %x line 1 seen<float,float> gave<float>
      return %sum)",
                    R"(
      %c = is<float> %x
      guard %c
      %real = unbox_float %x
      %square = real<multiply> %real, %real
      %square_fits = is_finite %square
      guard %square_fits
      %sum = real<add> %square, %real
      %sum_fits = is_finite %sum
      guard %sum_fits
      %boxed = box_float %sum
      return %boxed)");
}

TEST_F(Simplify, AMapSeenWithFixedKeysIsReadLikeARecord) {
  allow_speculation();
  expect_simplified("%r = builtin<maps:get/2> `b`, %x line 1 map_keys `{a,b}` \n return %r", R"(
      %is_map = is<map> %x
      guard %is_map
      %has_size = is_flat_map_of_size<2> %x
      guard %has_size
      %keys = field<0> %x
      %key = element<1> %keys
      %is_there = same %key, `b`
      guard %is_there
      %r = field<2> %x
      return %r)");
}

TEST_F(Simplify, AssumesNothingWithoutLeaveOrAfterAFailure) {
  expect_kept("%r = builtin<erlang:'+'/2> %x, %y line 1 seen<small,small> gave<small> \n return %r");
  allow_speculation();
  expect_kept("%r = builtin<erlang:'+'/2> %x, %y line 1 seen<small,small> gave<small|none> \n return %r");
}

}  // namespace
}  // namespace clause::ir
