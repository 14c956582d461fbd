// Values are numbered as they are defined: every block's parameters first, then instructions and constants as
// they come. The blocks are in reverse postorder, so nothing is used before that.
#include "jit/cache/codecs.h"

namespace clause::cache {
namespace {

using ir::Block;
using ir::Instr;
using ir::Op;

// A greater number is that of an earlier value.
enum class ValueForm : std::uint8_t { kConstant, kTruth, kFunction, kFirstEarlier };

class GraphWriter {
 public:
  GraphWriter(RecordWriter& out, const ir::Graph& graph)
      : out_(out), value_numbers_(graph.instr_limit()), block_numbers_(graph.block_limit()) {
    std::size_t position = 0;
    out_.each(graph.blocks, [&](const Block* block) {
      block_numbers_[block->id] = position++;
      out_.each(block->parameters, [this](const Instr* parameter) { define(*parameter); });
    });
    for (const Block* block : graph.blocks) {
      out_.each(block->body, [this](const Instr* instr) { write_instruction(*instr); });
      out_.each(block->edges, [this](const ir::Edge& edge) {
        out_.number(block_numbers_[edge.target->id]);
        write_values(edge.arguments);
        out_.term(edge.when);
      });
    }
  }

 private:
  void define(const Instr& value) { value_numbers_[value.id] = next_number_++; }

  void write_value(const Instr& value) {
    if (value_numbers_[value.id] != 0) {
      out_.number(value_numbers_[value.id]);
      return;
    }
    check(value.is_known(), "a value is defined before it is used");
    if (value.op == Op::kConstant) {
      out_.choice(ValueForm::kConstant);
      out_.term(value.constant);
    } else if (value.op == Op::kTruth) {
      out_.choice(ValueForm::kTruth);
      out_.flag(value.number != 0);
    } else {
      out_.choice(ValueForm::kFunction);
      out_.function(*value.function);
    }
    define(value);
  }

  void write_values(const ir::Values& values) {
    out_.each(values, [this](const Instr* value) { write_value(*value); });
  }

  void write_instruction(const Instr& instr) {
    out_.choice(instr.op);
    write_values(instr.operands);
    out_.number(static_cast<std::uint64_t>(instr.number));
    if (info(instr.op).immediate == ir::Immediate::kBuiltin) out_.builtin(instr.builtin);
    if (info(instr.op).immediate == ir::Immediate::kFunction) out_.function(*instr.function);
    if (instr.role() == ir::Role::kCalls) {
      out_.flag(instr.unwinds);
      out_.file(instr.site.file);
      out_.number(instr.site.line);
      out_.flag(instr.site.hides_builtin);
      // The entry is never a handler.
      out_.number(instr.handler == nullptr ? 0 : block_numbers_[instr.handler->id]);
    }
    define(instr);
  }

  RecordWriter& out_;
  std::vector<std::size_t> value_numbers_;  // by id; 0 until defined
  std::vector<std::size_t> block_numbers_;
  std::size_t next_number_ = std::to_underlying(ValueForm::kFirstEarlier);
};

class GraphReader {
 public:
  GraphReader(RecordReader& in, ir::Graph& graph) : in_(in), graph_(graph) {
    in_.each([this] {
      Block* const block = graph_.new_block();
      in_.each([&] { values_.push_back(graph_.add_parameter(block)); });
    });
    for (Block* block : graph_.blocks) {
      in_.each_into(block->body, [this] { return read_instruction(); });
      in_.each_into(block->edges,
                    [this] { return ir::Edge{graph_.blocks[in_.number()], read_values(), in_.term()}; });
    }
  }

 private:
  Instr* read_value() {
    const std::size_t form = in_.number();
    if (form >= std::to_underlying(ValueForm::kFirstEarlier))
      return values_[form - std::to_underlying(ValueForm::kFirstEarlier)];
    return values_.emplace_back(form == std::to_underlying(ValueForm::kConstant) ? graph_.constant(in_.term())
                                : form == std::to_underlying(ValueForm::kTruth)
                                    ? graph_.truth(in_.flag())
                                    : graph_.function_address(in_.function()));
  }

  ir::Values read_values() {
    ir::Values values;
    in_.each_into(values, [this] { return read_value(); });
    return values;
  }

  Instr* read_instruction() {
    Instr& instr = *graph_.new_instr(in_.choice<Op>());
    instr.operands = read_values();
    instr.number = static_cast<std::int64_t>(in_.number());
    if (info(instr.op).immediate == ir::Immediate::kBuiltin) instr.builtin = in_.builtin();
    if (info(instr.op).immediate == ir::Immediate::kFunction) instr.function = &in_.function();
    if (instr.role() == ir::Role::kCalls) {
      instr.unwinds = in_.flag();
      instr.site = {in_.file(), in_.index(), in_.flag()};
      if (const std::size_t handler = in_.number(); handler != 0) instr.handler = graph_.blocks[handler];
    }
    return values_.emplace_back(&instr);
  }

  RecordReader& in_;
  ir::Graph& graph_;
  std::vector<Instr*> values_;
};

}  // namespace

void write_graph(RecordWriter& out, const ir::Graph& graph) { const GraphWriter writer(out, graph); }

void note_assumptions(RecordWriter& out, const ir::Graph& graph) {
  const auto note = [&](const Instr* value) {
    if (value->constant.is_atom()) out.depend_on(value->constant);
  };
  for (const Block* block : graph.blocks) {
    for (const Instr* instr : block->body) std::ranges::for_each(instr->operands, note);
    for (const ir::Edge& edge : block->edges) {
      std::ranges::for_each(edge.arguments, note);
      if (edge.when.is_atom()) out.depend_on(edge.when);
    }
  }
}

std::unique_ptr<ir::Graph> read_graph(RecordReader& in, ir::Procedure& procedure) {
  auto graph = std::make_unique<ir::Graph>(procedure);
  const GraphReader reader(in, *graph);
  return graph;
}

}  // namespace clause::cache
