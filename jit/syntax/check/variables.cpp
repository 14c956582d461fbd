#include "jit/syntax/check/variables.h"

namespace clause::syntax {

void Variables::finish_clause() {
  forget_since(0);
  if (options_.warns_of(Warning::kUnusedVariable)) {
    for (std::size_t index = bindings_.size() - 1; index > 0; --index) {
      Binding& binding = bindings_[index];
      binding.is_used = binding.is_used || bindings_[binding.merged_into].is_used;
      const std::string_view name = unit_.variable_name(binding.id);
      if (!binding.is_used && !binding.is_merger && !name.starts_with('_'))
        unit_.reporter.warning(binding.location, "variable '{}' is unused", name);
    }
  }
  bindings_.resize(1);
}

Variables::BindingIndex Variables::add_binding(const Binding& binding) {
  bindings_.push_back(binding);
  return static_cast<BindingIndex>(bindings_.size() - 1);
}

void Variables::assign(ast::VariableId id, BindingIndex binding) {
  trail_.push_back({id, std::exchange(slots_[id].current, binding), binding});
}

void Variables::use(const ast::Variable& variable) {
  const Slot& slot = slots_[variable.id];
  if (binary_ != 0 && slot.binary == binary_) {
    bindings_[slot.in_pattern].is_used = true;
  } else {
    use_current(variable.id, variable.location);
  }
}

void Variables::use_current(ast::VariableId id, ast::Location location) {
  if (const BindingIndex current = slots_[id].current; current == 0) {
    const BindingIndex in_pattern = slots_[id].in_pattern;
    if (in_pattern != 0) bindings_[in_pattern].is_used = true;
    unit_.reporter.error(
        location, "variable '{}' is unbound{}", unit_.variable_name(id),
        in_pattern != 0 ? ": a key or a size cannot use what the rest of its pattern binds" : "");
  } else {
    Binding& binding = bindings_[current];
    binding.is_used = true;
    if (binding.unsafe_in.keyword == nullptr) return;
    unit_.reporter.error(location, "variable '{}' is unsafe: the '{}' on line {} may leave it unbound",
                         unit_.variable_name(id), binding.unsafe_in.keyword, binding.unsafe_in.line);
  }
  // So that one mistake is reported once.
  assign(id, add_binding({.id = id, .is_used = true}));
}

bool Variables::bind(ast::VariableId id, ast::Location location) {
  if (id == ast::kWildcard) return false;
  Slot& slot = slots_[id];
  if (slot.in_pattern == 0 && slot.current != 0 && shadower_ == nullptr) {
    use_current(id, location);
    return false;
  }
  slot.binary = binary_;
  if (slot.in_pattern != 0) {
    bindings_[slot.in_pattern].is_used = true;
    return false;
  }
  if (slot.current != 0 && shadower_ != nullptr && bindings_[slot.current].unsafe_in.keyword == nullptr &&
      options_.warns_of(Warning::kShadowedVariable))
    unit_.reporter.warning(location, "variable '{}' is shadowed in this {}", unit_.variable_name(id),
                           shadower_);
  slot.in_pattern = pattern_.emplace_back(add_binding({id, location}));
  return true;
}

void Variables::finish_pattern() {
  for (const BindingIndex binding : pattern_) {
    const ast::VariableId id = bindings_[binding].id;
    slots_[id].in_pattern = 0;
    assign(id, binding);
  }
  pattern_.clear();
}

void Variables::forget_since(Mark mark) {
  for (; trail_.size() > mark; trail_.pop_back()) slots_[trail_.back().id].current = trail_.back().before;
}

void Variables::make_unsafe_since(Mark mark, Construct construct) {
  for (const Change& change : std::span(trail_).subspan(mark)) {
    Construct& unsafe_in = bindings_[slots_[change.id].current].unsafe_in;
    if (change.before == 0 && unsafe_in.keyword == nullptr) unsafe_in = construct;
  }
}

void Variables::hold_since(Mark mark) {
  for (const Change& change : std::span(trail_).subspan(mark)) {
    if (slots_[change.id].current == change.after) held_.push_back(change.after);
  }
  forget_since(mark);
}

void Variables::join(const Fork& fork, Construct branching) {
  const bool are_branches = branching.keyword != nullptr;
  const std::span<const BindingIndex> held = std::span(held_).subspan(fork.first_held);
  for (const BindingIndex binding : held) {
    Slot& slot = slots_[bindings_[binding].id];
    slot.joined = slot.part_count++ == 0 ? binding : merge(slot.joined, binding, !are_branches);
  }
  for (const BindingIndex binding : held) {
    const ast::VariableId id = bindings_[binding].id;
    Slot& slot = slots_[id];
    const std::size_t part_count = std::exchange(slot.part_count, 0);
    if (part_count == 0) continue;
    if (are_branches && slot.current == 0 && part_count < fork.part_count)
      bindings_[slot.joined].unsafe_in = branching;
    assign(id, slot.joined);
  }
  held_.resize(fork.first_held);
}

Variables::BindingIndex Variables::merge(BindingIndex first, BindingIndex second, bool are_compared) {
  const Binding& unsafe = bindings_[bindings_[first].unsafe_in.keyword != nullptr ? first : second];
  const BindingIndex merger = add_binding(
      {.id = unsafe.id, .is_used = are_compared, .is_merger = true, .unsafe_in = unsafe.unsafe_in});
  bindings_[first].merged_into = bindings_[second].merged_into = merger;
  return merger;
}

}  // namespace clause::syntax
