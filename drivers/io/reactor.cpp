#include "drivers/io/reactor.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "rt/executor/report.h"
#include "rt/port/port.h"
#include "rt/runtime.h"

namespace clause::drivers {
namespace {

namespace asio = boost::asio;
using Stream = asio::posix::stream_descriptor;
using boost::system::error_code;

// The I/O thread steps in when no worker has asked for the turn for this long.
constexpr auto kStandByTime = std::chrono::milliseconds(2);
// At the end of the program, for peers that have stopped reading.
constexpr auto kLastOutputPatience = std::chrono::seconds(5);

Stream::wait_type wait_type(Direction direction) {
  return direction == Direction::kRead ? Stream::wait_read : Stream::wait_write;
}

}  // namespace

class Reactor final : public Poller {
 public:
  ~Reactor() override {
    {
      const Hold hold(mutex_);
      is_stopping_ = true;
    }
    changed_.notify_all();
    context_.stop();
  }

  bool try_take_turn() override {
    was_asked_.store(true, std::memory_order_relaxed);
    return !is_turn_taken_.load(std::memory_order_relaxed) && !is_turn_taken_.exchange(true);
  }

  void end_turn() override {
    is_turn_taken_ = false;
    if (!is_thread_parked_) return;
    const Hold hold(mutex_);
    is_thread_parked_ = false;
    changed_.notify_all();
  }

  void poll() override { context_.poll(); }

  void wait(Clock::time_point deadline) override {
    // An alarm that is too early only costs a turn of the caller's loop, so it is seldom set.
    if (deadline < alarm_time_) {
      alarm_.expires_at(alarm_time_ = deadline);
      alarm_.async_wait([this, deadline](error_code /*error*/) {
        if (alarm_time_ == deadline) alarm_time_ = kNever;
      });
    }
    context_.run_one();
    context_.poll();
  }

  void interrupt() override {
    asio::post(context_, [] {});
  }

  void await_last_output() override {
    const Hold hold(mutex_);
    while (writer_count_ != 0 &&
           has_written_.wait_for(mutex_, kLastOutputPatience) == std::cv_status::no_timeout) {
    }
    // The writes have returned long ago, so this is the only way to tell.
    if (writer_count_ != 0)
      write_error("clause: output is left unsent, since a child program or a peer has stopped reading\n");
  }

  // Of those that write in the background: one has begun (1), made progress (0) or ended (-1).
  void note_writer(int change) {
    const Hold hold(mutex_);
    writer_count_ += change;
    has_written_.notify_all();
  }

  asio::io_context& context() { return context_; }

 private:
  void stand_in() {
    while (await_turn()) {
      while (!was_asked_.load(std::memory_order_relaxed) && !context_.stopped()) wait(kNever);
      end_turn();
    }
  }

  // False when it is time to stop.
  bool await_turn() {
    const Hold hold(mutex_);
    while (!is_stopping_) {
      was_asked_ = false;
      changed_.wait_for(mutex_, kStandByTime);
      if (was_asked_) continue;
      // A worker may be asleep with the turn. Either it sees this flag, or the turn is seen to be free.
      is_thread_parked_ = true;
      const bool has_turn = !is_turn_taken_.exchange(true);
      while (!has_turn && is_thread_parked_ && !is_stopping_) changed_.wait(mutex_);
      is_thread_parked_ = false;
      if (has_turn) return true;
    }
    return false;
  }

  // Before the context, whose handlers use them as they are destroyed.
  Mutex mutex_;
  std::condition_variable_any changed_;
  std::condition_variable_any has_written_;
  bool is_stopping_ CLAUSE_GUARDED_BY(mutex_) = false;
  int writer_count_ CLAUSE_GUARDED_BY(mutex_) = 0;

  std::atomic<bool> is_turn_taken_ = false;
  std::atomic<bool> was_asked_ = false;
  std::atomic<bool> is_thread_parked_ = false;

  asio::io_context context_;
  asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
  // Whoever has the turn has these two.
  asio::steady_timer alarm_{context_};
  Clock::time_point alarm_time_ = kNever;

  Thread thread_{[this] { stand_in(); }};
};

// Handlers share it, so it outlives the Descriptor.
struct Descriptor::State {
  explicit State(Reactor& owner) : reactor(owner), stream(owner.context()) {}

  std::atomic<bool>& is_awaited(Direction direction) { return awaited[static_cast<std::size_t>(direction)]; }

  Reactor& reactor;
  Stream stream;
  std::array<std::atomic<bool>, 2> awaited{};
};

namespace {

// A descriptor's life after its port. It lasts as long as a handler holds it, and only handlers use it.
class Afterlife : public std::enable_shared_from_this<Afterlife> {
 public:
  Afterlife(Reactor& reactor, Stream stream, Direction direction, Descriptor::Step step,
            std::optional<std::chrono::seconds> patience)
      : reactor_(reactor),
        stream_(std::move(stream)),
        timer_(reactor.context()),
        direction_(direction),
        step_(std::move(step)),
        patience_(patience) {
    note(1);
  }
  Afterlife(const Afterlife&) = delete;
  Afterlife& operator=(const Afterlife&) = delete;
  ~Afterlife() { note(-1); }

  void await() {
    stream_.async_wait(wait_type(direction_), [self = shared_from_this()](error_code error) {
      if (error || !self->stream_.is_open() || self->step_(self->stream_.native_handle())) return;
      self->note(0);
      self->await();
    });
    if (!patience_) return;
    timer_.expires_after(*patience_);
    timer_.async_wait([weak = weak_from_this()](error_code error) {
      const std::shared_ptr<Afterlife> self = weak.lock();
      if (!error && self != nullptr) std::ignore = self->stream_.close(error);
    });
  }

 private:
  void note(int change) {
    if (direction_ == Direction::kWrite) reactor_.note_writer(change);
  }

  Reactor& reactor_;
  Stream stream_;
  asio::steady_timer timer_;
  Direction direction_;
  Descriptor::Step step_;
  std::optional<std::chrono::seconds> patience_;
};

}  // namespace

PosixResult<Descriptor> Descriptor::watch(Runtime& runtime, OwnedDescriptor owned) {
  error_code error;
  Poller* const poller = runtime.executor().poller([&]() -> std::unique_ptr<Poller> {
    try {
      return std::make_unique<Reactor>();
    } catch (const boost::system::system_error& failure) {
      error = failure.code();
      return nullptr;
    }
  });
  if (poller == nullptr) return std::unexpected(error.value());
  auto state = std::make_shared<State>(static_cast<Reactor&>(*poller));
  if (state->stream.assign(owned.get(), error)) return std::unexpected(error.value());
  return Descriptor(std::move(state), owned.release());
}

Descriptor::Descriptor(Descriptor&&) noexcept = default;

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(state_, other.state_);
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  error_code ignored;
  if (state_ != nullptr) std::ignore = state_->stream.close(ignored);
}

void Descriptor::wake_when_ready(Direction direction, Port& port) {
  if (state_->is_awaited(direction).exchange(true)) return;
  state_->stream.async_wait(wait_type(direction),
                            [state = state_, direction, weak = port.weak_from_this()](error_code error) {
                              state->is_awaited(direction) = false;
                              if (error == asio::error::operation_aborted) return;
                              if (const std::shared_ptr<Port> waiting = weak.lock()) waiting->schedule();
                            });
}

bool Descriptor::is_awaited(Direction direction) const { return state_->is_awaited(direction); }

void Descriptor::finish_in_background(Direction direction, Step step,
                                      std::optional<std::chrono::seconds> patience) && {
  const Descriptor taken = std::move(*this);
  if (step(taken.number_)) return;
  State& state = *taken.state_;
  asio::post(state.reactor.context(),
             [afterlife = std::make_shared<Afterlife>(state.reactor, std::move(state.stream), direction,
                                                      std::move(step), patience)] { afterlife->await(); });
}

}  // namespace clause::drivers
