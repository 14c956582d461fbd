// Runs a runtime's processes on its workers.
//
// Each worker has a FIFO queue, and idle ones steal. With one worker that is exactly one FIFO queue.
// With more, a process woken by a send runs next on the sender's worker, on the rest of its slice, so a
// call and its reply wake no thread and stay in one cache.
//
// Ports' tasks wait in one queue, and a worker takes a task and a process in turn.
//
// Threads: a function that takes a Worker is called on that worker's thread.
#pragma once

#include "rt/executor/slice.h"
#include "rt/executor/worker_pool.h"

namespace clause {

// Keeps a process blocked for as long as anyone holds it. The process then goes on with `result`.
class Blocker : public std::enable_shared_from_this<Blocker> {
 public:
  explicit Blocker(const Process& blocked) : runtime_(blocked.runtime), pid_(blocked.pid) {}
  Blocker(const Blocker&) = delete;
  Blocker& operator=(const Blocker&) = delete;
  ~Blocker();

  Message::Pointer result;

 private:
  Runtime& runtime_;
  Term pid_;
};

class Executor {
 public:
  Executor(Runtime& runtime, std::size_t worker_count);

  std::size_t worker_count() const { return pool_.size(); }
  // That of the thread that calls run(), or invoke() from outside.
  Worker& first_worker() const { return pool_.first(); }

  // A process that will call `function` with copies of `arguments`. The caller owns it until it is
  // queued. Null at the limit of processes.
  Process* create(Function& function, std::span<const Term> arguments);

  // Runs until `main` ends or stop() is called, and gives the exit status.
  int run(Process& main);
  // Frees the processes that run() left, `main` too. A program that is about to exit need not.
  void release_processes();
  // The first status counts.
  void stop(int status);
  // Settles the status, and leaves running only what Services::freeze() does. False if it was settled.
  bool begin_stopping(int status);
  // The status that stop() was given outside run(), if any.
  std::optional<int> take_exit_status();
  bool is_stopping() const { return exit_status_ != kNoStatus; }
  bool is_main(const Process& process) const { return process.pid == main_.load(); }
  // Makes the main process an ordinary one, whose end is not the program's.
  void disown_main() { main_ = Term::none(); }

  // Runs one call in a process of its own, here and now, until it ends or would wait. No other
  // process runs on the worker meanwhile, but for the servers. The value is copied to `heap`.
  // Without a group leader, the process is its own.
  SliceEnd invoke(Worker& worker, const Mfa& function, std::span<const Term> arguments, Heap& heap,
                  Term group_leader = Term::none());
  // Outside run(), takes a process that stands for a device, as that of standard output does. An
  // invocation that would wait first lets it answer its mail. run() makes it an ordinary process.
  void add_server(Process& server) { servers_.push_back(&server); }

  // Each takes a process that the caller owns. wake() may run it next, ahead of the queue.
  void enqueue(Worker& worker, Process& process);
  void wake(Worker& worker, Process& process);
  // Drops the timers of a process that is marked as ended.
  void forget(Process& ended);

  // Has the process's owner call `run` once its frames are saved, and holds `waiter` until then. False if it
  // has ended.
  bool post_errand(Worker& worker, Term pid, std::function<void(Process&)> run,
                   std::shared_ptr<Blocker> waiter = nullptr);
  // Takes a process that is waiting or blocked, calls `visit`, and puts it back. False if it was neither.
  bool visit_if_idle(Worker& worker, Term pid, const std::function<void(Process&)>& visit);

  void start_timer(std::unique_ptr<MessageTimers::Timer> timer);
  MessageTimers& message_timers() { return timers_.messages(); }

  // From any thread.
  void post(std::shared_ptr<Task> task) { pool_.post(std::move(task)); }
  // The poller, which `make` is asked for if there is none yet. Null if that gives null.
  Poller* poller(const std::function<std::unique_ptr<Poller>()>& make) { return pool_.poller(make); }

  // Asked when a running process has spent its slice.
  bool should_yield(Process& process);
  // Lets other workers have what this one was keeping for itself.
  void before_long_pause(Process& process);

  // Those that have started.
  std::span<const std::unique_ptr<Worker>> workers() const { return pool_.started(); }
  static void count_collection(std::size_t reclaimed_words);

  // The worker of this thread, within run() or invoke().
  static Worker& current_worker() { return *current_worker_; }

 private:
  void work(Worker& worker, bool is_searching);
  bool run_task(Worker& worker);
  bool has_other_work(const Worker& worker) const { return worker.queue.size() != 0 || pool_.has_tasks(); }
  Process* take_queued(Worker& worker);
  void run_with_successors(Worker& worker, Process& first);
  void put_down(Worker& worker, Process& process, SliceEnd end);
  bool attend(Worker& worker, Process& process);
  void publish_next(Worker& worker);
  void fire_timers(Worker& worker);
  bool run_servers(Worker& worker);

  static inline thread_local Worker* current_worker_ = nullptr;

  Runtime& runtime_;
  Timers timers_;
  WorkerPool pool_;
  std::atomic<Term> main_ = Term::none();
  std::vector<Process*> servers_;  // owned; none within run()
  static constexpr int kNoStatus = -1;
  std::atomic<int> exit_status_ = kNoStatus;
};

}  // namespace clause
