#include "jit/syntax/check/definitions.h"

#include "jit/syntax/text.h"
#include "rt/code/function.h"

namespace clause::syntax {

bool is_module_info(ast::NameArity name) { return name.name == "module_info"_atom && name.arity <= 1; }

Definitions::Definitions(Unit& unit, const CompileOptions& options, std::span<const Form> forms)
    : unit_(unit), options_(options) {
  ast::Module& module = unit.module;
  for (const Form& form : forms) {
    const auto* const function = std::get_if<ast::Function>(&form);
    if (function == nullptr) continue;
    const ast::NameArity name = function->name;
    if (is_module_info(name) || name == kRecordInfo ||
        !module.function_index.emplace(name, module.functions.size()).second) {
      unit.reporter.error(function->location, "function {} is already defined", show(name));
      continue;
    }
    module.functions.push_back(*function);
    if (tracks_functions()) calls_.add_node();
  }
}

void Definitions::enter_function(ast::NameArity name) {
  const auto found = unit_.module.function_index.find(name);
  user_ = found != unit_.module.function_index.end() ? function_node(found->second) : UseGraph::kRoot;
}

void Definitions::enter_default(Term record, Term field) { user_ = fields_.at({record, field}); }

std::string Definitions::other_arities(ast::NameArity name) const {
  std::string others;
  for (std::uint32_t arity = 0; arity <= kMaxArity; ++arity) {
    if (unit_.module.function_index.contains({name.name, arity}))
      others += (others.empty() ? "; there is " : " and ") + show(ast::NameArity{name.name, arity});
  }
  return others;
}

bool Definitions::require_function(ast::NameArity name, ast::Location location, std::string_view role) {
  if (unit_.module.function_index.contains(name)) return true;
  unit_.reporter.error(location, "{} {} is undefined{}", role, show(name), other_arities(name));
  return false;
}

void Definitions::use_function(ast::NameArity name, ast::Location location, std::string_view role) {
  if (require_function(name, location, role) && tracks_functions())
    calls_.add_use(user_, function_node(unit_.module.function_index.at(name)));
}

void Definitions::use_default(Term record, Term field) {
  if (tracks_functions()) calls_.add_use(user_, fields_.at({record, field}));
}

void Definitions::add_import(Term module, ast::NameArity name, ast::Location location) {
  unit_.module.imports.emplace(name, module);
  if (options_.warns_of(Warning::kUnusedImport)) unused_imports_.emplace(name, location);
}

void Definitions::use_import(ast::NameArity name) { unused_imports_.erase(name); }

bool Definitions::add_field(Term record, Term field) {
  return fields_.try_emplace({record, field}, tracks_functions() ? calls_.add_node() : UseGraph::kRoot)
      .second;
}

void Definitions::require_field(Term record, Term field, ast::Location location) {
  if (!has_field(record, field))
    unit_.reporter.error(location, "field {} is undefined in record {}", show(field), show(record));
}

Definitions::RecordUse Definitions::use_record(ast::RecordName record, ast::Location location) {
  const ast::Module& module = unit_.module;
  const bool is_qualified = !record.module.is_none();
  if (record.name.is_none() || (is_qualified && record.module != module.name)) return {true, nullptr};
  if (const auto found = module.records.find(record.name); found != module.records.end()) {
    if (options_.warns_of(Warning::kUnusedRecord)) used_records_.insert(record.name);
    return {true, &found->second};
  }
  if (!is_qualified && module.imported_records.contains(record.name)) return {true, nullptr};
  unit_.reporter.error(location, "record {} is undefined", show(record.name));
  return {false, nullptr};
}

void Definitions::report_unused() const {
  const ast::Module& module = unit_.module;
  if (tracks_functions()) {
    const std::vector<bool> is_reached = calls_.reached_from_root();
    for (const auto& [name, index] : module.function_index) {
      if (!is_reached[function_node(index)] && !excused_functions_.contains(name))
        unit_.reporter.warning(module.functions[index].location, "function {} is unused", show(name));
    }
  }
  if (options_.warns_of(Warning::kUnusedRecord)) {
    for (const auto& [name, record] : module.records) {
      if (!used_records_.contains(name) && unit_.sources.is_in_main_file(record.location))
        unit_.reporter.warning(record.location, "record {} is unused", show(name));
    }
  }
  for (const auto& [name, location] : unused_imports_)
    unit_.reporter.warning(location, "import {}:{} is unused", show(module.imports.at(name)), show(name));
}

}  // namespace clause::syntax
