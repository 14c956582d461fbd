// A process's messages, and how far the current `receive` has looked through them.
#pragma once

#include <boost/container/devector.hpp>
#include <span>

#include "rt/term/term.h"

namespace clause {

class Mailbox {
 public:
  // `message` is on the owner's heap.
  void append(Term message) { messages_.push_back(message); }

  // The first message that the receive has not looked at, or none.
  Term peek() const { return cursor_ < messages_.size() ? messages_[cursor_] : Term::none(); }
  void skip() { ++cursor_; }
  void take() {
    messages_.erase(messages_.begin() + cursor_);
    restart();
  }
  void restart() { cursor_ = 0; }

  std::span<Term> messages() { return {messages_.data(), messages_.size()}; }

 private:
  boost::container::devector<Term> messages_;
  std::size_t cursor_ = 0;
};

}  // namespace clause
