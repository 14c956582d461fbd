// What is behind CLAUSE_Arena and CLAUSE_Term.
//
// Invariant: a CLAUSE_Term's `owner` is the stamp that its arena had when it was made, and no stamp is
//            used twice in a host. So a stale or foreign term is refused without following its word,
//            and no pid or fun of one runtime gets into another.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "clause.h"
#include "rt/heap/heap.h"

namespace clause {
class ProcessTable;
}

struct CLAUSE_Arena {  // NOLINT(readability-identifier-naming)
  // `processes` expires with the runtime.
  CLAUSE_Arena(CLAUSE_Runtime& owner, std::weak_ptr<const clause::ProcessTable> processes)
      : runtime_(owner), processes_(std::move(processes)) {
    clear();
  }

  void clear();

  // Only while the arena is usable.
  CLAUSE_Runtime& runtime() const { return runtime_; }
  bool has_issued(clause::Term pid) const;
  clause::Heap& heap() { return *heap_; }

  // None and no term stand for each other.
  CLAUSE_Term wrap(clause::Term term) const {
    return term.is_none() ? CLAUSE_Term{} : CLAUSE_Term{term.word(), stamp_};
  }
  clause::Term unwrap(CLAUSE_Term term) const {
    return term.owner == stamp_ ? clause::Term::from_word(term.word) : clause::Term::none();
  }
  // Nothing, unless all are this arena's.
  std::optional<std::vector<clause::Term>> unwrap_all(const CLAUSE_Term* terms, std::size_t count) const;

  // A copy with a zero byte after it, which lasts as long as the terms.
  const char* keep(std::string_view text);

  friend bool is_usable(const CLAUSE_Arena* arena) {
    return arena != nullptr && !arena->processes_.expired();
  }

 private:
  CLAUSE_Runtime& runtime_;
  std::weak_ptr<const clause::ProcessTable> processes_;
  std::uint64_t stamp_ = 0;
  std::optional<clause::Heap> heap_;
};

namespace clause::host {

// None, unless `name` is valid UTF-8 that is short enough.
Term atom_from_host(const char* name);

}  // namespace clause::host
