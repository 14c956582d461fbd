#include "jit/engine/source_module.h"

#include "jit/engine/compiler.h"
#include "jit/engine/entries.h"
#include "rt/abi/abi.h"
#include "rt/code/code_table.h"
#include "rt/heap/literals.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::engine {

SourceModule::SourceModule(Compiler& compiler, CodeTable& code, syntax::Result source, bool is_library)
    : compiler_(compiler),
      code_(code),
      tree_(std::move(source.module)),
      source_{*tree_, *this, *this, {}, is_library} {
  name = tree_->name;
  for (const ast::Function& function : tree_->functions) add_named(function.name);
  for (const ast::NameArity exported : tree_->exports) exports.push_back(&named(exported));
  for (const ast::NameArity generated : lower::generated_functions(*tree_)) {
    add_named(generated);
    exports.push_back(functions.back());
  }
  if (!tree_->on_load.name.is_none()) on_load = &named(tree_->on_load);
  for (const auto& [record_name, record] : tree_->records) {
    if (record.is_native) native_records.push_back(lower::declare_native_record(*tree_, record));
  }
  describe(source.digest);
}

void SourceModule::describe(std::span<const std::uint8_t> digest) {
  Heap heap;
  for (const std::string& file : tree_->files) {
    // As on OTP, the library's frames name the file alone.
    source_.files.push_back(
        make_literal(make_string(heap, source_.is_library ? file.substr(file.rfind('/') + 1) : file)));
  }
  source_file = make_literal(make_string(heap, tree_->files[0]));
  md5 = make_literal(make_binary(heap, digest));

  ListBuilder list(heap);
  for (const ast::Attribute& attribute : tree_->attributes)
    list.push(tuple_of(heap, attribute.name, attribute.value));
  attributes = make_literal(list.finish());
}

void SourceModule::set_up(ir::Procedure& procedure, ast::NameArity own_name, std::size_t index) const {
  procedure.name = {name, own_name.name, own_name.arity};
  procedure.module = this;
  procedure.index = static_cast<std::uint32_t>(index);
  set_plain_entry(procedure, enter_first_time);
}

void SourceModule::add_named(ast::NameArity own_name) {
  ir::Procedure& procedure = families_.emplace_back().named;
  set_up(procedure, own_name, functions.size());
  functions.push_back(by_name_[own_name] = &procedure);
}

ir::Procedure& SourceModule::named(ast::NameArity own_name) { return *by_name_.at(own_name); }

ir::Procedure& SourceModule::add_inner(const ir::Procedure& parent, ast::NameArity own_name,
                                       FunctionKind kind) {
  auto& inner = families_[parent.index].inner;
  ir::Procedure& procedure = *inner.emplace_back(std::make_unique<ir::Procedure>());
  set_up(procedure, own_name, parent.index + inner.size() * families_.size());
  procedure.kind = kind;
  return procedure;
}

Function& SourceModule::export_of(const Mfa& remote) { return code_.export_of(remote); }

const ir::Body& SourceModule::body_of(ir::Procedure& procedure) const {
  if (const ir::Body* body = procedure.body) return *body;
  const std::scoped_lock lock(mutex_);
  Family& family = families_[procedure.index % families_.size()];
  if (family.bodies.empty()) {
    for (std::unique_ptr<ir::Graph>& graph : lower::lower_function(source_, family.named)) {
      auto& owner = static_cast<ir::Procedure&>(*graph->function);
      owner.body = family.bodies.emplace_back(ir::make_body(owner, std::move(graph), resume_point)).get();
      compiler_.note_lowered(*owner.body);
    }
  }
  return *procedure.body;
}

std::vector<ir::Procedure*> SourceModule::family_of(ir::Procedure& root) const {
  body_of(root);
  std::vector<ir::Procedure*> members = {&root};
  for (const auto& inner : families_[root.index].inner) members.push_back(inner.get());
  return members;
}

Function* SourceModule::function_at(std::uint32_t index) const {
  const std::vector<ir::Procedure*> members = family_of(families_[index % families_.size()].named);
  return index / families_.size() < members.size() ? members[index / families_.size()] : nullptr;
}

}  // namespace clause::engine
