// An Erlang function with all that both tiers know of it: its unoptimised IR, its points, and what
// its baseline code has seen.
//
// Threads: the graph and the points never change once `body` is set. Workers update the profile and
//          the counters without a lock or a locked instruction; a lost update costs only precision.
#pragma once

#include <atomic>
#include <memory>

#include "jit/ir/graph.h"

namespace clause::ir {

struct Procedure;

// A number that several threads may update carelessly.
template <typename T>
class Relaxed {
 public:
  T get() const { return value_.load(std::memory_order_relaxed); }
  void set(T value) { value_.store(value, std::memory_order_relaxed); }
  T increment() {
    const T next = get() + 1;
    set(next);
    return next;
  }

 private:
  std::atomic<T> value_{};
};

// A way into a procedure that may get optimised code of its own: its start, or a resume point.
struct Entrance {
  Procedure* procedure = nullptr;
  struct ResumePoint* point = nullptr;  // null at the start

  std::atomic<const void*> optimised = nullptr;
  Relaxed<std::uint32_t> uses;             // in baseline code
  Relaxed<std::uint32_t> deoptimisations;  // of the newest optimised code
  Relaxed<std::uint32_t> compilations;
  std::atomic<bool> is_queued = false;  // or optimised already
};

inline constexpr std::uint32_t kNoSlot = ~std::uint32_t{0};

struct ResumePoint : Point {
  std::uint32_t index = 0;  // among the procedure's points
  const Block* block = nullptr;
  const Instr* instr = nullptr;  // execution goes on after it
  // If not, the instruction can only raise, and the frame holds just what the handler needs.
  bool is_resumable = false;

  std::vector<const Instr*> values;
  std::vector<std::uint32_t> slots;  // of the values, in baseline code
  std::uint32_t result_slot = kNoSlot;

  Relaxed<bool> has_raised;
  Entrance entrance;
};

// The live record from which a Seen is taken.
struct Feedback {
  const Builtin* builtin = nullptr;
  std::array<Relaxed<Type>, 2> operands;
  Relaxed<Type> result;
  Relaxed<Function*> callee;
  std::atomic<Term> map_keys = Term::none();
  Relaxed<bool> varies;  // the callee or the keys
};

struct Body {
  std::unique_ptr<Graph> graph;
  std::deque<ResumePoint> points;  // Instr::point is one of these

  // Baseline code keeps these values in its frame. The parameters come first.
  std::vector<std::uint32_t> slots;  // by instruction id
  std::uint32_t slot_count = 0;

  std::vector<Relaxed<std::uint32_t>> block_counts;  // by block id
  std::deque<Feedback> feedback_storage;
  std::vector<Feedback*> feedback;  // by instruction id; null where nothing is recorded
};

// Starts at the point of this index, or at the entry if it is kAtEntry. Before returning none it
// leaves the ResumePoint* to save in slots[-1].
using BaselineCode = Term (*)(Process*, Term* slots, std::int64_t point_index);
inline constexpr std::int64_t kAtEntry = -1;

// Every Function that is kNamed or kClosure is one of these.
struct Procedure : Function {
  std::atomic<Body*> body = nullptr;
  std::atomic<BaselineCode> baseline = nullptr;
  Entrance entrance{.procedure = this};
};

inline Procedure* as_procedure(Function* function) {
  const bool has_source = function->kind == FunctionKind::kNamed || function->kind == FunctionKind::kClosure;
  return has_source ? static_cast<Procedure*>(function) : nullptr;
}

// Finds the points of a graph that lowering has finished, and what is live at each. `resume` is
// what each point runs.
std::unique_ptr<Body> make_body(Procedure& procedure, std::unique_ptr<Graph> graph, Resume resume);

}  // namespace clause::ir
