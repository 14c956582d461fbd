// Writes the external term format in one pass, with a stack of the terms that are still to come.
#include <fmt/format.h>
#include <zlib.h>

#include <boost/container/small_vector.hpp>

#include "rt/base/check.h"
#include "rt/term/external.h"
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
    pending_.push_back(term);
    while (!pending_.empty() && fits_) put_term(pop());
    return fits_;
  }

  std::span<const std::uint8_t> bytes() const { return {out_.data(), out_.size()}; }

 private:
  // Marks the end of a fun's captured values. Under it is the offset of the fun's size field.
  static constexpr Term kEndOfFun = Term::none();

  Term pop() {
    const Term term = pending_.back();
    pending_.pop_back();
    return term;
  }

  void push_all(std::span<const Term> terms) {
    for (std::size_t i = terms.size(); i-- > 0;) pending_.push_back(terms[i]);
  }

  [[gnu::always_inline]] std::uint8_t* extend(std::size_t size) {
    const std::size_t start = out_.size();
    if (start + size > out_.capacity()) [[unlikely]]
      grow(start + size);
    out_.resize(start + size);
    return out_.data() + start;
  }

  [[gnu::noinline]] void grow(std::size_t size) {
    fits_ = fits_ && size <= kMaxByteSize;
    out_.reserve(std::max(size, 2 * out_.capacity()));
  }

  template <std::unsigned_integral Field>
  void put(std::uint64_t value) {
    store_big_endian<Field>(extend(sizeof(Field)), value);
  }

  void put_tag(Tag tag) { put<std::uint8_t>(std::to_underlying(tag)); }

  template <std::unsigned_integral Field>
  void put_tagged(Tag tag, std::uint64_t value) {
    fits_ = fits_ && std::in_range<Field>(value);
    std::uint8_t* const place = extend(1 + sizeof(Field));
    *place = std::to_underlying(tag);
    store_big_endian<Field>(place + 1, value);
  }

  // With `small_tag` and one byte if the count allows it.
  template <std::unsigned_integral Field>
  void put_count(Tag small_tag, Tag large_tag, std::size_t count) {
    if (count <= UINT8_MAX) return put_tagged<std::uint8_t>(small_tag, count);
    put_tagged<Field>(large_tag, count);
  }

  void put_bytes(std::string_view bytes) {
    std::ranges::copy(bytes, reinterpret_cast<char*>(extend(bytes.size())));
  }

  void put_term(Term term) {
    if (term.is_small()) return put_small(term);
    if (term.is_atom()) return put_atom(term);
    if (term.is_tuple()) return put_tuple(term.as_tuple());
    if (term.is_cons()) return put_list(term);
    if (term.is_nil()) return put_tag(Tag::kNil);
    if (term.is_bits()) return put_bits(term);
    if (term.is_float()) return put_float(term.as_float());
    if (term.is_map()) return put_map(term);
    if (term.is_bignum()) return put_bignum(term);
    if (term.is_pid()) return put_pid(term);
    if (term.is_port()) return put_port(term);
    if (term.is_reference()) return put_reference(term);
    if (term.is_native_record()) return put_record(term);
    if (term.is_fun()) return put_fun(term);
    check(term == kEndOfFun, "only terms are encoded");
    const auto size_offset = static_cast<std::size_t>(pop().as_small());
    store_big_endian<std::uint32_t>(out_.data() + size_offset, out_.size() - size_offset);
  }

  void put_small(Term integer) {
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

  void put_atom(Term atom) {
    const std::string_view name = atom_name(atom);
    if (options_.minor_version < 2) {
      if (const std::optional<std::string> latin1 = utf8_to_latin1(name)) {
        put_tagged<std::uint16_t>(Tag::kLatin1Atom, latin1->size());
        return put_bytes(*latin1);
      }
    }
    put_count<std::uint16_t>(Tag::kSmallAtom, Tag::kAtom, name.size());
    put_bytes(name);
  }

  void put_tuple(std::span<const Term> elements) {
    put_count<std::uint32_t>(Tag::kSmallTuple, Tag::kLargeTuple, elements.size());
    push_all(elements);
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

  void put_list(Term list) {
    if (put_as_string(list)) return;
    const std::size_t start = pending_.size();
    for (; list.is_cons(); list = list.tail()) pending_.push_back(list.head());
    put_tagged<std::uint32_t>(Tag::kList, pending_.size() - start);
    pending_.push_back(list);
    reverse_pending_from(start);
  }

  void reverse_pending_from(std::size_t start) {
    std::reverse(pending_.data() + start, pending_.data() + pending_.size());
  }

  void put_map(Term map) {
    put_tagged<std::uint32_t>(Tag::kMap, map_size(map));
    const std::size_t start = pending_.size();
    const auto push_entries = [this](auto&& entries) {
      for (const auto [key, value] : entries) {
        pending_.push_back(key);
        pending_.push_back(value);
      }
    };
    if (options_.is_deterministic) {
      push_entries(sorted_map_entries(map));
    } else {
      push_entries(MapEntries(map));
    }
    reverse_pending_from(start);
  }

  void put_bits(Term bits) {
    put_tagged<std::uint32_t>(is_binary(bits) ? Tag::kBinary : Tag::kBitstring, byte_size(bits));
    if (!is_binary(bits)) put<std::uint8_t>(bit_size(bits) % 8);
    if (fits_) copy_bits(bit_address_of(extend(byte_size(bits))), bit_address(bits), bit_size(bits));
  }

  // The node is the local one, whose creation is 0.
  void put_pid(Term pid) {
    put_tag(Tag::kPid);
    put_atom(kLocalNode);
    put<std::uint32_t>(pid.identity());
    put<std::uint32_t>(pid.identity() >> 32);
    put<std::uint32_t>(0);
  }

  void put_port(Term port) {
    put_tag(Tag::kPort);
    put_atom(kLocalNode);
    put<std::uint64_t>(port.identity());
    put<std::uint32_t>(0);
  }

  void put_reference(Term reference) {
    const ReferenceParts parts = split_reference(reference.reference_number());
    put_tagged<std::uint16_t>(Tag::kReference, parts.size());
    put_atom(kLocalNode);
    put<std::uint32_t>(0);
    for (const std::uint32_t part : parts) put<std::uint32_t>(part);
  }

  void put_record(Term record) {
    put_tagged<std::uint32_t>(Tag::kNativeRecord, record_values(record).size());
    put<std::uint8_t>(record_is_exported(record) ? 1 : 0);
    put_atom(record_module(record));
    put_atom(record_name(record));
    for (const Term name : record_field_names(record)) put_atom(name);
    push_all(record_values(record));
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
    pending_.push_back(Term::small(static_cast<std::int64_t>(out_.size())));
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
    push_all(fun_captured(fun));
  }

  EncodeOptions options_;
  fmt::basic_memory_buffer<std::uint8_t, 8192> out_;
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
  return packed.is_none() ? make_binary(heap, encoder.bytes()) : packed;
}

}  // namespace clause
