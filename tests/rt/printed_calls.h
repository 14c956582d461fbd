// A fixture for calling builtins by name and comparing what they give, as text, with OTP's answer.
#pragma once

#include <gtest/gtest.h>

#include "rt/builtins/builtin.h"
#include "rt/runtime.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/print.h"
#include "rt/term/text.h"

namespace clause {

class PrintedCalls : public testing::Test {
 protected:
  // Integers are smalls, and strings are binaries.
  static Term term(Term value) { return value; }
  static Term term(std::int64_t value) { return Term::small(value); }
  Term term(const std::string& bytes) { return make_binary(heap, bytes); }

  Term list(const auto&... elements) { return list_of(heap, term(elements)...); }
  Term tuple(const auto&... elements) { return tuple_of(heap, term(elements)...); }
  Term string(std::string_view text) { return make_string(heap, text); }

  // The same bits, starting in the middle of a byte.
  Term unaligned(Term bits) {
    const Term padded = allocate_bits(heap, bit_size(bits) + 8).term;
    *byte_at(bit_address(padded)) = 0xFF;
    copy_bits(bit_address(padded) + 3, bit_address(bits), bit_size(bits));
    return slice_bits(heap, padded, 3, bit_size(bits));
  }

  Term apply(Term module, Term name, const auto&... arguments) {
    const std::array<Term, sizeof...(arguments)> terms{term(arguments)...};
    return finish_portions(find_builtin({module, name, sizeof...(arguments)})->apply(caller, terms));
  }

  // Nothing is collected in between, so the test's own terms stay valid.
  Term finish_portions(Term result) {
    caller.stack.finish_unwinding();
    while (!caller.stack.empty()) {
      caller.unwinding = Unwinding::kRaising;
      const SavedStack::Frame frame = caller.stack.pop();
      result = frame.point.resume(caller, frame.point, frame.values, result);
      caller.stack.finish_unwinding();
    }
    return result;
  }

  // The result, or "error:" and the reason.
  std::string call(Term module, Term name, const auto&... arguments) {
    const Term result = apply(module, name, arguments...);
    return result.is_none() ? "error:" + print_term(caller.exception.reason) : print_term(result);
  }

  Runtime runtime{{.schedulers = 1}};
  ProcessSlot slot;
  Process caller{runtime, slot, Term::pid(0)};
  Heap& heap = caller.heap;
};

}  // namespace clause
