#include "jit/syntax/guards.h"

#include <algorithm>

#include "jit/syntax/predefined.h"
#include "jit/syntax/tree.h"

namespace clause::syntax {
namespace {

class GuardTester {
 public:
  GuardTester(const ast::Module& module, const CallTest& is_also_allowed)
      : module_(module), is_also_allowed_(is_also_allowed) {}

  // An absent part passes.
  bool allows(const ast::Expr* expr) const {
    using enum ast::ExprKind;
    if (expr == nullptr) return true;
    switch (expr->kind) {
      case kLiteral:
      case kString:
      case kVariable:
      case kRecordIndex: return true;
      case kTuple: return allows(expr->as<ast::Tuple>().elements);
      case kList: return allows(expr->as<ast::List>().elements) && allows(expr->as<ast::List>().tail);
      case kBinary: return allows(expr->as<ast::Binary>().segments);
      case kMap: return allows(expr->as<ast::Map>().base) && allows(expr->as<ast::Map>().associations);
      case kRecord: return allows(expr->as<ast::Record>());
      case kRecordField: return allows(expr->as<ast::RecordField>().base);
      case kUnary: return allows(expr->as<ast::Unary>().operand);
      case kOperator: return allows(expr->as<ast::Operator>());
      case kCall: return allows(expr->as<ast::Call>());
      default: return false;
    }
  }

 private:
  template <typename Part>
  bool allows(std::span<const Part> parts) const {
    return std::ranges::all_of(parts, [this](const Part& part) { return allows(part); });
  }
  bool allows(const ast::Segment& segment) const { return allows(segment.value) && allows(segment.size); }
  bool allows(const ast::Association& pair) const { return allows(pair.key) && allows(pair.value); }
  bool allows(const ast::FieldValue& field) const { return allows(field.value); }

  bool allows(const ast::Operator& operation) const {
    const Term name = operation.name;
    return (name == "andalso"_atom || name == "orelse"_atom || is_guard_operator({name, 2})) &&
           allows(operation.left) && allows(operation.right);
  }

  bool allows(const ast::Record& record) const {
    if (record.base != nullptr || !allows(record.fields)) return false;
    const auto declared = module_.records.find(record.record.name);
    return declared == module_.records.end() || std::ranges::all_of(omitted_fields(declared->second, record),
                                                                    &ast::FieldDeclaration::is_guard_safe);
  }

  bool allows(const ast::Call& call) const {
    if (is_also_allowed_ && is_also_allowed_(call)) return true;
    const std::optional<Callee> callee = callee_of(call);
    if (!callee) return false;
    const auto [module, name] = *callee;
    const bool is_safe =
        module.is_none() ? is_guard_function(name) && !module_.function_index.contains(name) &&
                               !module_.imports.contains(name)
                         : module == "erlang"_atom && (is_guard_function(name) || is_guard_operator(name));
    return is_safe && allows(call.arguments);
  }

  const ast::Module& module_;
  const CallTest& is_also_allowed_;
};

}  // namespace

bool is_guard_expression(const ast::Module& module, const ast::Expr& expr, const CallTest& is_also_allowed) {
  return GuardTester(module, is_also_allowed).allows(&expr);
}

bool keeps_predefined_meaning(const ast::Module& module, ast::NameArity name) {
  if (module.function_index.contains(name)) return false;
  if (const auto import = module.imports.find(name); import != module.imports.end())
    return import->second == "erlang"_atom;
  return module.has_auto_imports && !module.not_auto_imported.contains(name);
}

std::vector<const ast::FieldDeclaration*> omitted_fields(const ast::RecordDeclaration& declaration,
                                                         const ast::Record& record) {
  boost::unordered_flat_set<Term> given;
  for (const ast::FieldValue& field : record.fields) given.insert(field.name);
  std::vector<const ast::FieldDeclaration*> omitted;
  for (const ast::FieldDeclaration& field : declaration.fields) {
    if (!given.contains(field.name)) omitted.push_back(&field);
  }
  return omitted;
}

}  // namespace clause::syntax
