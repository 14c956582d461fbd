// What the builtins on names and those on open files share.
#pragma once

#include <sys/stat.h>

#include "rt/builtins/caller.h"
#include "rt/term/construct.h"

namespace clause::drivers {

// {ok, #file_info{}}, with its times in POSIX seconds.
Term make_file_info(Heap& heap, const struct stat& status, bool can_read, bool can_write);

inline Term ok_with(Heap& heap, Term value) { return tuple_of(heap, "ok"_atom, value); }
// The module `file` returns this, and does not raise it.
inline Term bad_argument(Caller& caller) { return tuple_of(caller.heap, "error"_atom, "badarg"_atom); }

}  // namespace clause::drivers
