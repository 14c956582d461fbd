// What few processes ever change. It lies behind one pointer, so the others do not pay for it.
#pragma once

#include <chrono>
#include <map>

#include "rt/term/atom.h"

namespace clause {

// The flag max_heap_size.
struct HeapLimit {
  std::size_t size_words = 0;  // 0 for no limit
  bool kills = true;
  bool reports = true;
  bool counts_binaries = false;
};

// As process_flag/2 and spawn_opt set them. The defaults are OTP's.
struct ProcessFlags {
  HeapLimit heap_limit;
  Term error_handler = "error_handler"_atom;
  Term sensitive = boolean(false);

  // These tune the BEAM. They are only kept to be read back.
  Term priority = "normal"_atom;
  Term message_queue_data = "on_heap"_atom;
  Term async_dist = boolean(false);
  Term min_heap_size = Term::small(233);
  Term min_bin_vheap_size = Term::small(46'422);
  Term fullsweep_after = Term::small(65'535);
  Term save_calls = Term::small(0);
};

inline constexpr ProcessFlags kDefaultProcessFlags;

struct ProcessExtras {
  ProcessFlags flags;
  // It has passed a heap limit that does not kill, and has stayed above it.
  bool is_past_heap_limit = false;

  // See rt/executor/suspension.h.
  std::map<Word, std::size_t> suspended_by_it;  // how many times each, by the pid's word
  std::int64_t suspender_count = 0;
  bool has_suspension_frame = false;
  std::chrono::steady_clock::time_point held_deadline = std::chrono::steady_clock::time_point::max();
};

}  // namespace clause
