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

std::uint32_t lookup2(std::span<const std::uint8_t> bytes, std::uint32_t seed) {
  static_assert(std::endian::native == std::endian::little);
  Lookup2State state{kGoldenRatio, kGoldenRatio, seed};
  const auto size = static_cast<std::uint32_t>(bytes.size());
  std::array<std::uint32_t, 3> block{};
  const auto add_block = [&] {
    state = {state.a + block[0], state.b + block[1], state.c + block[2]};
    state.mix();
  };
  for (; bytes.size() >= sizeof block; bytes = bytes.subspan(sizeof block)) {
    std::memcpy(block.data(), bytes.data(), sizeof block);
    add_block();
  }
  block = {};
  std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(block.data()));
  block[2] = (block[2] << 8) + size;
  add_block();
  return state.c;
}

class Hasher {
 public:
  std::uint32_t run(Term term) {
    add_outside(term);
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      perform(task);
    }
    return hash_;
  }

 private:
  // Each entry of a map is hashed from zero and the results are xored, so that their order does not matter.
  enum class Action : std::uint8_t { kAddTerm, kEndEntry, kEndMap };

  struct Task {
    Action action;
    Term term = Term::none();
    // To restore at the end of a map.
    std::uint32_t hash = 0;
    std::uint32_t entries_hash = 0;
  };

  void perform(const Task& task) {
    switch (task.action) {
      case Action::kAddTerm: add_outside(task.term); break;
      case Action::kEndEntry: entries_hash_ ^= std::exchange(hash_, 0); break;
      case Action::kEndMap:
        hash_ = task.hash;
        add(Salt::kMapEntries, std::exchange(entries_hash_, task.entries_hash));
        break;
    }
  }

  // Only the low halves of the words count.
  void add(Salt salt, Word first, Word second = 0) {
    Lookup2State state{value_of(salt) + static_cast<std::uint32_t>(first),
                       value_of(salt) + static_cast<std::uint32_t>(second), hash_};
    state.mix();
    hash_ = state.c;
  }

  void add_next(std::span<const Term> terms) {
    for (std::size_t i = terms.size(); i-- > 0;) tasks_.emplace_back(Action::kAddTerm, terms[i]);
  }

  void add_outside(Term term) {
    switch (type_of(term)) {
      case Type::kSmall:
      case Type::kBignum: add_integer(term); break;
      case Type::kFloat: add_float(term.as_float()); break;
      case Type::kBoolean:
      case Type::kOtherAtom: add_atom(term); break;
      case Type::kNil: add(Salt::kNil, 2); break;
      case Type::kCons: add_list(term); break;
      case Type::kBits: add_bits(term); break;
      case Type::kFun: add_fun(term); break;
      case Type::kMap: add_map(term); break;
      case Type::kTuple:
      case Type::kNativeRecord:
        add(Salt::kTuple, term.fields().size());
        add_next(term.fields());
        break;
      case Type::kPid: add(Salt::kPid, portable_identity(term)); break;
      case Type::kPort: add(Salt::kPort, portable_identity(term)); break;
      default: add(Salt::kReference, portable_identity(term)); break;
    }
  }

  void add_atom(Term atom) {
    if (hash_ == 0) {
      hash_ = portable_atom_hash(atom);
    } else {
      add(Salt::kAtom, portable_atom_hash(atom));
    }
  }

  void add_integer(Term integer) {
    constexpr std::int64_t kShortBound = 1 << 27;
    const IntegerView view(integer);
    if (integer.is_small() && integer.as_small() >= -kShortBound && integer.as_small() < kShortBound) {
      if (view.is_negative()) add(Salt::kPlain, -integer.as_small());
      add(Salt::kPlain, integer.as_small());
      return;
    }
    for (const Word limb : view.limbs())
      add(view.is_negative() ? Salt::kNegative : Salt::kPositive, limb, limb >> 32);
  }

  void add_float(double value) {
    const Word bits = value == 0 ? 0 : std::bit_cast<Word>(value);
    add(Salt::kFloat, bits >> 32, bits);
  }

  // A run of bytes goes in four at a time.
  void add_list(Term list) {
    while (list.is_cons() && is_byte(list.head())) {
      Word packed = 0;
      for (int count = 0; count < 4 && list.is_cons() && is_byte(list.head()); ++count, list = list.tail())
        packed = packed << 8 | list.head().as_small();
      add(Salt::kString, packed);
    }
    add_next(list.is_cons() ? cell_slots(list) : std::span<const Term>(&list, 1));
  }

  void add_bits(Term bits) {
    hash_ += value_of(Salt::kBits);
    if (bit_size(bits) != 0) hash_ = lookup2(BinaryBytes(bits).span(), hash_);
    if (!is_binary(bits)) add(Salt::kTrailingBits, bit_size(bits) % 8, trailing_bits(bits));
  }

  void add_fun(Term fun) {
    const Function& function = fun_function(fun);
    add(Salt::kPlain, function.name.arity, portable_atom_hash(function.name.module));
    add(Salt::kFunctionName,
        function.module == nullptr ? portable_atom_hash(function.name.function) : function.index);
    add_next(fun_captured(fun));
  }

  void add_map(Term map) {
    add(Salt::kMapSize, map_size(map));
    if (map_size(map) == 0) return;
    tasks_.emplace_back(Action::kEndMap, Term::none(), std::exchange(hash_, 0),
                        std::exchange(entries_hash_, 0));
    for (const auto [key, value] : MapEntries(map)) {
      tasks_.emplace_back(Action::kEndEntry);
      add_next(std::array{key, value});
    }
  }

  std::uint32_t hash_ = 0;
  std::uint32_t entries_hash_ = 0;
  WorkStack<Task> tasks_;
};

}  // namespace

std::uint32_t phash2(Term term) { return Hasher().run(term); }

}  // namespace clause
