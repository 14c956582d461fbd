// The items of process_info/2, one by one.
#pragma once

#include "rt/process/process_slot.h"

namespace clause {

struct Inspection {
  Process& subject;
  // Where the answer is made. It may point into the subject's heap, which does not grow by being looked at.
  Heap& heap;
  ProcessSlot::State state;  // when the question was put
  Term item;
};

struct ProcessItem {
  Term name;
  // None if Clause does not keep what is asked for.
  Term (*read)(const Inspection&);
  bool reads_frames = false;  // which must be saved first
};

// Of any term. Null unless it is an item.
const ProcessItem* find_process_item(Term item);

// hibernation.cpp: whether it has dropped its stack, and not woken since.
bool is_in_deep_hibernation(const Process& process);

}  // namespace clause
