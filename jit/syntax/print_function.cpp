// The syntax tree as Erlang source that reads back to the same tree.
#include <fmt/format.h>

#include "jit/syntax/front_end.h"
#include "jit/syntax/text.h"
#include "jit/syntax/tree.h"
#include "rt/term/print.h"

namespace clause::syntax {
namespace {

using enum ast::ExprKind;

std::string specifiers_of(const ast::Segment& segment) {
  constexpr std::array kTypeNames{"integer", "float", "binary", "utf8", "utf16", "utf32"};
  const BitSegment type = segment.type;
  std::string text = kTypeNames.at(static_cast<std::size_t>(type.type));
  if (type.is_signed) text += "-signed";
  if (type.is_little_endian) text += "-little";
  if (type.unit != (type.type == BitSegment::Type::kBits ? 8 : 1)) text += fmt::format("-unit:{}", type.unit);
  return text;
}

class Printer {
 public:
  explicit Printer(const ast::Module& module) : module_(module) {}

  std::string print(const ast::Function& function) {
    const std::string name = print_term(function.name.name);
    separated(function.clauses, ";\n", [&](const ast::Clause& each) { clause_with_parameters(name, each); });
    return text_ + ".\n";
  }

 private:
  static constexpr std::size_t kIndentWidth = 4;
  // Deeper code is not indented further, so that the text stays linear in the tree.
  static constexpr std::size_t kMaxIndentDepth = 30;

  void put(std::string_view text) { text_ += text; }
  void put(Term term) { text_ += print_term(term); }
  void put(ast::Exprs exprs) {
    separated(exprs, ", ", [this](const ast::Expr* each) { put(each); });
  }
  void put(const ast::RecordName& record) {
    if (record.name.is_none()) return put("#_");
    record.module.is_none() ? put("#", record.name) : put("#", record.module, ":", record.name);
  }
  template <typename... Parts>
    requires(sizeof...(Parts) > 1)
  void put(const Parts&... parts) {
    (put(parts), ...);
  }

  template <typename Item, typename Put>
  void separated(std::span<const Item> items, std::string_view separator, Put put_item) {
    for (const Item& item : items) {
      if (&item != items.data()) put(separator);
      put_item(item);
    }
  }

  void line(std::string_view start) {
    put("\n", std::string(std::min(depth_, kMaxIndentDepth) * kIndentWidth, ' '), start);
  }

  // Each item on a line of its own, one level deeper.
  template <typename Item, typename Put>
  void indented(std::span<const Item> items, std::string_view separator, Put put_item) {
    ++depth_;
    separated(items, separator, [&](const Item& item) {
      line("");
      put_item(item);
    });
    --depth_;
  }

  void body(ast::Exprs exprs) {
    indented(exprs, ",", [this](const ast::Expr* each) { put(each); });
  }

  void guard_and_body(const ast::Clause& clause, std::string_view before_guard = " when ") {
    if (!clause.guard.empty()) put(before_guard);
    separated(clause.guard, "; ", [this](ast::Exprs tests) { put(tests); });
    put(" ->");
    body(clause.body);
  }

  void clause_with_parameters(std::string_view name, const ast::Clause& clause) {
    put(name, "(", clause.patterns, ")");
    guard_and_body(clause);
  }

  // With no pattern in an `if`, three in a handler, and otherwise one.
  void clauses(ast::Clauses clauses) {
    indented(clauses, ";", [this](const ast::Clause& clause) {
      separated(clause.patterns, ":", [this](const ast::Expr* each) { put(each); });
      guard_and_body(clause, clause.patterns.empty() ? "" : " when ");
    });
  }

  // Where the grammar takes only a primary expression.
  void primary(const ast::Expr* expr) {
    if (expr == nullptr) return;
    const ast::ExprKind kind = expr->kind;
    const bool is_compound =
        kind == kCall || kind == kMap || kind == kRecord || kind == kRecordField || kind == kRecordIndex;
    is_compound ? put("(", expr, ")") : put(expr);
  }

  void put(const ast::Expr* node) {
    const ast::Expr& expr = *node;
    switch (expr.kind) {
      case kLiteral: return put(expr.as<ast::Literal>().value);
      case kString: return put(show_string(expr.as<ast::String>().characters));
      case kVariable: return put(module_.variable_names[expr.as<ast::Variable>().id]);
      case kTuple: return put("{", expr.as<ast::Tuple>().elements, "}");
      case kList: return list(expr.as<ast::List>());
      case kBinary: return binary(expr.as<ast::Binary>());
      case kMap: return map(expr.as<ast::Map>());
      case kRecord: return record(expr.as<ast::Record>());
      case kRecordField:
        update_base(expr.as<ast::RecordField>().base);
        return put(expr.as<ast::RecordField>().record, ".", expr.as<ast::RecordField>().field);
      case kRecordIndex:
        return put("#", expr.as<ast::RecordIndex>().record, ".", expr.as<ast::RecordIndex>().field);
      case kMatch: return put("(", expr.as<ast::Match>().pattern, " = ", expr.as<ast::Match>().value, ")");
      case kMaybeMatch:
        return put(expr.as<ast::MaybeMatch>().pattern, " ?= ", expr.as<ast::MaybeMatch>().value);
      case kUnary:
        return put("(", atom_name(expr.as<ast::Unary>().name), " ", expr.as<ast::Unary>().operand, ")");
      case kOperator: {
        const auto& operation = expr.as<ast::Operator>();
        return put("(", operation.left, " ", atom_name(operation.name), " ", operation.right, ")");
      }
      case kCall: primary(expr.as<ast::Call>().callee); return put("(", expr.as<ast::Call>().arguments, ")");
      case kRemote:
        primary(expr.as<ast::Remote>().module);
        put(":");
        return primary(expr.as<ast::Remote>().function);
      case kCatch: return put("(catch ", expr.as<ast::Catch>().body, ")");
      case kLocalFun:
        return put("fun ", expr.as<ast::LocalFun>().name, "/", Term::small(expr.as<ast::LocalFun>().arity));
      case kExternalFun: {
        const auto& fun = expr.as<ast::ExternalFun>();
        return put("fun ", fun.module, ":", fun.name, "/", fun.arity);
      }
      case kComprehension: return comprehension(expr.as<ast::Comprehension>());
      default: up_to_end(expr); return line("end");
    }
  }

  void up_to_end(const ast::Expr& expr) {
    switch (expr.kind) {
      case kBlock: put("begin"); return body(expr.as<ast::Block>().body);
      case kIf: put("if"); return clauses(expr.as<ast::If>().clauses);
      case kCase:
        put("case ", expr.as<ast::Case>().subject, " of");
        return clauses(expr.as<ast::Case>().clauses);
      case kReceive: return receive(expr.as<ast::Receive>());
      case kTry: return try_expression(expr.as<ast::Try>());
      case kMaybe:
        put("maybe");
        body(expr.as<ast::Maybe>().body);
        return section("else", expr.as<ast::Maybe>().otherwise);
      default: return fun(expr.as<ast::Fun>());
    }
  }

  void section(std::string_view keyword, ast::Clauses section_clauses) {
    if (!section_clauses.empty()) line(keyword);
    clauses(section_clauses);
  }

  void receive(const ast::Receive& receive) {
    put("receive");
    clauses(receive.clauses);
    if (receive.timeout == nullptr) return;
    line("after ");
    put(receive.timeout, " ->");
    body(receive.after);
  }

  void try_expression(const ast::Try& attempt) {
    put("try");
    body(attempt.body);
    section("of", attempt.clauses);
    section("catch", attempt.handlers);
    if (!attempt.after.empty()) line("after");
    body(attempt.after);
  }

  void fun(const ast::Fun& fun) {
    const std::string_view name = fun.name != ast::kWildcard ? module_.variable_names[fun.name] : "";
    put("fun");
    indented(fun.clauses, ";", [&](const ast::Clause& each) { clause_with_parameters(name, each); });
  }

  void list(const ast::List& list) {
    put("[", list.elements);
    if (list.tail != nullptr) put(" | ", list.tail);
    put("]");
  }

  void binary(const ast::Binary& binary) {
    put("<<");
    separated(binary.segments, ", ", [this](const ast::Segment& segment) {
      primary(segment.value);
      if (segment.size != nullptr) put(":");
      primary(segment.size);
      if (segment.has_specifiers) put("/", specifiers_of(segment));
    });
    put(">>");
  }

  void associations(std::span<const ast::Association> entries) {
    separated(entries, ", ", [this](const ast::Association& entry) {
      put(entry.key, entry.is_exact ? " := " : " => ", entry.value);
    });
  }

  void map(const ast::Map& map) {
    update_base(map.base);
    put("#{");
    associations(map.associations);
    put("}");
  }

  void record(const ast::Record& record) {
    update_base(record.base);
    put(record.record, "{");
    separated(record.fields, ", ", [this](const ast::FieldValue& field) {
      field.name.is_none() ? put("_") : put(field.name);
      put(" = ", field.value);
    });
    put("}");
  }

  // A number before the # would read as a base.
  void update_base(const ast::Expr* base) {
    base != nullptr && base->kind == kLiteral ? put("(", base, ")") : primary(base);
  }

  void comprehension(const ast::Comprehension& comprehension) {
    constexpr std::array kOpeners{"[", "<< ", "#{"};
    constexpr std::array kClosers{"]", " >>", "}"};
    const auto collection = static_cast<std::size_t>(comprehension.collection);
    put(kOpeners.at(collection));
    separated(comprehension.values, ", ", [&](const ast::Expr* value) {
      comprehension.collection == ast::Collection::kBinary ? primary(value) : put(value);
    });
    associations(comprehension.associations);
    put(" || ");
    separated(comprehension.qualifiers, ", ", [this](const ast::Qualifier& qualifier) {
      if (qualifier.filter != nullptr) put(qualifier.filter);
      separated(qualifier.generators, " && ", [this](const ast::Generator& each) { generator(each); });
    });
    put(kClosers.at(collection));
  }

  void generator(const ast::Generator& generator) {
    if (generator.key != nullptr) put(generator.key, " := ");
    put(generator.pattern, generator.is_strict ? " <:" : " <",
        generator.collection == ast::Collection::kBinary ? "= " : "- ", generator.source);
  }

  const ast::Module& module_;
  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string print_function(const ast::Module& module, const ast::Function& function) {
  return Printer(module).print(function);
}

}  // namespace clause::syntax
