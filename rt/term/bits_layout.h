// How bitstrings lie in memory. The collector and generated code rely on this; bits.h has the operations.
//
// Every bitstring is a size and the address of its first bit, so matching and slicing never ask
// which sort they have. Three rules make that safe:
//   - Up to kMaxInlineBits, the data may be anywhere: after the object, inside another one or in a
//     buffer. Whoever moves or copies such a bitstring copies its data after it.
//   - Longer data is in the Buffer that `owner` keeps alive, or in the literal area.
//   - kBitsPaddingBytes after the data can always be read, so a field is fetched with one load.
#pragma once

#include <atomic>

#include "rt/term/term.h"

namespace clause {

inline constexpr std::size_t kMaxInlineBits = 512;
inline constexpr std::size_t kBitsPaddingBytes = 8;

// The base of the objects that a Buffer may hold in place of bytes: see resource.h.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

// Bytes outside every heap, shared by counting references.
class alignas(16) Buffer {
 public:
  // The caller holds the one reference.
  static Buffer* create(std::size_t capacity_bytes);
  // The caller constructs a Resource at data(). `weight_bytes` stands in for the capacity.
  static Buffer* create_for_resource(std::size_t size_bytes, std::size_t weight_bytes);
  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  void release();

  std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(this + 1); }
  Resource* resource() { return reinterpret_cast<Resource*>(data()); }
  std::size_t capacity_bytes() const { return capacity_bytes_; }
  bool holds_resource() const { return holds_resource_; }
  std::size_t reference_count() const { return references_.load(std::memory_order_relaxed); }

 private:
  explicit Buffer(std::size_t capacity_bytes) : capacity_bytes_(capacity_bytes) {}

  std::atomic<std::size_t> references_ = 1;
  std::size_t capacity_bytes_ : 63;
  bool holds_resource_ : 1 = false;
};

// One heap's reference to a Buffer.
struct BufferHandle {
  Header header;
  Buffer* buffer;
  // The bit address at which this heap may append in place, or 0. A copy in another heap has 0.
  Word append_address;
};

struct BitsObject {
  Header header;
  Term size;     // in bits, a small integer
  Term address;  // of the first bit: 8 * byte address + bit, a small integer; bit 0 is the highest
  Term owner;    // a boxed BufferHandle, or []

  std::size_t size_bits() const { return static_cast<std::size_t>(size.as_small()); }
  Word bit_address() const { return static_cast<Word>(address.as_small()); }
};

inline constexpr std::size_t kBitsWords = sizeof(BitsObject) / sizeof(Word);
inline constexpr std::size_t kBufferHandleWords = sizeof(BufferHandle) / sizeof(Word);

inline const BitsObject& bits_object(Term bits) {
  return *reinterpret_cast<const BitsObject*>(bits.word() - tag::kBoxed);
}

// A reference that keeps a Buffer alive, as a long bitstring does.
struct ResourceObject {
  Header header;
  Word number;
  Term owner;  // a boxed BufferHandle
};

inline constexpr std::size_t kResourceWords = sizeof(ResourceObject) / sizeof(Word);
inline constexpr Header kResourceHeader(Kind::kReference, kResourceWords - 1);

inline const ResourceObject& resource_object(Term resource) {
  return *reinterpret_cast<const ResourceObject*>(resource.object());
}

// Of the `owner` of a bitstring or a resource, unless that is [].
inline Buffer* owned_buffer(Term owner) {
  return reinterpret_cast<const BufferHandle*>(owner.object())->buffer;
}

inline Word bit_address_of(const void* byte) { return reinterpret_cast<Word>(byte) * 8; }

// The words that a bitstring of at most kMaxInlineBits takes, with its data after it.
constexpr std::size_t inline_bits_words(std::size_t size_bits) { return kBitsWords + (size_bits + 63) / 64; }

// Copies a bitstring of at most kMaxInlineBits to inline_bits_words() words at `to`.
Term copy_inline_bits(const BitsObject& from, Word* to);

}  // namespace clause
