// A module that was loaded from source. Its functions stay syntax trees until they are first needed.
// Threads: any.
#pragma once

#include <deque>
#include <mutex>

#include "jit/lower/lower.h"
#include "jit/syntax/front_end.h"

namespace clause {
class CodeTable;
}

namespace clause::engine {

class Compiler;

class SourceModule : public Module, lower::Linker {
 public:
  SourceModule(Compiler& compiler, CodeTable& code, syntax::Result source, bool is_library);

  Compiler& compiler() const { return compiler_; }
  const ast::Module& tree() const { return *tree_; }
  Function* function_at(std::uint32_t index) const override;

  // Lowers the named function that it belongs to, if that is not done yet.
  const ir::Body& body_of(ir::Procedure& procedure) const;
  // The function, then the funs and comprehensions within it.
  std::vector<ir::Procedure*> family_of(ir::Procedure& root) const;

 private:
  // A named function's index is its position. Those within it follow at steps of the number of
  // named functions, so no index depends on the order in which functions are lowered.
  struct Family {
    ir::Procedure named;
    std::vector<std::unique_ptr<ir::Procedure>> inner;
    std::vector<std::unique_ptr<ir::Body>> bodies;
  };

  ir::Procedure& named(ast::NameArity name) override;
  ir::Procedure& add_inner(const ir::Procedure& parent, ast::NameArity name, FunctionKind kind) override;
  Function& export_of(const Mfa& remote) override;

  void add_named(ast::NameArity name);
  void set_up(ir::Procedure& procedure, ast::NameArity name, std::size_t index) const;
  void describe(std::span<const std::uint8_t> digest);

  Compiler& compiler_;
  CodeTable& code_;
  std::unique_ptr<ast::Module> tree_;
  lower::Source source_;
  mutable std::mutex mutex_;
  mutable std::deque<Family> families_;
  boost::unordered_flat_map<ast::NameArity, ir::Procedure*> by_name_;
};

inline const SourceModule& module_of(const Function& procedure) {
  return static_cast<const SourceModule&>(*procedure.module);
}

}  // namespace clause::engine
