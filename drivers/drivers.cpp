#include "drivers/drivers.h"

#include "rt/heap/literals.h"
#include "rt/runtime.h"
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
  Runtime::PersistentTerms& terms = runtime.persistent_terms();
  static const Term shell = make_literal(make_string(terms.heap, "/bin/sh"));
  terms.table.put(terms.heap, "kernel_os_cmd_shell"_atom, shell);
}

}  // namespace clause::drivers
