// Writes the external term format in one pass. It recurses through the first levels of a term, and below
// those keeps a stack of the terms that are still to come.
#include <zlib.h>

#include <boost/container/small_vector.hpp>

#include "rt/base/check.h"
#include "rt/term/bit_writer.h"
#include "rt/term/external.h"
#include "rt/term/external_atoms.h"
#include "rt/term/external_tag.h"
#include "rt/term/fun.h"
#include "rt/term/identifier.h"
#include "rt/term/iolist.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "rt/term/number.h"
#include "rt/term/text.h"

namespace clause {
namespace {

using Tag = ExternalTag;

template <std::unsigned_integral Field>
void store_big_endian(std::uint8_t* place, std::uint64_t value) {
  const Field field = std::byteswap(static_cast<Field>(value));
  std::memcpy(place, &field, sizeof field);
}

class Encoder {
 public:
  explicit Encoder(const EncodeOptions& options) : options_(options) {}

  // False if the term is too large.
  bool encode(Term term) {
    put_tag(Tag::kVersion);
    put_shallow(term, kExternalRecursionLevels);
    return fits_;
  }

  std::span<const std::uint8_t> bytes() const { return {start_, end_}; }

  // The output is copied, unless it nearly fills its buffer. Nothing may follow this.
  Term to_binary(Heap& heap) {
    if (grown_ == nullptr || limit_ - end_ > (end_ - start_) / 8) return make_binary(heap, bytes());
    return adopt_bits(heap, grown_.release(), 8 * bytes().size());
  }

 private:
  using HeldBuffer = std::unique_ptr<Buffer, decltype([](Buffer* buffer) { buffer->release(); })>;

  // Marks the end of a fun's captured values. Under it is the offset of the fun's size field.
  static constexpr Term kEndOfFun = Term::none();

  Term pop() {
    const Term term = pending_.back();
    pending_.pop_back();
    return term;
  }

  // Room for `size` more bytes, which are not counted as written.
  [[gnu::always_inline]] std::uint8_t* reserve(std::size_t size) {
    if (size > static_cast<std::size_t>(limit_ - end_)) [[unlikely]]
      grow(size);
    return end_;
  }

  [[gnu::always_inline]] std::uint8_t* extend(std::size_t size) {
    std::uint8_t* const place = reserve(size);
    end_ = place + size;
    return place;
  }

  [[gnu::noinline]] void grow(std::size_t more) {
    const std::size_t size = bytes().size();
    fits_ = fits_ && size + more <= kMaxByteSize;
    const std::size_t capacity = std::max(size + more, 2 * size) + kFirstCapacity;
    HeldBuffer larger(Buffer::create(capacity));
    end_ = std::copy_n(start_, size, larger->data());
    start_ = larger->data();
    limit_ = start_ + capacity;
    grown_ = std::move(larger);
  }

  template <std::unsigned_integral Field>
  void put(std::uint64_t value) {
    store_big_endian<Field>(extend(sizeof(Field)), value);
  }

  void put_tag(Tag tag) { put<std::uint8_t>(std::to_underlying(tag)); }

  template <std::unsigned_integral Field>
  [[gnu::always_inline]] void put_tagged(Tag tag, std::uint64_t value) {
    if (!std::in_range<Field>(value)) [[unlikely]]
      fits_ = false;
    std::uint8_t* const place = extend(1 + sizeof(Field));
    *place = std::to_underlying(tag);
    store_big_endian<Field>(place + 1, value);
  }

  // With `small_tag` and one byte if the count allows it.
  template <std::unsigned_integral Field>
  [[gnu::always_inline]] void put_count(Tag small_tag, Tag large_tag, std::size_t count) {
    if (count <= UINT8_MAX) return put_tagged<std::uint8_t>(small_tag, count);
    put_tagged<Field>(large_tag, count);
  }

  void put_bytes(std::string_view bytes) {
    std::copy_n(bytes.data(), bytes.size(), reinterpret_cast<char*>(extend(bytes.size())));
  }

  // NOLINTBEGIN(misc-no-recursion): `levels` bounds it.
  [[gnu::always_inline]] void put_shallow(Term term, int levels) {
    if (term.is_small()) return put_small(term);
    if (term.is_atom()) return put_atom(term);
    put_shallow_other(term, levels);
  }

  [[gnu::noinline]] void put_shallow_other(Term term, int levels) {
    if (!fits_) return;
    if (levels == 0 || term.is_fun()) return put_deep(term);
    put_other(term, [&] [[gnu::always_inline]] (Term part) { put_shallow(part, levels - 1); });
  }

  [[gnu::noinline]] void put_deep(Term term) {
    pending_.push_back(term);
    while (!pending_.empty() && fits_) put_pending(pop());
  }

  void put_pending(Term term) {
    if (term.is_small()) return put_small(term);
    if (term.is_atom()) return put_atom(term);
    if (term == kEndOfFun) return finish_fun();
    if (term.is_fun()) return put_fun(term);
    const std::size_t start = pending_.size();
    put_other(term, [this](Term part) { pending_.push_back(part); });
    std::reverse(pending_.data() + start, pending_.data() + pending_.size());
  }

  // Anything but a small integer, an atom or a fun. Its parts go to `put_part`, in order.
  [[gnu::always_inline]] void put_other(Term term, auto put_part) {
    if (term.is_tuple()) return put_tuple(term.as_tuple(), put_part);
    if (term.is_cons()) return put_list(term, put_part);
    if (term.is_nil()) return put_tag(Tag::kNil);
    if (term.is_bits()) return put_bits(term);
    if (term.is_float()) return put_float(term.as_float());
    if (term.is_map()) return put_map(term, put_part);
    if (term.is_bignum()) return put_bignum(term);
    if (term.is_pid()) return put_pid(term);
    if (term.is_port()) return put_port(term);
    if (term.is_reference()) return put_reference(term);
    check(term.is_native_record(), "only terms are encoded");
    put_record_definition(term);
    for (const Term value : record_values(term)) put_part(value);
  }

  void put_tuple(std::span<const Term> elements, auto put_part) {
    put_count<std::uint32_t>(Tag::kSmallTuple, Tag::kLargeTuple, elements.size());
    for (const Term element : elements) put_part(element);
  }

  void put_list(Term list, auto put_part) {
    if (is_byte(list.head()) && put_as_string(list)) return;
    put_tagged<std::uint32_t>(Tag::kList, 0);
    const std::size_t length_offset = bytes().size() - sizeof(std::uint32_t);
    std::size_t length = 0;
    for (; list.is_cons(); list = list.tail(), ++length) put_part(list.head());
    put_part(list);
    fits_ = fits_ && length <= UINT32_MAX;
    store_big_endian<std::uint32_t>(start_ + length_offset, length);
  }

  [[gnu::noinline]] void put_map(Term map, auto put_part) {
    put_tagged<std::uint32_t>(Tag::kMap, map_size(map));
    const auto put_entry = [&](Term key, Term value) {
      put_part(key);
      put_part(value);
    };
    if (is_flat_map(map)) {
      const Term* value = flat_map_values(map).data();
      for (const Term key : flat_map_keys(map)) put_entry(key, *value++);
    } else if (options_.is_deterministic) {
      for (const auto [key, value] : sorted_map_entries(map)) put_entry(key, value);
    } else {
      for (const auto [key, value] : MapEntries(map)) put_entry(key, value);
    }
  }
  // NOLINTEND(misc-no-recursion)

  [[gnu::always_inline]] void put_small(Term integer) {
    const std::int64_t value = integer.as_small();
    if (is_byte(integer)) return put_tagged<std::uint8_t>(Tag::kByte, static_cast<std::uint8_t>(value));
    if (!std::in_range<std::int32_t>(value)) return put_bignum(integer);
    put_tagged<std::uint32_t>(Tag::kInteger, static_cast<std::uint32_t>(value));
  }

  void put_bignum(Term integer) {
    static_assert(std::endian::native == std::endian::little);
    const IntegerView view(integer);
    const std::size_t size = bytes_for_bits(view.size_bits());
    put_count<std::uint32_t>(Tag::kSmallBignum, Tag::kLargeBignum, size);
    put<std::uint8_t>(view.is_negative() ? 1 : 0);
    put_bytes({reinterpret_cast<const char*>(view.limbs().data()), size});
  }

  void put_float(double value) {
    if (options_.minor_version > 0) return put_tagged<std::uint64_t>(Tag::kFloat, std::bit_cast<Word>(value));
    std::string text;
    append_float(text, value, {.style = FloatFormat::Style::kScientific, .precision = 20});
    text.resize(kExternalFloatTextBytes);
    put_tag(Tag::kFloatText);
    put_bytes(text);
  }

  [[gnu::always_inline]] void put_atom(Term atom) {
    const ExternalAtomCache::Entry& known = atoms_.place_of(atom);
    if (known.atom != atom || options_.minor_version < 2) [[unlikely]]
      return put_atom_by_name(atom);
    const AtomSpelling spelling = known.spelling;
    std::uint8_t* const place = reserve(1 + sizeof spelling);
    *place = std::to_underlying(Tag::kSmallAtom);
    std::memcpy(place + 1, &spelling, sizeof spelling);
    end_ = place + 1 + spelling.size_bytes();
  }

  [[gnu::noinline]] void put_atom_by_name(Term atom) {
    const std::string_view name = atom_name(atom);
    if (name.size() <= AtomSpelling::kMaxNameBytes) atoms_.place_of(atom) = {atom, AtomSpelling::of(name)};
    if (options_.minor_version < 2) {
      if (const std::optional<std::string> latin1 = utf8_to_latin1(name)) {
        put_tagged<std::uint16_t>(Tag::kLatin1Atom, latin1->size());
        return put_bytes(*latin1);
      }
    }
    put_count<std::uint16_t>(Tag::kSmallAtom, Tag::kAtom, name.size());
    put_bytes(name);
  }

  bool put_as_string(Term list) {
    std::size_t length = 0;
    Term rest = list;
    for (; rest.is_cons() && is_byte(rest.head()); rest = rest.tail()) ++length;
    if (!rest.is_nil() || length > UINT16_MAX) return false;
    put_tagged<std::uint16_t>(Tag::kString, length);
    for (std::uint8_t* place = extend(length); list.is_cons(); list = list.tail())
      *place++ = static_cast<std::uint8_t>(list.head().as_small());
    return true;
  }

  void put_bits(Term bits) {
    put_tagged<std::uint32_t>(is_binary(bits) ? Tag::kBinary : Tag::kBitstring, byte_size(bits));
    if (!is_binary(bits)) put<std::uint8_t>(bit_size(bits) % 8);
    if (!fits_) return;
    BitWriter(bit_address_of(reserve(byte_size(bits) + kBitsPaddingBytes)))
        .put_range(bit_address(bits), bit_size(bits));
    end_ += byte_size(bits);
  }

  // The node is the local one, whose creation is 0.
  [[gnu::noinline]] void put_pid(Term pid) {
    put_tag(Tag::kPid);
    put_atom(kLocalNode);
    put<std::uint32_t>(pid.identity());
    put<std::uint32_t>(pid.identity() >> 32);
    put<std::uint32_t>(0);
  }

  [[gnu::noinline]] void put_port(Term port) {
    put_tag(Tag::kPort);
    put_atom(kLocalNode);
    put<std::uint64_t>(port.identity());
    put<std::uint32_t>(0);
  }

  [[gnu::noinline]] void put_reference(Term reference) {
    const ReferenceParts parts = split_reference(reference.reference_number());
    put_tagged<std::uint16_t>(Tag::kReference, parts.size());
    put_atom(kLocalNode);
    put<std::uint32_t>(0);
    for (const std::uint32_t part : parts) put<std::uint32_t>(part);
  }

  [[gnu::noinline]] void put_record_definition(Term record) {
    put_tagged<std::uint32_t>(Tag::kNativeRecord, record_values(record).size());
    put<std::uint8_t>(record_is_exported(record) ? 1 : 0);
    put_atom(record_module(record));
    put_atom(record_name(record));
    for (const Term name : record_field_names(record)) put_atom(name);
  }

  void put_export(const Mfa& name) {
    put_tag(Tag::kExport);
    put_atom(name.module);
    put_atom(name.function);
    put_small(Term::small(name.arity));
  }

  void put_fun(Term fun) {
    const Function& function = fun_function(fun);
    if (function.kind == FunctionKind::kExport) return put_export(function.name);
    put_tag(Tag::kFun);
    pending_.push_back(Term::small(std::ssize(bytes())));
    pending_.push_back(kEndOfFun);
    put<std::uint32_t>(0);
    put<std::uint8_t>(fun_arity(fun));
    put_bytes(BinaryBytes(function.module->md5).view());
    put<std::uint32_t>(function.index);
    put<std::uint32_t>(fun_captured(fun).size());
    put_atom(function.name.module);
    put_small(Term::small(function.index));
    put_small(Term::small(fun_uniq(function)));
    put_pid(Term::pid(0));
    const std::span<const Term> captured = fun_captured(fun);
    pending_.insert(pending_.end(), captured.rbegin(), captured.rend());
  }

  void finish_fun() {
    const auto size_offset = static_cast<std::size_t>(pop().as_small());
    store_big_endian<std::uint32_t>(start_ + size_offset, bytes().size() - size_offset);
  }

  static constexpr std::size_t kFirstCapacity = 8192;

  EncodeOptions options_;
  ExternalAtomCache& atoms_ = ExternalAtomCache::of_this_thread();
  // The output is in one of these two.
  std::array<std::uint8_t, kFirstCapacity> first_;
  HeldBuffer grown_;
  std::uint8_t* start_ = first_.data();
  std::uint8_t* end_ = start_;
  std::uint8_t* limit_ = start_ + kFirstCapacity;
  boost::container::small_vector<Term, 256> pending_;
  bool fits_ = true;
};

// None, if compressing would make it longer.
Term compress(Heap& heap, std::span<const std::uint8_t> plain, int level) {
  const std::span<const std::uint8_t> body = plain.subspan(1);
  if (plain.size() <= kExternalCompressedHeaderBytes || body.size() > UINT32_MAX) return Term::none();
  std::vector<std::uint8_t> packed(plain.size());
  uLongf size = packed.size() - kExternalCompressedHeaderBytes;
  if (compress2(&packed[kExternalCompressedHeaderBytes], &size, body.data(), body.size(), level) != Z_OK)
    return Term::none();
  packed[0] = std::to_underlying(Tag::kVersion);
  packed[1] = std::to_underlying(Tag::kCompressed);
  store_big_endian<std::uint32_t>(&packed[2], body.size());
  return make_binary(heap, std::span(packed).first(kExternalCompressedHeaderBytes + size));
}

}  // namespace

Term encode_external(Heap& heap, Term term, const EncodeOptions& options) {
  Encoder encoder(options);
  if (!encoder.encode(term)) return Term::none();
  const Term packed = options.compression_level == 0
                          ? Term::none()
                          : compress(heap, encoder.bytes(), options.compression_level);
  return packed.is_none() ? encoder.to_binary(heap) : packed;
}

}  // namespace clause
