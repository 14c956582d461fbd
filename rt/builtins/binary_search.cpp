// Searching and splitting in the module `binary`.
//
// A compiled pattern is an ordinary term: {bm, TheOnePattern} or {ac, Table}, see pattern_set.h.
#include <boost/container/small_vector.hpp>
#include <cstring>

#include "rt/base/pattern_set.h"
#include "rt/builtins/builtin.h"
#include "rt/builtins/sizes.h"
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

// Finds the matches within a scope from left to right, without overlap.
class Search {
 public:
  Search(Term subject, CompiledPattern pattern, ByteRange scope)
      : subject_(subject),
        pattern_(pattern.binary),
        is_set_(pattern.is_set),
        rest_(subject_.view().substr(scope.start, scope.size)) {}

  std::optional<ByteRange> next() {
    const std::string_view found = is_set_ ? find_in_pattern_set(pattern_.view(), rest_) : find_single();
    if (found.empty()) {
      rest_ = {};
      return std::nullopt;
    }
    rest_ = {found.end(), rest_.end()};
    return ByteRange{static_cast<std::size_t>(found.data() - subject_.view().data()), found.size()};
  }

  std::size_t bytes_left() const { return rest_.size(); }

 private:
  std::string_view find_single() const {
    const void* const start = pattern_.size() == 1
                                  ? std::memchr(rest_.data(), *pattern_.data(), rest_.size())
                                  : memmem(rest_.data(), rest_.size(), pattern_.data(), pattern_.size());
    return {static_cast<const char*>(start), start == nullptr ? 0 : pattern_.size()};
  }

  BinaryBytes subject_;
  BinaryBytes pattern_;
  bool is_set_;
  std::string_view rest_;
};

Term range_tuple(Heap& heap, ByteRange range) {
  return tuple_of(heap, size_term(range.start), size_term(range.size));
}

Term first_match(Heap& heap, Search& search) {
  const std::optional<ByteRange> found = search.next();
  return found ? range_tuple(heap, *found) : "nomatch"_atom;
}

Term all_matches(Heap& heap, Search& search) {
  ListBuilder matches(heap);
  while (const std::optional<ByteRange> found = search.next()) matches.push(range_tuple(heap, *found));
  return matches.finish();
}

Term split(Heap& heap, Search& search, Term subject, const Options& options) {
  ListBuilder parts(heap);
  // Empty parts that `trim` drops unless something follows them.
  std::size_t held_back = 0;
  const auto add_part = [&](std::size_t start, std::size_t end) {
    if (start == end && options.trims_all) return;
    if (start == end && options.trims_end) return void(++held_back);
    for (; held_back != 0; --held_back) parts.push(allocate_binary(heap, 0).term);
    parts.push(slice_binary(heap, subject, start, end - start));
  };
  std::size_t start = 0;
  while (const std::optional<ByteRange> found = search.next()) {
    add_part(start, found->start);
    start = found->end();
    if (!options.is_global) break;
  }
  add_part(start, byte_size(subject));
  return parts.finish();
}

template <Operation Which>
Term search_with(Caller& caller, Term subject, Term pattern, Term option_list) {
  if (!is_binary(subject)) return caller.badarg();
  const std::optional<Options> options = read_options(option_list, Which, byte_size(subject));
  const std::optional<CompiledPattern> compiled = compile(caller, pattern);
  if (!options || !compiled) return caller.badarg();

  Search search(subject, *compiled, options->scope);
  Term result = Term::none();
  if constexpr (Which == Operation::kMatch) result = first_match(caller.heap, search);
  if constexpr (Which == Operation::kMatches) result = all_matches(caller.heap, search);
  if constexpr (Which == Operation::kSplit) result = split(caller.heap, search, subject, *options);
  charge_bytes(caller, options->scope.size - search.bytes_left());
  return result;
}

template <Operation Which>
Term search_plainly(Caller& caller, Term subject, Term pattern) {
  return search_with<Which>(caller, subject, pattern, Term::nil());
}

constexpr Builtin kRows[] = {
    builtin<"binary", "compile_pattern", compile_pattern>(kPure, Type::kTuple),
    builtin<"binary", "match", search_plainly<Operation::kMatch>>(kPure, Type::kTuple | Type::kOtherAtom),
    builtin<"binary", "match", search_with<Operation::kMatch>>(kPure, Type::kTuple | Type::kOtherAtom),
    builtin<"binary", "matches", search_plainly<Operation::kMatches>>(kPure, Type::kList),
    builtin<"binary", "matches", search_with<Operation::kMatches>>(kPure, Type::kList),
    builtin<"binary", "split", search_plainly<Operation::kSplit>>(kPure, Type::kList),
    builtin<"binary", "split", search_with<Operation::kSplit>>(kPure, Type::kList),
};

}  // namespace

std::span<const Builtin> binary_search_builtins() { return kRows; }

}  // namespace clause
