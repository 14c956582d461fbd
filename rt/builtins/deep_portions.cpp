#include "rt/builtins/deep_portions.h"

#include "rt/term/bit_writer.h"

namespace clause {
namespace {

Term fill_on(Process& process, Term data, Term buffer, std::size_t filled) {
  BitWriter writer(bit_address(buffer) + filled);
  const Term rest = visit_leaf_portion<LeafBits::kRead>(
      process, data,
      [&](Term byte) {
        writer.put_byte(static_cast<Word>(byte.as_small()));
        filled += 8;
        return true;
      },
      [&] [[gnu::always_inline]] (Term bits) {
        writer.put_range(bit_address(bits), bit_size(bits));
        filled += bit_size(bits);
        return true;
      });
  return rest.is_nil() ? slice_bits(process.heap, buffer, 0, filled)
                       : continue_later<fill_on>(process, rest, buffer, filled);
}

}  // namespace

Term flatten_in_portions(Process& process, Term data, std::size_t size_bits) {
  // Always in a Buffer: a bitstring on the heap has no padding for the writer once it has moved.
  return fill_on(process, data, allocate_bits(process.heap, std::max(size_bits, kMaxInlineBits + 1)).term, 0);
}

}  // namespace clause
