// Reads the external term format. Lists, small tuples and small maps in the first levels of a term are read
// by recursion. The parts of any other container gather on a stack, and it is made only once they have all
// arrived. So memory follows the input, and never a length that it declares.
#define ZLIB_CONST
#include <zlib.h>

#include <boost/container/small_vector.hpp>
#include <cmath>

#include "rt/term/external.h"
#include "rt/term/external_atoms.h"
#include "rt/term/external_tag.h"
#include "rt/term/fun.h"
#include "rt/term/identifier.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "rt/term/number.h"
#include "rt/term/text.h"

namespace clause {
namespace {

using Tag = ExternalTag;

// Reading past the end, or any other damage, sets a flag and gives harmless values from then on.
class Decoder {
 public:
  Decoder(Heap& heap, std::string_view input, FunResolver& funs, bool is_safe)
      : heap_(heap), rest_(input), funs_(funs), is_safe_(is_safe) {}

  DecodedTerm decode() {
    const std::size_t size = rest_.size();
    const Term term = read_shallow(kExternalRecursionLevels);
    return {is_damaged_ ? Term::none() : term, size - rest_.size(), is_out_of_atoms_};
  }

 private:
  // Its parts are parts_[start, end). Those of a record or a fun begin with what its header said.
  struct Container {
    Tag tag;
    std::size_t start;
    std::size_t end;
  };

  Term damaged() {
    is_damaged_ = true;
    return Term::none();
  }
  Term required(Term term) { return term.is_none() ? damaged() : term; }

  std::string_view read_bytes(std::size_t size) {
    if (size > rest_.size()) [[unlikely]] {
      is_damaged_ = true;
      return {};
    }
    const std::string_view bytes(rest_.data(), size);
    rest_.remove_prefix(size);
    return bytes;
  }

  template <std::unsigned_integral Field>
  Field read() {
    Field field = 0;
    if (const std::string_view bytes = read_bytes(sizeof field); !bytes.empty())
      std::memcpy(&field, bytes.data(), sizeof field);
    return std::byteswap(field);
  }

  Tag read_tag() { return static_cast<Tag>(read<std::uint8_t>()); }

  // NOLINTBEGIN(misc-no-recursion): `levels` bounds it.
  [[gnu::always_inline]] Term read_shallow(int levels) {
    const Tag tag = read_tag();
    if (tag == Tag::kSmallAtom) return read_small_atom();
    if (tag == Tag::kByte || tag == Tag::kInteger) return read_small(tag);
    if (tag == Tag::kBinary) return read_binary();
    return tag == Tag::kSmallTuple && levels != 0 ? read_small_tuple(levels - 1)
                                                  : read_shallow_other(tag, levels);
  }

  [[gnu::noinline]] Term read_shallow_other(Tag tag, int levels) {
    if (tag == Tag::kList && levels != 0) return read_list(levels - 1);
    if (tag == Tag::kMap && levels != 0) return read_map(levels - 1);
    const Term term = read_term(tag);
    return term.is_none() ? read_open_containers() : term;
  }

  [[gnu::noinline]] Term read_small_tuple(int levels) {
    const std::size_t size = read<std::uint8_t>();
    if (is_damaged_ || size > rest_.size()) return damaged();
    const Unfilled tuple = allocate_tuple(heap_, size);
    for (Term& element : tuple.fields) element = read_shallow(levels);
    return tuple.term;
  }

  [[gnu::noinline]] Term read_list(int levels) {
    ListBuilder list(heap_);
    for (auto left = read<std::uint32_t>(); left != 0 && !is_damaged_; --left)
      list.push(read_shallow(levels));
    return list.finish(read_shallow(levels));
  }

  [[gnu::noinline]] Term read_map(int levels) {
    const std::size_t size = read<std::uint32_t>();
    if (size > kMaxFlatMapSize) {
      open_container(Tag::kMap, 2 * size);
      return read_open_containers();
    }
    std::array<MapEntry, kMaxFlatMapSize> room;
    const std::span<MapEntry> entries(room.data(), size);
    for (MapEntry& entry : entries) entry = {read_shallow(levels), read_shallow(levels)};
    return is_damaged_ ? Term::none() : assemble_map(entries);
  }
  // NOLINTEND(misc-no-recursion)

  [[gnu::noinline]] Term read_open_containers() {
    while (!is_damaged_) {
      Term term = read_term(read_tag());
      while (!term.is_none() && !is_damaged_) {
        if (open_.empty()) return term;
        parts_.push_back(term);
        term = parts_.size() == open_.back().end ? close_container() : Term::none();
      }
    }
    return Term::none();
  }

  // Gives none after opening a container.
  Term read_term(Tag tag) {
    switch (tag) {
      case Tag::kByte:
      case Tag::kInteger: return read_small(tag);
      case Tag::kSmallBignum: return read_bignum(read<std::uint8_t>());
      case Tag::kLargeBignum: return read_bignum(read<std::uint32_t>());
      case Tag::kFloat: return finite_float(std::bit_cast<double>(read<std::uint64_t>()));
      case Tag::kFloatText: return read_float_text();
      case Tag::kNil: return Term::nil();
      case Tag::kString: return make_byte_list(heap_, read_bytes(read<std::uint16_t>()));
      case Tag::kBinary: return read_binary();
      case Tag::kBitstring: return read_bitstring();
      case Tag::kSmallTuple: return open_container(Tag::kSmallTuple, read<std::uint8_t>());
      case Tag::kLargeTuple: return open_container(Tag::kSmallTuple, read<std::uint32_t>());
      case Tag::kList: return open_container(tag, std::size_t{read<std::uint32_t>()} + 1);
      case Tag::kMap: return open_container(tag, std::size_t{read<std::uint32_t>()} * 2);
      case Tag::kNativeRecord: return open_record();
      case Tag::kFun: return open_fun();
      case Tag::kExport: return read_export();
      case Tag::kPid:
      case Tag::kOldPid: return read_pid(tag);
      case Tag::kPort:
      case Tag::kNarrowPort:
      case Tag::kOldPort: return read_port(tag);
      case Tag::kReference:
      case Tag::kOldReference: return read_reference(tag);
      default: return read_atom(tag);
    }
  }

  Term read_small(Tag tag) {
    if (tag == Tag::kByte) return Term::small(read<std::uint8_t>());
    return tag == Tag::kInteger ? Term::small(static_cast<std::int32_t>(read<std::uint32_t>())) : damaged();
  }

  Term read_bignum(std::size_t size) {
    const bool is_negative = read<std::uint8_t>() != 0;
    const std::string_view bytes = read_bytes(size);
    return required(integer_from_bytes(heap_,
                                       {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                                       std::endian::little, is_negative));
  }

  Term finite_float(double value) { return std::isfinite(value) ? make_float(heap_, value) : damaged(); }

  Term read_float_text() {
    const std::string_view field = read_bytes(kExternalFloatTextBytes);
    const std::optional<double> value = parse_float(field.substr(0, field.find('\0')));
    return value ? finite_float(*value) : damaged();
  }

  Term read_atom(Tag tag) {
    switch (tag) {
      case Tag::kSmallAtom: return read_small_atom();
      case Tag::kAtom: return atom_named(read_bytes(read<std::uint16_t>()));
      case Tag::kSmallLatin1Atom: return atom_named(latin1_to_utf8(read_bytes(read<std::uint8_t>())));
      case Tag::kLatin1Atom: return atom_named(latin1_to_utf8(read_bytes(read<std::uint16_t>())));
      default: return damaged();
    }
  }
  Term read_atom() { return read_atom(read_tag()); }

  [[gnu::always_inline]] Term read_small_atom() {
    const char* const start = rest_.data();
    const std::string_view name = read_bytes(read<std::uint8_t>());
    if (is_damaged_ || name.size() > AtomSpelling::kMaxNameBytes) return atom_named(name);
    const AtomSpelling spelling = AtomSpelling::at(start);
    ExternalAtomCache::Entry& known = atoms_.place_of(spelling);
    if (known.spelling == spelling) [[likely]]
      return known.atom;
    const Term atom = atom_named(name);
    if (!atom.is_none()) known = {atom, spelling};
    return atom;
  }

  [[gnu::noinline]] Term atom_named(std::string_view name) {
    if (const Term known = find_atom(name); !known.is_none()) return known;
    const std::optional<std::size_t> length = utf8_length(name);
    if (is_safe_ || is_damaged_ || !length || *length > kMaxAtomCharacters) return damaged();
    const Term atom = intern_atom(name);
    is_out_of_atoms_ = atom.is_none();
    return required(atom);
  }

  Term read_binary() { return make_binary(heap_, read_bytes(read<std::uint32_t>())); }

  Term read_bitstring() {
    const std::size_t size = read<std::uint32_t>();
    const std::size_t last_bits = read<std::uint8_t>();
    const std::string_view bytes = read_bytes(size);
    if (bytes.empty() || last_bits == 0 || last_bits > 8) return damaged();
    return make_bits(heap_, bit_address_of(bytes.data()), 8 * (size - 1) + last_bits);
  }

  // Identifiers of other nodes have no representation, and are refused.
  void read_local_node() {
    if (read_atom() != kLocalNode) damaged();
  }
  void read_local_creation(bool is_old) {
    if ((is_old ? read<std::uint8_t>() : read<std::uint32_t>()) != 0) damaged();
  }

  Term read_pid(Tag tag) {
    if (tag != Tag::kPid && tag != Tag::kOldPid) return damaged();
    read_local_node();
    const Word identity = std::rotl(read<std::uint64_t>(), 32);
    read_local_creation(tag == Tag::kOldPid);
    return identity <= kMaxIdentity ? Term::pid(identity) : damaged();
  }

  Term read_port(Tag tag) {
    read_local_node();
    const Word identity = tag == Tag::kPort ? read<std::uint64_t>() : read<std::uint32_t>();
    read_local_creation(tag == Tag::kOldPort);
    return identity <= kMaxIdentity ? Term::port(identity) : damaged();
  }

  Term read_reference(Tag tag) {
    ReferenceParts parts{};
    if (read<std::uint16_t>() != parts.size()) return damaged();
    read_local_node();
    read_local_creation(tag == Tag::kOldReference);
    for (std::uint32_t& part : parts) part = read<std::uint32_t>();
    const std::optional<Word> number = join_reference(parts);
    return number ? make_reference(heap_, *number) : damaged();
  }

  Term read_export() {
    const Term module = read_atom();
    const Term name = read_atom();
    const Term arity = read_small(read_tag());
    if (is_damaged_ || arity.as_small() < 0 || arity.as_small() > kMaxArity) return damaged();
    const Function* const function =
        funs_.exported({module, name, static_cast<std::uint32_t>(arity.as_small())});
    return function == nullptr ? damaged() : make_fun(heap_, *function);
  }

  // The last `header_parts` of parts_ are its first.
  Term open_container(Tag tag, std::size_t count, std::size_t header_parts = 0) {
    if (is_damaged_ || count > rest_.size()) return damaged();
    open_.push_back({tag, parts_.size() - header_parts, parts_.size() + count});
    return count == 0 ? close_container() : Term::none();
  }

  Term open_record() {
    const std::size_t count = read<std::uint32_t>();
    const std::uint8_t flags = read<std::uint8_t>();
    const Term module = read_atom();
    const Term name = read_atom();
    std::vector<Term> field_names;
    while (field_names.size() < count && !is_damaged_) field_names.push_back(read_atom());
    if (is_damaged_ || flags > 1 || count > kMaxTupleSize || has_duplicates(field_names)) return damaged();
    parts_.push_back(make_record_definition(heap_, module, name, flags == 1, field_names));
    return open_container(Tag::kNativeRecord, count, 1);
  }

  static bool has_duplicates(std::vector<Term> atoms) {
    std::ranges::sort(atoms, {}, &Term::word);
    return std::ranges::adjacent_find(atoms) != atoms.end();
  }

  // A fun is refused unless the version of the module that made it is the current one.
  Term open_fun() {
    const auto unread_before = static_cast<std::int64_t>(rest_.size());
    const std::int64_t unread_after = unread_before - read<std::uint32_t>();
    const std::uint32_t arity = read<std::uint8_t>();
    const std::string_view digest = read_bytes(kExternalDigestBytes);
    const auto index = read<std::uint32_t>();
    const std::size_t captured_count = read<std::uint32_t>();
    const Term module_name = read_atom();
    read_small(read_tag());  // the index again
    read_small(read_tag());  // a part of the digest again
    read_pid(read_tag());    // the creator, which nothing uses
    const Module* const module = is_damaged_ ? nullptr : funs_.module(module_name);
    if (module == nullptr || BinaryBytes(module->md5).view() != digest) return damaged();
    const Function* const function = module->function_at(index);
    if (function == nullptr || function->name.arity != arity || function->captured_count != captured_count)
      return damaged();
    parts_.push_back(Term::from_pointer(function));
    parts_.push_back(Term::small(unread_after));
    return open_container(Tag::kFun, captured_count, 2);
  }

  Term close_container() {
    const Container container = open_.back();
    open_.pop_back();
    const Term term =
        assemble(container.tag, {parts_.data() + container.start, parts_.data() + container.end});
    parts_.resize(container.start, boost::container::default_init);
    return term;
  }

  Term assemble(Tag tag, std::span<const Term> parts) {
    switch (tag) {
      case Tag::kList: return list_from(heap_, parts.first(parts.size() - 1), parts.back());
      case Tag::kMap:
        return assemble_map({reinterpret_cast<const MapEntry*>(parts.data()), parts.size() / 2});
      case Tag::kNativeRecord: return make_native_record(heap_, parts[0], parts.subspan(1));
      case Tag::kFun:
        if (std::cmp_not_equal(parts[1].as_small(), rest_.size())) return damaged();
        return make_fun(heap_, *parts[0].as_pointer<const Function>(), parts.subspan(2));
      default: return parts.size() <= kMaxTupleSize ? tuple_from(heap_, parts) : damaged();
    }
  }

  Term assemble_map(std::span<const MapEntry> entries) {
    const Term map = map_from_entries(heap_, entries);
    return map_size(map) == entries.size() ? map : damaged();
  }

  Heap& heap_;
  std::string_view rest_;
  FunResolver& funs_;
  bool is_safe_;
  bool is_damaged_ = false;
  bool is_out_of_atoms_ = false;
  ExternalAtomCache& atoms_ = ExternalAtomCache::of_this_thread();
  boost::container::small_vector<Container, 16> open_;
  boost::container::small_vector<Term, 256> parts_;
};

struct Inflated {
  std::string bytes;  // followed by kBitsPaddingBytes
  std::size_t used_bytes;
};

// Nothing, unless `packed` starts with a stream of exactly `size` bytes.
std::optional<Inflated> inflate_exactly(std::string_view packed, std::size_t size) {
  constexpr std::size_t kStepBytes = std::size_t{1} << 16;
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(packed.size(), UINT32_MAX));
  std::string bytes;
  int status = inflateInit(&stream);
  while (status == Z_OK && stream.total_out <= size) {
    stream.avail_out = static_cast<uInt>(std::min(kStepBytes, size + 1 - stream.total_out));
    bytes.resize(stream.total_out + stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef*>(&bytes[stream.total_out]);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END || stream.total_out != size) return std::nullopt;
  bytes.resize(size + kBitsPaddingBytes);
  return Inflated{std::move(bytes), stream.total_in};
}

bool starts_with_tag(std::string_view bytes, Tag tag) { return bytes.starts_with(static_cast<char>(tag)); }

}  // namespace

DecodedTerm decode_external(Heap& heap, std::string_view bytes, FunResolver& funs, bool is_safe) {
  constexpr DecodedTerm kRefused{Term::none(), 0};
  if (!starts_with_tag(bytes, Tag::kVersion)) return kRefused;
  if (!starts_with_tag(bytes.substr(1), Tag::kCompressed)) {
    DecodedTerm decoded = Decoder(heap, bytes.substr(1), funs, is_safe).decode();
    ++decoded.used_bytes;
    return decoded;
  }
  if (bytes.size() < kExternalCompressedHeaderBytes) return kRefused;
  const std::size_t size = load_bits(bit_address_of(&bytes[2]), 32);
  const std::optional<Inflated> plain = inflate_exactly(bytes.substr(kExternalCompressedHeaderBytes), size);
  if (!plain) return kRefused;
  DecodedTerm decoded = Decoder(heap, {plain->bytes.data(), size}, funs, is_safe).decode();
  decoded.used_bytes = kExternalCompressedHeaderBytes + plain->used_bytes;
  return decoded;
}

}  // namespace clause
