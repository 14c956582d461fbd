#include "rt/term/iolist.h"

#include "rt/term/bit_writer.h"
#include "rt/term/construct.h"
#include "rt/term/deep_list.h"
#include "rt/term/gatherer.h"

namespace clause {

std::optional<std::size_t> iodata_size(Term iodata) {
  std::size_t size = 0;
  const bool is_valid = for_each_leaf(
      iodata,
      [&](Term byte) {
        ++size;
        return is_byte(byte);
      },
      [&](Term bits) {
        size += byte_size(bits);
        return is_binary(bits);
      });
  return is_valid ? std::optional(size) : std::nullopt;
}

bool append_iodata(std::string& bytes, Term iodata) {
  Chunk chunk;
  return Gatherer(
             chunk, [&](std::string_view joined) { bytes.append(joined); },
             [&](Term binary) { bytes.append(BinaryBytes(binary).view()); })
      .add_all(iodata);
}

Term flatten_to_bits(Heap& heap, Term data, std::size_t size_bits) {
  // A bitstring on the heap has no padding of its own, so it borrows the next word.
  if (size_bits <= kMaxInlineBits) {
    heap.allocate(inline_bits_words(size_bits) + 1);
    heap.shrink_last(inline_bits_words(size_bits) + 1);
  }
  const UnfilledBits result = allocate_bits(heap, size_bits);
  BitWriter writer(bit_address_of(result.data));
  for_each_leaf(
      data,
      [&](Term byte) {
        writer.put_byte(static_cast<Word>(byte.as_small()));
        return true;
      },
      [&] [[gnu::always_inline]] (Term bits) {
        writer.put_range(bit_address(bits), bit_size(bits));
        return true;
      });
  return result.term;
}

Term iodata_to_vector(Heap& heap, Term iodata) {
  ListBuilder vector(heap);
  Chunk chunk;
  Gatherer gatherer(
      chunk, [&](std::string_view joined) { vector.push(make_binary(heap, joined)); },
      [&](Term binary) { vector.push(binary); });
  return gatherer.add_all(iodata) ? vector.finish() : Term::none();
}

}  // namespace clause
