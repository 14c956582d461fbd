// From a match specification to a MatchProgram.
#include <boost/container/flat_map.hpp>

#include "rt/ets/key_pattern.h"
#include "rt/ets/match_program.h"
#include "rt/executor/mail.h"
#include "rt/term/copy.h"
#include "rt/term/map.h"
#include "rt/term/resource.h"
#include "rt/term/walk.h"

namespace clause::ets {
namespace {

// The builtins of the module erlang that a specification may call, apart from length/1.
constexpr std::array kCallable{"+"_atom,           "-"_atom,
                               "*"_atom,           "/"_atom,
                               "div"_atom,         "rem"_atom,
                               "<"_atom,           "=<"_atom,
                               ">"_atom,           ">="_atom,
                               "=="_atom,          "/="_atom,
                               "=:="_atom,         "=/="_atom,
                               "band"_atom,        "bor"_atom,
                               "bxor"_atom,        "bnot"_atom,
                               "bsl"_atom,         "bsr"_atom,
                               "not"_atom,         "xor"_atom,
                               "abs"_atom,         "binary_part"_atom,
                               "bit_size"_atom,    "byte_size"_atom,
                               "ceil"_atom,        "element"_atom,
                               "float"_atom,       "floor"_atom,
                               "hd"_atom,          "is_atom"_atom,
                               "is_binary"_atom,   "is_bitstring"_atom,
                               "is_boolean"_atom,  "is_float"_atom,
                               "is_function"_atom, "is_integer"_atom,
                               "is_list"_atom,     "is_map"_atom,
                               "is_map_key"_atom,  "is_number"_atom,
                               "is_pid"_atom,      "is_port"_atom,
                               "is_record"_atom,   "is_reference"_atom,
                               "is_tuple"_atom,    "map_get"_atom,
                               "map_size"_atom,    "max"_atom,
                               "min"_atom,         "node"_atom,
                               "round"_atom,       "self"_atom,
                               "size"_atom,        "tl"_atom,
                               "trunc"_atom,       "tuple_size"_atom};

const Builtin* find_callable(Term name, std::size_t arity) {
  if (std::ranges::find(kCallable, name) == kCallable.end() || (name == "is_record"_atom && arity != 3))
    return nullptr;
  return find_builtin({"erlang"_atom, name, static_cast<std::uint32_t>(arity)});
}

std::uint32_t size_of(const auto& container) { return static_cast<std::uint32_t>(container.size()); }

class Compiler {
 public:
  explicit Compiler(MatchProgram& program) : program_(program) {
    program_.registers.resize(kRegisterFile + 1, Term::nil());
  }

  std::string_view compile(Term specification) {
    for (; specification.is_cons() && error_.empty(); specification = specification.tail())
      compile_clause(specification.head());
    if (!specification.is_nil()) refuse("A match specification must be a list.");
    return error_;
  }

 private:
  // Whether a value becomes part of the result, and so must be on the heap.
  enum class Use : std::uint8_t { kLookedAt, kKept };

  struct Pattern {
    Term term;
    Register source;
    std::uint32_t index;
  };

  // What is left to do for an expression. The work is a stack, so an instruction goes in before its operands.
  struct Step {
    enum class Kind : std::uint8_t { kEmit, kExpand, kPlaceLabel } kind;
    Instruction instruction;  // only its target to expand, and only its index to place a label
    Term expression = Term::nil();
    Use use = Use::kLookedAt;
  };

  void refuse(std::string_view reason) {
    if (error_.empty()) error_ = reason;
  }

  Register new_register(Term value = Term::nil()) {
    program_.registers.push_back(value);
    return size_of(program_.registers) - 1;
  }

  void emit(const Instruction& instruction) { program_.code.push_back(instruction); }

  void compile_clause(Term clause) {
    if (!is_tuple_of_size(clause, 3)) {
      refuse("Each clause must be {Head, Guards, Body}.");
      return;
    }
    const Term head = clause.as_tuple()[0];
    Term guards = clause.as_tuple()[1];
    Term body = clause.as_tuple()[2];
    program_.clauses.push_back({head, body, size_of(program_.code)});
    variables_.clear();
    patterns_.push_back({head, kRegisterFile, kSubject});
    while (!patterns_.empty()) {
      const Pattern pattern = patterns_.back();
      patterns_.pop_back();
      compile_pattern(pattern);
    }
    for (; guards.is_cons(); guards = guards.tail())
      emit({.op = Op::kRequire, .source = compile_expression(guards.head(), Use::kLookedAt)});
    if (!guards.is_nil()) refuse("The guards of a clause must be a list.");
    if (body.is_nil()) refuse("The body of a clause must not be empty.");
    emit({.op = Op::kBody});
    Register result = kSubject;
    for (; body.is_cons(); body = body.tail())
      result = compile_expression(body.head(), body.tail().is_nil() ? Use::kKept : Use::kLookedAt);
    if (!body.is_nil()) refuse("The body of a clause must be a list.");
    emit({.op = Op::kReturn, .source = result});
  }

  void compile_pattern(const Pattern& pattern) {
    const Term term = pattern.term;
    const auto look = [&](Op op, Register target, std::uint32_t count = 0) {
      emit({op, target, pattern.source, pattern.index, count});
      return target;
    };
    if (term == "_"_atom) return;
    if (const std::optional<std::uint32_t> number = variable_number(term)) {
      const auto [variable, is_new] = variables_.try_emplace(*number);
      if (is_new) variable->second = new_register();
      look(is_new ? Op::kBind : Op::kSame, variable->second);
    } else if (term.is_tuple()) {
      const std::span<const Term> fields = term.as_tuple();
      const Register tuple = look(Op::kTuple, new_register(), size_of(fields));
      for (std::uint32_t i = size_of(fields); i != 0; --i) patterns_.push_back({fields[i - 1], tuple, i});
    } else if (term.is_cons()) {
      const Register cell = look(Op::kCons, new_register());
      patterns_.push_back({term.tail(), cell, 1});
      patterns_.push_back({term.head(), cell, 0});
    } else if (term.is_map()) {
      compile_map_pattern(term, look(Op::kMap, new_register()));
    } else {
      look(Op::kSame, new_register(term));
    }
  }

  void compile_map_pattern(Term pattern, Register map) {
    for (const auto [key, value] : MapEntries(pattern)) {
      if (key == "_"_atom || variable_number(key)) refuse("A key in a map pattern must not be a variable.");
      const Register found = new_register();
      emit({Op::kMapValue, found, map, new_register(key)});
      patterns_.push_back({value, kRegisterFile, found});
    }
  }

  Register compile_expression(Term expression, Use use) {
    const Register result = plan(expression, use);
    while (!steps_.empty()) {
      const Step step = steps_.back();
      steps_.pop_back();
      switch (step.kind) {
        case Step::Kind::kEmit: emit(step.instruction); break;
        case Step::Kind::kExpand: expand(step.expression, step.use, step.instruction.target); break;
        case Step::Kind::kPlaceLabel: program_.labels[step.instruction.index] = size_of(program_.code); break;
      }
    }
    return result;
  }

  // The register that will have the value, once the steps that this adds are done.
  Register plan(Term expression, Use use) {
    const bool is_quoted = is_tuple_of_size(expression, 2) && expression.as_tuple()[0] == "const"_atom;
    const bool is_built = expression.is_cons() || expression.is_map() || expression == "$$"_atom ||
                          is_tuple_construction(expression);
    if (!is_quoted && (is_built || expression.is_tuple())) {
      const Register value = new_register();
      const Register result = is_built ? value : for_use(value, use);
      steps_.push_back({Step::Kind::kExpand, {.op = Op::kMove, .target = value}, expression, use});
      return result;
    }
    if (expression == "$_"_atom) return for_use(kSubject, use);
    if (const std::optional<std::uint32_t> number = variable_number(expression)) {
      if (const auto variable = variables_.find(*number); variable != variables_.end())
        return for_use(variable->second, use);
      refuse("A variable is used that the head does not bind.");
    }
    const Term constant = is_quoted ? expression.as_tuple()[1] : expression;
    return for_use(new_register(constant), constant.is_immediate() ? Use::kLookedAt : use);
  }

  Register for_use(Register value, Use use) {
    if (use == Use::kLookedAt) return value;
    const Register copy = new_register();
    steps_.push_back({Step::Kind::kEmit, {Op::kCopy, copy, value}});
    return copy;
  }

  void plan_operation(Op op, Register target, std::span<const Term> operands, Use use,
                      const Builtin* builtin = nullptr) {
    const std::uint32_t first = size_of(program_.operands);
    steps_.push_back({Step::Kind::kEmit, {op, target, 0, first, size_of(operands), builtin}});
    for (const Term operand : operands) program_.operands.push_back(plan(operand, use));
  }

  void expand(Term expression, Use use, Register target) {
    if (expression.is_cons()) {
      plan_operation(Op::kMakeCons, target, cell_slots(expression), use);
    } else if (expression.is_map()) {
      std::vector<Term> keys_and_values;
      for (const auto [key, value] : MapEntries(expression))
        keys_and_values.insert(keys_and_values.end(), {key, value});
      plan_operation(Op::kMakeMap, target, keys_and_values, use);
    } else if (expression.is_atom()) {
      steps_.push_back(
          {Step::Kind::kEmit, {Op::kMakeList, target, 0, size_of(program_.operands), size_of(variables_)}});
      for (const auto& [number, variable] : variables_) program_.operands.push_back(for_use(variable, use));
    } else if (is_tuple_construction(expression)) {
      plan_operation(Op::kMakeTuple, target, expression.as_tuple()[0].as_tuple(), use);
    } else if (expression.as_tuple().empty()) {
      refuse("A tuple in a guard or a body must be written as {{...}}.");
    } else {
      expand_call(expression.as_tuple()[0], expression.as_tuple().subspan(1), target);
    }
  }

  void expand_call(Term name, std::span<const Term> arguments, Register target) {
    if ((name == "andalso"_atom || name == "orelse"_atom) && !arguments.empty()) {
      expand_short_circuit(name == "andalso"_atom ? Op::kAndAlso : Op::kOrElse, arguments, target);
    } else if ((name == "and"_atom || name == "or"_atom) && !arguments.empty()) {
      plan_operation(name == "and"_atom ? Op::kAnd : Op::kOr, target, arguments, Use::kLookedAt);
    } else if (name == "length"_atom && arguments.size() == 1) {
      // The builtin may suspend, which nothing under a table's lock may do.
      plan_operation(Op::kLength, target, arguments, Use::kLookedAt);
    } else if (const Builtin* builtin = find_callable(name, arguments.size())) {
      plan_operation(Op::kCall, target, arguments, Use::kLookedAt, builtin);
    } else {
      refuse("A guard or a body calls a function that match specifications do not have.");
    }
  }

  void expand_short_circuit(Op op, std::span<const Term> arguments, Register target) {
    const std::uint32_t end = size_of(program_.labels);
    program_.labels.push_back(0);
    steps_.push_back({Step::Kind::kPlaceLabel, {.op = op, .index = end}});
    for (std::size_t i = arguments.size(); i != 0; --i) {
      const std::size_t test = steps_.size();
      steps_.push_back({Step::Kind::kEmit, {i == arguments.size() ? Op::kMove : op, target, 0, end}});
      const Register value = plan(arguments[i - 1], Use::kLookedAt);
      steps_[test].instruction.source = value;
    }
  }

  using Variable = std::pair<std::uint32_t, Register>;

  MatchProgram& program_;
  std::string_view error_;
  boost::container::flat_map<std::uint32_t, Register, std::less<>, WorkStack<Variable>> variables_;
  WorkStack<Pattern> patterns_;
  WorkStack<Step> steps_;
};

}  // namespace

std::string_view compile_match(Term specification, MatchProgram& program) {
  return Compiler(program).compile(specification);
}

CompiledMatch::CompiledMatch(Term specification) { compile_match(copy_term(specification, terms_), program); }

Term CompiledMatch::make(Process& process, Term specification) {
  return make_resource<CompiledMatch>(process.heap, new_reference_number(process),
                                      copy_size_words(specification) * sizeof(Word), specification);
}

}  // namespace clause::ets
