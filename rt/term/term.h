// A term is one word. This file is the only statement of its tags and of the object header.
//
//   low bits  000    001   101    110    010          0011  0111  01011  11011          1111
//   is        small  cons  tuple  float  other boxed  pid   port  atom   [], non-values  header
//
// Small integers add and compare without untagging. A pointer to an aligned C++ object reads as a
// small integer, so funs and saved frames hold such pointers and the collector passes over them.
// Every object but a cons cell starts with a Header.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace clause {

using Word = std::uint64_t;

namespace tag {
inline constexpr int kBits = 3;
inline constexpr Word kMask = 0b111;
inline constexpr Word kSmall = 0b000;
inline constexpr Word kCons = 0b001;
inline constexpr Word kTuple = 0b101;
inline constexpr Word kFloat = 0b110;
inline constexpr Word kBoxed = 0b010;

inline constexpr int kImmediateBits = 4;
inline constexpr Word kImmediateMask = 0b1111;
inline constexpr Word kPid = 0b0011;
inline constexpr Word kPort = 0b0111;
inline constexpr Word kHeader = 0b1111;

inline constexpr int kAtomBits = 5;
inline constexpr Word kAtomMask = 0b11111;
inline constexpr Word kAtom = 0b01011;
inline constexpr Word kSpecial = 0b11011;
}  // namespace tag

inline constexpr std::int64_t kMaxSmall = (std::int64_t{1} << 60) - 1;
inline constexpr std::int64_t kMinSmall = -kMaxSmall - 1;
inline constexpr std::size_t kMaxTupleSize = (std::size_t{1} << 24) - 1;

constexpr bool fits_small(std::int64_t value) { return value >= kMinSmall && value <= kMaxSmall; }

// What follows a header.
enum class Kind : std::uint8_t {
  // Every word is a term.
  kTuple,         // the elements
  kFun,           // the Function*, then the captured values; `aux` is the arity
  kFlatMap,       // a tuple of the keys in map-key order, then the values
  kHashMap,       // the size as a small integer, then the root: see map.h
  kHashNode,      // a part of a hash map, never a term by itself
  kNativeRecord,  // the definition, then the values: see native_record.h
  // The words are raw.
  kFloat,      // the double
  kBignum,     // the limbs, least significant first; `aux` is 1 if negative
  kReference,  // the number, or a ResourceObject: see resource.h
  kBuffer,     // a BufferHandle, never a term by itself: see bits_layout.h
  kBits,       // a BitsObject: see bits_layout.h
};

//   63            32 31          8 7    4 3    0
//   | words after it |     aux     | kind | 1111 |
class Header {
 public:
  static constexpr int kKindShift = 4;
  static constexpr int kAuxShift = 8;
  static constexpr int kSizeShift = 32;

  constexpr Header(Kind kind, std::size_t size_words, std::uint32_t aux = 0)
      : word_(size_words << kSizeShift | Word{aux} << kAuxShift | static_cast<Word>(kind) << kKindShift |
              tag::kHeader) {}
  static constexpr Header from_word(Word word) { return std::bit_cast<Header>(word); }
  static constexpr bool is_header(Word word) { return (word & tag::kImmediateMask) == tag::kHeader; }

  constexpr Word word() const { return word_; }
  constexpr Kind kind() const { return static_cast<Kind>(word_ >> kKindShift & 0xF); }
  constexpr std::size_t size_words() const { return word_ >> kSizeShift; }
  constexpr std::uint32_t aux() const { return static_cast<std::uint32_t>(word_) >> kAuxShift; }
  constexpr bool holds_terms() const { return kind() < Kind::kFloat; }

 private:
  Word word_;
};

class Term {
 public:
  Term() = default;

  static constexpr Term from_word(Word word) { return Term(word); }
  static constexpr Term small(std::int64_t value) { return Term(static_cast<Word>(value) << tag::kBits); }
  static constexpr Term pid(Word number) { return Term(number << tag::kImmediateBits | tag::kPid); }
  static constexpr Term port(Word number) { return Term(number << tag::kImmediateBits | tag::kPort); }
  static Term tagged(const void* object, Word tag) { return Term(reinterpret_cast<Word>(object) + tag); }
  static Term boxed(const void* object) { return tagged(object, tag::kBoxed); }
  static Term from_pointer(const void* aligned) { return tagged(aligned, tag::kSmall); }

  static constexpr Term nil() { return special(0); }
  // No value: a failed look-up, or a call that raised or suspended.
  static constexpr Term none() { return special(1); }
  // Returned in place of a value to ask for a tail call: see rt/code/function.h.
  static constexpr Term tail_call() { return special(2); }

  constexpr Word word() const { return word_; }
  // Identity of words. It decides =:= only if one side is immediate: see compare.h.
  friend constexpr bool operator==(Term, Term) = default;

  constexpr bool is_small() const { return (word_ & tag::kMask) == tag::kSmall; }
  constexpr bool is_cons() const { return (word_ & tag::kMask) == tag::kCons; }
  constexpr bool is_tuple() const { return (word_ & tag::kMask) == tag::kTuple; }
  constexpr bool is_float() const { return (word_ & tag::kMask) == tag::kFloat; }
  constexpr bool is_boxed() const { return (word_ & tag::kMask) == tag::kBoxed; }
  constexpr bool is_pid() const { return (word_ & tag::kImmediateMask) == tag::kPid; }
  constexpr bool is_port() const { return (word_ & tag::kImmediateMask) == tag::kPort; }
  constexpr bool is_atom() const { return (word_ & tag::kAtomMask) == tag::kAtom; }
  constexpr bool is_nil() const { return *this == nil(); }
  constexpr bool is_none() const { return *this == none(); }
  constexpr bool is_list() const { return is_cons() || is_nil(); }
  // The four pointer tags end in 01 or 10.
  constexpr bool is_pointer() const { return ((word_ + 1) & 2) != 0; }
  constexpr bool is_immediate() const { return !is_pointer(); }

  bool is(Kind kind) const { return is_boxed() && header().kind() == kind; }
  bool is_bignum() const { return is(Kind::kBignum); }
  bool is_integer() const { return is_small() || is_bignum(); }
  bool is_number() const { return is_integer() || is_float(); }
  bool is_fun() const { return is(Kind::kFun); }
  bool is_map() const { return is(Kind::kFlatMap) || is(Kind::kHashMap); }
  bool is_bits() const { return is(Kind::kBits); }
  bool is_reference() const { return is(Kind::kReference); }
  bool is_native_record() const { return is(Kind::kNativeRecord); }

  constexpr std::int64_t as_small() const { return static_cast<std::int64_t>(word_) >> tag::kBits; }
  // Of a pid or a port.
  constexpr Word identity() const { return word_ >> tag::kImmediateBits; }
  double as_float() const { return std::bit_cast<double>(at(tag::kFloat)[1]); }
  Term head() const { return Term(at(tag::kCons)[0]); }
  Term tail() const { return Term(at(tag::kCons)[1]); }
  std::span<const Term> as_tuple() const { return fields_of(at(tag::kTuple)); }
  Word reference_number() const { return at(tag::kBoxed)[1]; }
  template <typename T>
  T* as_pointer() const {
    return reinterpret_cast<T*>(word_);
  }

  // Of any pointer.
  Word* object() const { return reinterpret_cast<Word*>(word_ & ~tag::kMask); }
  // Of any pointer but a cons.
  Header header() const { return Header::from_word(*object()); }
  // The words after the header, for the kinds that hold terms.
  std::span<const Term> fields() const { return fields_of(object()); }

 private:
  constexpr explicit Term(Word word) : word_(word) {}
  static constexpr Term special(Word index) { return Term(index << tag::kAtomBits | tag::kSpecial); }
  const Word* at(Word tag) const { return reinterpret_cast<const Word*>(word_ - tag); }
  static std::span<const Term> fields_of(const Word* object) {
    return {reinterpret_cast<const Term*>(object + 1), Header::from_word(*object).size_words()};
  }

  Word word_;
};

// For hash tables keyed by immediates.
inline std::size_t hash_value(Term term) { return term.word() ^ term.word() >> 32; }

}  // namespace clause
