// The messages that are on a process's heap, and how far the current `receive` has looked through them.
// Later ones are still in its inbox: see mail.h.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "rt/term/term.h"

namespace clause {

class Mailbox {
 public:
  void append(Term message) { messages_.push_back(message); }
  // Behind the other priority messages, and ahead of the rest. The receive stays at the message that it is
  // looking at, until it calls look_again_if_overtaken().
  void insert_with_priority(Term message);
  void look_again_if_overtaken() {
    if (std::exchange(is_overtaken_, false)) restart();
  }

  // The first message that the receive has not looked at, or none.
  Term peek() const { return cursor_ < messages_.size() ? messages_[cursor_] : Term::none(); }
  void skip() { ++cursor_; }
  void take();
  void restart() { cursor_ = first_; }

  // No message that is here now can hold this new reference.
  void note_new_reference(Word number) { marks_ = {Mark{number, messages_.size()}, marks_[0]}; }
  // For a receive that only takes messages with this reference in them.
  void skip_older_than(Word reference);

  std::span<const Term> messages() const { return std::span(messages_).subspan(first_); }
  // Those that a collection must visit. What an earlier one saw is old.
  std::span<Term> take_roots(bool is_full_collection);

 private:
  struct Mark {
    Word reference = 0;
    std::size_t position = 0;
  };

  // Moves the positions after `after` back by `count`, but not past it.
  void shift_positions(std::size_t after, std::size_t count);

  std::vector<Term> messages_;
  // Positions in messages_.
  std::size_t first_ = 0;  // those before it have been taken
  std::size_t cursor_ = 0;
  std::size_t collected_ = 0;
  std::array<Mark, 2> marks_;  // the newest references
  std::uint32_t priority_count_ = 0;
  bool is_overtaken_ = false;
};

}  // namespace clause
