#include "jit/syntax/parse/attribute_values.h"

#include "jit/syntax/evaluator.h"
#include "jit/syntax/reporter.h"
#include "jit/syntax/text.h"
#include "jit/syntax/tree.h"
#include "rt/term/construct.h"

namespace clause::syntax {
namespace {

const ast::Operator* as_slash(const ast::Expr& expr) {
  const auto* const operation = expr.try_as<ast::Operator>();
  return operation != nullptr && operation->name == "/"_atom ? operation : nullptr;
}

class TermReader : public Evaluator {
 public:
  using Evaluator::Evaluator;

  Term evaluate(const ast::Expr& expr) override {
    using enum ast::ExprKind;
    switch (expr.kind) {
      case kOperator: return Term::none();
      case kUnary: {
        const auto& unary = expr.as<ast::Unary>();
        const bool is_sign = unary.name == "+"_atom || unary.name == "-"_atom;
        return is_sign && unary.operand->kind == kLiteral ? Evaluator::evaluate(expr) : Term::none();
      }
      case kMap: return expr.as<ast::Map>().base == nullptr ? Evaluator::evaluate(expr) : Term::none();
      case kExternalFun: return read_fun(expr.as<ast::ExternalFun>());
      default: return Evaluator::evaluate(expr);
    }
  }

  bool has_met_fun() const { return has_met_fun_; }

 private:
  // An atom holds the fun's place.
  Term read_fun(const ast::ExternalFun& fun) {
    has_met_fun_ = true;
    return evaluate_all(std::array{fun.module, fun.name, fun.arity}) ? "fun"_atom : Term::none();
  }

  bool has_met_fun_ = false;
};

// Also reads Name/Arity, as a pair.
class AttributeReader : public TermReader {
 public:
  using TermReader::TermReader;

  Term evaluate(const ast::Expr& expr) override {
    const ast::Operator* const slash = as_slash(expr);
    if (slash == nullptr || atom_of(*slash->left).is_none() || integer_of(*slash->right).is_none())
      return TermReader::evaluate(expr);
    return tuple_of(heap(), atom_of(*slash->left), integer_of(*slash->right));
  }
};

[[noreturn]] void reject_shape(const ast::Expr& culprit, std::string_view shape) {
  reject_form(start_of(culprit), "bad attribute: write {}", shape);
}

// `read` gives an element's value, or none.
template <typename Read>
Term read_list(Heap& heap, const ast::Expr& expr, std::string_view shape, Read read) {
  ListBuilder values(heap);
  for (const ast::Expr* rest = &expr; rest != nullptr; rest = rest->as<ast::List>().tail) {
    if (rest->kind != ast::ExprKind::kList) reject_shape(*rest, shape);
    const ast::Exprs elements = rest->as<ast::List>().elements;
    for (const ast::Expr* element : elements) {
      const Term value = read(*element);
      if (value.is_none()) reject_shape(element == elements.front() ? *rest : *element, shape);
      values.push(value);
    }
  }
  return values.finish();
}

Term read_functions(Heap& heap, const ast::Expr& list) {
  return read_list(heap, list, "a list of name/arity", [&](const ast::Expr& element) {
    const ast::Operator* const slash = as_slash(element);
    if (slash == nullptr) return Term::none();
    if (atom_of(*slash->left).is_none()) reject_shape(*slash->left, "a function's name as an atom");
    if (integer_of(*slash->right).is_none()) reject_shape(*slash->right, "a function's arity as an integer");
    return AttributeReader(heap).evaluate(element);
  });
}

Term read_module_name(ast::Location location, ast::Exprs values) {
  const Term name = atom_of(*values.front());
  if (name.is_none() || values.size() > 2) reject_shape(*values.front(), "-module(name)");
  if (values.size() == 2) reject_form(location, "a module cannot have parameters");
  return name;
}

Term read_import(Heap& heap, Term name, ast::Exprs values) {
  const bool is_of_records = name == "import_record"_atom;
  const Term module = atom_of(*values.front());
  if (values.size() != 2 || module.is_none()) {
    reject_shape(*values[values.size() > 1 ? 1 : 0],
                 is_of_records ? "-import_record(module, [name])" : "-import(module, [name/arity])");
  }
  const Term imported = is_of_records ? read_list(heap, *values[1], "a list of record names", atom_of)
                                      : read_functions(heap, *values[1]);
  return tuple_of(heap, module, imported);
}

bool is_documentation_metadata(Heap& heap, const ast::Map& map) {
  return map.base == nullptr && std::ranges::all_of(map.associations, [&](const ast::Association& entry) {
           const Term key = literal_term(heap, *entry.key);
           if (entry.is_exact || key.is_none()) return false;
           return (key == "equiv"_atom && entry.value->kind == ast::ExprKind::kCall) ||
                  !AttributeReader(heap).evaluate(*entry.value).is_none();
         });
}

// The file of {file, Name} is not opened: nothing here uses documentation.
bool is_documentation_file(const ast::Tuple& tuple) {
  return tuple.elements.size() == 2 && atom_of(*tuple.elements[0]) == "file"_atom &&
         tuple.elements[1]->kind == ast::ExprKind::kString;
}

Term read_documentation(Heap& heap, ast::Exprs values) {
  using enum ast::ExprKind;
  const ast::Expr& value = *values.front();
  const Term atom = atom_of(value);
  const bool is_text = value.kind == kString || atom == "false"_atom || atom == "hidden"_atom ||
                       (value.kind == kBinary && !literal_term(heap, value).is_none()) ||
                       (value.kind == kTuple && is_documentation_file(value.as<ast::Tuple>()));
  const bool is_valid = is_text || atom == "true"_atom ||
                        (value.kind == kMap && is_documentation_metadata(heap, value.as<ast::Map>()));
  if (!is_valid || values.size() > 1)
    reject_shape(value, "documentation as a string, {file, Name}, false or a map of terms");
  return boolean(is_text);
}

}  // namespace

Term attribute_value(Heap& heap, Term name, ast::Location location, ast::Exprs values) {
  switch (name.word()) {
    case "module"_atom.word(): return read_module_name(location, values);
    case "import"_atom.word():
    case "import_record"_atom.word(): return read_import(heap, name, values);
    case "doc"_atom.word():
    case "moduledoc"_atom.word(): return read_documentation(heap, values);
    case "native_record"_atom.word():
      reject_form(location, "a native record is declared as -record #name{{...}}");
    default: break;
  }
  if (values.size() > 1) reject_form(start_of(*values[1]), "bad attribute: -{} takes one value", show(name));
  if (name == "export"_atom) return read_functions(heap, *values.front());
  AttributeReader reader(heap);
  const Term value = reader.evaluate(*values.front());
  if (value.is_none())
    reject_form(start_of(*values.front()), "bad attribute: the value of -{} must be a literal term",
                show(name));
  return reader.has_met_fun() ? Term::none() : value;
}

Term literal_term(Heap& heap, const ast::Expr& expr) { return TermReader(heap).evaluate(expr); }

}  // namespace clause::syntax
