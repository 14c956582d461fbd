// A match specification, compiled for a small register machine, and the machine.
//
// Every variable, constant and intermediate value has a register of its own. A wildcard costs nothing.
// Registers point into the object and the specification; only a clause's result is copied to the heap.
// Neither compiling nor running recurses, so patterns and expressions may be of any depth.
#pragma once

#include <boost/container/small_vector.hpp>
#include <string_view>

#include "rt/builtins/builtin.h"
#include "rt/ets/object.h"
#include "rt/process/process.h"
#include "rt/term/construct.h"

namespace clause::ets {

using Register = std::uint32_t;

// Holds the term that is matched.
inline constexpr Register kSubject = 0;
// Points to the registers themselves, so that a head reads one as it reads a field of a term.
inline constexpr Register kRegisterFile = 1;

enum class Op : std::uint8_t {
  // The head. Each looks at word `index` of the object in `source`. The clause fails if that does not match.
  kBind,      // puts it in `target`
  kSame,      // it is exactly the term in `target`
  kTuple,     // it is a tuple of `count` elements; puts it in `target`
  kCons,      // it is a list cell; puts it in `target`
  kMap,       // it is a map; puts it in `target`
  kMapValue,  // puts the value of the map in `source`, for the key in register `index`, in `target`

  // Expressions write to `target`, and read `source` or the `count` operands from `index`. One that fails
  // in a guard fails the clause; in a body it gives 'EXIT'.
  kMove,
  kCopy,  // to the heap
  kMakeTuple,
  kMakeCons,
  kMakeList,
  kMakeMap,
  kCall,  // of `builtin`
  kLength,
  kAnd,
  kOr,
  kAndAlso,  // goes to label `index`, unless `source` is true
  kOrElse,   // goes to label `index`, unless `source` is false

  kRequire,  // the clause fails unless `source` is true
  kBody,     // the guards have passed
  kReturn,   // `source`
};

struct Instruction {
  Op op;
  Register target = 0;
  Register source = 0;
  std::uint32_t index = 0;
  std::uint32_t count = 0;
  const Builtin* builtin = nullptr;
};

// It points into the specification, and so must not outlast that.
struct MatchProgram {
  template <typename T, std::size_t Size>
  using Vector = boost::container::small_vector<T, Size>;

  struct MatchClause {
    Term head;
    Term body;
    std::uint32_t start;
  };

  Vector<MatchClause, 2> clauses;
  Vector<Instruction, 16> code;
  Vector<Register, 16> operands;
  Vector<std::uint32_t, 4> labels;
  Vector<Term, 24> registers;  // as they start, with the constants
};

// Whether the expression is {{...}}.
inline bool is_tuple_construction(Term expression) {
  return is_tuple_of_size(expression, 1) && expression.as_tuple()[0].is_tuple();
}

// Gives what is wrong with the specification, or nothing.
std::string_view compile_match(Term specification, MatchProgram& program);

// Whether every clause is sure to give an object with the key of the one that it matched.
bool keeps_keys(const MatchProgram& program, std::size_t key_index);

// A program with its own copy of the specification, which is valid.
class CompiledMatch final : public Resource {
 public:
  explicit CompiledMatch(Term specification);
  static Term make(Process& process, Term specification);

  MatchProgram program;

 private:
  Heap terms_;
};

class Matcher {
 public:
  Matcher(Process& process, const MatchProgram& program);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  // The result, on the process's heap, or none if no clause matches.
  Term run(const Object& object) { return run(object.tuple(), &object); }
  // Of a term on that heap.
  Term run(Term subject) { return run(subject, nullptr); }

 private:
  Term run(Term subject, const Object* object);
  Term run_clause(const Instruction* next, const Object* object);
  Term compute(const Instruction& instruction);

  Process& process_;
  const MatchProgram& program_;
  MatchProgram::Vector<Term, 24> registers_;
  MatchProgram::Vector<Term, 8> arguments_;
};

}  // namespace clause::ets
