#include "jit/syntax/check/type_checker.h"

#include "jit/syntax/check/terms.h"
#include "jit/syntax/evaluator.h"
#include "jit/syntax/predefined.h"
#include "jit/syntax/text.h"
#include "rt/term/number.h"

namespace clause::syntax {

TypeChecker::NamedType& TypeChecker::named_type(ast::NameArity name) {
  const auto [entry, is_new] = types_.try_emplace(name);
  if (is_new && options_.warns_of(Warning::kUnusedType)) entry->second.node = uses_.add_node();
  return entry->second;
}

void TypeChecker::use_type(ast::NameArity name, ast::Location location) {
  const NamedType& type = named_type(name);
  if (type.definition == nullptr && !is_built_in_type(name)) early_uses_.emplace_back(name, location);
  if (options_.warns_of(Warning::kUnusedType)) uses_.add_use(user_, type.node);
}

void TypeChecker::check_definition(const TypeForm& form) {
  NamedType& type = named_type(form.name);
  if (type.definition != nullptr && !is_built_in_type(form.name))
    return unit_.reporter.error(form.location, "type {} is already defined", show(form.name));
  type.definition = &form;
  user_ = type.node;
  check_together(form.parts);
  user_ = UseGraph::kRoot;
}

void TypeChecker::check_spec(const SpecForm& form) {
  const ast::NameArity name = form.name;
  if (form.attribute == "callback"_atom) {
    if (!form.module.is_none())
      return unit_.reporter.error(form.location, "callback {} cannot name a module", show(name));
    if (!callbacks_.insert(name).second)
      return unit_.reporter.error(form.location, "callback {} is already defined", show(name));
    if (unit_.module.function_index.contains(kBehaviourInfo))
      unit_.reporter.error(form.location, "callback {} conflicts with the module's own behaviour_info/1",
                           show(name));
    unit_.module.callbacks.push_back(name);
  } else if (!form.module.is_none() && form.module != unit_.module.name) {
    unit_.reporter.error(form.location, "the spec of {}:{} belongs in that module", show(form.module),
                         show(name));
  } else {
    if (!specs_.insert(name).second)
      return unit_.reporter.error(form.location, "function {} already has a spec", show(name));
    if (!is_module_info(name) && name != kRecordInfo)
      definitions_.require_function(name, form.location, "this spec's function");
  }
  for (const Signature& signature : form.signatures) {
    if (signature.arity != name.arity)
      unit_.reporter.error(signature.location, "this clause of {} has the wrong arity, {}", show(name),
                           signature.arity);
    check_together(signature.parts);
  }
}

void TypeChecker::export_types(const AttributeForm& form) {
  const auto names = to_name_arities(form.value);
  if (!names) return unit_.reporter.error(form.location, "bad attribute: write -export_type([name/arity])");
  for (const ast::NameArity name : *names) {
    if (std::exchange(named_type(name).is_exported, true)) {
      unit_.reporter.warning(form.location, "type {} is already exported", show(name));
    } else {
      use_type(name, form.location);
    }
  }
}

// With a value of any other shape, it is an attribute without a meaning.
void TypeChecker::add_optional_callbacks(const AttributeForm& form) {
  for (const ast::NameArity name : to_name_arities(form.value).value_or(std::vector<ast::NameArity>())) {
    if (!optional_callbacks_.insert_or_assign(name, form.location).second)
      unit_.reporter.error(form.location, "callback {} is already optional", show(name));
    unit_.module.optional_callbacks.push_back(name);
  }
}

void TypeChecker::finish() {
  for (const auto& [name, location] : early_uses_) {
    if (types_.at(name).definition == nullptr)
      unit_.reporter.error(location, "type {} is undefined", show(name));
  }
  for (const auto& [name, location] : optional_callbacks_) {
    if (!callbacks_.contains(name))
      unit_.reporter.error(location, "optional callback {} is undefined", show(name));
  }
  if (!options_.warns_of(Warning::kUnusedType)) return;
  const std::vector<bool> is_reached = uses_.reached_from_root();
  for (const auto& [name, type] : types_) {
    if (type.definition != nullptr && !is_reached[type.node] &&
        unit_.sources.is_in_main_file(type.definition->location))
      unit_.reporter.warning(type.definition->location, "type {} is unused", show(name));
  }
}

void TypeChecker::check_together(Types types) {
  for (const Type* type : types) check(*type);
  for (const Type* first : first_occurrences_) {
    const std::string_view name = unit_.variable_name(first->variable);
    if (std::exchange(variables_[first->variable], {}).count == 1 && !name.starts_with('_'))
      unit_.reporter.error(first->location, "type variable '{}' is unbound: it occurs only once", name);
  }
  first_occurrences_.clear();
  trail_.clear();
}

void TypeChecker::check(const Type& type) {
  switch (type.kind) {
    case TypeKind::kConstant: return;
    case TypeKind::kVariable:
      if (!std::exchange(variables_[type.variable].has_occurred, true)) first_occurrences_.push_back(&type);
      return set_count(type.variable, variables_[type.variable].count + 1);
    case TypeKind::kOperator:
      if (!evaluate(type).is_integer())
        unit_.reporter.error(type.location, "bad type: an operator must give an integer");
      return;
    case TypeKind::kRange:
    case TypeKind::kBits: return check_bounds(type);
    case TypeKind::kUnion: return check_union(type);
    case TypeKind::kRecord: return check_record(type);
    case TypeKind::kNamed:
      if (!type.module.is_none()) check_module_name(unit_, type.module, type.location);
      if (type.module.is_none() || type.module == unit_.module.name)
        use_type({type.name, static_cast<std::uint32_t>(type.parts.size())}, type.location);
      [[fallthrough]];
    case TypeKind::kProduct:
    case TypeKind::kField:
      for (const Type* part : type.parts) check(*part);
  }
}

// Only one member of a union applies, so a variable counts as often as in the member that has it most.
void TypeChecker::check_union(const Type& type) {
  const std::size_t mark = trail_.size();
  std::vector<std::pair<ast::VariableId, std::uint32_t>> reached;
  for (const Type* member : type.parts) {
    check(*member);
    for (; trail_.size() > mark; trail_.pop_back()) {
      const auto [id, before] = trail_.back();
      reached.emplace_back(id, std::exchange(variables_[id].count, before));
    }
  }
  for (const auto& [id, count] : reached) {
    if (count > variables_[id].count) set_count(id, count);
  }
}

void TypeChecker::set_count(ast::VariableId id, std::uint32_t count) {
  trail_.emplace_back(id, std::exchange(variables_[id].count, count));
}

void TypeChecker::check_record(const Type& type) {
  const Term module = type.module == unit_.module.name ? Term::none() : type.module;
  const ast::RecordDeclaration* const record =
      definitions_.use_record({module, type.name}, type.location).declaration;
  if (record == nullptr || type.parts.empty()) return;
  if (record->is_native)
    return unit_.reporter.error(type.parts.front()->location,
                                "the type of native record {} cannot name fields", show(type.name));
  boost::unordered_flat_set<Term> seen;
  for (const Type* field : type.parts) {
    definitions_.require_field(type.name, field->name, field->location);
    if (!seen.insert(field->name).second)
      unit_.reporter.error(field->location, "field {} is named twice in record {}", show(field->name),
                           show(type.name));
    check(*field);
  }
}

void TypeChecker::check_bounds(const Type& type) {
  if (type.kind == TypeKind::kRange) {
    const Term low = evaluate(*type.parts[0]);
    const Term high = evaluate(*type.parts[1]);
    if (!low.is_integer() || !high.is_integer() || compare_numbers(low, high) >= 0)
      unit_.reporter.error(type.location, "bad range type: it must go from one integer to a greater one");
    return;
  }
  const bool has_good_sizes = std::ranges::all_of(type.parts, [this](const Type* part) {
    const Term size = evaluate(*part);
    return size.is_integer() && compare_numbers(size, Term::small(0)) >= 0;
  });
  if (!has_good_sizes)
    unit_.reporter.error(type.location, "bad binary type: its sizes must be integers that are not negative");
}

Term TypeChecker::evaluate(const Type& type) {
  if (type.kind == TypeKind::kConstant) return type.name;
  if (type.kind != TypeKind::kOperator) return Term::none();
  const Term first = evaluate(*type.parts[0]);
  return type.parts.size() == 1
             ? apply_operator(unit_.module.heap, type.name, first)
             : apply_operator(unit_.module.heap, type.name, first, evaluate(*type.parts[1]));
}

}  // namespace clause::syntax
