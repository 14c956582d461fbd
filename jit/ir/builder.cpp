#include "jit/ir/builder.h"

#include "rt/heap/literals.h"
#include "rt/term/construct.h"

namespace clause::ir {
namespace {

// Past this many words, a folded result is not worth its room among the literals.
constexpr std::size_t kMaxFoldedWords = 256;

bool is_operator(const Mfa& name) {
  constexpr std::array kOperators = {
      "+"_atom,    "-"_atom,   "*"_atom,   "/"_atom,    "div"_atom, "rem"_atom, "band"_atom, "bor"_atom,
      "bxor"_atom, "bsl"_atom, "bsr"_atom, "bnot"_atom, "=="_atom,  "/="_atom,  "=:="_atom,  "=/="_atom,
      "<"_atom,    ">"_atom,   "=<"_atom,  ">="_atom,   "not"_atom, "and"_atom, "or"_atom,   "xor"_atom};
  return name.module == "erlang"_atom && std::ranges::find(kOperators, name.function) != kOperators.end();
}

}  // namespace

Instr* fold_object(Graph& graph, const Instr& object) {
  if (object.op != Op::kMakeCons && object.op != Op::kMakeTuple && object.op != Op::kMakeBoxed)
    return nullptr;
  if (!std::ranges::all_of(object.operands, &Instr::is_known)) return nullptr;
  if (object.op == Op::kMakeBoxed && object.header().kind() == Kind::kBits) return nullptr;

  boost::container::small_vector<Word, 16> words;
  if (object.op != Op::kMakeCons) words.push_back(object.header().word());
  for (const Instr* field : object.operands) {
    words.push_back((field->is_constant() ? field->constant : Term::from_pointer(field->function)).word());
  }
  return graph.constant(make_literal(Term::tagged(words.data(), object.object_tag())));
}

Instr* fold_operator(Graph& graph, const Builtin& builtin, Operands arguments) {
  if (!std::ranges::all_of(arguments, &Instr::is_constant) || !is_operator(builtin.name)) return nullptr;
  const std::array terms = {arguments.front()->constant, arguments.back()->constant};
  Caller caller;
  const Term result = builtin.apply(caller, std::span(terms).first(arguments.size()));
  if (result.is_none() || (result.is_bignum() && result.header().size_words() > kMaxFoldedWords))
    return nullptr;
  return graph.constant(make_literal(result));
}

Instr* Builder::emit(Op op, Operands operands, std::int64_t number) {
  Instr* const instr = graph_.new_instr(op, operands, number);
  if (Instr* literal = fold_object(graph_, *instr)) return literal;
  block()->body.push_back(instr);
  if (instr->role() == Role::kTerminates) block_ = nullptr;
  return instr;
}

Instr* Builder::is_word(Instr* value, Term immediate) {
  if (value->is_constant()) return graph_.truth(value->constant == immediate);
  // A condition is only ever used in the block that computes it.
  const bool is_fresh = !block()->body.empty() && block_->body.back() == value;
  if (is_fresh && value->op == Op::kToBoolean && immediate == boolean(true)) return value->operands[0];
  return emit(Op::kSame, {value, constant(immediate)});
}

Instr* Builder::small_operation(Arithmetic operation, Instr* left, Instr* right) {
  const bool is_sum = operation == Arithmetic::kAdd;
  if (right == small(operation == Arithmetic::kMultiply ? 1 : 0) && operation <= Arithmetic::kMultiply)
    return left;
  if (is_sum && left == small(0)) return right;
  if (is_sum && left->is_constant() && right->is_constant()) {
    return small(left->constant.as_small() + right->constant.as_small());
  }
  return emit(Op::kSmall, {left, right}, std::to_underlying(operation));
}

Instr* Builder::make_boxed(Kind kind, Operands fields, std::uint32_t aux) {
  return emit(Op::kMakeBoxed, fields, static_cast<std::int64_t>(Header(kind, 0, aux).word()));
}

Instr* Builder::make_list(Operands elements, Instr* tail) {
  // A constant end is made as one literal, so that its cells lie in order.
  std::size_t count = elements.size();
  while (count != 0 && tail->is_constant() && elements[count - 1]->is_constant()) --count;
  if (count != elements.size()) {
    Heap heap;
    ListBuilder list(heap);
    for (const Instr* element : elements.subspan(count)) list.push(element->constant);
    tail = constant(make_literal(list.finish(tail->constant)));
  }
  while (count != 0) tail = emit(Op::kMakeCons, {elements[--count], tail});
  return tail;
}

void Builder::jump(Block* target, Operands arguments) {
  block()->edges.push_back({target, Values(arguments.begin(), arguments.end())});
  emit(Op::kJump, {});
}

void Builder::branch(Instr* condition, Block* if_true, Block* if_false) {
  if (condition->op == Op::kTruth) {
    jump(condition->number != 0 ? if_true : if_false);
    return;
  }
  block()->edges = {{if_true}, {if_false}};
  emit(Op::kBranch, {condition});
}

void Builder::require(Instr* condition, Block* otherwise) {
  Block* const next = graph_.new_block();
  branch(condition, next, otherwise);
  switch_to(next);
}

void Builder::leave_if(Instr* condition, Block* target) {
  Block* const next = graph_.new_block();
  branch(condition, target, next);
  switch_to(next);
}

void Builder::switch_on(Instr* value, std::span<const Edge> cases, Block* otherwise) {
  if (cases.empty()) {
    jump(otherwise);
  } else if (cases.size() == 1) {
    branch(is_word(value, cases[0].when), cases[0].target, otherwise);
  } else {
    block()->edges.assign(cases.begin(), cases.end());
    block_->edges.push_back({otherwise});
    emit(Op::kSwitch, {value});
  }
}

}  // namespace clause::ir
