// Whole functions, and the joining of branches.
#include <fmt/format.h>

#include "jit/ir/control_flow.h"
#include "jit/lower/lowering.h"
#include "jit/lower/replacements.h"
#include "rt/executor/service_table.h"
#include "rt/heap/literals.h"
#include "rt/term/text.h"

namespace clause::lower {

Graphs lower_function(const Source& source, ir::Procedure& procedure) {
  Family family{source, procedure, PatternMaker(source.tree)};
  Lowering lowering(family, procedure);
  const auto found = source.tree.function_index.find({procedure.name.function, procedure.name.arity});
  const auto* const replacement = std::ranges::find(kReplacements, procedure.name, &Replacement::function);
  if (source.is_library && replacement != std::end(kReplacements)) {
    lowering.forwarding_body(replacement->module);
  } else if (found == source.tree.function_index.end()) {
    lowering.generated_body();
  } else {
    const auto* const use = std::ranges::find(kServiceFunctions, procedure.name, &ServiceFunction::function);
    if (source.is_library && use != std::end(kServiceFunctions)) lowering.await_service(use->service);
    const ast::Function& function = source.tree.functions[found->second];
    lowering.function_body(function.clauses, function.location, function.name.arity);
  }
  lowering.finish();
  return std::move(family.graphs);
}

std::vector<ast::NameArity> generated_functions(const ast::Module& tree) {
  std::vector<ast::NameArity> names = {{"module_info"_atom, 0}, {"module_info"_atom, 1}};
  if (!tree.callbacks.empty()) names.push_back({"behaviour_info"_atom, 1});
  std::erase_if(names, [&](ast::NameArity name) { return tree.function_index.contains(name); });
  return names;
}

Term Family::inner_name(std::string_view label, std::uint32_t number) const {
  const std::string text =
      fmt::format("-{}/{}-{}-{}-", atom_name(root.name.function), root.name.arity, label, number);
  const Term name = utf8_length(text) <= kMaxAtomCharacters ? intern_atom(text) : Term::none();
  return name.is_none() ? "-fun-"_atom : name;
}

ir::Procedure& Family::add_inner(Term name, std::size_t arity, FunctionKind kind) {
  return source.linker.add_inner({name, static_cast<std::uint32_t>(arity)}, kind);
}

Lowering::Lowering(Family& family, ir::Procedure& procedure)
    : family_(family), graph_(std::make_unique<ir::Graph>(procedure)), builder_(*graph_) {
  for (std::uint32_t i = 0; i < procedure.parameter_count(); ++i) graph_->add_parameter(graph_->entry());
  builder_.emit(Op::kEnter, parameters());
}

void Lowering::function_body(ast::Clauses clauses, ast::Location location, std::size_t arity) {
  const Operands arguments = ir::as_span(parameters()).first(arity);
  Destination result(Destination::Kind::kReturn, scope_.mark());
  select_clause(arguments, clauses, Variables::kFresh, result);
  at(location);
  raise(ir::internal_builtin("function_clause"_atom, 0), arguments);
}

void Lowering::forwarding_body(Term module) {
  const Mfa& own = graph_->function->name;
  Destination result(Destination::Kind::kReturn, scope_.mark());
  call_remote({module, own.function, own.arity}, parameters(), result);
}

void Lowering::await_service(Term service) {
  builtin(*find_builtin({"clause_system"_atom, "await_service"_atom, 1}), {constant(service)});
}

void Lowering::generated_body() {
  if (graph_->function->name.function == "module_info"_atom) {
    Values arguments = parameters();
    arguments.insert(arguments.begin(), constant(tree().name));
    builder_.emit(Op::kReturn, {erlang("get_module_info"_atom, arguments)});
    return;
  }
  for (const auto& [item, names] : {std::pair{"callbacks"_atom, &tree().callbacks},
                                    std::pair{"optional_callbacks"_atom, &tree().optional_callbacks}}) {
    Block* const next = new_block();
    builder_.require(builder_.is_word(parameters()[0], item), next);
    Values pairs;
    for (const ast::NameArity name : *names) {
      pairs.push_back(builder_.emit(Op::kMakeTuple, {constant(name.name), builder_.small(name.arity)}));
    }
    builder_.emit(Op::kReturn, {builder_.make_list(pairs, constant(Term::nil()))});
    builder_.switch_to(next);
  }
  raise(ir::internal_builtin("function_clause"_atom, 0), parameters());
}

void Lowering::finish() {
  ir::tidy(*graph_);
  tabulate_switches(*graph_);
  ir::remove_dead_code(*graph_);
  ir::tidy(*graph_);
  family_.graphs.push_back(std::move(graph_));
}

Instr* Lowering::literal(Term term) { return constant(make_literal(term)); }

void Lowering::arrive(Instr* result, Destination& destination) {
  if (destination.returns()) {
    builder_.emit(Op::kReturn, {result});
    return;
  }
  destination.arrivals_.push_back({builder_.block(), result, scope_.bound_since(destination.mark_)});
  builder_.switch_to(nullptr);
}

// The variables that every arrival has bound stay bound.
Instr* Lowering::join(Destination& destination) {
  scope_.restore(destination.mark_);
  std::vector<Destination::Arrival>& arrivals = destination.arrivals_;
  if (arrivals.size() == 1) {
    builder_.switch_to(arrivals[0].block);
    for (const Binding& binding : arrivals[0].bindings) scope_.bind(binding.variable, binding.value);
    return arrivals[0].value;
  }

  Block* const meeting = new_block();
  Instr* const result = graph_->add_parameter(meeting);
  boost::unordered_flat_map<ast::VariableId, std::size_t> counts;
  for (Destination::Arrival& arrival : arrivals) {
    std::ranges::sort(arrival.bindings, {}, &Binding::variable);
    for (const Binding& binding : arrival.bindings) ++counts[binding.variable];
  }
  for (const Destination::Arrival& arrival : arrivals) {
    Values arguments = {arrival.value};
    for (const Binding& binding : arrival.bindings) {
      if (counts[binding.variable] != arrivals.size()) continue;
      arguments.push_back(binding.value);
      if (&arrival == arrivals.data()) scope_.bind(binding.variable, graph_->add_parameter(meeting));
    }
    builder_.switch_to(arrival.block);
    builder_.jump(meeting, arguments);
  }
  builder_.switch_to(meeting);
  return result;
}

}  // namespace clause::lower
