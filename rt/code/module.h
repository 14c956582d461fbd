// One loaded version of a module, as the runtime sees it. Its terms are literals.
#pragma once

#include <vector>

#include "rt/code/function.h"

namespace clause {

struct NativeRecordDeclaration {
  Term name;
  Term definition;             // see rt/term/native_record.h
  std::vector<Term> defaults;  // for each field in the declared order; none where it has no default
};

struct Module {
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  // The function with this Function::index, or null. Decoding a fun needs it.
  virtual Function* function_at(std::uint32_t index) const = 0;

  Term name = Term::nil();
  std::vector<Function*> functions;  // those with a name in the source
  std::vector<Function*> exports;
  Function* on_load = nullptr;
  Term attributes = Term::nil();   // as module_info(attributes) gives them
  Term source_file = Term::nil();  // a string
  Term md5 = Term::nil();          // a binary of 16 bytes that identifies the source
  std::vector<NativeRecordDeclaration> native_records;
};

}  // namespace clause
