#include "jit/ir/printer.h"

#include <fmt/format.h>

#include "jit/ir/constant_text.h"
#include "jit/ir/procedure.h"
#include "rt/term/print.h"

namespace clause::ir {
namespace {

std::string print_type(Type type) {
  if (type == Type::kNothing) return "nothing";
  std::vector<std::string_view> names;
  for (const auto& [part, name] : kTypeNames) {
    if (!is_within(part, type)) continue;
    names.push_back(name);
    type = type - part;
  }
  return fmt::format("{}", fmt::join(names, "|"));
}

std::uint32_t index_of(const Point& point) { return static_cast<const ResumePoint&>(point).index; }

std::string print_point(const Point& point) {
  const std::string name = fmt::format("{}#{}", print(*point.function), index_of(point));
  return point.handler == nullptr ? name : fmt::format("{} catch #{}", name, index_of(*point.handler));
}

std::string print_header(Header header) {
  const std::string_view kind = kKindNames[std::to_underlying(header.kind())];
  return header.aux() == 0 ? std::string(kind) : fmt::format("{},{}", kind, header.aux());
}

std::string in_backquotes(Term constant) { return "`" + print_constant(constant) + "`"; }

std::string print_feedback(const Seen& seen) {
  std::string out;
  const auto [first, second] = seen.operands;
  if (second != Type::kNothing) {
    out += fmt::format(" seen<{},{}>", print_type(first), print_type(second));
  } else if (first != Type::kNothing) {
    out += fmt::format(" seen<{}>", print_type(first));
  }
  if (seen.result != Type::kNothing) out += fmt::format(" gave<{}>", print_type(seen.result));
  if (seen.callee != nullptr) out += " callee " + print(*seen.callee);
  if (!seen.map_keys.is_none()) out += " map_keys " + in_backquotes(seen.map_keys);
  return out;
}

std::string print_immediate(const Instr& instr) {
  switch (info(instr.op).immediate) {
    case Immediate::kNone: return "";
    case Immediate::kNumber: return fmt::format("<{}>", instr.number);
    case Immediate::kType: return fmt::format("<{}>", print_type(instr.tested_type()));
    case Immediate::kHeader: return fmt::format("<{}>", print_header(instr.header()));
    case Immediate::kArithmetic:
      return fmt::format("<{}>", kArithmeticNames[static_cast<std::size_t>(instr.number)]);
    case Immediate::kBuiltin: return fmt::format("<{}>", print(instr.builtin->name));
    case Immediate::kFunction: return fmt::format("<{}>", print(*instr.function, FunctionKind::kExport));
    case Immediate::kPoint: return fmt::format("<{}>", print_point(*instr.point));
  }
  std::unreachable();
}

class Printer {
 public:
  explicit Printer(const Graph& graph)
      : graph_(graph), value_numbers_(graph.instr_limit(), -1), block_numbers_(graph.block_limit(), -1) {
    int values = 0;
    int blocks = 0;
    for (const Block* block : graph.blocks) {
      block_numbers_[block->id] = blocks++;
      for (const Instr* parameter : block->parameters) value_numbers_[parameter->id] = values++;
      for (const Instr* instr : block->body) {
        if (instr->yields() != Representation::kNothing) value_numbers_[instr->id] = values++;
      }
    }
  }

  std::string text() const {
    std::string out = fmt::format("function {}", print(*graph_.function));
    if (graph_.resumes != nullptr) out += fmt::format(" resumes {}", print_point(*graph_.resumes));
    if (graph_.may_speculate) out += " may_speculate";
    if (graph_.omits_cold_paths) out += " omits_cold_paths";
    out += " {\n";
    for (const Block* block : graph_.blocks) {
      out += block_with(*block, block->parameters) + ":";
      out += block->frequency == 1 ? "\n" : fmt::format(" frequency {}\n", block->frequency);
      for (const Instr* instr : block->body)
        out += "  " + instruction(*instr) + (instr == block->body.back() ? edges(*block) : "") + "\n";
    }
    return out + "}\n";
  }

 private:
  std::string value(const Instr& instr) const {
    if (instr.op == Op::kTruth) return instr.number != 0 ? "always" : "never";
    if (instr.op == Op::kFunction) return "@" + print(*instr.function);
    if (instr.op == Op::kConstant) return instr.constant.is_none() ? "none" : in_backquotes(instr.constant);
    return fmt::format("%{}", value_numbers_[instr.id]);
  }

  std::string list(const Values& values) const {
    std::string out;
    for (const Instr* instr : values) out += (out.empty() ? "" : ", ") + value(*instr);
    return out;
  }

  std::string block_with(const Block& block, const Values& values) const {
    return fmt::format("b{}{}", block_numbers_[block.id], values.empty() ? "" : "(" + list(values) + ")");
  }

  std::string instruction(const Instr& instr) const {
    std::string out = instr.yields() == Representation::kNothing ? "" : value(instr) + " = ";
    out += fmt::format("{}{}{}", instr.is_virtual ? "virtual " : "", info(instr.op).text,
                       print_immediate(instr));
    if (!instr.operands.empty()) out += " " + list(instr.operands);
    if (instr.state != nullptr) out += " state " + value(*instr.state);
    if (instr.unwinds) out += fmt::format(" line {}", instr.site.line);
    if (instr.handler != nullptr) out += " catch " + block_with(*instr.handler, {});
    if (info(instr.op).immediate == Immediate::kNone && instr.number != 0)
      out += fmt::format(" depth {}", instr.number);
    return out + print_feedback(instr.seen);
  }

  std::string edges(const Block& block) const {
    std::string out;
    for (const Edge& edge : block.edges) {
      out += out.empty() ? " -> " : ", ";
      if (!edge.when.is_none()) out += in_backquotes(edge.when) + ": ";
      out += block_with(*edge.target, edge.arguments);
    }
    return out;
  }

  const Graph& graph_;
  std::vector<int> value_numbers_;
  std::vector<int> block_numbers_;
};

}  // namespace

std::string print(const Graph& graph) { return Printer(graph).text(); }

std::string print(const Mfa& name) {
  return fmt::format("{}:{}/{}", print_term(name.module), print_term(name.function), name.arity);
}

std::string print(const Function& function, FunctionKind usual) {
  if (function.kind == usual) return print(function.name);
  return fmt::format("{} {}", kFunctionKindNames[std::to_underlying(function.kind)], print(function.name));
}

}  // namespace clause::ir
