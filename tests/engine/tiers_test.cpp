// What a program's output cannot show: which tier ran it, and what happened on the way.
#include "tests/engine/system.h"

namespace clause::engine {
namespace {

const ir::Entrance& entrance(System& system, Term name, std::uint32_t arity) {
  return system.procedure({"m"_atom, name, arity}).entrance;
}

std::string run(System& system, const std::string& functions) {
  system.load_text("-module(m). -export([main/0]).\n" + functions);
  return system.run();
}

constexpr const char* kSum = R"(
    main() -> sum(100000, 0).
    sum(0, Total) -> Total;
    sum(N, Total) -> sum(N - 1, Total + N).)";

TEST(Tiering, HotCodeIsOptimisedAndThenLeavesBaselineCode) {
  const Options options = repeatable();
  System system(options);
  EXPECT_EQ(run(system, kSum), "5000050000");
  const ir::Entrance& hot = entrance(system, "sum"_atom, 2);
  EXPECT_NE(hot.optimised.load(), nullptr);
  EXPECT_EQ(hot.compilations.get(), 1);
  EXPECT_EQ(hot.deoptimisations.get(), 0);
  EXPECT_EQ(hot.uses.get(), options.hot_after);
  EXPECT_EQ(entrance(system, "main"_atom, 0).compilations.get(), 0);
}

TEST(Tiering, OneTierAloneNeverUsesTheOther) {
  System baseline(repeatable(Tiers::kBaseline));
  EXPECT_EQ(run(baseline, kSum), "5000050000");
  EXPECT_EQ(entrance(baseline, "sum"_atom, 2).compilations.get(), 0);

  System optimised(repeatable(Tiers::kOptimised));
  EXPECT_EQ(run(optimised, kSum), "5000050000");
  EXPECT_EQ(entrance(optimised, "sum"_atom, 2).procedure->baseline.load(), nullptr);
}

TEST(Deoptimising, AnOverflowAndAnotherTypeGiveTheRightValues) {
  System system(repeatable());
  EXPECT_EQ(run(system, R"(
      main() -> {add(2000, 0), add(2, (1 bsl 60) - 2), add(1, 0.5)}.
      add(0, Total) -> Total;
      add(N, Total) -> add(N - 1, Total + 1).)"),
            "{2000,1152921504606846976,1.5}");
  EXPECT_EQ(entrance(system, "add"_atom, 2).compilations.get(), 1);
  EXPECT_GE(entrance(system, "add"_atom, 2).deoptimisations.get(), 2);
}

// The guard fails within an inlined call, after an effect, while a tuple has not yet been made.
TEST(Deoptimising, RebuildsInlinedFramesAndRepeatsNoEffect) {
  System system(repeatable());
  EXPECT_EQ(run(system, R"(
      main() -> put(turns, 0), loop(2000, 1), {loop(1, 1.5), get(turns)}.
      loop(0, X) -> X;
      loop(N, X) ->
          put(turns, get(turns) + 1),
          {A, B} = scaled({N, X}),
          loop(A - 1, B).
      scaled(Pair) -> {element(1, Pair), element(2, Pair) * element(2, Pair)}.)"),
            "{2.25,2001}");
  EXPECT_GE(entrance(system, "loop"_atom, 2).deoptimisations.get(), 1);
}

TEST(Deoptimising, AGuessThatKeepsFailingIsGivenUp) {
  System system(repeatable());
  EXPECT_EQ(run(system, R"(
      main() -> {add(2000, 0), add(100000, 0.0)}.
      add(0, Total) -> Total;
      add(N, Total) -> add(N - 1, Total + 1).)"),
            "{2000,1.0e5}");
  const ir::Entrance& loop = entrance(system, "add"_atom, 2);
  EXPECT_GE(loop.compilations.get(), 2);
  EXPECT_NE(loop.optimised.load(), nullptr);
  EXPECT_EQ(loop.deoptimisations.get(), 0);
  EXPECT_LT(loop.uses.get(), 2000);
}

TEST(Deoptimising, AFloatIsFoundNotFiniteBeforeItIsComparedWithABignum) {
  System system(repeatable());
  EXPECT_EQ(run(system, R"(
      main() -> loop(2000, 1.0, 1 bsl 70), try loop(1, 0.0, 1 bsl 70) catch error:Reason -> Reason end.
      loop(0, _, _) -> ok;
      loop(N, X, Limit) -> put(last, ratio(X, X, Limit)), loop(N - 1, X, Limit).
      ratio(A, B, Limit) -> X = A / B, {X < Limit, X == Limit, X + 1.0}.)"),
            "badarith");
}

class EachTier : public testing::TestWithParam<Tiers> {};

TEST_P(EachTier, StressCollectsAtEveryCall) {
  const auto collections = [](bool stress) {
    System system(repeatable(GetParam()), {.stress = stress});
    EXPECT_EQ(run(system, R"(
        main() -> turn(2000, {kept, self() =:= self()}).
        turn(0, Kept) -> Kept;
        turn(N, Kept) -> turn(N - 1, Kept).)"),
              "{kept,true}");
    return system.main_process().collection_count;
  };
  EXPECT_EQ(collections(false), 0);
  EXPECT_GE(collections(true), 2000);
}

// build/1 becomes a loop when it is optimised, and total/1 stays a recursion.
TEST_P(EachTier, BodyRecursionGoesTenMillionDeep) {
  System system(repeatable(GetParam()));
  EXPECT_EQ(run(system, R"(
      main() -> List = build(10000000), {hd(List), length(List), total(List)}.
      build(0) -> [];
      build(N) -> [N | build(N - 1)].
      total([]) -> 0;
      total([H | T]) -> H + total(T).)"),
            "{10000000,10000000,50000005000000}");
}

std::string tier_name(const testing::TestParamInfo<Tiers>& tier) {
  return std::array{"Both", "Baseline", "Optimised"}[std::to_underlying(tier.param)];
}

INSTANTIATE_TEST_SUITE_P(, EachTier, testing::Values(Tiers::kBoth, Tiers::kBaseline, Tiers::kOptimised),
                         tier_name);

}  // namespace
}  // namespace clause::engine
