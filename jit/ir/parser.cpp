#include "jit/ir/parser.h"

#include <fmt/core.h>

#include <limits>

#include "jit/ir/constant_text.h"
#include "jit/ir/printer.h"
#include "jit/ir/text_reader.h"

namespace clause::ir {
namespace {

using Position = TextReader::Position;

// Parses one function.
class Parser {
 public:
  Parser(TextReader& reader, Names& names) : reader_(reader), names_(names) {}

  std::unique_ptr<Graph> function() && {
    if (!reader_.accept_word("function")) reader_.fail_expecting("'function'");
    graph_ = std::make_unique<Graph>(reader_.function(names_));
    if (reader_.accept_word("resumes")) graph_->resumes = resolve_point(point_mention());
    graph_->may_speculate = reader_.accept_word("may_speculate");
    graph_->omits_cold_paths = reader_.accept_word("omits_cold_paths");
    reader_.expect("{");
    reader_.end_line();

    // A block is made at its first mention, but listed where it is defined.
    std::vector<Block*> blocks;
    do {
      blocks.push_back(block());
    } while (!reader_.accept("}"));
    reader_.end_line();
    for (const Block* mentioned : graph_->blocks) {
      if (const auto where = undefined_at_[mentioned->id]) reader_.fail_at(*where, "no block has this name");
    }
    graph_->blocks = std::move(blocks);
    return std::move(graph_);
  }

 private:
  struct PointMention {
    Position where;
    Function* function;
    PointText text;
  };

  template <typename Number>
  Number number(std::string_view wanted) {
    return reader_.number(wanted, std::numeric_limits<Number>::min(), std::numeric_limits<Number>::max());
  }

  // The place in `table` of the row that has the next word as its name.
  template <typename Table, typename NameOf = std::identity>
  std::size_t choice(std::string_view wanted, const Table& table, NameOf name_of = {}) {
    const Position start = reader_.position();
    const std::string_view name = reader_.word(wanted);
    const auto found = std::ranges::find(table, name, name_of);
    if (found == table.end()) reader_.fail_at(start, fmt::format("'{}' is not {}", name, wanted));
    return static_cast<std::size_t>(found - table.begin());
  }

  // Blocks.

  Block* block_name() {
    const Position start = reader_.position();
    Block*& named = blocks_[reader_.word("a block")];
    if (named == nullptr) {
      named = graph_->new_block();
      undefined_at_.emplace_back(start);
    }
    return named;
  }

  bool is_at_label() {
    if (reader_.is_at("%")) return false;
    const Position start = reader_.position();
    reader_.word("an instruction, a block or '}'");
    const bool is_label = reader_.is_at(":") || reader_.is_at("(");
    reader_.go_back(start);
    return is_label;
  }

  Block* block() {
    const Position start = reader_.position();
    Block* const made = block_name();
    if (!std::exchange(undefined_at_[made->id], std::nullopt))
      reader_.fail_at(start, "an earlier block has this name");
    if (reader_.accept("(")) {
      do {
        values_[new_value_name()] = graph_->add_parameter(made);
      } while (reader_.accept(","));
      reader_.expect(")");
    }
    reader_.expect(":");
    if (reader_.accept_word("frequency")) {
      made->frequency = reader_.number("a frequency", 0.0F, std::numeric_limits<float>::max());
    }
    reader_.end_line();

    while (!reader_.is_at("}") && !is_at_label()) {
      if (!made->edges.empty()) reader_.fail_expecting("a new block after the edges");
      made->body.push_back(instruction());
      if (reader_.accept("->")) edges(*made);
      reader_.end_line();
    }
    return made;
  }

  void edges(Block& from) {
    do {
      Edge& edge = from.edges.emplace_back();
      if (reader_.is_at("`")) {
        edge.when = constant();
        reader_.expect(":");
      }
      edge.target = block_name();
      if (reader_.accept("(")) {
        edge.arguments = values();
        reader_.expect(")");
      }
    } while (reader_.accept(","));
  }

  // Values.

  std::string_view new_value_name() {
    const Position start = reader_.position();
    reader_.expect("%");
    const std::string_view name = reader_.word("a value's name");
    if (values_.contains(name)) reader_.fail_at(start, fmt::format("%{} is already defined", name));
    return name;
  }

  // Constants that are written alike are one literal.
  Term constant() {
    const Position start = reader_.position();
    reader_.expect("`");
    const Term term = read_constant(reader_, names_);
    reader_.expect("`");
    return constants_.emplace(reader_.text_since(start), term).first->second;
  }

  Instr* optional_value() {
    const Position start = reader_.position();
    if (reader_.is_at("`")) return graph_->constant(constant());
    if (reader_.accept("@")) return graph_->function_address(reader_.function(names_));
    if (reader_.accept_word("none")) return graph_->constant(Term::none());
    if (reader_.accept_word("always")) return graph_->truth(true);
    if (reader_.accept_word("never")) return graph_->truth(false);
    if (!reader_.accept("%")) return nullptr;
    const std::string_view name = reader_.word("a value's name");
    const auto found = values_.find(name);
    if (found == values_.end()) reader_.fail_at(start, fmt::format("%{} is not defined above", name));
    return found->second;
  }

  Instr* value() {
    Instr* const found = optional_value();
    if (found == nullptr) reader_.fail_expecting("a value");
    return found;
  }

  Values values() {
    Instr* const first = optional_value();
    if (first == nullptr) return {};
    Values list = {first};
    while (reader_.accept(",")) list.push_back(value());
    return list;
  }

  // Instructions.

  Instr* instruction() {
    std::string_view name;
    if (reader_.is_at("%")) {
      name = new_value_name();
      reader_.expect("=");
    }
    const bool is_virtual = reader_.accept_word("virtual");
    const Position start = reader_.position();
    Instr* const instr = graph_->new_instr(static_cast<Op>(choice("an operation", kOps, &OpInfo::text)));
    instr->is_virtual = is_virtual;
    if (instr->role() == Role::kFloating) reader_.fail_at(start, "this operation belongs in no block");
    if (!name.empty() && instr->yields() == Representation::kNothing)
      reader_.fail_at(start, "this operation yields no value");

    std::optional<PointMention> point;
    if (const Immediate sort = info(instr->op).immediate; sort != Immediate::kNone) {
      reader_.expect("<");
      if (sort == Immediate::kPoint) point = point_mention();
      immediate(*instr);
      reader_.expect(">");
    }
    instr->operands = values();
    if (point) {
      if (instr->op == Op::kFrame)
        point->text.frame_size = static_cast<std::uint32_t>(instr->operands.size());
      instr->point = resolve_point(*point);
    }
    attributes(*instr);
    feedback(instr->seen);
    if (!name.empty()) values_[name] = instr;
    return instr;
  }

  void immediate(Instr& instr) {
    switch (info(instr.op).immediate) {
      case Immediate::kNone:
      case Immediate::kPoint: break;
      case Immediate::kNumber: instr.number = number<std::int64_t>("an integer"); break;
      case Immediate::kType: instr.number = std::to_underlying(type()); break;
      case Immediate::kHeader: instr.number = static_cast<std::int64_t>(header().word()); break;
      case Immediate::kArithmetic:
        instr.number = static_cast<std::int64_t>(choice("arithmetic", kArithmeticNames));
        break;
      case Immediate::kBuiltin: instr.builtin = &builtin(); break;
      case Immediate::kFunction: instr.function = &reader_.function(names_, FunctionKind::kExport); break;
    }
  }

  void attributes(Instr& instr) {
    if (reader_.accept_word("state")) instr.state = value();
    instr.unwinds = reader_.accept_word("line");
    if (instr.unwinds) instr.site.line = number<std::uint32_t>("a line number");
    if (reader_.accept_word("catch")) instr.handler = block_name();
    if (info(instr.op).immediate == Immediate::kNone && reader_.accept_word("depth")) {
      instr.number = number<std::uint16_t>("a depth");
    }
  }

  void feedback(Seen& seen) {
    if (reader_.accept("seen<")) {
      seen.operands[0] = type();
      if (reader_.accept(",")) seen.operands[1] = type();
      reader_.expect(">");
    }
    if (reader_.accept("gave<")) {
      seen.result = type();
      reader_.expect(">");
    }
    if (reader_.accept_word("callee")) seen.callee = &reader_.function(names_);
    if (reader_.accept_word("map_keys")) seen.map_keys = constant();
  }

  Type type() {
    if (reader_.accept_word("nothing")) return Type::kNothing;
    Type all = Type::kNothing;
    do {
      all = all | kTypeNames[choice("a type", kTypeNames, [](const auto& row) { return row.second; })].first;
    } while (reader_.accept("|"));
    return all;
  }

  Header header() {
    constexpr std::uint32_t kMaxAux = (1U << (Header::kSizeShift - Header::kAuxShift)) - 1;
    const auto kind = static_cast<Kind>(choice("a kind of object", kKindNames));
    return {kind, 0, reader_.accept(",") ? reader_.number("a header's number", 0U, kMaxAux) : 0};
  }

  const Builtin& builtin() {
    const Position start = reader_.position();
    const Mfa name = reader_.mfa();
    const Builtin* const found = find_builtin(name);
    if (found == nullptr) reader_.fail_at(start, fmt::format("there is no builtin {}", print(name)));
    return *found;
  }

  std::uint32_t point_index() {
    reader_.expect("#");
    return number<std::uint32_t>("a point's number");
  }

  PointMention point_mention() {
    PointMention mention{reader_.position(), &reader_.function(names_), {point_index()}};
    if (reader_.accept_word("catch")) mention.text.handler_index = point_index();
    return mention;
  }

  Point* resolve_point(const PointMention& mention) {
    Point* const point = names_.point(*mention.function, mention.text);
    if (point == nullptr) reader_.fail_at(mention.where, "there is no such point");
    return point;
  }

  TextReader& reader_;
  Names& names_;
  std::unique_ptr<Graph> graph_;
  boost::unordered_flat_map<std::string_view, Block*> blocks_;
  std::vector<std::optional<Position>> undefined_at_;  // by block id: its first mention, until it is defined
  boost::unordered_flat_map<std::string_view, Instr*> values_;
  boost::unordered_flat_map<std::string_view, Term> constants_;
};

}  // namespace

std::string ParseError::render() const { return fmt::format("{}:{}: {}", line, column, message); }

std::expected<std::vector<std::unique_ptr<Graph>>, ParseError> parse(std::string_view text, Names& names) {
  TextReader reader(text);
  std::vector<std::unique_ptr<Graph>> graphs;
  try {
    reader.skip_empty_lines();
    while (!reader.is_at_end()) graphs.push_back(Parser(reader, names).function());
  } catch (const ParseError& error) {
    return std::unexpected(error);
  }
  return graphs;
}

}  // namespace clause::ir
