#include "rt/executor/heap_limit.h"

#include <fmt/format.h>

#include "rt/executor/report.h"
#include "rt/term/print.h"

namespace clause {
namespace {

std::size_t counted_words(const Process& process) {
  return process.held_words() -
         (process.flags().heap_limit.counts_binaries ? 0 : process.heap.retained_buffer_words());
}

bool is_above_limit(const Process& process) {
  const std::size_t limit = process.flags().heap_limit.size_words;
  return limit != 0 && counted_words(process) > limit;
}

}  // namespace

bool may_pass_heap_limit(const Process& process) {
  return is_above_limit(process) && (process.flags().heap_limit.kills || !process.extras->is_past_heap_limit);
}

bool enforce_heap_limit(Process& process) {
  if (may_pass_heap_limit(process) && process.minor_collection_count != 0) {
    process.heap.request_full_collection();
    process.collect();
  }
  const bool passes = may_pass_heap_limit(process);
  process.extras->is_past_heap_limit = is_above_limit(process);
  const HeapLimit& limit = process.flags().heap_limit;
  if (passes && limit.reports) {
    write_error_report(fmt::format("Process {} holds {} words, past its max_heap_size of {}{}.",
                                   print_term(process.pid), counted_words(process), limit.size_words,
                                   limit.kills ? ", and is killed" : ""));
  }
  return passes && limit.kills;
}

}  // namespace clause
