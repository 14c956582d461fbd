// A lock for one writer or many readers, in which a reader writes only its own worker's cache line.
//
// A reader names the lock in its ReaderMark and then reads the state; a writer swaps the state and then
// reads every mark. Both are sequentially consistent, so at least one sees the other. A run of writes
// leaves the state kUnread, which spares further writers the marks until a reader comes back.
//
// Callers: a worker reads under one lock at a time, and never suspends while it holds one.
#pragma once

#include <span>

#include "rt/base/locks.h"

namespace clause::ets {

class ShardLock;

struct alignas(64) ReaderMark {
  std::atomic<const ShardLock*> lock = nullptr;
};

class ShardLock {
 public:
  void lock_shared(ReaderMark& mark) {
    mark.lock.store(this);
    if (state_.load() != State::kRead) [[unlikely]]
      lock_shared_slowly(mark);
  }
  static void unlock_shared(ReaderMark& mark) { mark.lock.store(nullptr, std::memory_order_release); }

  void lock(std::span<const ReaderMark> marks) {
    State before = State::kUnread;
    while ((before = state_.exchange(State::kWritten)) == State::kWritten) await_writer();
    if (before == State::kUnread) {
      writes_until_unread_ = 0;
      return;
    }
    if (writes_until_unread_-- == 0) writes_until_unread_ = kWritesUntilUnread;
    for (const ReaderMark& mark : marks) spin_while([&] { return mark.lock.load() == this; });
  }
  void unlock() {
    state_.store(writes_until_unread_ == 0 ? State::kUnread : State::kRead, std::memory_order_release);
  }

 private:
  enum class State : std::uint8_t { kUnread, kRead, kWritten };
  static constexpr std::uint8_t kWritesUntilUnread = 64;

  void await_writer() const {
    spin_while([&] { return state_.load(std::memory_order_relaxed) == State::kWritten; });
  }

  [[gnu::noinline]] void lock_shared_slowly(ReaderMark& mark) {
    State seen = State::kUnread;
    while (!state_.compare_exchange_strong(seen, State::kRead) && seen == State::kWritten) {
      unlock_shared(mark);
      await_writer();
      mark.lock.store(this);
      seen = State::kUnread;
    }
  }

  std::atomic<State> state_ = State::kUnread;
  std::uint8_t writes_until_unread_ = 0;  // the writer's
};

}  // namespace clause::ets
