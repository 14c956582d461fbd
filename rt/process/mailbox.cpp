#include "rt/process/mailbox.h"

#include <algorithm>
#include <utility>

namespace clause {

void Mailbox::shift_positions(std::size_t after, std::size_t count) {
  for (std::size_t* position : {&collected_, &marks_[0].position, &marks_[1].position}) {
    if (*position > after) *position -= std::min(count, *position - after);
  }
}

void Mailbox::insert_with_priority(Term message) {
  const std::size_t at = first_ + priority_count_++;
  if (at < messages_.size() && at <= cursor_) {
    ++cursor_;
    is_overtaken_ = true;
  }
  messages_.insert(messages_.begin() + static_cast<std::ptrdiff_t>(at), message);
  for (std::size_t* position : {&collected_, &marks_[0].position, &marks_[1].position})
    *position = std::min(*position, at);
}

// The gap is closed from the nearer end, so the cost is at most that of having looked this far.
void Mailbox::take() {
  Term* const row = messages_.data();
  if (cursor_ - first_ < priority_count_) --priority_count_;
  if (cursor_ - first_ >= messages_.size() - 1 - cursor_) {
    std::copy(row + cursor_ + 1, row + messages_.size(), row + cursor_);
    messages_.pop_back();
    shift_positions(cursor_, 1);
  } else {
    // Messages only move later, past no position that would then wrongly cover a newer one.
    std::copy_backward(row + first_, row + cursor_, row + cursor_ + 1);
    ++first_;
  }
  if (first_ > messages_.size() / 2) {
    messages_.erase(messages_.begin(), messages_.begin() + static_cast<std::ptrdiff_t>(first_));
    shift_positions(0, std::exchange(first_, 0));
  }
  restart();
}

void Mailbox::skip_older_than(Word reference) {
  for (const Mark& mark : marks_) {
    if (mark.reference == reference) cursor_ = std::max(first_, mark.position);
  }
}

std::span<Term> Mailbox::take_roots(bool is_full_collection) {
  if (is_full_collection && messages_.size() < messages_.capacity() / 4) messages_.shrink_to_fit();
  const std::size_t collected = std::exchange(collected_, messages_.size());
  return std::span(messages_).subspan(std::max(first_, is_full_collection ? 0 : collected));
}

}  // namespace clause
