// The rules that replace one instruction by something simpler.
//
// A rule may meet code that can never run, whose operands have the wrong types. So each checks a
// constant or an object before it reads from it.
#include "jit/passes/rewriter.h"
#include "rt/term/compare.h"
#include "rt/term/fun.h"

namespace clause::passes {
namespace {

using namespace ir;

// Terms of these types are == only if they are =:=.
constexpr Type kWithoutNumbers =
    Type::kAtom | Type::kNil | Type::kPid | Type::kPort | Type::kReference | Type::kBits;

Instr* fold_is(Rewriter& rewriter, Instr& test) {
  const Type known = rewriter.type_of(test.operands[0]);
  if (is_within(known, test.tested_type())) return rewriter.graph().truth(true);
  if (!overlaps(known, test.tested_type())) return rewriter.graph().truth(false);
  // is<integer> of what is no bignum needs only the tag.
  if (const Type possible = test.tested_type() & known; is_within(possible, Type::kSmall | Type::kFloat)) {
    test.number = std::to_underlying(possible);
  }
  return nullptr;
}

Instr* fold_is_fun_of_arity(Rewriter& rewriter, const Instr& test) {
  const Instr& fun = *test.operands[0];
  Graph& graph = rewriter.graph();
  if (!overlaps(rewriter.type_of(&fun), Type::kFun)) return graph.truth(false);
  if (fun.is_constant()) return graph.truth(fun_arity(fun.constant) == test.number);
  return fun.op == Op::kMakeBoxed ? graph.truth(fun.header().aux() == test.number) : nullptr;
}

Instr* fold_same(Rewriter& rewriter, Instr& test) {
  if (test.operands[0]->is_known()) std::swap(test.operands[0], test.operands[1]);
  Instr* const left = test.operands[0];
  Instr* const right = test.operands[1];
  if (left == right || left->is_known()) return rewriter.graph().truth(left == right);
  if (!overlaps(rewriter.type_of(left), rewriter.type_of(right))) return rewriter.graph().truth(false);
  if (left->op == Op::kToBoolean && right->is_constant()) {
    return right->constant == boolean(true) ? left->operands[0] : rewriter.emit(Op::kNot, left->operands);
  }
  return nullptr;
}

Instr* fold_comparison(Rewriter& rewriter, const Instr& test) {
  Instr* const left = test.operands[0];
  Instr* const right = test.operands[1];
  const Type left_type = rewriter.type_of(left);
  const Type right_type = rewriter.type_of(right);
  const auto either = [&](Type type) { return is_within(left_type, type) || is_within(right_type, type); };
  const auto both = [&](Type type) { return is_within(left_type | right_type, type); };
  const bool are_constant = left->is_constant() && right->is_constant();
  Graph& graph = rewriter.graph();

  if (test.op == Op::kEqual) {
    if (are_constant) return graph.truth(exactly_equal(left->constant, right->constant));
    if (left == right || either(Type::kImmediate) || !overlaps(left_type, right_type))
      return rewriter.emit(Op::kSame, test.operands);
  } else if (test.op == Op::kLooselyEqual) {
    if (either(kWithoutNumbers) || both(Type::kInteger)) return rewriter.emit(Op::kEqual, test.operands);
  } else if (are_constant) {
    return graph.truth(compare_terms(left->constant, right->constant) < 0);
  } else if (test.op == Op::kLess && both(Type::kSmall)) {
    return rewriter.emit(Op::kSmallLess, test.operands);
  }
  return nullptr;
}

Instr* fold_tuple_size(Rewriter& rewriter, const Instr& tuple) {
  if (tuple.constant.is_tuple()) return rewriter.graph().small(std::ssize(tuple.constant.as_tuple()));
  if (tuple.op != Op::kMakeTuple && tuple.op != Op::kUpdateTuple) return nullptr;
  return rewriter.graph().small(static_cast<std::int64_t>(tuple.header().size_words()));
}

bool is_made_here(const Instr& object) { return object.op == Op::kMakeTuple || object.op == Op::kMakeBoxed; }

Instr* fold_is_flat_map(Rewriter& rewriter, const Instr& test) {
  const Instr& map = *test.operands[0];
  if (!is_made_here(map) && !map.is_update() && !map.constant.is_boxed()) return nullptr;
  const Header header = map.is_constant() ? map.constant.header() : map.header();
  return rewriter.graph().truth(header.kind() == Kind::kFlatMap &&
                                std::cmp_equal(header.size_words(), field::kFlatMapFirstValue + test.number));
}

// The last value that an update gives the element, or null.
Instr* updated_element(const Instr& update, std::int64_t index) {
  for (std::size_t i = update.operands.size() - 1; i > 1; i -= 2) {
    if (update.operands[i - 1]->constant == Term::small(index)) return update.operands[i];
  }
  return nullptr;
}

Instr* fold_read(Rewriter& rewriter, const Instr& read) {
  const Instr& object = *read.operands[0];
  const auto index = static_cast<std::size_t>(read.number);
  const Op maker = read.op == Op::kElement ? Op::kMakeTuple
                   : read.op == Op::kCell  ? Op::kMakeCons
                                           : Op::kMakeBoxed;
  if (object.op == maker) return index < object.operands.size() ? object.operands[index] : nullptr;
  if (object.is_update() && read.op == (object.op == Op::kUpdateTuple ? Op::kElement : Op::kField)) {
    Instr* const updated = updated_element(object, read.number);
    return updated != nullptr ? updated : rewriter.emit(read.op, {object.operands[0]}, read.number);
  }

  const Term term = object.constant;
  Graph& graph = rewriter.graph();
  if (read.op == Op::kCell)
    return term.is_cons() ? graph.constant(index == 0 ? term.head() : term.tail()) : nullptr;
  if (!(read.op == Op::kElement ? term.is_tuple() : term.is_boxed()) || index >= term.fields().size())
    return nullptr;
  if (term.is_fun() && read.number == field::kFunFunction) return graph.function_address(fun_function(term));
  // A bitstring's address stays a load, so that no code holds where the literal lies.
  const bool is_term = term.header().holds_terms() || (term.is_bits() && read.number == field::kBitsSize);
  return is_term ? graph.constant(term.fields()[index]) : nullptr;
}

Instr* fold_update(Rewriter& rewriter, const Instr& update) {
  const Instr& source = *update.operands[0];
  if (source.op == update.op) {
    Values merged = {source.operands[0]};
    for (std::size_t i = 1; i < source.operands.size(); i += 2) {
      if (updated_element(update, source.operands[i]->constant.as_small()) != nullptr) continue;
      merged.insert(merged.end(), {source.operands[i], source.operands[i + 1]});
    }
    merged.insert(merged.end(), update.operands.begin() + 1, update.operands.end());
    return rewriter.emit(update.op, merged, update.number);
  }
  if (!is_made_here(source) || source.header().word() != update.header().word()) return nullptr;
  Values elements = source.operands;
  for (std::size_t i = 1; i < update.operands.size(); i += 2) {
    elements[static_cast<std::size_t>(update.operands[i]->constant.as_small())] = update.operands[i + 1];
  }
  return rewriter.emit(source.op, elements, source.number);
}

// Offsets in a match are sums with constants, which gather at the end: (x + 8) + 8 is x + 16.
Instr* fold_small(Rewriter& rewriter, const Instr& sum) {
  const bool is_sum = sum.arithmetic() == Arithmetic::kAdd;
  Instr* const left = sum.operands[0];
  const Term right = sum.operands[1]->constant;
  if (!right.is_small() || (!is_sum && sum.arithmetic() != Arithmetic::kSubtract)) return nullptr;
  if (right == Term::small(0)) return left;
  const std::int64_t added = is_sum ? right.as_small() : -right.as_small();
  if (left->constant.is_small()) return rewriter.graph().small(left->constant.as_small() + added);
  if (left->op != Op::kSmall || left->arithmetic() != Arithmetic::kAdd ||
      !left->operands[1]->constant.is_small())
    return nullptr;
  return rewriter.emit(
      Op::kSmall, Arithmetic::kAdd,
      {left->operands[0], rewriter.graph().small(left->operands[1]->constant.as_small() + added)});
}

}  // namespace

Instr* fold(Rewriter& rewriter, Instr& instr) {
  Graph& graph = rewriter.graph();
  Instr* const first = instr.operands.empty() ? nullptr : instr.operands[0];
  switch (instr.op) {
    case Op::kIs: return fold_is(rewriter, instr);
    case Op::kIsFunOfArity: return fold_is_fun_of_arity(rewriter, instr);
    case Op::kSame: return fold_same(rewriter, instr);
    case Op::kEqual:
    case Op::kLooselyEqual:
    case Op::kLess:
    case Op::kSmallLess: return fold_comparison(rewriter, instr);
    case Op::kNot:
      if (first->is_known()) return graph.truth(first->number == 0);
      return first->op == Op::kNot ? first->operands[0] : nullptr;
    case Op::kToBoolean: return first->is_known() ? graph.constant(boolean(first->number != 0)) : nullptr;
    case Op::kSelect: return first->is_known() ? instr.operands[first->number != 0 ? 1 : 2] : nullptr;
    case Op::kGuard: return first == graph.truth(true) ? first : nullptr;
    case Op::kTupleSize: return fold_tuple_size(rewriter, *first);
    case Op::kElementAt:
      if (!instr.operands[1]->constant.is_small() || instr.operands[1]->constant.as_small() < 0)
        return nullptr;
      return rewriter.emit(Op::kElement, {first}, instr.operands[1]->constant.as_small());
    case Op::kElement:
    case Op::kCell:
    case Op::kField: return fold_read(rewriter, instr);
    case Op::kIsFlatMapOfSize: return fold_is_flat_map(rewriter, instr);
    case Op::kUpdateFlatMap:
    case Op::kUpdateTuple: return fold_update(rewriter, instr);
    case Op::kUnboxFloat: return first->op == Op::kBoxFloat ? first->operands[0] : nullptr;
    case Op::kSmall: return fold_small(rewriter, instr);
    default: return fold_object(graph, instr);
  }
}

}  // namespace clause::passes
