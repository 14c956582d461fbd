// The natives of the module `unicode`: character data to a UTF-8 binary or to a string.
#include <fmt/format.h>

#include "rt/builtins/deep_portions.h"
#include "rt/term/bit_syntax.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"
#include "rt/term/iolist.h"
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

  bool is_utf8_as_it_is(std::string_view bytes) const {
    return is_utf8() ? clause::is_utf8(bytes) : is_latin1() && is_ascii(bytes);
  }

  bool allows(Term integer) const {
    return is_byte(integer) || (integer.is_small() && is_code_point(integer.as_small()) && !is_latin1());
  }

  // The first character of `bytes`, which is not empty and is followed by kBitsPaddingBytes.
  [[gnu::always_inline]] DecodedUtf8 decode(std::string_view bytes) const {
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

  // Of UTF-16 or UTF-32.
  Term wide_name(Heap& heap) const {
    const Term width = segment_.type == BitSegment::Type::kUtf16 ? "utf16"_atom : "utf32"_atom;
    return segment_.is_little_endian ? tuple_of(heap, width, "little"_atom) : width;
  }

 private:
  explicit Encoding(BitSegment segment) : segment_(segment) {}

  BitSegment segment_;
};

// The two kinds of output. Each portion gives a piece, which `extend` adds to an open list.
// `put_run` takes characters as ListBuilder::push_run() does, and `put_whole` says whether the bytes
// could go in without being decoded.

class BinaryOutput {
 public:
  static constexpr Term kLibraryFunction = "characters_to_binary_int"_atom;

  explicit BinaryOutput(Heap& heap) : heap_(heap) {}

  [[gnu::always_inline]] void put_run(std::size_t max_count, auto next) {
    bytes_.reserve(bytes_.size() + max_count * kMaxUtf8Bytes);
    char* end = bytes_.end();
    for (Term character; max_count-- != 0 && !(character = next()).is_none();)
      end = encode_utf8(static_cast<char32_t>(character.as_small()), end);
    bytes_.resize(static_cast<std::size_t>(end - bytes_.data()));
  }

  bool put_whole(std::string_view text, Encoding encoding) {
    if (!encoding.is_utf8_as_it_is(text)) return false;
    bytes_.append(text);
    return true;
  }

  Term extend(Term open) { return extend_open_list(heap_, open, list_of(heap_, piece())); }
  // Joining the pieces is only a copy, and is done at once.
  Term finish(Term open) {
    if (open.is_nil()) return piece();
    const Term pieces = close_open_list(heap_, open, piece());
    return flatten_to_bits(heap_, pieces, 8 * iodata_size(pieces).value_or(0));
  }

 private:
  Term piece() { return make_binary(heap_, std::string_view(bytes_.data(), bytes_.size())); }

  Heap& heap_;
  fmt::memory_buffer bytes_;
};

class ListOutput {
 public:
  static constexpr Term kLibraryFunction = "characters_to_list_int"_atom;

  explicit ListOutput(Heap& heap) : heap_(heap), list_(heap) {}

  [[gnu::always_inline]] void put_run(std::size_t max_count, auto next) { list_.push_run(max_count, next); }

  bool put_whole(std::string_view text, Encoding encoding) {
    if (!encoding.is_latin1() && !(encoding.is_utf8() && is_ascii(text))) return false;
    put_run(text.size(),
            [byte = text.begin()] mutable { return Term::small(static_cast<std::uint8_t>(*byte++)); });
    return true;
  }

  Term extend(Term open) { return extend_open_list(heap_, open, list_.finish()); }
  Term finish(Term open) { return close_open_list(heap_, open, list_.finish()); }

 private:
  Heap& heap_;
  ListBuilder list_;
};

// Gives `result` if `data` is character data at all. As in OTP, nothing after a bignum is looked at.
Term check_on(Process& process, Term data, Term result) {
  bool met_bignum = false;
  const auto is_small = [&](Term element) {
    met_bignum = element.is_bignum();
    return element.is_small();
  };
  const Term rest = visit_leaf_portion<LeafBits::kLookedAt>(process, data, is_small, is_binary);
  if (rest.is_none()) return met_bignum ? result : process.badarg();
  return rest.is_nil() ? result : continue_later<check_on>(process, rest, result);
}

// The start of a character that a binary ended in the middle of.
struct SplitCharacter {
  std::array<char, kMaxUtf8Bytes + kBitsPaddingBytes> bytes{};
  std::size_t size = 0;
};

// Converts until the input ends or something is wrong. What is left is then given back with its
// nesting, so the walk keeps the tail of every list that it is inside.
template <typename Output>
class Converter {
 public:
  // `data` is what comes next of the `whole` input.
  // `outer_tails` are those of the lists that earlier portions entered, the innermost first.
  static Term convert_on(Process& process, Term whole, Term data, Encoding encoding, SplitCharacter split,
                         Term outer_tails, Term open) {
    return Converter(process, encoding, split, outer_tails).convert(whole, data, open);
  }

 private:
  Converter(Process& process, Encoding encoding, SplitCharacter split, Term outer_tails)
      : process_(process),
        encoding_(encoding),
        output_(process.heap),
        outer_tails_(outer_tails),
        split_(split) {}

  Term convert(Term whole, Term data, Term open) {
    Heap& heap = process_.heap;
    Term rest = walk(data);
    charge_elements(process_, work_);
    if (rest.is_none() && split_.size == 0) return output_.finish(open);
    if (!is_out_of_time_ && !encoding_.extends_ascii()) return convert_in_library(whole);
    if (rest.is_none()) {
      // OTP looks only at the continuation marks.
      const bool may_continue = std::ranges::all_of(split().substr(1), is_utf8_continuation);
      const Term outcome = may_continue ? "incomplete"_atom : "error"_atom;
      return tuple_of(heap, outcome, output_.finish(open), make_binary(heap, split()));
    }
    for (const Term tail : tails_) outer_tails_ = cons(heap, tail, outer_tails_);
    if (is_out_of_time_)
      return continue_later<convert_on>(process_, whole, rest, encoding_, split_, outer_tails_,
                                        output_.extend(open));

    for (Term tails = outer_tails_; tails.is_cons(); tails = tails.tail())
      rest = cons(heap, rest, tails.head());
    if (split_.size != 0) rest = list_of(heap, make_binary(heap, split()), rest);
    return check_on(process_, whole, tuple_of(heap, "error"_atom, output_.finish(open), rest));
  }

  // OTP reads UTF-16 and UTF-32 in Erlang, and what that leaves of bad input has shapes of its own.
  Term convert_in_library(Term whole) {
    process_.save_call(export_function(process_, {"unicode"_atom, Output::kLibraryFunction, 2}),
                       std::array{whole, encoding_.wide_name(process_.heap)});
    return process_.suspend(Unwinding::kPausing);
  }

  // Each of these gives none to go on, or else the part of its argument that it did not convert.

  Term walk(Term data) {
    while (true) {
      for (; data.is_cons(); ++work_) {
        if (work_ >= kPortionElements) [[unlikely]]
          return stop_for_now(data);
        const Term head = data.head();
        if (encoding_.allows(head) && split_.size == 0) {
          data = take_integers(data);
        } else if (head.is_list()) {
          tails_.push_back(std::exchange(data, head).tail());
        } else if (const Term stop = take_binary(head); stop.is_none()) {
          data = data.tail();
        } else {
          return cons(process_.heap, stop, data.tail());
        }
      }
      if (const Term stop = data.is_nil() ? Term::none() : take_binary(data); !stop.is_none()) return stop;
      if (!tails_.empty()) {
        data = tails_.back();
        tails_.pop_back();
      } else if (outer_tails_.is_cons()) {
        data = std::exchange(outer_tails_, outer_tails_.tail()).head();
      } else {
        return Term::none();
      }
      if (++work_ >= kPortionElements) return stop_for_now(data);
    }
  }

  // Gives the rest of the list.
  [[gnu::always_inline]] Term take_integers(Term list) {
    constexpr std::size_t kRunCharacters = 32;
    std::size_t count = 0;
    output_.put_run(kRunCharacters, [&, encoding = encoding_] {
      if (!list.is_cons() || !encoding.allows(list.head())) return Term::none();
      ++count;
      return std::exchange(list, list.tail()).head();
    });
    work_ += count - 1;
    return list;
  }

  Term take_binary(Term binary) {
    if (!is_binary(binary)) return binary;
    const std::size_t size = byte_size(binary);
    const bool is_cut = size > kPortionElements;
    const BinaryBytes bytes(is_cut ? slice_binary(process_.heap, binary, 0, kPortionElements) : binary);
    std::string_view rest = bytes.view();
    work_ += rest.size();
    if (split_.size != 0 && !continue_split(rest)) return binary;
    rest = take_characters(rest);
    const bool is_invalid = !rest.empty() && rest.size() >= encoding_.claimed_size(rest);
    if (is_invalid || is_cut) {
      const std::size_t taken = bytes.size() - rest.size();
      const Term left = slice_binary(process_.heap, binary, taken, size - taken);
      return is_invalid ? left : stop_for_now(left);
    }
    if (!rest.empty()) split_.size = rest.copy(split_.bytes.data(), rest.size());
    return Term::none();
  }

  Term stop_for_now(Term rest) {
    is_out_of_time_ = true;
    return rest;
  }

  // Gives what is left, from the first character that is invalid or cut short.
  std::string_view take_characters(std::string_view bytes) {
    if (output_.put_whole(bytes, encoding_)) return {};
    output_.put_run(bytes.size(), [&, encoding = encoding_] {
      const DecodedUtf8 next = bytes.empty() ? DecodedUtf8{} : encoding.decode(bytes);
      bytes.remove_prefix(next.size);
      return next.size == 0 ? Term::none() : Term::small(next.code_point);
    });
    return bytes;
  }

  // Feeds the character that an earlier binary began. False if it turns out to be invalid.
  bool continue_split(std::string_view& bytes) {
    const std::size_t old_size = split_.size;
    for (; !bytes.empty() && split_.size < encoding_.claimed_size(split()); bytes.remove_prefix(1))
      split_.bytes.at(split_.size++) = bytes.front();
    if (split_.size < encoding_.claimed_size(split())) return true;
    const DecodedUtf8 whole = encoding_.decode(split());
    split_.size = whole.size == 0 ? old_size : 0;
    if (whole.size != 0) output_.put_run(1, [&] { return Term::small(whole.code_point); });
    return whole.size != 0;
  }

  std::string_view split() const { return {split_.bytes.data(), split_.size}; }

  Process& process_;
  Encoding encoding_;
  Output output_;
  Term outer_tails_;
  boost::container::small_vector<Term, 32> tails_;
  SplitCharacter split_;
  std::size_t work_ = 0;
  bool is_out_of_time_ = false;
};

template <typename Output>
Term convert(Process& process, Term data, Encoding encoding) {
  return Converter<Output>::convert_on(process, data, data, encoding, {}, Term::nil(), Term::nil());
}

// A binary that is UTF-8 already is its own result. Its first `checked` bytes are known to be.
Term keep_if_utf8(Process& process, Term binary, Encoding encoding, std::size_t checked) {
  const std::size_t left = byte_size(binary) - checked;
  const std::size_t size = std::min(left, kPortionBytes);
  const BinaryBytes bytes(size == byte_size(binary) ? binary
                                                    : slice_binary(process.heap, binary, checked, size));
  std::string_view text = bytes.view();
  if (size != left) {
    // The last character may be cut, so the next portion starts with it.
    std::size_t last = size - 1;
    while (size - last < kMaxUtf8Bytes && is_utf8_continuation(bytes.data()[last])) --last;
    text = text.substr(0, last);
  }
  charge_bytes(process, size);
  if (!encoding.is_utf8_as_it_is(text)) return convert<BinaryOutput>(process, binary, encoding);
  return size == left ? binary
                      : continue_later<keep_if_utf8>(process, binary, encoding, checked + text.size());
}

Term characters_to_binary(Process& process, Term data, Term encoding_name) {
  const std::optional<Encoding> encoding = Encoding::named(encoding_name);
  if (!encoding) return process.badarg();
  if (encoding->extends_ascii()) {
    if (data.is_cons() && data.tail().is_nil() && data.head().is_bits()) data = data.head();
    if (is_binary(data)) return keep_if_utf8(process, data, *encoding, 0);
  }
  return convert<BinaryOutput>(process, data, *encoding);
}

Term characters_to_list(Process& process, Term data, Term encoding_name) {
  const std::optional<Encoding> encoding = Encoding::named(encoding_name);
  return encoding ? convert<ListOutput>(process, data, *encoding) : process.badarg();
}

Term bin_is_7bit(Caller& caller, Term binary) {
  if (!is_binary(binary)) return "false"_atom;
  charge_bytes(caller, byte_size(binary));
  return boolean(is_ascii(BinaryBytes(binary).view()));
}

constexpr Builtin kRows[] = {
    long_builtin<"unicode", "characters_to_binary", characters_to_binary>(Type::kBits | Type::kTuple),
    long_builtin<"unicode", "characters_to_list", characters_to_list>(Type::kList | Type::kTuple),
    builtin<"unicode", "bin_is_7bit", bin_is_7bit>(kPure, Type::kBoolean),
};

}  // namespace

std::span<const Builtin> unicode_builtins() { return kRows; }

}  // namespace clause
