// The machine that runs match programs.
#include "rt/builtins/sizes.h"
#include "rt/ets/match_program.h"
#include "rt/term/compare.h"
#include "rt/term/copy.h"
#include "rt/term/map.h"

namespace clause::ets {
namespace {

// 'and' or 'or' of any number of values: `decisive` if any is that.
Term combine(std::span<const Term> values, bool decisive) {
  if (!std::ranges::all_of(values, is_boolean)) return Term::none();
  return boolean(std::ranges::count(values, boolean(decisive)) != 0 ? decisive : !decisive);
}

}  // namespace

Matcher::Matcher(Process& process, const MatchProgram& program)
    : process_(process), program_(program), registers_(program.registers) {
  registers_[kRegisterFile] = Term::from_pointer(registers_.data());
}

Term Matcher::run(Term subject, const Object* object) {
  registers_[kSubject] = subject;
  for (const MatchProgram::MatchClause& clause : program_.clauses) {
    const Term result = run_clause(&program_.code[clause.start], object);
    if (!result.is_none()) return result;
  }
  return Term::none();
}

// Of an instruction with operands. None if it fails.
Term Matcher::compute(const Instruction& instruction) {
  arguments_.resize(instruction.count, boost::container::default_init);
  for (std::size_t i = 0; i < instruction.count; ++i)
    arguments_[i] = registers_[program_.operands[instruction.index + i]];
  const std::span<const Term> arguments(arguments_.data(), instruction.count);
  Heap& heap = process_.heap;
  switch (instruction.op) {
    case Op::kCall: return instruction.builtin->apply(process_, arguments);
    case Op::kMakeTuple: return tuple_from(heap, arguments);
    case Op::kMakeCons: return cons(heap, arguments[0], arguments[1]);
    case Op::kMakeList: return list_from(heap, arguments);
    case Op::kMakeMap: return map_from_entries(heap, as_entries(arguments));
    case Op::kLength: return list_length(arguments[0]).transform(size_term).value_or(Term::none());
    default: return combine(arguments, instruction.op == Op::kOr);
  }
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one short case for each instruction
[[gnu::always_inline]] inline Term Matcher::run_clause(const Instruction* next, const Object* object) {
  Term* const registers = registers_.data();
  Term failure = Term::none();
  while (true) {
    const Instruction& instruction = *next++;
    const Term source = registers[instruction.source];
    Term& target = registers[instruction.target];
    const auto part = [&] { return reinterpret_cast<const Term*>(source.object())[instruction.index]; };
    switch (instruction.op) {
      case Op::kBind: target = part(); continue;
      case Op::kSame:
        if (!exactly_equal(target, part())) return Term::none();
        continue;
      case Op::kTuple:
        if (target = part(); !is_tuple_of_size(target, instruction.count)) return Term::none();
        continue;
      case Op::kCons:
        if (target = part(); !target.is_cons()) return Term::none();
        continue;
      case Op::kMap:
        if (target = part(); !target.is_map()) return Term::none();
        continue;
      case Op::kMapValue: target = map_find(source, registers[instruction.index]); break;
      case Op::kMove: target = source; continue;
      case Op::kCopy:
        target = source.is_immediate()                            ? source
                 : object != nullptr && source == object->tuple() ? object->fetch(process_.heap)
                                                                  : copy_term(source, process_.heap);
        continue;
      case Op::kAndAlso:
      case Op::kOrElse:
        if (source == boolean(instruction.op == Op::kAndAlso)) continue;
        target = is_boolean(source) ? source : Term::none();
        next = &program_.code[program_.labels[instruction.index]];
        break;
      case Op::kRequire:
        if (source != boolean(true)) return Term::none();
        continue;
      case Op::kBody: failure = "EXIT"_atom; continue;
      case Op::kReturn: return source;
      default: target = compute(instruction); break;
    }
    if (!target.is_none()) continue;
    if (failure.is_none()) return failure;
    target = failure;
  }
}

}  // namespace clause::ets
