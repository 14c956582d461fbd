// The natives of the module `unicode`: character data to a UTF-8 binary or to a string.
#include <fmt/format.h>

#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
#include "rt/term/bit_syntax.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/deep_list.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

// How the binaries of the input hold characters.
class Encoding {
 public:
  static std::optional<Encoding> named(Term name) {
    if (name == "latin1"_atom) return Encoding({.type = BitSegment::Type::kInteger});
    if (name == "unicode"_atom || name == "utf8"_atom) return Encoding({.type = BitSegment::Type::kUtf8});
    const bool is_pair = is_tuple_of_size(name, 2);
    const Term width = is_pair ? name.as_tuple()[0] : name;
    const Term order = is_pair ? name.as_tuple()[1] : "big"_atom;
    if ((width != "utf16"_atom && width != "utf32"_atom) || (order != "big"_atom && order != "little"_atom))
      return std::nullopt;
    return Encoding({.type = width == "utf16"_atom ? BitSegment::Type::kUtf16 : BitSegment::Type::kUtf32,
                     .is_little_endian = order == "little"_atom,
                     .has_size = false});
  }

  bool is_latin1() const { return segment_.type == BitSegment::Type::kInteger; }
  bool is_utf8() const { return segment_.type == BitSegment::Type::kUtf8; }
  bool extends_ascii() const { return is_latin1() || is_utf8(); }

  bool allows(Term integer) const {
    return integer.is_small() && is_code_point(integer.as_small()) &&
           (integer.as_small() <= 0xFF || !is_latin1());
  }

  // The first character of `bytes`, which is not empty and is followed by kBitsPaddingBytes.
  DecodedUtf8 decode(std::string_view bytes) const {
    if (is_utf8()) return decode_utf8(bytes);
    if (is_latin1()) return {static_cast<std::uint8_t>(bytes.front()), 1};
    const UtfSegment found = read_utf(segment_, bit_address_of(bytes.data()), 8 * bytes.size());
    return {found.code_point, found.size_bits / 8};
  }

  // How many bytes the character that starts `bytes` claims; 0 if none can start so.
  std::size_t claimed_size(std::string_view bytes) const {
    if (is_utf8()) return utf8_sequence_size(static_cast<std::uint8_t>(bytes.front()));
    if (segment_.type == BitSegment::Type::kUtf32) return 4;
    const std::size_t high = segment_.is_little_endian ? 1 : 0;
    return high < bytes.size() && (static_cast<std::uint8_t>(bytes[high]) & 0xFC) == 0xD8 ? 4 : 2;
  }

  // Whether more input could complete `bytes`. Of UTF-8, OTP looks only at the continuation marks.
  bool may_continue(Heap& heap, std::string_view bytes) const {
    if (is_utf8()) return std::ranges::all_of(bytes.substr(1), is_utf8_continuation);
    // If any ending makes them a character, the ending of U+10000 does.
    const Term sample = build_bits(heap, std::array{segment_.encode(), Term::small(0x10000), Term::nil()});
    std::ranges::copy(bytes, byte_at(bit_address(sample)));
    return decode(BinaryBytes(sample).view()).size != 0;
  }

 private:
  explicit Encoding(BitSegment segment) : segment_(segment) {}

  BitSegment segment_;
};

class BinaryOutput {
 public:
  explicit BinaryOutput(Heap& heap) : heap_(heap) {}
  void put(char32_t code_point) {
    if (code_point < 0x80) return bytes_.push_back(static_cast<char>(code_point));
    std::array<char, kMaxUtf8Bytes> encoded{};
    bytes_.append(encoded.data(), encode_utf8(code_point, encoded.data()));
  }
  void put_ascii(std::string_view text) { bytes_.append(text); }
  Term finish() { return make_binary(heap_, std::string_view(bytes_.data(), bytes_.size())); }

 private:
  Heap& heap_;
  fmt::memory_buffer bytes_;
};

class ListOutput {
 public:
  explicit ListOutput(Heap& heap) : list_(heap) {}
  void put(char32_t code_point) { list_.push(Term::small(code_point)); }
  void put_ascii(std::string_view text) {
    for (const char character : text) put(static_cast<char32_t>(character));
  }
  Term finish() { return list_.finish(); }

 private:
  ListBuilder list_;
};

bool is_character_data(Term data) {
  return for_each_leaf(data, [](Term element) { return element.is_integer(); }, is_binary);
}

// Converts until the input ends or something is wrong. What is left is then given back with its
// nesting, so the walk keeps the tail of every list that it is inside.
template <typename Output>
class Converter {
 public:
  Converter(Caller& caller, Encoding encoding) : caller_(caller), encoding_(encoding), output_(caller.heap) {}

  Term convert(Term data) {
    const Term stop = walk(data);
    charge_elements(caller_, work_);
    if (!stop.is_none() && !is_character_data(data)) return caller_.badarg();
    Heap& heap = caller_.heap;
    if (stop.is_none() && split_size_ == 0) return output_.finish();
    if (stop.is_none()) {
      const Term outcome = encoding_.may_continue(heap, split()) ? "incomplete"_atom : "error"_atom;
      return tuple_of(heap, outcome, output_.finish(), make_binary(heap, split()));
    }
    Term rest = stop;
    for (; !tails_.empty(); tails_.pop_back()) rest = cons(heap, rest, tails_.back());
    if (split_size_ != 0) rest = list_of(heap, make_binary(heap, split()), rest);
    return tuple_of(heap, "error"_atom, output_.finish(), rest);
  }

 private:
  // Each of these gives none to go on, or else the part of its argument that it could not convert.

  Term walk(Term data) {
    while (true) {
      for (; data.is_cons(); ++work_) {
        const Term head = data.head();
        if (encoding_.allows(head) && split_size_ == 0) {
          output_.put(static_cast<char32_t>(head.as_small()));
        } else if (head.is_list()) {
          tails_.push_back(std::exchange(data, head).tail());
          continue;
        } else if (const Term stop = take_binary(head); !stop.is_none()) {
          return cons(caller_.heap, stop, data.tail());
        }
        data = data.tail();
      }
      if (const Term stop = data.is_nil() ? Term::none() : take_binary(data); !stop.is_none()) return stop;
      if (tails_.empty()) return Term::none();
      data = tails_.back();
      tails_.pop_back();
    }
  }

  Term take_binary(Term binary) {
    if (!is_binary(binary)) return binary;
    const BinaryBytes bytes(binary);
    std::string_view rest = bytes.view();
    work_ += rest.size();
    if (split_size_ != 0 && !continue_split(rest)) return binary;
    take_characters(rest);
    if (rest.empty()) return Term::none();
    if (rest.size() >= encoding_.claimed_size(rest))
      return slice_binary(caller_.heap, binary, bytes.size() - rest.size(), rest.size());
    split_size_ = rest.copy(split_.data(), rest.size());
    return Term::none();
  }

  void take_characters(std::string_view& bytes) {
    while (!bytes.empty()) {
      if (encoding_.extends_ascii() && static_cast<std::uint8_t>(bytes.front()) < 0x80) {
        const std::size_t size = ascii_prefix_size(bytes);
        output_.put_ascii(bytes.substr(0, size));
        bytes.remove_prefix(size);
        continue;
      }
      const DecodedUtf8 next = encoding_.decode(bytes);
      if (next.size == 0) return;
      output_.put(next.code_point);
      bytes.remove_prefix(next.size);
    }
  }

  // Feeds the character that an earlier binary began. False if it turns out to be invalid.
  bool continue_split(std::string_view& bytes) {
    const std::size_t old_size = split_size_;
    for (; !bytes.empty() && split_size_ < encoding_.claimed_size(split()); bytes.remove_prefix(1))
      split_.at(split_size_++) = bytes.front();
    if (split_size_ < encoding_.claimed_size(split())) return true;
    const DecodedUtf8 whole = encoding_.decode(split());
    split_size_ = whole.size == 0 ? old_size : 0;
    if (whole.size != 0) output_.put(whole.code_point);
    return whole.size != 0;
  }

  std::string_view split() const { return {split_.data(), split_size_}; }

  Caller& caller_;
  Encoding encoding_;
  Output output_;
  boost::container::small_vector<Term, 32> tails_;
  // The start of a character that a binary ended in the middle of.
  std::array<char, kMaxUtf8Bytes + kBitsPaddingBytes> split_{};
  std::size_t split_size_ = 0;
  std::size_t work_ = 0;
};

Term characters_to_binary(Caller& caller, Term data, Term encoding_name) {
  const std::optional<Encoding> encoding = Encoding::named(encoding_name);
  if (!encoding) return caller.badarg();
  if (encoding->extends_ascii()) {
    if (data.is_cons() && data.tail().is_nil() && data.head().is_bits()) data = data.head();
    if (is_binary(data)) {
      const BinaryBytes bytes(data);
      charge_bytes(caller, bytes.size());
      if (encoding->is_utf8() ? utf8_length(bytes.view()).has_value() : is_ascii(bytes.view())) return data;
    }
  }
  return Converter<BinaryOutput>(caller, *encoding).convert(data);
}

Term characters_to_list(Caller& caller, Term data, Term encoding_name) {
  const std::optional<Encoding> encoding = Encoding::named(encoding_name);
  return encoding ? Converter<ListOutput>(caller, *encoding).convert(data) : caller.badarg();
}

Term bin_is_7bit(Caller& caller, Term binary) {
  if (!is_binary(binary)) return "false"_atom;
  charge_bytes(caller, byte_size(binary));
  return boolean(is_ascii(BinaryBytes(binary).view()));
}

constexpr Builtin kRows[] = {
    builtin<"unicode", "characters_to_binary", characters_to_binary>(kPure, Type::kBits | Type::kTuple),
    builtin<"unicode", "characters_to_list", characters_to_list>(kPure, Type::kList | Type::kTuple),
    builtin<"unicode", "bin_is_7bit", bin_is_7bit>(kPure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> unicode_builtins() { return kRows; }

}  // namespace clause
