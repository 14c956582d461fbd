#include "rt/term/bit_syntax.h"

#include <boost/container/small_vector.hpp>
#include <cmath>

#include "rt/term/atom.h"
#include "rt/term/bit_writer.h"
#include "rt/term/number.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

using enum BitSegment::Type;

constexpr char32_t kFirstPairedCodePoint = 0x10000;
constexpr Word kHighSurrogate = 0xD800;
constexpr Word kLowSurrogate = 0xDC00;
constexpr Word kSurrogateMask = 0x3FF;

constexpr Word low_bits(Word value, unsigned count) { return value & ((Word{1} << count) - 1); }
constexpr bool is_float_size(std::size_t bits) { return bits == 16 || bits == 32 || bits == 64; }

// A little-endian field has its whole bytes first, lowest first, and then the bits above them.
constexpr Word to_little_endian(Word value, unsigned count) {
  const unsigned odd = count % 8;
  const unsigned whole = count - odd;
  if (whole == 0) return value;
  const Word bytes = std::byteswap(value) >> (64 - whole);
  return odd == 0 ? bytes : bytes << odd | low_bits(value >> whole, odd);
}

constexpr Word from_little_endian(Word field, unsigned count) {
  const unsigned odd = count % 8;
  const unsigned whole = count - odd;
  if (whole == 0) return field;
  const Word bytes = std::byteswap(field >> odd) >> (64 - whole);
  return odd == 0 ? bytes : bytes | low_bits(field, odd) << whole;
}

// Building.

struct Segment {
  explicit Segment(const Term* terms) : spec(BitSegment::decode(terms[0])), value(terms[1]), size(terms[2]) {}

  // A negative size reads as a huge one.
  bool has_valid_size() const { return size.is_small() && size.word() <= Term::small(kMaxBitSize).word(); }
  std::size_t declared_bits() const { return static_cast<std::size_t>(size.as_small()) * spec.unit; }
  bool is_whole_bits() const { return spec.type == kBits && !spec.has_size; }
  char32_t code_point() const { return static_cast<char32_t>(value.as_small()); }

  BitSegment spec;
  Term value;
  Term size;
};

// The size of a bad segment, which makes the whole too large.
constexpr std::size_t kBadSegment = kMaxBitSize + 1;

[[gnu::always_inline]] inline std::size_t measure_bits(const Segment& segment) {
  if (!segment.value.is_bits()) return kBadSegment;
  const std::size_t available = bit_size(segment.value);
  if (segment.spec.has_size)
    return segment.has_valid_size() && segment.declared_bits() <= available ? segment.declared_bits()
                                                                            : kBadSegment;
  const std::uint32_t unit = segment.spec.unit;
  const std::size_t excess = (unit & (unit - 1)) == 0 ? available & (unit - 1) : available % unit;
  return excess == 0 ? available : kBadSegment;
}

[[gnu::always_inline]] inline std::size_t measure_float_or_utf(const Segment& segment) {
  if (segment.spec.type == kFloat) {
    const bool is_valid = segment.has_valid_size() && is_float_size(segment.declared_bits()) &&
                          (segment.value.is_float() || to_double(segment.value));
    return is_valid ? segment.declared_bits() : kBadSegment;
  }
  if (!segment.value.is_small() || !is_code_point(segment.value.as_small())) return kBadSegment;
  if (segment.spec.type == kUtf8) return 8 * utf8_size(segment.code_point());
  return segment.spec.type == kUtf16 && segment.code_point() < kFirstPairedCodePoint ? 16 : 32;
}

[[gnu::always_inline]] inline std::size_t measure(const Segment& segment) {
  if (segment.spec.type == kInteger) [[likely]]
    return segment.value.is_integer() && segment.has_valid_size() ? segment.declared_bits() : kBadSegment;
  return segment.spec.type == kBits ? measure_bits(segment) : measure_float_or_utf(segment);
}

[[gnu::always_inline]] inline void put_field(BitWriter& writer, BitSegment spec, Word value, unsigned count) {
  writer.put(spec.is_little_endian ? to_little_endian(value, count) : value, count);
}

// Any integer at any width, in two's complement.
void put_wide_integer(BitWriter& writer, const Segment& segment) {
  const IntegerView integer(segment.value);
  const std::span<const Word> limbs = integer.limbs();
  std::size_t zero_limbs = 0;
  while (zero_limbs < limbs.size() && limbs[zero_limbs] == 0) ++zero_limbs;

  const std::size_t size_bits = segment.declared_bits();
  const std::size_t words = (size_bits + 63) / 64;
  for (std::size_t step = 0; step < words; ++step) {
    const std::size_t index = segment.spec.is_little_endian ? step : words - 1 - step;
    Word word = index < limbs.size() ? limbs[index] : 0;
    if (integer.is_negative()) word = index <= zero_limbs ? -word : ~word;
    put_field(writer, segment.spec, word,
              static_cast<unsigned>(std::min<std::size_t>(64, size_bits - 64 * index)));
  }
}

void put_float(BitWriter& writer, const Segment& segment) {
  const double value =
      segment.value.is_float() ? segment.value.as_float() : to_double(segment.value).value_or(0);
  const auto count = static_cast<unsigned>(segment.declared_bits());
  Word field = std::bit_cast<Word>(value);
  if (count == 32) field = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (count == 16) field = std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
  put_field(writer, segment.spec, field, count);
}

void put_utf8(BitWriter& writer, char32_t code_point) {
  Word bytes = 0;
  for_each_utf8_byte(code_point, [&](char32_t byte) { bytes = bytes << 8 | byte; });
  writer.put(bytes, 8 * static_cast<unsigned>(utf8_size(code_point)));
}

void put_utf16(BitWriter& writer, BitSegment spec, char32_t code_point) {
  if (code_point < kFirstPairedCodePoint) return put_field(writer, spec, code_point, 16);
  const Word offset = code_point - kFirstPairedCodePoint;
  put_field(writer, spec, kHighSurrogate | offset >> 10, 16);
  put_field(writer, spec, kLowSurrogate | (offset & kSurrogateMask), 16);
}

// It takes plain words and has a writer of its own, so that the caller's stays in registers.
[[gnu::noinline]] void put_uncommon(Word address, Term code, Term value, Term size) {
  const Segment segment(std::array{code, value, size}.data());
  BitWriter writer(address);
  switch (segment.spec.type) {
    case kFloat: put_float(writer, segment); break;
    case kUtf8: put_utf8(writer, segment.code_point()); break;
    case kUtf16: put_utf16(writer, segment.spec, segment.code_point()); break;
    case kUtf32: put_field(writer, segment.spec, segment.code_point(), 32); break;
    default: put_wide_integer(writer, segment); break;
  }
}

// Writes at `address`, and gives the number of bits; or kBadSegment, if a segment is bad or does not fit.
[[gnu::always_inline]] inline std::size_t put_segments(Word address, std::size_t room_bits,
                                                       std::span<const Term> segments) {
  BitWriter writer(address);
  std::size_t total_bits = 0;
  for (std::size_t i = 0; i < segments.size(); i += kTermsPerSegment) {
    const Segment segment(&segments[i]);
    const std::size_t size_bits = measure(segment);
    total_bits += size_bits;
    if (total_bits > room_bits) [[unlikely]]
      return kBadSegment;
    if (segment.spec.type == kInteger && segment.value.is_small() && size_bits - 1 < 64) [[likely]] {
      put_field(writer, segment.spec, static_cast<Word>(segment.value.as_small()),
                static_cast<unsigned>(size_bits));
    } else if (segment.spec.type == kBits) {
      writer.put_range(bit_address(segment.value), size_bits);
    } else if (segment.spec.type == kUtf8 && size_bits == 8) {
      writer.put_byte(segment.code_point());
    } else {
      put_uncommon(address + total_bits - size_bits, segments[i], segment.value, segment.size);
      writer = BitWriter(address + total_bits);
    }
  }
  return total_bits;
}

// The handle of the buffer in which `bits` is the last thing written, or null.
BufferHandle* handle_ending_with(const BitsObject& bits) {
  if (bits.owner.is_nil()) return nullptr;
  auto* const handle = reinterpret_cast<BufferHandle*>(bits.owner.object());
  return handle->append_address == bits.bit_address() + bits.size_bits() ? handle : nullptr;
}

// A bitstring gets spare room only once it looks like an accumulator: it has been appended to
// before, or it is outgrowing the heap by small steps.
std::size_t capacity_for_append(const BitsObject& start, std::size_t size_bits) {
  constexpr std::size_t kFirstCapacityBytes = 256;
  const std::size_t needed = bytes_for_bits(size_bits);
  if (handle_ending_with(start) != nullptr) return std::min(2 * needed, kMaxByteSize);
  const bool is_outgrowing_heap = start.size_bits() <= kMaxInlineBits && size_bits <= 2 * start.size_bits();
  return is_outgrowing_heap ? kFirstCapacityBytes : needed;
}

// Three ways to build, each of which gives none if it does not apply. The first two write as they
// go, to memory that no term has yet, so they need only one pass.

[[gnu::always_inline]] inline Term append_in_place(Heap& heap, BufferHandle& handle, const BitsObject& start,
                                                   std::span<const Term> rest) {
  const Word limit = bit_address_of(handle.buffer->data() + handle.buffer->capacity_bytes());
  const std::size_t added_bits = put_segments(handle.append_address, limit - handle.append_address, rest);
  if (added_bits == kBadSegment) return Term::none();
  handle.append_address += added_bits;
  [[clang::always_inline]] return make_bits_at(heap, start.bit_address(), start.size_bits() + added_bits,
                                               start.owner);
}

[[gnu::always_inline]] inline Term build_on_heap(Heap& heap, std::span<const Term> segments) {
  constexpr std::size_t kReservedWords = inline_bits_words(kMaxInlineBits + 8 * kBitsPaddingBytes);
  Word* const object = heap.allocate(kReservedWords);
  const std::size_t size_bits = put_segments(bit_address_of(object + kBitsWords), kMaxInlineBits, segments);
  heap.shrink_last(kReservedWords);
  // This takes the same words again, with the data already in them.
  return size_bits == kBadSegment ? Term::none() : allocate_bits(heap, size_bits).term;
}

[[gnu::noinline]] Term build_in_new_buffer(Heap& heap, std::span<const Term> segments) {
  std::size_t size_bits = 0;
  for (std::size_t i = 0; i < segments.size(); i += kTermsPerSegment) {
    size_bits += measure(Segment(&segments[i]));
    if (size_bits > kMaxBitSize) return Term::none();
  }
  const Segment first(segments.data());
  BufferHandle* const handle = heap.adopt(
      Buffer::create(first.is_whole_bits() ? capacity_for_append(bits_object(first.value), size_bits)
                                           : bytes_for_bits(size_bits)));
  const Word address = bit_address_of(handle->buffer->data());
  put_segments(address, size_bits, segments);
  if (first.is_whole_bits()) handle->append_address = address + size_bits;
  return make_bits_at(heap, address, size_bits, Term::boxed(handle));
}

[[gnu::always_inline]] inline Term build(Heap& heap, std::span<const Term> segments) {
  if (segments.empty()) return allocate_bits(heap, 0).term;
  if (const Segment first(segments.data()); first.is_whole_bits() && measure_bits(first) != kBadSegment) {
    if (segments.size() == kTermsPerSegment) return first.value;
    const BitsObject& start = bits_object(first.value);
    if (BufferHandle* const handle = handle_ending_with(start)) {
      const Term appended = append_in_place(heap, *handle, start, segments.subspan(kTermsPerSegment));
      if (!appended.is_none()) return appended;
    }
  }
  const Term small = build_on_heap(heap, segments);
  return small.is_none() ? build_in_new_buffer(heap, segments) : small;
}

[[gnu::noinline]] Term build_any(Heap& heap, std::span<const Term> segments) { return build(heap, segments); }

// The step of most comprehensions and appending loops, for which the loop over segments is unrolled.
[[gnu::noinline]] Term build_pair(Heap& heap, std::span<const Term, 2 * kTermsPerSegment> segments) {
  return build(heap, segments);
}

constexpr Term kField = BitSegment().encode();
constexpr Term kWhole = BitSegment::whole().encode();

// Explaining a failure.

struct Problem {
  Term reason;
  Term kind;
  Term value;
  // OTP finds these while it adds up the sizes, and so before any of the others.
  bool is_early;
};

std::optional<Problem> find_problem(const Segment& segment) {
  const Term badarg = "badarg"_atom;
  const BitSegment::Type type = segment.spec.type;
  if (segment.spec.has_size && (!segment.has_valid_size() || segment.declared_bits() > kMaxBitSize)) {
    const bool is_too_large = segment.size.is_integer() && !IntegerView(segment.size).is_negative();
    return Problem{is_too_large ? "system_limit"_atom : badarg, "size"_atom, segment.size, true};
  }
  if (measure(segment) != kBadSegment) return std::nullopt;
  if (type == kFloat && !is_float_size(segment.declared_bits()))
    return Problem{badarg, "invalid"_atom, Term::small(static_cast<std::int64_t>(segment.declared_bits())),
                   false};
  if (type == kFloat && segment.value.is_integer())
    return Problem{badarg, "no_float"_atom, segment.value, false};
  if (type == kBits && segment.value.is_bits())
    return Problem{badarg, segment.spec.has_size ? "short"_atom : "unit"_atom, segment.value, false};
  return Problem{badarg, "type"_atom, segment.value,
                 segment.is_whole_bits() || type == kUtf8 || type == kUtf32};
}

Term type_name(BitSegment::Type type) {
  constexpr std::array kNames{"integer"_atom, "float"_atom, "binary"_atom,
                              "utf8"_atom,    "utf16"_atom, "utf32"_atom};
  return kNames.at(std::to_underlying(type));
}

// Reading.

Word read_field(BitSegment spec, Word address, unsigned count) {
  const Word field = load_bits(address, count);
  return spec.is_little_endian ? from_little_endian(field, count) : field;
}

std::int64_t sign_extend(Word field, unsigned count) {
  return static_cast<std::int64_t>(field << (64 - count)) >> (64 - count);
}

[[gnu::noinline]] Term read_wide_integer(Heap& heap, BitSegment spec, Word address, std::size_t size_bits) {
  boost::container::small_vector<Word, 8> limbs((size_bits + 63) / 64);
  unsigned count = 0;
  for (std::size_t i = 0; i < limbs.size(); ++i) {
    count = static_cast<unsigned>(std::min<std::size_t>(64, size_bits - 64 * i));
    limbs[i] =
        read_field(spec, address + (spec.is_little_endian ? 64 * i : size_bits - 64 * i - count), count);
  }
  const bool is_negative = spec.is_signed && sign_extend(limbs.back(), count) < 0;
  if (is_negative) {
    limbs.back() = static_cast<Word>(sign_extend(limbs.back(), count));
    bool carries = true;
    for (Word& limb : limbs) {
      limb = ~limb + (carries ? 1 : 0);
      carries = carries && limb == 0;
    }
  }
  return integer_from_limbs(heap, {limbs.data(), limbs.size()}, is_negative);
}

Term read_float(Heap& heap, BitSegment spec, Word address, std::size_t size_bits) {
  if (size_bits == 0) return make_float(heap, 0);
  if (!is_float_size(size_bits)) return Term::none();
  const Word field = read_field(spec, address, static_cast<unsigned>(size_bits));
  auto value = std::bit_cast<double>(field);
  if (size_bits == 32) value = std::bit_cast<float>(static_cast<std::uint32_t>(field));
  if (size_bits == 16) value = std::bit_cast<_Float16>(static_cast<std::uint16_t>(field));
  return std::isfinite(value) ? make_float(heap, value) : Term::none();
}

UtfSegment read_utf8(Word address, std::size_t available_bits) {
  if (available_bits < 8) return {};
  const auto bytes = std::bit_cast<std::array<char, kMaxUtf8Bytes>>(
      std::byteswap(static_cast<std::uint32_t>(load_bits(address, 32))));
  const DecodedUtf8 decoded = decode_utf8({bytes.data(), std::min(bytes.size(), available_bits / 8)});
  return {decoded.code_point, 8 * decoded.size};
}

UtfSegment read_utf16(BitSegment spec, Word address, std::size_t available_bits) {
  if (available_bits < 16) return {};
  const Word first = read_field(spec, address, 16);
  if (is_code_point(static_cast<std::int64_t>(first))) return {static_cast<char32_t>(first), 16};
  if (first >= kLowSurrogate || available_bits < 32) return {};
  const Word second = read_field(spec, address + 16, 16);
  if ((second & ~kSurrogateMask) != kLowSurrogate) return {};
  const Word offset = (first & kSurrogateMask) << 10 | (second & kSurrogateMask);
  return {static_cast<char32_t>(kFirstPairedCodePoint + offset), 32};
}

}  // namespace

Term build_bits(Heap& heap, std::span<const Term> segments) {
  return segments.size() == 2 * kTermsPerSegment ? build_pair(heap, segments.first<2 * kTermsPerSegment>())
                                                 : build_any(heap, segments);
}

// With the types as constants, the C++ compiler unrolls build() and drops what does not apply.

Term bits_of_field(Heap& heap, Term value, Term width) {
  return build(heap, std::array{kField, value, width});
}

Term bits_of_bits_field(Heap& heap, Term bits, Term value, Term width) {
  return build(heap, std::array{kWhole, bits, Term::small(0), kField, value, width});
}

Term bits_of_field_bits(Heap& heap, Term value, Term width, Term bits) {
  return build(heap, std::array{kField, value, width, kWhole, bits, Term::small(0)});
}

Term bits_of_bits_bits(Heap& heap, Term first, Term second) {
  return build(heap, std::array{kWhole, first, Term::small(0), kWhole, second, Term::small(0)});
}

BuildFailure explain_build_failure(Heap& heap, std::span<const Term> segments) {
  for (const bool is_early : {true, false}) {
    for (std::size_t i = 0; i < segments.size(); i += kTermsPerSegment) {
      const Segment segment(&segments[i]);
      const std::optional<Problem> problem = find_problem(segment);
      if (!problem || problem->is_early != is_early) continue;
      const Term position = Term::small(static_cast<std::int64_t>(i / kTermsPerSegment + 1));
      return {problem->reason,
              tuple_of(heap, position, type_name(segment.spec.type), problem->kind, problem->value)};
    }
  }
  // Each segment is good, so it is their sum that is too large.
  return {"system_limit"_atom, tuple_of(heap, Term::small(1), "binary"_atom, "binary"_atom, "size"_atom)};
}

Term read_number(Heap& heap, BitSegment segment, Word address, std::size_t size_bits) {
  if (segment.type == kFloat) return read_float(heap, segment, address, size_bits);
  if (size_bits == 0) return Term::small(0);
  if (size_bits > 64) return read_wide_integer(heap, segment, address, size_bits);
  const auto count = static_cast<unsigned>(size_bits);
  const Word field = read_field(segment, address, count);
  return segment.is_signed ? make_integer(heap, sign_extend(field, count)) : make_unsigned(heap, field);
}

UtfSegment read_utf(BitSegment segment, Word address, std::size_t available_bits) {
  if (segment.type == kUtf8) return read_utf8(address, available_bits);
  if (segment.type == kUtf16) return read_utf16(segment, address, available_bits);
  if (available_bits < 32) return {};
  const Word field = read_field(segment, address, 32);
  if (!is_code_point(static_cast<std::int64_t>(field))) return {};
  return {static_cast<char32_t>(field), 32};
}

}  // namespace clause
