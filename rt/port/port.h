// A port: a driver, the process that it is connected to, and a task that is scheduled like a process.
// Its links, monitors and name are in Signals.
//
// Input is read by the port's task, and no faster than that delivers it. The I/O thread only says when to
// try. So a port holds at most one read besides an unfinished packet, and a writer that is ahead of it
// blocks on the pipe or the socket.
//
// Threads: any may call a Port. A PortCall is for a worker.
#pragma once

#include <string>
#include <vector>

#include "rt/executor/task.h"
#include "rt/port/driver.h"
#include "rt/process/process.h"

namespace clause {

struct PortSettings {
  // A port turns busy when `high` bytes are queued, until fewer than `low` are.
  struct BusyLimits {
    std::size_t low = 4096;
    std::size_t high = 8192;
  };

  std::string name;
  std::optional<BusyLimits> busy_limits;
  // It stands for something that is no port on OTP, such as an open file. It closes when its owner ends,
  // but is in no list of ports or links, and sends no exit signal.
  bool is_hidden = false;
};

class Port final : public Task, public std::enable_shared_from_this<Port> {
 public:
  Port(Runtime& home, Term own_id, Term owner, std::unique_ptr<Driver> driver, PortSettings own_settings)
      : runtime(home),
        id(own_id),
        settings(std::move(own_settings)),
        owner_(owner),
        driver_(std::move(driver)) {}

  // The connected process.
  Term owner() const { return owner_.load(); }

  // Has Driver::run() called soon: once, however often this is called until then.
  void schedule();

  void run(Worker& worker) override;

  // The first half of closing: the port leaves the table and its driver ends. True for the one caller that
  // must now have Signals announce it. Without a worker, the driver's last messages are dropped.
  bool shut(Worker* worker);

  Runtime& runtime;
  const Term id;
  const PortSettings settings;

 private:
  friend class PortCall;

  std::atomic<Term> owner_;
  std::atomic<bool> is_scheduled_ = false;

  // A PortCall holds the mutex, which guards the rest.
  std::mutex mutex_;
  std::unique_ptr<Driver> driver_;  // null once shut
  bool is_closing_ = false;
  bool is_busy_ = false;
  std::vector<std::shared_ptr<Blocker>> held_senders_;
  std::uint64_t input_bytes_ = 0;
  std::uint64_t output_bytes_ = 0;
};

// One use of a port, which is locked meanwhile. What the driver asked for happens when this ends.
class PortCall {
 public:
  // `port` may be null, or closed. Nothing but is_open() may then be called.
  PortCall(std::shared_ptr<Port> port, Worker* worker);
  // `port` is any term.
  PortCall(Process& caller, Term port);
  PortCall(const PortCall&) = delete;
  PortCall& operator=(const PortCall&) = delete;
  ~PortCall();

  bool is_open() const { return port_ != nullptr && port_->driver_ != nullptr && !port_->is_closing_; }
  Port& port() const { return *port_; }
  Driver& driver() const { return *port_->driver_; }
  // For a driver's own builtins. Null unless the port is open and has such a driver.
  template <typename Exact>
  Exact* driver_as() const {
    if (!is_open()) return nullptr;
    Driver& any = driver();
    return typeid(any) == typeid(Exact) ? static_cast<Exact*>(&any) : nullptr;
  }

  // Where messages are made. It lasts as long as the call.
  Heap& heap() { return heap_; }
  // `bytes` is how much input the message carries, which is counted and charged to the task.
  void send(Term pid, Term message, std::size_t bytes = 0);
  void send_to_owner(Term message, std::size_t bytes = 0) { send(port_->owner(), message, bytes); }
  // A driver asks this before it reads or delivers more input that nobody has asked for. False if the task
  // has had its share or the owner is behind; Driver::run() is then called again when it may go on.
  bool may_deliver();

  // For bytes that a driver does not count through send(). Input is charged to the task.
  void count_input(std::size_t bytes);
  void count_output(std::size_t bytes);
  std::uint64_t input_bytes() const { return port_->input_bytes_; }
  std::uint64_t output_bytes() const { return port_->output_bytes_; }

  void set_owner(Term pid);
  bool is_busy() const { return port_->is_busy_; }
  // Gives the sender a blocker that lasts until the port is no longer busy.
  void hold(Process& sender);

  // The port closes when the call ends. `reason` is an atom; the first one counts.
  void close(Term reason);

 private:
  void update_busy();

  std::shared_ptr<Port> port_;
  Worker* worker_;
  Heap heap_;
  std::int64_t spent_reductions_ = 0;
  bool has_room_ = false;  // the owner was found not to be behind
  bool must_go_on_ = false;
  Term close_reason_ = Term::none();
};

// A new port, connected and linked to `owner`, whose driver has been started. None at the limit of ports, or
// if the owner has ended. May be called within a call on another port, as accepting a connection does.
Term open_port(Runtime& runtime, Worker& worker, Term owner, std::unique_ptr<Driver> driver,
               PortSettings settings);

}  // namespace clause
