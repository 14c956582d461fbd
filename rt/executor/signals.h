// Links, registered names, exit signals, and the end of a process.
//
// These are rare and must be exact, so one mutex orders them. A process that never had a link or a
// name ends without it, and looking up a name takes it only after the names have changed.
//
// A signal has had all its effects when the builtin that sent it returns. A victim that is not running
// is finished at once, and so are its own victims, from a work list. One that is running is marked as
// doomed, and the sender blocks until its owner has finished it. Until then the victim may compute, but
// it stops at its next send, receive or unlink, so it is never seen to outlive the signal.
#pragma once

#include <map>
#include <vector>

#include "rt/executor/executor.h"

namespace clause {

class Port;

class Signals {
 public:
  explicit Signals(Runtime& runtime) : runtime_(runtime) {}

  // False once an exit signal has doomed it.
  bool is_alive(Term pid) const;
  // As is_process_alive/1 answers and returns: `false` only once the process has let go of its name and
  // sent all its signals.
  Term ask_if_alive(Process& caller, Term pid) const;
  // For one who has found a process ended: returns when its 'EXIT' and 'DOWN' messages are all delivered.
  void await_last_signals(Term pid) const;

  // `other` may be a port, here and below. False if either has ended.
  // With `has_priority`, the 'EXIT' that `pid` gets through it overtakes other messages.
  bool link(Term pid, Term other, bool has_priority = false);
  bool has_priority_link(Term pid);
  void unlink(Term pid, Term other);
  // In the order made.
  std::vector<Term> links_of(Term pid);

  // False if the name is taken, or the process has one or has ended.
  bool register_name(Term name, Term pid);
  bool unregister_name(Term name);
  // None if no process has it.
  Term find_name(Worker& worker, Term name);
  std::vector<Term> names();

  // As exit/2 sends it. `normal` ends the sender itself if `normal_ends_self`. Returns as that builtin does.
  Term send_exit(Process& sender, Term target, Term reason, bool normal_ends_self,
                 Letter::Kind kind = Letter::Kind::kPlain);

  // Ends a process that the caller owns, and all that this ends in turn. A doom overrides the reason.
  void finish(Worker& worker, Process& process, SliceEnd end);

  struct PortRelations {
    Term name = Term::none();
    std::map<Word, Term> watchers;  // by reference
  };
  PortRelations relations_of_port(Term port);
  // False if the port is closed.
  bool watch_port(Term port, Term watcher, Word reference);
  void unwatch_port(Term port, Word reference);
  // Does nothing to a port that is closed already.
  void close_port(Worker& worker, Port& port, Term reason);
  void signal_from_port(Worker& worker, Term port, Term target, Term reason);

  // When no process is left.
  void clear();

 private:
  // What one signal has set off.
  struct Cascade {
    Worker& worker;
    std::vector<Process*> victims;  // owned, and to be finished
    std::vector<std::shared_ptr<Blocker>> waiters;
  };
  enum class Force : std::uint8_t { kOrdinary, kEvenIfNormal, kKill };
  struct Link {
    Word number : 56;       // gives the order in which they were made
    Letter::Kind kind : 8;  // of the 'EXIT' that this end gets
  };
  using Watchers = std::vector<std::pair<Term, Word>>;

  // `kind` is that of the message, if the signal is trapped.
  void signal(Cascade& cascade, Term from, Term target, Term reason, Force force,
              Letter::Kind kind = Letter::Kind::kPlain);
  void finish_one(Cascade& cascade, Process& process, SliceEnd end);
  void announce_end(Cascade& cascade, Process& process, Term reason);
  void announce_related_end(Cascade& cascade, Process& process, Term reason, Watchers& watchers);
  void finish_victims(Cascade& cascade);
  void close_port(Cascade& cascade, Port& port, Term reason);
  void announce_port_end(Cascade& cascade, const Port& port, Term reason) CLAUSE_REQUIRES(mutex_);
  std::vector<std::shared_ptr<Port>> ports_ending_with(Term pid, Term reason) CLAUSE_REQUIRES(mutex_);
  bool relate(Term party) CLAUSE_REQUIRES(mutex_);
  bool give_name(Term party, Term name) CLAUSE_REQUIRES(mutex_);
  bool mark_ended(Cascade& cascade, ProcessSlot& slot, bool holds_mutex, Watchers& watchers);
  std::vector<Term> sorted_links(Term pid) CLAUSE_REQUIRES(mutex_);
  // Gives the kind of that end.
  Letter::Kind forget_link(Term pid, Term other) CLAUSE_REQUIRES(mutex_);

  Runtime& runtime_;
  Mutex mutex_;
  // Both ways.
  boost::unordered_flat_map<Term, boost::unordered_flat_map<Term, Link>> links_ CLAUSE_GUARDED_BY(mutex_);
  Word link_count_ CLAUSE_GUARDED_BY(mutex_) = 0;
  boost::unordered_flat_map<Term, Term> names_ CLAUSE_GUARDED_BY(mutex_);
  boost::unordered_flat_map<Term, PortRelations> port_relations_ CLAUSE_GUARDED_BY(mutex_);
  alignas(64) std::atomic<Word> names_version_ = 1;
};

// What a builtin returns in place of `result`: that, unless an exit signal has doomed the caller.
inline Term unless_doomed(Process& caller, Term result) {
  return caller.slot.is_doomed.load(std::memory_order_relaxed) ? caller.suspend(Unwinding::kBlocking)
                                                               : result;
}

// Calls `inspect` on the process while it is suspended, and returns as a builtin does,
// with a copy of what that gave. The result is `otherwise` if the process has ended. The subject may be the
// caller.
Term inspect_process(Process& caller, Term pid, const std::function<Term(Process&)>& inspect,
                     Term otherwise = "undefined"_atom);

}  // namespace clause
