#include "jit/ir/printer.h"

#include <fmt/format.h>

#include "jit/ir/procedure.h"
#include "rt/term/print.h"

namespace clause::ir {
namespace {

std::string print_type(Type type) {
  std::vector<std::string_view> names;
  for (const auto& [part, name] : kTypeNames) {
    if (!is_within(part, type)) continue;
    names.push_back(name);
    type = type - part;
  }
  return fmt::format("{}", fmt::join(names, "|"));
}

std::string print_point(const Point& point) {
  return fmt::format("{}#{}", print(point.function->name), static_cast<const ResumePoint&>(point).index);
}

std::string print_immediate(const Instr& instr) {
  switch (info(instr.op).immediate) {
    case Immediate::kNone: return "";
    case Immediate::kNumber: return fmt::format("<{}>", instr.number);
    case Immediate::kType: return fmt::format("<{}>", print_type(instr.tested_type()));
    case Immediate::kHeader:
      return fmt::format("<{},{}>", std::to_underlying(instr.header().kind()), instr.header().aux());
    case Immediate::kArithmetic: return fmt::format("<{}>", kArithmeticNames[static_cast<std::size_t>(instr.number)]);
    case Immediate::kBuiltin: return fmt::format("<{}>", print(instr.builtin->name));
    case Immediate::kFunction: return fmt::format("<{}>", print(instr.function->name));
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
    std::string out = fmt::format("function {}", print(graph_.function->name));
    if (graph_.resumes != nullptr) out += fmt::format(" resumes {}", print_point(*graph_.resumes));
    out += " {\n";
    for (const Block* block : graph_.blocks) {
      out += fmt::format("{}:\n", block_with(*block, block->parameters));
      for (const Instr* instr : block->body) out += "  " + instruction(*instr) + (instr == block->body.back() ? edges(*block) : "") + "\n";
    }
    return out + "}\n";
  }

 private:
  std::string value(const Instr& instr) const {
    if (instr.op == Op::kTruth) return instr.number != 0 ? "always" : "never";
    if (instr.op == Op::kFunction) return "@" + print(instr.function->name);
    if (instr.op == Op::kConstant) return instr.constant.is_none() ? "none" : "`" + print_term(instr.constant) + "`";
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
    out += fmt::format("{}{}{}", instr.is_virtual ? "virtual " : "", info(instr.op).text, print_immediate(instr));
    if (!instr.operands.empty()) out += " " + list(instr.operands);
    if (instr.state != nullptr) out += " state " + value(*instr.state);
    if (instr.unwinds) out += fmt::format(" line {}", instr.site.line);
    if (instr.handler != nullptr) out += " catch " + block_with(*instr.handler, {});
    return out;
  }

  std::string edges(const Block& block) const {
    std::string out;
    for (const Edge& edge : block.edges) {
      out += out.empty() ? " -> " : ", ";
      if (!edge.when.is_none()) out += "`" + print_term(edge.when) + "`: ";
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

}  // namespace clause::ir
