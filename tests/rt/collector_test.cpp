// The collector, and the roots that it is given: saved frames and the process dictionary.
#include "rt/heap/collector.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <unordered_map>

#include "rt/heap/literals.h"
#include "rt/process/dictionary.h"
#include "rt/process/saved_stack.h"
#include "rt/term/atom.h"
#include "rt/term/bits.h"
#include "rt/term/compare.h"
#include "rt/term/construct.h"
#include "rt/term/number_text.h"
#include "rt/term/print.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

enum class Extent : std::uint8_t { kWhatIsDue, kFull };

// Gives whether the collection was a full one.
bool collect(Heap& heap, std::span<Term> roots, Extent extent = Extent::kWhatIsDue) {
  if (extent == Extent::kFull) heap.request_full_collection();
  Collector collector(heap, /*poisons=*/true);
  collector.visit(roots);
  collector.finish();
  return collector.is_full();
}

bool collect(Heap& heap, Term& root, Extent extent = Extent::kWhatIsDue) {
  return collect(heap, {&root, 1}, extent);
}

Term* first_slot(Term tuple) { return reinterpret_cast<Term*>(tuple.object() + 1); }

// Grows a graph of terms, with sharing and cycles. Equal seeds make equal graphs.
class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  void step() {
    const Term target = any_root();
    if (below(4) == 0 && target.is_tuple() && !target.as_tuple().empty() && !is_literal(target)) {
      heap.store(first_slot(target), new_term());
    } else {
      const Term made = new_term();
      any_root() = made;
    }
  }

  Heap heap;
  std::vector<Term> roots = std::vector<Term>(32, Term::nil());

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  Term& any_root() { return roots[below(roots.size())]; }

  Term new_term() {
    const Term other = any_root();
    switch (below(10)) {
      case 0: return Term::small(static_cast<std::int64_t>(random_()));
      // The raw word of these may look like a pointer or a header.
      case 1: return make_reference(heap, random_());
      case 2: return make_float(heap, std::bit_cast<double>(Word{random_()}));
      case 3: return parse_integer(heap, std::string(20 + below(60), '7'));
      case 4: return other.is_bits() ? slice_of(other) : new_binary();
      case 5: return below(8) == 0 ? make_literal(tuple_of(heap, "literal"_atom)) : new_binary();
      case 6: return new_tuple(below(50) == 0 ? below(3000) : 0);
      case 7: return new_tuple(1 + below(5));
      default: return cons(heap, other, any_root());
    }
  }

  Term new_tuple(std::size_t size) {
    const Unfilled tuple = allocate_tuple(heap, size);
    for (Term& field : tuple.fields) field = any_root();
    return tuple.term;
  }

  Term new_binary() {
    std::string bytes(below(3 * kMaxInlineBits / 8), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return make_binary(heap, bytes);
  }

  Term slice_of(Term bits) {
    const std::size_t offset = below(bit_size(bits) + 1);
    return slice_bits(heap, bits, offset, below(bit_size(bits) - offset + 1));
  }

  std::mt19937 random_;
};

// Whether the graphs have equal contents, and share the same parts.
bool are_alike(std::span<const Term> left_roots, std::span<const Term> right_roots) {
  std::unordered_map<Word, Word> rightward;
  std::unordered_map<Word, Word> leftward;
  std::vector<std::pair<std::span<const Term>, std::span<const Term>>> pending = {{left_roots, right_roots}};
  const auto match = [&](Term left, Term right) {
    if (left.is_immediate() || right.is_immediate()) return left == right;
    const auto [partner, is_new] = rightward.emplace(left.word(), right.word());
    if (!is_new) return partner->second == right.word();
    if (!leftward.emplace(right.word(), left.word()).second) return false;
    if (left.is_cons() && right.is_cons()) {
      pending.emplace_back(cell_slots(left), cell_slots(right));
    } else if (left.is_tuple() && right.is_tuple()) {
      pending.emplace_back(left.as_tuple(), right.as_tuple());
    } else {
      return exactly_equal(left, right);
    }
    return true;
  };
  while (!pending.empty()) {
    const auto [left, right] = pending.back();
    pending.pop_back();
    if (!std::ranges::equal(left, right, match)) return false;
  }
  return true;
}

TEST(Collector, RandomGraphsKeepTheirContentsAndSharing) {
  std::map<bool, int> counts;  // by whether the collection was full
  for (unsigned seed = 0; seed < 20; ++seed) {
    Mutator collected(seed);
    Mutator untouched(seed);
    std::mt19937 random(seed);
    for (int round = 0; round < 30; ++round) {
      for (std::size_t steps = random() % 300; steps != 0; --steps) {
        collected.step();
        untouched.step();
      }
      ++counts[collect(collected.heap, collected.roots, round % 8 == 7 ? Extent::kFull : Extent::kWhatIsDue)];
      ASSERT_TRUE(are_alike(untouched.roots, collected.roots)) << "seed " << seed << ", round " << round;
    }
  }
  EXPECT_GT(counts[false], 100);
  EXPECT_GT(counts[true], 50);
}

TEST(Collector, OnlyAFullCollectionMovesOldTermsAndNoneMovesLiterals) {
  Heap heap;
  const Term literal = make_literal(tuple_of(heap, "a"_atom));
  const Term young = tuple_of(heap, literal);
  Term root = young;
  ASSERT_FALSE(collect(heap, root));
  const Term old = root;
  EXPECT_NE(old, young);
  ASSERT_FALSE(collect(heap, root));
  EXPECT_EQ(root, old);
  ASSERT_TRUE(collect(heap, root, Extent::kFull));
  EXPECT_NE(root, old);
  EXPECT_EQ(root.as_tuple()[0], literal);
}

TEST(Collector, AStoreIntoAnOldObjectKeepsAYoungOne) {
  Heap heap;
  Term root = tuple_of(heap, Term::nil());
  collect(heap, root);
  heap.store(first_slot(root), list_of(heap, "young"_atom, make_float(heap, 1.5)));
  ASSERT_FALSE(collect(heap, root));
  EXPECT_EQ(print_term(root), "{[young,1.5]}");
}

TEST(Collector, OverflowAsksForACollectionAndIsThenFreed) {
  constexpr int kDepth = 1'000'000;
  Budget budget{.left = 100};
  Heap heap(&budget);
  Term root = Term::nil();
  for (int i = 0; i < kDepth; ++i) root = cons(heap, root, Term::small(i));
  EXPECT_TRUE(heap.wants_collection());
  EXPECT_LT(budget.left, 0);

  collect(heap, root);
  EXPECT_FALSE(heap.wants_collection());
  for (int i = kDepth; i-- != 0; root = root.head()) ASSERT_EQ(root.tail(), Term::small(i));
  collect(heap, root, Extent::kFull);
  EXPECT_LT(heap.size_words(), kDepth / 100);
}

TEST(Collector, ASliceOutlivesTheBinaryThatItWasCutFrom) {
  for (const std::size_t size : {kMaxInlineBits / 8, 4 * kMaxInlineBits / 8}) {
    std::string bytes;
    while (bytes.size() < size) bytes += static_cast<char>(bytes.size() * 37);
    Heap arena;
    Heap heap;
    const auto cut = [&](Heap& in) {
      const Term whole = make_binary(in, bytes);
      return tuple_of(in, slice_bits(in, whole, 3, 8 * size - 5), slice_bits(in, whole, 13, 70),
                      slice_bits(in, whole, 8 * size, 0));
    };
    Term root = cut(heap);
    for (const Extent extent : {Extent::kWhatIsDue, Extent::kFull}) {
      collect(heap, root, extent);
      EXPECT_TRUE(exactly_equal(root, cut(arena))) << size;
    }
  }
}

class Buffers : public testing::Test {
 protected:
  static constexpr std::size_t kBytes = 1000;

  ~Buffers() override { buffer_->release(); }

  Term binary_in(Heap& heap) {
    buffer_->retain();
    return adopt_bits(heap, buffer_, 8 * kBytes);
  }

  // The count is a Buffer's first member, and one reference is the test's own.
  std::size_t holders() const { return *reinterpret_cast<const std::atomic<std::size_t>*>(buffer_) - 1; }

 private:
  Buffer* buffer_ = Buffer::create(kBytes);
};

TEST_F(Buffers, AreReleasedWithTheirGeneration) {
  Heap heap;
  binary_in(heap);
  Term root = binary_in(heap);
  ASSERT_EQ(holders(), 2);
  collect(heap, root);
  EXPECT_EQ(holders(), 1);
  collect(heap, root, Extent::kFull);
  EXPECT_EQ(holders(), 1);
  collect(heap, {}, Extent::kFull);
  EXPECT_EQ(holders(), 0);
}

TEST_F(Buffers, AreKeptByALongSliceButNotByAShortOne) {
  Heap heap;
  Term root = slice_bits(heap, binary_in(heap), 8, kMaxInlineBits + 1);
  collect(heap, root);
  EXPECT_EQ(holders(), 1);
  root = slice_bits(heap, root, 0, kMaxInlineBits);
  collect(heap, root, Extent::kFull);
  EXPECT_EQ(holders(), 0);
}

TEST_F(Buffers, AreReleasedWithTheHeap) {
  {
    Heap heap;
    Term old = binary_in(heap);
    collect(heap, old);
    binary_in(heap);
    ASSERT_EQ(holders(), 2);
  }
  EXPECT_EQ(holders(), 0);
}

TEST(Collector, LargeBinariesBringOnACollection) {
  Heap heap;
  allocate_binary(heap, std::size_t{64} << 20);
  EXPECT_TRUE(heap.wants_collection());
}

class SavedFrames : public testing::Test {
 protected:
  // Its values count up from `first`.
  void save(Point& point, std::int64_t first) {
    stack.save(point, [=](std::size_t i) { return Term::small(first + static_cast<std::int64_t>(i)); });
  }

  void expect_pop(const Point& point, std::int64_t first) {
    const SavedStack::Frame frame = stack.pop();
    ASSERT_EQ(&frame.point, &point);
    for (std::uint32_t i = 0; i < point.frame_size; ++i) ASSERT_EQ(frame.values[i], Term::small(first + i));
  }

  SavedStack stack;
  Point none{.frame_size = 0};
  Point pair{.frame_size = 2};
  Point large{.frame_size = 100};
};

TEST_F(SavedFrames, TheInnermostIsSavedFirstAndResumedFirst) {
  save(pair, 10);
  save(large, 20);
  stack.finish_unwinding();
  expect_pop(pair, 10);
  save(none, 0);
  save(pair, 30);
  stack.finish_unwinding();

  std::vector<const Point*> innermost;
  stack.for_each_frame([&](const Point& point, const Term* /*values*/) {
    innermost.push_back(&point);
    return innermost.size() < 2;
  });
  EXPECT_EQ(innermost, (std::vector<const Point*>{&none, &pair}));
  expect_pop(none, 0);
  expect_pop(pair, 30);
  expect_pop(large, 20);
  EXPECT_TRUE(stack.empty());
}

TEST_F(SavedFrames, AMinorCollectionSeesOnlyWhatChanged) {
  save(pair, 10);
  save(large, 20);
  stack.finish_unwinding();
  EXPECT_EQ(stack.take_roots(false).size(), stack.size_words());
  EXPECT_TRUE(stack.take_roots(false).empty());

  // The stack is as high as before, but its top frame is new.
  stack.pop();
  save(pair, 500);
  stack.finish_unwinding();
  EXPECT_TRUE(std::ranges::equal(stack.take_roots(false),
                                 std::array{Term::small(500), Term::small(501), Term::from_pointer(&pair)}));
  stack.pop();
  EXPECT_TRUE(stack.take_roots(false).empty());
  EXPECT_EQ(stack.take_roots(true).size(), stack.size_words());
}

TEST_F(SavedFrames, ADeepStackKeepsItsFramesAsItGrowsAndShrinks) {
  constexpr int kDepth = 200'000;
  for (int i = 0; i < kDepth; ++i) save(pair, i);
  stack.finish_unwinding();
  for (int i = 0; i < kDepth; ++i) {
    if (i % 1000 == 0) stack.take_roots(true);
    expect_pop(pair, i);
  }
  EXPECT_TRUE(stack.empty());
}

TEST(Dictionary, AgreesWithAMapAcrossCollections) {
  Heap heap;
  Dictionary dictionary;
  std::map<std::int64_t, std::int64_t> model;
  std::mt19937 random(1);
  // Made afresh each time, so that equal keys lie at different addresses.
  const auto key_of = [&](std::int64_t n) {
    if (n % 3 == 0) return Term::small(n);
    return n % 3 == 1 ? make_float(heap, static_cast<double>(n - 1))
                      : tuple_of(heap, make_binary(heap, std::to_string(n)));
  };
  const auto expected_at = [&](std::int64_t n) {
    return model.contains(n) ? "{" + std::to_string(model[n]) + "}" : print_term(Term::none());
  };

  for (std::int64_t step = 0; step < 50'000; ++step) {
    const auto n = static_cast<std::int64_t>(random() % (1 + step / 100));
    const std::string previous = expected_at(n);
    ASSERT_EQ(print_term(dictionary.get(key_of(n))), previous) << step;
    if (random() % 3 == 0) {
      ASSERT_EQ(print_term(dictionary.erase(heap, key_of(n))), previous) << step;
      model.erase(n);
    } else {
      ASSERT_EQ(print_term(dictionary.put(heap, key_of(n), tuple_of(heap, Term::small(step)))), previous)
          << step;
      model[n] = step;
    }
    if (random() % 40 == 0)
      collect(heap, dictionary.root(), step % 16 == 0 ? Extent::kFull : Extent::kWhatIsDue);
  }
  EXPECT_EQ(list_length(dictionary.to_list(heap)), model.size());
  dictionary.clear();
  EXPECT_TRUE(dictionary.get(key_of(model.begin()->first)).is_none());
  EXPECT_TRUE(dictionary.to_list(heap).is_nil());
}

}  // namespace
}  // namespace clause
