#include "jit/passes/rewriter.h"

#include <boost/container_hash/hash.hpp>

namespace clause::passes {
namespace {

using namespace ir;

bool can_be_shared(const Instr& instr) {
  if (instr.op == Op::kBuiltin) return instr.builtin->effect == kPure;
  return instr.role() == Role::kPure || instr.role() == Role::kAllocates || instr.op == Op::kChecked;
}

Type type_of_kind(Kind kind) {
  switch (kind) {
    case Kind::kFun: return Type::kFun;
    case Kind::kBits: return Type::kBits;
    case Kind::kNativeRecord: return Type::kNativeRecord;
    default: return Type::kMap;
  }
}

Type result_type(const Rewriter& rewriter, const Instr& instr) {
  switch (instr.op) {
    case Op::kToBoolean: return Type::kBoolean;
    case Op::kSelect: return rewriter.type_of(instr.operands[1]) | rewriter.type_of(instr.operands[2]);
    case Op::kTupleSize:
    case Op::kLoadBits:
    case Op::kSmall:
    case Op::kChecked: return Type::kSmall;
    case Op::kMakeTuple:
    case Op::kUpdateTuple: return Type::kTuple;
    case Op::kUpdateFlatMap: return Type::kMap;
    case Op::kMakeCons: return Type::kCons;
    case Op::kMakeBoxed: return type_of_kind(instr.header().kind());
    case Op::kBoxFloat: return Type::kFloat;
    case Op::kBuiltin:
      return instr.unwinds ? instr.builtin->result - Type::kNone : instr.builtin->result | Type::kNone;
    default: return Type::kAny;
  }
}

}  // namespace

std::size_t Rewriter::SameOperation::operator()(const Instr* instr) const {
  std::size_t hash = std::to_underlying(instr->op) + static_cast<std::size_t>(instr->number) * kOps.size();
  for (const Instr* operand : instr->operands) boost::hash_combine(hash, operand->id);
  return hash;
}

bool Rewriter::SameOperation::operator()(const Instr* left, const Instr* right) const {
  return left->op == right->op && left->number == right->number && left->builtin == right->builtin &&
         left->unwinds == right->unwinds && left->operands == right->operands;
}

Instr* Rewriter::place(Instr* instr) {
  for (Instr*& operand : instr->operands) operand = current(operand);
  if (Instr* simpler = instr->op == Op::kBuiltin ? expand_builtin(*this, *instr) : fold(*this, *instr)) {
    return current(simpler);
  }
  if (can_be_shared(*instr)) {
    const auto [earlier, is_new] = available_.insert(instr);
    if (!is_new) return current(*earlier);
    value_history_.push_back(instr);
  }
  body_->push_back(instr);
  if (instr->yields() == Representation::kTerm) narrow(instr, result_type(*this, *instr));
  if (instr->op == Op::kGuard) learn(instr->operands[0], true);
  return instr;
}

Instr* Rewriter::attempt(const Builtin& builtin, Operands arguments) {
  Instr* const call = graph_.new_instr(Op::kBuiltin, arguments);
  call->builtin = &builtin;
  Instr* const result = place(call);
  guard(emit(Op::kNot, {emit(Op::kSame, {result, graph_.constant(Term::none())})}));
  return result;
}

Instr* Rewriter::current(Instr* value) const {
  value = resolve(value);
  return value->id < facts_.size() && facts_[value->id].constant != nullptr ? facts_[value->id].constant
                                                                            : value;
}

Type Rewriter::type_of(const Instr* value) const {
  if (value->is_constant()) return clause::type_of(value->constant);
  return value->id < facts_.size() ? facts_[value->id].type : Fact().type;
}

Rewriter::Fact& Rewriter::change(const Instr* value) {
  if (value->id >= facts_.size()) facts_.resize(graph_.instr_limit());
  fact_history_.emplace_back(value->id, facts_[value->id]);
  return facts_[value->id];
}

void Rewriter::narrow(const Instr* value, Type type) {
  if (value->is_known()) return;
  Fact& fact = change(value);
  fact.type = fact.type & type;
  if (fact.type == Type::kNil) fact.constant = graph_.constant(Term::nil());
}

void Rewriter::learn_constant(const Instr* value, Term constant) {
  if (!value->is_known()) change(value) = {clause::type_of(constant), graph_.constant(constant)};
}

void Rewriter::learn(Instr* condition, bool holds) {
  if (condition->is_known()) return;
  change(condition).constant = graph_.truth(holds);
  Instr* const subject = condition->operands[0];
  const Instr* const other = condition->operands.back();
  switch (condition->op) {
    case Op::kNot: learn(subject, !holds); break;
    case Op::kIs:
      narrow(subject, holds ? condition->tested_type() : type_of(subject) - condition->tested_type());
      break;
    case Op::kIsFunOfArity:
      if (holds) narrow(subject, Type::kFun);
      break;
    case Op::kSame:
      if (holds && other->is_constant()) {
        learn_constant(subject, other->constant);
      } else if (holds && other->op == Op::kFunction && !subject->is_known()) {
        change(subject).constant = condition->operands[1];
      } else if (!holds && other->is_constant() && is_within(type_of(other), Type::kNil | Type::kNone)) {
        narrow(subject, type_of(subject) - type_of(other));
      } else if (!holds && other->is_constant() && is_boolean(other->constant) &&
                 type_of(subject) == Type::kBoolean) {
        learn_constant(subject, boolean(other->constant != boolean(true)));
      }
      break;
    default: break;
  }
}

void Rewriter::restore(Mark mark) {
  for (; fact_history_.size() > mark.facts; fact_history_.pop_back()) {
    facts_[fact_history_.back().first] = fact_history_.back().second;
  }
  for (; value_history_.size() > mark.values; value_history_.pop_back())
    available_.erase(value_history_.back());
}

}  // namespace clause::passes
