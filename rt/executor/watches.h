// Monitors and aliases. They take no lock but the target's own, since every gen_server:call makes and
// drops one. All of this is for the owner of the watching process.
#pragma once

#include "rt/process/process.h"

namespace clause {

// With a new reference. It does not monitor yet.
Watch& add_watch(Process& watcher, Watch::Alias alias, bool has_priority);

// `item` is a pid, a port or a name. If no such thing is alive, 'DOWN' is sent at once.
// The watch may be gone afterwards.
void start_monitor(Process& watcher, Watch& watch, Term item);

// Each says whether the reference was such.
bool stop_monitor(Process& watcher, Word reference);
bool stop_alias(Process& watcher, Word reference);

bool has_alias(Process& watcher, Word reference);

void drop_all_watches(Process& watcher);

// Whether a letter for an alias or a monitor overtakes other messages.
bool is_priority_letter(Process& watcher, const Letter& letter);

// The message that a letter for an alias or a monitor becomes, or none if that is no longer active.
Term open_watched_letter(Process& watcher, const Letter& letter);

}  // namespace clause
