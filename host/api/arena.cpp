#include "host/api/arena.h"

#include "rt/process/process_table.h"
#include "rt/term/atom.h"
#include "rt/term/text.h"

using clause::Term;
using clause::Word;

void CLAUSE_Arena::clear() {
  static std::atomic<std::uint64_t> last_stamp = 0;
  stamp_ = ++last_stamp;
  heap_.emplace();
}

bool CLAUSE_Arena::has_issued(Term pid) const { return processes_.lock()->has_issued(pid); }

std::optional<std::vector<Term>> CLAUSE_Arena::unwrap_all(const CLAUSE_Term* terms, std::size_t count) const {
  if (terms == nullptr && count != 0) return std::nullopt;
  std::vector<Term> unwrapped;
  for (const CLAUSE_Term term : std::span(terms, count)) {
    if (unwrapped.emplace_back(unwrap(term)).is_none()) return std::nullopt;
  }
  return unwrapped;
}

const char* CLAUSE_Arena::keep(std::string_view text) {
  auto* const kept = reinterpret_cast<char*>(heap().allocate(text.size() / sizeof(Word) + 1));
  *std::ranges::copy(text, kept).out = '\0';
  return kept;
}

Term clause::host::atom_from_host(const char* name) {
  const std::optional<std::size_t> length = name == nullptr ? std::nullopt : utf8_length(name);
  return length && *length <= kMaxAtomCharacters ? intern_atom(name) : Term::none();
}

void CLAUSE_clear_arena_v1(CLAUSE_Arena* arena) {
  if (arena != nullptr) arena->clear();
}

void CLAUSE_destroy_arena_v1(CLAUSE_Arena* arena) { delete arena; }
