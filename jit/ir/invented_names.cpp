#include "jit/ir/invented_names.h"

#include "rt/heap/literals.h"
#include "rt/term/bits.h"

namespace clause::ir {

InventedNames::InventedNames() {
  Heap heap;
  module_.md5 = make_literal(make_binary(heap, std::string(16, '\0')));
}

Function& InventedNames::invent(const Mfa& name, FunctionKind kind) {
  if (kind != FunctionKind::kExport) {
    Procedure& procedure = procedures_.emplace_back();
    procedure.module = &module_;
    procedure.index = static_cast<std::uint32_t>(procedures_.size());
    return procedure;
  }
  Export& exported = exports_.emplace_back();
  exported.target = function(name, FunctionKind::kNamed);
  return exported;
}

Function* InventedNames::function(const Mfa& name, FunctionKind kind) {
  if (const auto found = functions_.find({name, kind}); found != functions_.end()) return found->second;
  Function& made = invent(name, kind);
  made.name = name;
  made.kind = kind;
  return functions_[{name, kind}] = &made;
}

InventedNames::InventedPoint& InventedNames::invented_point(Procedure& procedure, std::uint32_t index) {
  InventedPoint& point = points_[{&procedure, index}];
  point.function = &procedure;
  point.index = index;
  return point;
}

Point* InventedNames::point(Function& function, const PointText& text) {
  Procedure* const procedure = as_procedure(&function);
  if (procedure == nullptr) return nullptr;
  if (Body* const body = procedure->body)
    return text.index < body->layout->points.size() ? &body->layout->points[text.index] : nullptr;

  InventedPoint& point = invented_point(*procedure, text.index);
  if (text.handler_index) point.handler = &invented_point(*procedure, *text.handler_index);
  // The first frame decides, so that verify() sees a later one that disagrees.
  if (text.frame_size && !std::exchange(point.has_frame_size, true)) point.frame_size = *text.frame_size;
  return &point;
}

}  // namespace clause::ir
