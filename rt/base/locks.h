// Locks, with the attributes that let -Wthread-safety check their use.
//
// Order: a process slot's ending_lock, Signals' mutex, a slot's lock, then any other. Neither of a slot's
// locks is held for two slots at once.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#define CLAUSE_GUARDED_BY(lock) __attribute__((guarded_by(lock)))
#define CLAUSE_REQUIRES(lock) __attribute__((requires_capability(lock)))

namespace clause {

inline void relax_processor() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

void spin_while(auto is_held) {
  // The holder may have lost its processor.
  constexpr int kSpinsBeforeYielding = 100;
  for (int spins = 0; is_held(); ++spins) {
    spins < kSpinsBeforeYielding ? relax_processor() : std::this_thread::yield();
  }
}

// One byte, for sections of a few instructions. Releasing it is a plain store.
class __attribute__((capability("mutex"))) SpinLock {
 public:
  void lock() __attribute__((acquire_capability())) {
    while (is_held_.exchange(true, std::memory_order_acquire)) wait();
  }
  void unlock() __attribute__((release_capability())) { is_held_.store(false, std::memory_order_release); }

 private:
  void wait() const {
    spin_while([&] { return is_held_.load(std::memory_order_relaxed); });
  }

  std::atomic<bool> is_held_ = false;
};

class __attribute__((capability("mutex"))) Mutex {
 public:
  void lock() __attribute__((acquire_capability())) { mutex_.lock(); }
  void unlock() __attribute__((release_capability())) { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

template <typename Lock>
class __attribute__((scoped_lockable)) Hold {
 public:
  explicit Hold(Lock& lock) __attribute__((acquire_capability(lock))) : lock_(lock) { lock.lock(); }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() __attribute__((release_capability())) { lock_.unlock(); }

 private:
  Lock& lock_;
};

}  // namespace clause
