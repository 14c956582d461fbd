// What the stages share while they read one module.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>

#include "jit/syntax/front_end.h"
#include "jit/syntax/reporter.h"
#include "jit/syntax/sources.h"
#include "rt/term/atom.h"

namespace clause::syntax {

using Arena = std::pmr::monotonic_buffer_resource;

template <typename T>
const T* copy_to(Arena& arena, const T& value) {
  return new (arena.allocate(sizeof(T), alignof(T))) T(value);
}

template <typename T>
std::span<const T> copy_all_to(Arena& arena, std::span<const T> values) {
  if (values.empty()) return {};
  T* const copy = static_cast<T*>(arena.allocate(values.size_bytes(), alignof(T)));
  std::ranges::uninitialized_copy(values, std::span(copy, values.size()));
  return {copy, values.size()};
}

template <typename Node, typename... Fields>
const Node* make_node(Arena& arena, ast::Location location, Fields... fields) {
  return copy_to(arena, Node{{{Node::kKind, location}}, fields...});
}

// What -feature can switch.
struct Features {
  bool maybe_expr = true;
  bool compr_assign = false;
};

struct FeatureName {
  Term name;
  bool Features::* is_on;
};
inline constexpr std::array<FeatureName, 2> kFeatureNames{
    {{"maybe_expr"_atom, &Features::maybe_expr}, {"compr_assign"_atom, &Features::compr_assign}}};

class Unit {
 public:
  Unit(ast::Module& module, const Options& options)
      : options(options), module(module), sources(module), reporter(options.wants_warnings) {
    variable_id("_");
  }

  // `name` is short enough for an atom.
  Term atom(std::string_view name, ast::Location location) {
    const Term atom = intern_atom(name);
    if (atom.is_none()) reporter.stop(location, "the atom table is full");
    return atom;
  }

  ast::VariableId variable_id(std::string_view name) {
    if (const auto known = variable_ids_.find(name); known != variable_ids_.end()) return known->second;
    const std::string_view kept(copy_all_to<char>(module.arena, name).data(), name.size());
    module.variable_names.push_back(kept);
    return variable_ids_[kept] = static_cast<ast::VariableId>(module.variable_names.size() - 1);
  }
  std::string_view variable_name(ast::VariableId id) const { return module.variable_names[id]; }

  // The value of ?FILE.
  std::string name_file(std::uint32_t file) {
    if (options.is_library) return std::filesystem::path(module.files[file]).filename();
    sources.provenance.named_files.insert(file);
    return module.files[file];
  }

  const Options& options;
  ast::Module& module;
  Sources sources;
  Reporter reporter;
  Features features;
  // For what the module does not keep, such as types.
  Arena scratch;
  // The module's name unless it declares one. Only an escript has it, and then main/1 needs no export.
  Term script_name = Term::none();

 private:
  boost::unordered_flat_map<std::string_view, ast::VariableId> variable_ids_;
};

}  // namespace clause::syntax
