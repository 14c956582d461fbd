// A term on its way between heaps, and queues of those.
#pragma once

#include <memory>
#include <utility>

#include "rt/term/bits_layout.h"

namespace clause {

// What is sent. The receiver drops what comes for an alias or a monitor that it no longer has.
struct Letter {
  enum class Kind : std::uint8_t {
    kPlain,
    kPriority,  // as kPlain, but it overtakes other messages
    kToAlias,
    kToAliasWithPriority,  // which it only has if the alias allows that
    kDown,                 // the term is the exit reason, of which the receiver makes the message
  };

  Term term;
  Kind kind = Kind::kPlain;
  Word reference = 0;
};

// A letter with its own copy of the term, in one allocation.
class Message {
 public:
  struct Free {
    void operator()(Message* message) const;
  };
  using Pointer = std::unique_ptr<Message, Free>;

  static Pointer copy_of(const Letter& letter);
  // For a caller that has copy_size_words() of the term already.
  static Pointer copy_of(const Letter& letter, std::size_t size_words);

  Letter letter;

 private:
  friend class MessageQueue;

  explicit Message(const Letter& original) : letter(original) {}

  Message* next_ = nullptr;
  const BufferHandle* handles_ = nullptr;
};

class MessageQueue {
 public:
  MessageQueue() = default;
  MessageQueue(const MessageQueue&) = delete;
  MessageQueue& operator=(const MessageQueue&) = delete;
  ~MessageQueue() {
    while (!empty()) pop();
  }

  bool empty() const { return first_ == nullptr; }
  std::size_t size() const { return size_; }

  void push(Message::Pointer message) {
    Message* const added = message.release();
    (empty() ? first_ : last_->next_) = added;
    last_ = added;
    ++size_;
  }

  Message::Pointer pop() {
    --size_;
    return Message::Pointer(std::exchange(first_, first_->next_));
  }

  void take_all_from(MessageQueue& other) {
    if (other.empty()) return;
    (empty() ? first_ : last_->next_) = std::exchange(other.first_, nullptr);
    last_ = other.last_;
    size_ += std::exchange(other.size_, 0);
  }

 private:
  Message* first_ = nullptr;
  Message* last_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace clause
