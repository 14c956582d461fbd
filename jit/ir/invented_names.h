// Names for IR text that stands alone, as in a test or a bug report: each function and point is made
// at its first mention. They can be optimised and printed, but not run.
#pragma once

#include <map>

#include "jit/ir/parser.h"
#include "jit/ir/procedure.h"
#include "rt/code/code_table.h"

namespace clause::ir {

class InventedNames : public Names {
 public:
  InventedNames();

  // An export's target is the named function of the same name.
  Function* function(const Mfa& name, FunctionKind kind) override;
  // A procedure that has been given a body has that body's points, and no others.
  Point* point(Function& function, const PointText& text) override;

 private:
  // Funs compare and hash by their function's module.
  struct EmptyModule : Module {
    Function* function_at(std::uint32_t /*index*/) const override { return nullptr; }
  };
  struct InventedPoint : ResumePoint {
    bool has_frame_size = false;
  };

  Function& invent(const Mfa& name, FunctionKind kind);
  InventedPoint& invented_point(Procedure& procedure, std::uint32_t index);

  EmptyModule module_;
  boost::unordered_flat_map<std::pair<Mfa, FunctionKind>, Function*> functions_;
  std::deque<Procedure> procedures_;
  std::deque<Export> exports_;
  std::map<std::pair<const Procedure*, std::uint32_t>, InventedPoint> points_;
};

}  // namespace clause::ir
