// From a checked syntax tree to Clause IR, one named function at a time.
#pragma once

#include <memory>
#include <vector>

#include "jit/ir/procedure.h"
#include "jit/syntax/module.h"
#include "rt/code/module.h"

namespace clause::lower {

// What lowering needs of the module that the code is for.
class Linker {
 public:
  virtual ~Linker() = default;
  virtual ir::Procedure& named(ast::NameArity name) = 0;
  // A procedure for a fun or a comprehension.
  virtual ir::Procedure& add_inner(ast::NameArity name, FunctionKind kind) = 0;
  virtual Function& export_of(const Mfa& name) = 0;
};

struct Source {
  const ast::Module& tree;
  const Module& module;
  Linker& linker;
  std::vector<Term> files;  // what stands for each of the tree's in a Site
  // In OTP's library, a function that calls erlang:nif_error is a builtin that Clause lacks.
  bool is_library = false;
};

using Graphs = std::vector<std::unique_ptr<ir::Graph>>;

// The graphs of the procedure and of all that are within it.
Graphs lower_function(const Source& source, ir::Procedure& procedure);

// The functions that a module has without defining them.
std::vector<ast::NameArity> generated_functions(const ast::Module& tree);

// Its terms are literals.
NativeRecordDeclaration declare_native_record(const ast::Module& tree, const ast::RecordDeclaration& record);

}  // namespace clause::lower
