// One loaded version of a module, as the runtime sees it. Its terms are literals.
#pragma once

#include <algorithm>
#include <vector>

#include "rt/code/function.h"
#include "rt/term/atom.h"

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

  // Null if there is none.
  Function* find_export(const Mfa& wanted) const {
    const auto found = std::ranges::find(exports, wanted, &Function::name);
    return found == exports.end() ? nullptr : *found;
  }

  Term name = Term::nil();
  std::vector<Function*> functions;  // those with a name in the source
  std::vector<Function*> exports;
  Function* on_load = nullptr;
  Term attributes = Term::nil();   // as module_info(attributes) gives them
  Term source_file = Term::nil();  // a string
  Term md5 = Term::nil();          // a binary of 16 bytes that identifies the source
  std::vector<NativeRecordDeclaration> native_records;
};

inline bool exports_main(const Module& module) {
  return module.find_export({module.name, "main"_atom, 1}) != nullptr;
}

}  // namespace clause
