// An Erlang function with all that both tiers know of it. Its Layout is what running code needs: its points,
// and what its baseline code has seen. Its Body is the unoptimised IR, which only compiling needs.
//
// Threads: the graph and the points never change once they are set. Workers update the profile and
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
  // If not, the instruction can only raise, and the frame holds just what the handler needs.
  bool is_resumable = false;

  std::vector<std::uint32_t> slots;  // of the values, in baseline code
  std::uint32_t result_slot = kNoSlot;

  Relaxed<bool> has_raised;
  Entrance entrance;
};

// The live record from which a Seen is taken.
struct Feedback {
  // Writes only what is new, so that workers in the same code do not fight for the cache line.
  void note_callee(Function& seen) {
    const Function* const earlier = callee.get();
    if (earlier == nullptr) callee.set(&seen);
    if (earlier != nullptr && earlier != &seen && !varies.get()) varies.set(true);
  }

  const Builtin* builtin = nullptr;
  std::array<Relaxed<Type>, 2> operands;
  Relaxed<Type> result;
  Relaxed<Function*> callee;
  std::atomic<Term> map_keys = Term::none();
  Relaxed<bool> varies;  // the callee or the keys
};

struct Layout {
  Layout(Procedure& procedure, std::size_t point_count, std::size_t block_count, std::size_t feedback_count,
         Resume resume);

  std::vector<ResumePoint> points;
  std::uint32_t slot_count = 0;                      // of a baseline frame
  std::vector<Relaxed<std::uint32_t>> block_counts;  // by block id; the entry's is the first
  std::vector<Feedback> feedback;
};

// Where in the graph a point is.
struct PointPlace {
  const Block* block;
  const Instr* instr;  // execution goes on after it
  std::vector<const Instr*> values;
};

struct Body {
  std::unique_ptr<Graph> graph;
  Layout* layout = nullptr;        // Instr::point is one of its points
  std::vector<PointPlace> places;  // by point index

  // Baseline code keeps these values in its frame. The parameters come first.
  std::vector<std::uint32_t> slots;  // by instruction id
  std::vector<Feedback*> feedback;   // by instruction id; null where nothing is recorded

  std::unique_ptr<Layout> own_layout;
};

// Starts at the point of this index, or at the entry if it is kAtEntry. Before returning none it
// leaves the ResumePoint* to save in slots[-1].
using BaselineCode = Term (*)(Process*, Term* slots, std::int64_t point_index);
inline constexpr std::int64_t kAtEntry = -1;

// Every Function that is kNamed or kClosure is one of these.
struct Procedure : Function {
  std::atomic<Layout*> layout = nullptr;
  std::atomic<Body*> body = nullptr;
  std::atomic<BaselineCode> baseline = nullptr;
  Entrance entrance{.procedure = this};
};

inline Procedure* as_procedure(Function* function) {
  const bool has_source = function->kind == FunctionKind::kNamed || function->kind == FunctionKind::kClosure;
  return has_source ? static_cast<Procedure*>(function) : nullptr;
}

// Finds the points of a graph that lowering has finished, and what is live at each. `resume` is
// what each point runs. If the procedure has a layout, which was made from an equal graph, the body uses
// that.
std::unique_ptr<Body> make_body(Procedure& procedure, std::unique_ptr<Graph> graph, Resume resume);

}  // namespace clause::ir
