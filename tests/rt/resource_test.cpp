// A resource lives exactly as long as its copies, wherever they are.
#include "rt/term/resource.h"

#include <gtest/gtest.h>

#include <memory>

#include "rt/heap/collector.h"
#include "rt/heap/literals.h"
#include "rt/process/message.h"
#include "rt/term/compare.h"
#include "rt/term/construct.h"
#include "rt/term/copy.h"
#include "rt/term/hash.h"

namespace clause {
namespace {

constexpr Word kNumber = 12345;

struct Probe final : Resource {
  explicit Probe(std::shared_ptr<int> shared) : token(std::move(shared)) {}
  std::shared_ptr<int> token;
};

struct Other final : Resource {};

class ResourceTest : public testing::Test {
 protected:
  Term make(Heap& heap, std::size_t weight_bytes = 0) {
    const auto token = std::make_shared<int>();
    watched_ = token;
    return make_resource<Probe>(heap, kNumber, weight_bytes, token);
  }
  bool is_alive() const { return !watched_.expired(); }

 private:
  std::weak_ptr<int> watched_;
};

void collect(Heap& heap, std::span<Term> roots) {
  Collector collector(heap, /*poisons=*/true);
  collector.visit(roots);
  collector.finish();
}

TEST_F(ResourceTest, SurvivesCollectionsUntilItIsGarbage) {
  Heap heap;
  Term root = tuple_of(heap, make(heap));
  const Probe* const probe = resource_of<Probe>(root.as_tuple()[0]);
  for (int round = 0; round < 3; ++round) {
    collect(heap, {&root, 1});
    ASSERT_TRUE(is_alive());
    EXPECT_EQ(resource_of<Probe>(root.as_tuple()[0]), probe);
    heap.request_full_collection();
  }
  collect(heap, {});
  EXPECT_FALSE(is_alive());
}

TEST_F(ResourceTest, TravelsThroughAMessage) {
  Message::Pointer message;
  {
    Heap sender;
    const Term resource = make(sender);
    Letter letter{};
    letter.term = tuple_of(sender, resource, resource);
    message = Message::copy_of(letter);
  }
  ASSERT_TRUE(is_alive());
  {
    Heap receiver;
    const Term copy = copy_term(message->letter.term, receiver);
    message.reset();
    ASSERT_TRUE(is_alive());
    EXPECT_EQ(copy.as_tuple()[1].reference_number(), kNumber);
    EXPECT_NE(resource_of<Probe>(copy.as_tuple()[1]), nullptr);
  }
  EXPECT_FALSE(is_alive());
}

TEST_F(ResourceTest, ALiteralKeepsIt) {
  Term literal = Term::nil();
  {
    Heap heap;
    literal = make_literal(make(heap));
  }
  ASSERT_TRUE(is_alive());
  EXPECT_NE(resource_of<Probe>(literal), nullptr);
}

TEST_F(ResourceTest, IsTheReferenceWithItsNumber) {
  Heap heap;
  const Term resource = make(heap);
  const Term plain = make_reference(heap, kNumber);
  EXPECT_TRUE(resource.is_reference());
  EXPECT_TRUE(exactly_equal(resource, plain));
  EXPECT_TRUE(exactly_equal(tuple_of(heap, plain), tuple_of(heap, resource)));
  EXPECT_FALSE(exactly_equal(resource, make_reference(heap, kNumber + 1)));
  EXPECT_EQ(hash_term(resource), hash_term(plain));
  EXPECT_EQ(resource_of<Probe>(plain), nullptr);
  EXPECT_EQ(resource_of<Other>(resource), nullptr);
}

TEST_F(ResourceTest, WeightBringsACollection) {
  Heap heap;
  make(heap);
  EXPECT_FALSE(heap.wants_collection());
  make(heap, std::size_t{1} << 24);
  EXPECT_TRUE(heap.wants_collection());
}

}  // namespace
}  // namespace clause
