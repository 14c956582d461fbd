// The newer portable hash. It feeds a term, two 32-bit words at a time, to the mixing step of Bob Jenkins's
// lookup2, with a salt for each sort of term.
#include "rt/term/bits.h"
#include "rt/term/fun.h"
#include "rt/term/iolist.h"
#include "rt/term/map.h"
#include "rt/term/number.h"
#include "rt/term/portable_hash.h"
#include "rt/term/type.h"
#include "rt/term/walk.h"

namespace clause {
namespace {

constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;

// In multiples of the golden ratio.
enum class Salt : std::uint32_t {
  kPlain = 1,
  kNil = 2,
  kAtom = 3,
  kString = 4,
  kPid = 5,
  kPort = 6,
  kReference = 7,
  kTuple = 9,
  kNegative = 10,
  kPositive = 11,
  kFloat = 12,
  kBits = 13,
  kFunctionName = 14,
  kTrailingBits = 15,
  kMapSize = 16,
  kMapEntries = 19,
};

constexpr std::uint32_t value_of(Salt salt) { return std::to_underlying(salt) * kGoldenRatio; }

struct Lookup2State {
  std::uint32_t a;
  std::uint32_t b;
  std::uint32_t c;

  void mix() {
    round(13, 8, 13);
    round(12, 16, 5);
    round(3, 10, 15);
  }

  void round(int shift_for_a, int shift_for_b, int shift_for_c) {
    a = (a - b - c) ^ c >> shift_for_a;
    b = (b - c - a) ^ a << shift_for_b;
    c = (c - a - b) ^ b >> shift_for_c;
  }
};

// kBitsPaddingBytes after `bytes` can be read.
std::uint32_t lookup2(std::span<const std::uint8_t> bytes, std::uint32_t seed) {
  static_assert(std::endian::native == std::endian::little);
  Lookup2State state{kGoldenRatio, kGoldenRatio, seed};
  const auto size = static_cast<std::uint32_t>(bytes.size());
  const auto add_block = [&](Word first_two, Word third) {
    state = {state.a + static_cast<std::uint32_t>(first_two),
             state.b + static_cast<std::uint32_t>(first_two >> 32),
             state.c + static_cast<std::uint32_t>(third)};
    state.mix();
  };
  constexpr std::size_t kBlockBytes = 12;
  for (; bytes.size() >= kBlockBytes; bytes = bytes.subspan(kBlockBytes))
    add_block(load_word(bytes.data()), load_word(bytes.data() + sizeof(Word)));
  const std::size_t low_bytes = std::min(bytes.size(), sizeof(Word));
  // Two shifts, since one of 64 bits is undefined.
  const auto load_first = [](const std::uint8_t* data, std::size_t count) {
    return load_word(data) & ~(~Word{0} << 4 * count << 4 * count);
  };
  add_block(load_first(bytes.data(), low_bytes),
            (load_first(bytes.data() + low_bytes, bytes.size() - low_bytes) << 8) + size);
  return state.c;
}

// Each entry of a map is hashed from zero and the results are xored, so that their order does not matter.
enum class Action : Word { kAddTerm, kAddFields, kEndEntry, kEndMap };

struct Task {
  Action action;
  Term term = Term::none();
  // The first field to add, or the two hashes to restore at the end of a map.
  Word detail = 0;
};

class Hasher {
 public:
  // The stack is not a member, so that the hash can stay in a register.
  explicit Hasher(WorkStack<Task>& tasks) : tasks_(tasks) {}

  [[gnu::always_inline]] std::uint32_t run(Term term) {
    while (true) {
      while (!term.is_none()) term = add_outside(term);
      if (tasks_.empty()) return hash_;
      const auto [action, subject, detail] = tasks_.back();
      tasks_.pop_back();
      term = perform(action, subject, detail);
    }
  }

 private:
  // This, and each function below that gives a term, gives what is to be added next, or none.
  [[gnu::always_inline]] Term perform(Action action, Term subject, Word detail) {
    switch (action) {
      case Action::kAddTerm: return subject;
      case Action::kAddFields: return add_fields(subject, detail);
      case Action::kEndEntry: entries_hash_ ^= std::exchange(hash_, 0); break;
      case Action::kEndMap:
        hash_ = static_cast<std::uint32_t>(detail);
        add(Salt::kMapEntries, std::exchange(entries_hash_, static_cast<std::uint32_t>(detail >> 32)));
        break;
    }
    return Term::none();
  }

  // Only the low halves of the words count.
  [[gnu::always_inline]] void add(Salt salt, Word first, Word second = 0) {
    Lookup2State state{value_of(salt) + static_cast<std::uint32_t>(first),
                       value_of(salt) + static_cast<std::uint32_t>(second), hash_};
    state.mix();
    hash_ = state.c;
  }

  [[gnu::always_inline]] Term add_fields(Term object, std::size_t index) {
    const std::span<const Term> fields = object.fields();
    while (index < fields.size() && add_if_simple(fields[index])) ++index;
    if (index + 1 < fields.size()) tasks_.emplace_back(Action::kAddFields, object, index + 1);
    return index < fields.size() ? fields[index] : Term::none();
  }

  [[gnu::always_inline]] bool add_if_simple(Term term) {
    if (term.is_small()) {
      add_small(term.as_small());
    } else if (term.is_atom()) {
      add_atom(term);
    } else if (term.is_nil()) {
      add(Salt::kNil, 2);
    } else if (term.is_bits()) {
      add_bits(term);
    } else {
      return false;
    }
    return true;
  }

  [[gnu::always_inline]] Term add_outside(Term term) {
    if (term.is_cons()) return add_list(term);
    if (add_if_simple(term)) return Term::none();
    switch (type_of(term)) {
      case Type::kTuple:
      case Type::kNativeRecord: add(Salt::kTuple, term.fields().size()); return add_fields(term, 0);
      case Type::kBignum: add_bignum(term); break;
      case Type::kFloat: add_float(term.as_float()); break;
      case Type::kFun: add_fun(term); break;
      case Type::kMap: add_map(term); break;
      case Type::kPid: add(Salt::kPid, portable_identity(term)); break;
      case Type::kPort: add(Salt::kPort, portable_identity(term)); break;
      default: add(Salt::kReference, portable_identity(term)); break;
    }
    return Term::none();
  }

  [[gnu::always_inline]] void add_atom(Term atom) {
    if (hash_ == 0) {
      hash_ = portable_atom_hash(atom);
    } else {
      add(Salt::kAtom, portable_atom_hash(atom));
    }
  }

  void add_limb(Word limb, bool is_negative) {
    add(is_negative ? Salt::kNegative : Salt::kPositive, limb, limb >> 32);
  }

  [[gnu::always_inline]] void add_small(std::int64_t value) {
    constexpr std::int64_t kShortBound = 1 << 27;
    if (value < -kShortBound || value >= kShortBound) return add_limb(std::abs(value), value < 0);
    if (value < 0) add(Salt::kPlain, -value);
    add(Salt::kPlain, value);
  }

  [[gnu::always_inline]] void add_bignum(Term integer) {
    const IntegerView view(integer);
    for (const Word limb : view.limbs()) add_limb(limb, view.is_negative());
  }

  void add_float(double value) {
    const Word bits = value == 0 ? 0 : std::bit_cast<Word>(value);
    add(Salt::kFloat, bits >> 32, bits);
  }

  // A run of bytes goes in four at a time.
  [[gnu::always_inline]] Term add_list(Term list) {
    while (list.is_cons()) {
      if (is_byte(list.head())) {
        Word packed = 0;
        for (int count = 0; count < 4 && list.is_cons() && is_byte(list.head()); ++count, list = list.tail())
          packed = packed << 8 | list.head().as_small();
        add(Salt::kString, packed);
      } else if (add_if_simple(list.head())) {
        list = list.tail();
      } else {
        tasks_.emplace_back(Action::kAddTerm, list.tail());
        return list.head();
      }
    }
    return list;
  }

  [[gnu::always_inline]] void add_bits(Term bits) {
    hash_ += value_of(Salt::kBits);
    if (bit_size(bits) != 0) hash_ = lookup2(BinaryBytes(bits).span(), hash_);
    if (!is_binary(bits)) add(Salt::kTrailingBits, bit_size(bits) % 8, trailing_bits(bits));
  }

  [[gnu::always_inline]] void add_fun(Term fun) {
    const Function& function = fun_function(fun);
    add(Salt::kPlain, function.name.arity, portable_atom_hash(function.name.module));
    add(Salt::kFunctionName,
        function.module == nullptr ? portable_atom_hash(function.name.function) : function.index);
    if (!fun_captured(fun).empty())
      tasks_.emplace_back(Action::kAddFields, fun, fun.fields().size() - fun_captured(fun).size());
  }

  [[gnu::always_inline]] void add_map(Term map) {
    add(Salt::kMapSize, map_size(map));
    if (map_size(map) == 0) return;
    tasks_.emplace_back(Action::kEndMap, Term::none(), Word{entries_hash_} << 32 | hash_);
    hash_ = entries_hash_ = 0;
    for (const auto [key, value] : MapEntries(map)) {
      if (key.is_immediate() && add_if_simple(key) && add_if_simple(value)) {
        entries_hash_ ^= hash_;
      } else {
        tasks_.emplace_back(Action::kEndEntry);
        tasks_.emplace_back(Action::kAddTerm, value);
        tasks_.emplace_back(Action::kAddTerm, key);
      }
      hash_ = 0;
    }
  }

  std::uint32_t hash_ = 0;
  std::uint32_t entries_hash_ = 0;
  WorkStack<Task>& tasks_;
};

}  // namespace

std::uint32_t phash2(Term term) {
  WorkStack<Task> tasks;
  return Hasher(tasks).run(term);
}

}  // namespace clause
