#include "rt/term/iolist.h"

#include "rt/term/bit_writer.h"
#include "rt/term/construct.h"
#include "rt/term/deep_list.h"

namespace clause {
namespace {

bool append_byte(std::string& bytes, Term byte) {
  bytes.push_back(static_cast<char>(byte.as_small()));
  return is_byte(byte);
}

bool append_binary(std::string& bytes, Term bits) {
  bytes.append(BinaryBytes(bits).view());
  return is_binary(bits);
}

}  // namespace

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
  return for_each_leaf(
      iodata, [&](Term byte) { return append_byte(bytes, byte); },
      [&](Term bits) { return append_binary(bytes, bits); });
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
        writer.put(static_cast<Word>(byte.as_small()), 8);
        return true;
      },
      [&] [[gnu::always_inline]] (Term bits) {
        writer.put_range(bit_address(bits), bit_size(bits));
        return true;
      });
  return result.term;
}

Term iodata_to_vector(Heap& heap, Term iodata) {
  constexpr std::size_t kMinSharedBytes = 512;
  ListBuilder vector(heap);
  std::string joined;
  const auto flush = [&] {
    if (!joined.empty()) vector.push(make_binary(heap, joined));
    joined.clear();
  };
  const bool is_valid = for_each_leaf(
      iodata, [&](Term byte) { return append_byte(joined, byte); },
      [&](Term bits) {
        if (byte_size(bits) < kMinSharedBytes) return append_binary(joined, bits);
        flush();
        vector.push(bits);
        return is_binary(bits);
      });
  if (!is_valid) return Term::none();
  flush();
  return vector.finish();
}

}  // namespace clause
