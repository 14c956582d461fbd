#include "drivers/drivers.h"

#include "rt/runtime.h"
#include "rt/term/construct.h"
#include "rt/term/text.h"

namespace clause::drivers {

void install(Runtime& runtime) {
  static std::once_flag once;
  std::call_once(once, [] {
#define CLAUSE_BUILTIN_TOPIC(topic) add_builtins(topic##_builtins());
#include "drivers/topics.def"
#undef CLAUSE_BUILTIN_TOPIC
  });

  // os:cmd/1 expects this of OTP's boot.
  Heap heap;
  runtime.persistent_terms().put(tuple_of(heap, "kernel_os_cmd_shell"_atom, make_string(heap, "/bin/sh")));
}

}  // namespace clause::drivers
