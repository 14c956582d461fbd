// Running a match program over a table, one portion at a time.
//
// If every clause binds the key, only those keys are looked up. In an ordered_set, keys with a bound prefix
// narrow the walk. Between portions nothing is locked, and the last key seen is all the state there is.
#pragma once

#include "rt/ets/match_program.h"
#include "rt/ets/table.h"

namespace clause::ets {

enum class ScanAction : std::uint8_t { kSelect, kCount, kDelete, kReplace };

// Plain data, which may be kept while the heap moves.
struct ScanState {
  static constexpr std::size_t kNoLimit = ~std::size_t{0};

  ScanAction action = ScanAction::kSelect;
  Direction direction = Direction::kForward;
  // It stops after the key that brings `count` to this.
  std::size_t limit = kNoLimit;
  std::size_t count = 0;
};

struct ScanPortion {
  Term results;   // a new list, which is empty but for kSelect
  Term last_key;  // on the heap, and none if no key has been passed yet
  bool is_at_end;
};

// Goes on after `last_key`, or starts if that is none. It does nothing more once the table is not open.
ScanPortion scan_portion(Process& process, Table& table, const MatchProgram& program, Term last_key,
                         ScanState& state);

}  // namespace clause::ets
