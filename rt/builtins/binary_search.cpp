// Searching and splitting in the module `binary`.
//
// A compiled pattern is an ordinary term: {bm, TheOnePattern} or {ac, Table}, see pattern_set.h.
#include <boost/container/small_vector.hpp>
#include <cstring>

#include "rt/base/pattern_set.h"
#include "rt/builtins/portions.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause {
namespace {

bool is_pattern(Term term) { return is_binary(term) && bit_size(term) != 0; }

struct CompiledPattern {
  bool is_set;
  Term binary;
};

std::optional<CompiledPattern> compile_list(Caller& caller, Term list) {
  if (list.is_cons() && list.tail().is_nil() && is_pattern(list.head()))
    return CompiledPattern{false, list.head()};
  boost::container::small_vector<std::string, 8> patterns;
  for (; list.is_cons() && is_pattern(list.head()); list = list.tail())
    patterns.emplace_back(BinaryBytes(list.head()).view());
  if (!list.is_nil() || patterns.empty()) return std::nullopt;
  const std::optional<std::string> table = compile_pattern_set({patterns.data(), patterns.size()});
  if (!table) return std::nullopt;
  charge_bytes(caller, table->size());
  return CompiledPattern{true, make_binary(caller.heap, *table)};
}

std::optional<CompiledPattern> compile(Caller& caller, Term pattern) {
  if (is_pattern(pattern)) return CompiledPattern{false, pattern};
  if (!is_tuple_of_size(pattern, 2)) return compile_list(caller, pattern);
  const Term kind = pattern.as_tuple()[0];
  const Term binary = pattern.as_tuple()[1];
  if ((kind != "bm"_atom && kind != "ac"_atom) || !is_pattern(binary)) return std::nullopt;
  return CompiledPattern{kind == "ac"_atom, binary};
}

Term compile_pattern(Caller& caller, Term pattern) {
  const std::optional<CompiledPattern> compiled = compile(caller, pattern);
  if (!compiled || pattern.is_tuple()) return caller.badarg();
  return tuple_of(caller.heap, compiled->is_set ? "ac"_atom : "bm"_atom, compiled->binary);
}

enum class Operation : std::uint8_t { kMatch, kMatches, kSplit };

struct Options {
  ByteRange scope;
  bool is_global = false;
  bool trims_end = false;
  bool trims_all = false;
};

std::optional<ByteRange> read_scope(Term option, std::size_t subject_size) {
  if (!is_tuple_of_size(option, 2) || option.as_tuple()[0] != "scope"_atom) return std::nullopt;
  const Term part = option.as_tuple()[1];
  if (!is_tuple_of_size(part, 2)) return std::nullopt;
  return part_range(part.as_tuple()[0], part.as_tuple()[1], subject_size);
}

// Like OTP, this overlooks an improper tail.
std::optional<Options> read_options(Term list, Operation operation, std::size_t subject_size) {
  if (!list.is_list()) return std::nullopt;
  Options options{.scope = {0, subject_size}};
  for (; list.is_cons(); list = list.tail()) {
    const Term option = list.head();
    if (const std::optional<ByteRange> scope = read_scope(option, subject_size)) {
      options.scope = *scope;
      continue;
    }
    if (operation != Operation::kSplit) return std::nullopt;
    if (option == "global"_atom) {
      options.is_global = true;
    } else if (option == "trim"_atom) {
      options.trims_end = true;
    } else if (option == "trim_all"_atom) {
      options.trims_all = true;
    } else {
      return std::nullopt;
    }
  }
  return options;
}

// How far a search has come. The scope of its options is what is left to search.
struct Progress {
  Options options;
  bool is_set;
  std::size_t part_start = 0;
  // Empty parts that `trim` drops unless something follows them.
  std::size_t held_back = 0;
};

// Looks at sixteen places at a time for the pattern's first byte and its last. Null if there is no match.
const void* find_several_bytes(std::string_view pattern, std::string_view text) {
  using Bytes = char __attribute__((ext_vector_type(16)));
  using Flags = bool __attribute__((ext_vector_type(16)));
  const auto load = [&](std::size_t position) {
    Bytes bytes;
    std::memcpy(&bytes, text.data() + position, sizeof bytes);
    return bytes;
  };
  const std::size_t last = pattern.size() - 1;
  std::size_t start = 0;
  // Where near misses cost more than the text is long, memmem() takes over, which is linear.
  for (std::size_t wasted = 0;
       start + last + sizeof(Bytes) <= text.size() && wasted <= start + kBytesPerReduction;
       start += sizeof(Bytes)) {
    const Flags are_alike = __builtin_convertvector(
        (load(start) == pattern.front()) & (load(start + last) == pattern.back()), Flags);
    for (unsigned places = __builtin_bit_cast(std::uint16_t, are_alike); places != 0; places &= places - 1) {
      const char* const place = text.data() + start + std::countr_zero(places);
      if (std::memcmp(place, pattern.data(), last) == 0) return place;
      wasted += last;
    }
  }
  text.remove_prefix(start);
  if (text.size() >= last + sizeof(Bytes))
    return memmem(text.data(), text.size(), pattern.data(), pattern.size());
  const std::size_t position = text.find(pattern);
  return position == std::string_view::npos ? nullptr : text.data() + position;
}

std::string_view find_single(std::string_view pattern, std::string_view text) {
  const void* const start = pattern.size() == 1 ? std::memchr(text.data(), pattern.front(), text.size())
                                                : find_several_bytes(pattern, text);
  return {static_cast<const char*>(start), start == nullptr ? 0 : pattern.size()};
}

// Finds one portion's matches from left to right, without overlap, for as long as `on_match` returns
// true. Takes what it has searched out of the scope, and says whether the search is over.
bool search_portion(Caller& caller, Term subject, Term pattern, Progress& progress, auto on_match) {
  constexpr std::size_t kPortionMatches = kPortionElements / 4;
  const ByteRange scope = progress.options.scope;
  // No match is longer than the compiled pattern, so the window has all of one that starts before `sure`.
  const std::size_t reach = byte_size(pattern);
  const std::size_t window_size = std::min(scope.size, kPortionBytes + 2 * reach);
  const std::size_t sure = window_size == scope.size ? window_size : window_size - reach;
  const BinaryBytes window(window_size == byte_size(subject)
                               ? subject
                               : slice_binary(caller.heap, subject, scope.start, window_size));
  const BinaryBytes sought(pattern);

  std::size_t searched = 0;
  std::size_t matches = 0;
  bool wants_more = true;
  for (; wants_more && matches != kPortionMatches; ++matches) {
    const std::string_view text = window.view().substr(searched);
    const std::string_view found =
        progress.is_set ? find_in_pattern_set(sought.view(), text) : find_single(sought.view(), text);
    const std::size_t start =
        found.empty() ? sure : static_cast<std::size_t>(found.data() - window.view().data());
    if (start >= sure) {
      searched = std::max(searched, sure);
      break;
    }
    searched = start + found.size();
    wants_more = on_match(ByteRange{scope.start + start, found.size()});
  }
  charge_bytes(caller, searched);
  charge_elements(caller, 4 * matches);
  progress.options.scope = {scope.start + searched, scope.size - searched};
  return !wants_more || searched == scope.size;
}

// The part from the last match up to `end`.
void add_part(Heap& heap, ListBuilder& parts, Term subject, Progress& progress, std::size_t end) {
  const std::size_t start = progress.part_start;
  if (start == end && progress.options.trims_all) return;
  if (start == end && progress.options.trims_end) return void(++progress.held_back);
  for (; progress.held_back != 0; --progress.held_back) parts.push(allocate_binary(heap, 0).term);
  parts.push(slice_binary(heap, subject, start, end - start));
}

template <Operation Which>
[[gnu::always_inline]] inline Term search_on(Process& process, Term subject, Term pattern, Progress progress,
                                             Term open) {
  Heap& heap = process.heap;
  ListBuilder results(heap);
  Term first_match = "nomatch"_atom;
  const bool is_over = search_portion(process, subject, pattern, progress, [&](ByteRange found) {
    if constexpr (Which == Operation::kSplit) {
      add_part(heap, results, subject, progress, found.start);
      progress.part_start = found.end();
      return progress.options.is_global;
    }
    const Term range = tuple_of(heap, size_term(found.start), size_term(found.size));
    if constexpr (Which == Operation::kMatch) first_match = range;
    if constexpr (Which == Operation::kMatches) results.push(range);
    return Which == Operation::kMatches;
  });
  if (!is_over) {
    return continue_later<search_on<Which>>(process, subject, pattern, progress,
                                            extend_open_list(heap, open, results.finish()));
  }
  if constexpr (Which == Operation::kSplit) add_part(heap, results, subject, progress, byte_size(subject));
  return Which == Operation::kMatch ? first_match : close_open_list(heap, open, results.finish());
}

template <Operation Which>
Term search_with(Process& process, Term subject, Term pattern, Term option_list) {
  if (!is_binary(subject)) return process.badarg();
  const std::optional<Options> options = read_options(option_list, Which, byte_size(subject));
  const std::optional<CompiledPattern> compiled = compile(process, pattern);
  if (!options || !compiled) return process.badarg();
  return search_on<Which>(process, subject, compiled->binary,
                          {.options = *options, .is_set = compiled->is_set}, Term::nil());
}

template <Operation Which>
Term search_plainly(Process& process, Term subject, Term pattern) {
  return search_with<Which>(process, subject, pattern, Term::nil());
}

constexpr Builtin kRows[] = {
    builtin<"binary", "compile_pattern", compile_pattern>(kPure, Type::kTuple),
    long_builtin<"binary", "match", search_plainly<Operation::kMatch>>(Type::kTuple | Type::kOtherAtom),
    long_builtin<"binary", "match", search_with<Operation::kMatch>>(Type::kTuple | Type::kOtherAtom),
    long_builtin<"binary", "matches", search_plainly<Operation::kMatches>>(Type::kList),
    long_builtin<"binary", "matches", search_with<Operation::kMatches>>(Type::kList),
    long_builtin<"binary", "split", search_plainly<Operation::kSplit>>(Type::kList),
    long_builtin<"binary", "split", search_with<Operation::kSplit>>(Type::kList),
};

}  // namespace

std::span<const Builtin> binary_search_builtins() { return kRows; }

}  // namespace clause
