// How optimised code leaves: what it calls to save the frames of the unoptimised functions.
//
// The machine code only stores the values that it holds in a row, and names an Exit. The Exit says
// which frames they make, and which objects that were never built (a float, a tuple, a fun) to build now.
#pragma once

#include <functional>
#include <vector>

#include "jit/ir/procedure.h"

namespace clause::backend {

struct OptimisedCode;

struct Exit {
  struct Source {
    enum class Kind : std::uint8_t { kInput, kConstant, kObject };
    Kind kind;
    Word word;  // an index, or the constant
  };
  struct Object {
    Word tag;
    std::vector<Source> words;  // with the header, if it has one
  };
  struct Frame {
    ir::ResumePoint* point;
    std::vector<Source> values;
  };

  std::vector<Object> objects;  // each after those that it holds
  std::vector<Frame> frames;    // innermost first
  // Set if a guard failed, rather than a call. The innermost frame is then resumed with `result`.
  const OptimisedCode* gives_up = nullptr;
  Source result{Source::Kind::kConstant, Term::nil().word()};
};

// A compiled entrance, and the tables that its machine code points to.
struct OptimisedCode {
  const void* entry = nullptr;
  std::function<void(const OptimisedCode&)> on_deoptimise;
  std::vector<Exit> exits;
  std::vector<Point> list_points;
};

// Describes `state`, a frame or a checkpoint. Gives the values that the machine code must store.
ir::Values describe_exit(const ir::Instr& state, Exit& exit);

// The point of a frame that puts its result in the open tail of a list.
Point make_list_point(const Point& call);

extern "C" {
void CLAUSE_leave_v1(Process* process, const Exit* exit, const Word* inputs);
// Saves the frame of a list under construction, outside the others.
void CLAUSE_save_list_v1(Process* process, Point* point, Term first, Term* open_tail);
}

}  // namespace clause::backend
