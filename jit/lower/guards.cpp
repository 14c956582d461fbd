// Guards, in which whatever would raise fails the alternative instead, and type tests.
#include "jit/lower/lowering.h"
#include "jit/syntax/queries.h"

namespace clause::lower {
namespace {

Type tested_type(Term name) {
  constexpr std::array<std::pair<Term, Type>, 14> kTests = {{
      {"is_atom"_atom, Type::kAtom},
      {"is_bitstring"_atom, Type::kBits},
      {"is_boolean"_atom, Type::kBoolean},
      {"is_float"_atom, Type::kFloat},
      {"is_function"_atom, Type::kFun},
      {"is_integer"_atom, Type::kInteger},
      {"is_list"_atom, Type::kList},
      {"is_map"_atom, Type::kMap},
      {"is_number"_atom, Type::kNumber},
      {"is_pid"_atom, Type::kPid},
      {"is_port"_atom, Type::kPort},
      {"is_record"_atom, Type::kNativeRecord},
      {"is_reference"_atom, Type::kReference},
      {"is_tuple"_atom, Type::kTuple},
  }};
  const auto* found = std::ranges::find(kTests, name, &std::pair<Term, Type>::first);
  return found == kTests.end() ? Type::kNothing : found->second;
}

}  // namespace

void Lowering::guard(ast::Guard alternatives, Block* otherwise) {
  if (alternatives.empty()) return;
  Block* const holds = new_block();
  for (const ast::Exprs& tests : alternatives) {
    Block* const next = &tests == &alternatives.back() ? otherwise : new_block();
    Block* const outer = std::exchange(guard_failure_, next);
    for (const ast::Expr* test : tests) {
      const auto* call = test->try_as<ast::Call>();
      const auto* name = call == nullptr ? nullptr : call->callee->try_as<ast::Literal>();
      const Term modern =
          name == nullptr ? Term::none()
                          : ast::modern_type_test(
                                tree(), {name->value, static_cast<std::uint32_t>(call->arguments.size())});
      if (modern.is_none()) {
        guard_test(*test, next);
      } else {
        Destination result = new_destination();
        call_named(*call, "erlang"_atom, {modern, static_cast<std::uint32_t>(call->arguments.size())},
                   result);
        builder_.require(builder_.is_word(join(result), boolean(true)), next);
      }
    }
    guard_failure_ = outer;
    builder_.jump(holds);
    builder_.switch_to(next);
  }
  builder_.switch_to(holds);
}

// Goes on if the test is true. If it is false it goes to `otherwise`, and if it is neither the
// alternative fails. andalso and orelse become branches, so what a test shows is known after it.
void Lowering::guard_test(const ast::Expr& test, Block* otherwise) {
  const auto* operation = test.try_as<ast::Operator>();
  if (operation != nullptr && operation->name == "andalso"_atom) {
    guard_test(*operation->left, otherwise);
    guard_test(*operation->right, otherwise);
    return;
  }
  if (operation != nullptr && operation->name == "orelse"_atom) {
    Block* const holds = new_block();
    Block* const second = new_block();
    guard_test(*operation->left, second);
    builder_.jump(holds);
    builder_.switch_to(second);
    guard_test(*operation->right, otherwise);
    builder_.jump(holds);
    builder_.switch_to(holds);
    return;
  }
  Instr* const result = value(test);
  const bool is_boolean = result->op == Op::kToBoolean ||
                          (result->op == Op::kBuiltin && result->builtin->result == Type::kBoolean);
  if (otherwise != guard_failure_ && !is_boolean)
    builder_.require(builder_.is(Type::kBoolean, result), guard_failure_);
  builder_.require(builder_.is_word(result, boolean(true)), otherwise);
}

Instr* Lowering::guard_value(const ast::Expr& expr, Block* otherwise) {
  Block* const outer = std::exchange(guard_failure_, otherwise);
  Instr* const result = value(expr);
  guard_failure_ = outer;
  return result;
}

// The result of erlang:name(arguments) if that is a test that needs no call, else null.
Instr* Lowering::type_test(Term name, Operands arguments) {
  const auto as_boolean = [this](Instr* condition) { return builder_.emit(Op::kToBoolean, {condition}); };
  if (const Type type = arguments.size() == 1 ? tested_type(name) : Type::kNothing; type != Type::kNothing) {
    return as_boolean(builder_.is(type, arguments[0]));
  }
  if (name == "is_binary"_atom && arguments.size() == 1) {
    Destination destination = new_destination();
    Block* const not_bits = new_block();
    builder_.require(builder_.is(Type::kBits, arguments[0]), not_bits);
    Instr* const size = builder_.emit(Op::kField, {arguments[0]}, ir::field::kBitsSize);
    Instr* const odd_bits = builder_.small_operation(ir::Arithmetic::kAnd, size, builder_.small(7));
    arrive(as_boolean(builder_.is_word(odd_bits, Term::small(0))), destination);
    builder_.switch_to(not_bits);
    arrive(constant(boolean(false)), destination);
    return join(destination);
  }
  if (name == "is_integer"_atom && arguments.size() == 3 && arguments[1]->constant.is_small() &&
      arguments[2]->constant.is_small()) {
    // No bignum lies between two small integers.
    Destination destination = new_destination();
    Block* const outside = new_block();
    builder_.require(builder_.is(Type::kSmall, arguments[0]), outside);
    builder_.leave_if(builder_.emit(Op::kSmallLess, {arguments[0], arguments[1]}), outside);
    builder_.leave_if(builder_.emit(Op::kSmallLess, {arguments[2], arguments[0]}), outside);
    arrive(constant(boolean(true)), destination);
    builder_.switch_to(outside);
    arrive(constant(boolean(false)), destination);
    return join(destination);
  }
  if (arguments.size() != 2) return nullptr;

  const Term second = arguments[1]->constant;
  if (name == "is_function"_atom && second.is_small() && second.as_small() >= 0 &&
      second.as_small() <= kMaxArity) {
    return as_boolean(builder_.emit(Op::kIsFunOfArity, {arguments[0]}, second.as_small()));
  }
  if (name == "=:="_atom) return as_boolean(builder_.emit(Op::kEqual, arguments));
  if (name == "=/="_atom) return as_boolean(builder_.emit(Op::kNot, {builder_.emit(Op::kEqual, arguments)}));
  return nullptr;
}

}  // namespace clause::lower
