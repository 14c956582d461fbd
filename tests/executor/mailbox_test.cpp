// Mailbox against a plain vector.
#include "rt/process/mailbox.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace clause {
namespace {

// Messages are the integers in the order of their arrival.
class MailboxModel : public testing::TestWithParam<unsigned> {
 protected:
  static std::vector<std::int64_t> numbers(std::span<const Term> messages) {
    std::vector<std::int64_t> all;
    for (const Term message : messages) all.push_back(message.as_small());
    return all;
  }

  std::size_t below(std::size_t limit) { return random() % limit; }

  void append() {
    mailbox.append(Term::small(next));
    model.push_back(next++);
  }

  // Looks at `count` messages from `position` on, and takes the next if there is one.
  void take_after(std::size_t position, std::size_t count) {
    for (; count != 0 && position < model.size(); --count, mailbox.skip()) {
      ASSERT_EQ(mailbox.peek().as_small(), model[position++]);
    }
    if (position == model.size()) {
      ASSERT_TRUE(mailbox.peek().is_none());
      mailbox.restart();
      return;
    }
    ASSERT_EQ(mailbox.peek().as_small(), model[position]);
    mailbox.take();
    model.erase(model.begin() + static_cast<std::ptrdiff_t>(position));
  }

  // It may look at older messages than it must, but may skip none that came after the reference.
  void take_by_reference() {
    const std::size_t reference = made_before.size() - below(std::min<std::size_t>(made_before.size(), 4));
    mailbox.skip_older_than(reference);
    const std::int64_t first = mailbox.peek().is_none() ? next : mailbox.peek().as_small();
    const auto at = std::ranges::lower_bound(model, first);
    ASSERT_TRUE(at <= std::ranges::lower_bound(model, made_before[reference - 1]));
    take_after(static_cast<std::size_t>(at - model.begin()), below(3));
  }

  // The roots are messages that are still here, and include all that no collection has seen.
  void collect(bool is_full) {
    const std::vector<std::int64_t> roots = numbers(mailbox.take_roots(is_full));
    ASSERT_TRUE(std::ranges::includes(model, roots));
    const auto young = std::ranges::lower_bound(model, is_full ? 0 : collected_before);
    ASSERT_TRUE(std::includes(roots.begin(), roots.end(), young, model.end()));
    collected_before = next;
  }

  std::mt19937 random{GetParam()};
  Mailbox mailbox;
  std::vector<std::int64_t> model;
  std::int64_t next = 0;
  std::int64_t collected_before = 0;
  std::vector<std::int64_t> made_before;  // for each reference, the first message that may hold it
};

TEST_P(MailboxModel, AgreesWhileItGrowsAndShrinks) {
  for (int step = 0; step < 4000 && !HasFatalFailure(); ++step) {
    const bool is_growing = step / 200 % 2 == 0;
    if (below(10) < (is_growing ? 7 : 2)) append();
    switch (below(8)) {
      case 0: take_after(0, 0); break;
      case 1:
      case 2: take_after(0, below(model.size() + 1)); break;
      case 3:
        made_before.push_back(next);
        mailbox.note_new_reference(made_before.size());
        break;
      case 4:
        if (!made_before.empty()) take_by_reference();
        break;
      case 5: collect(below(4) == 0); break;
      default: ASSERT_EQ(numbers(mailbox.messages()), model);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, MailboxModel, testing::Range(1U, 6U));

TEST(Mailbox, NeitherAFreshReferenceNorAMinorCollectionLooksAtOldMessages) {
  Mailbox mailbox;
  for (int i = 0; i < 100; ++i) mailbox.append(Term::small(i));
  mailbox.take_roots(false);
  mailbox.note_new_reference(7);
  mailbox.append(Term::small(100));
  EXPECT_EQ(mailbox.take_roots(false).size(), 1U);
  mailbox.skip_older_than(7);
  EXPECT_EQ(mailbox.peek().as_small(), 100);
}

}  // namespace
}  // namespace clause
