// What a module's -compile attributes say. They hold for the whole module, wherever they stand.
#pragma once

#include <bitset>

#include "jit/syntax/forms.h"
#include "jit/syntax/unit.h"

namespace clause::syntax {

enum class Warning : std::uint8_t {
  kUnusedVariable,
  kShadowedVariable,
  kUnusedFunction,
  kUnusedRecord,
  kUnusedType,
  kUnusedImport,
  kExportAll,
  kBuiltinClash,
  kUndefinedField,  // of a native record, where only running the code can tell
  kNoValue,         // likewise
  kCount,
};

class CompileOptions {
 public:
  // Also tells the module what is not auto-imported.
  CompileOptions(Unit& unit, std::span<const Form> forms);

  bool warns_of(Warning warning) const { return warnings_[static_cast<std::size_t>(warning)]; }

  // An option such as {inline, [f/1]} gives one of these for each member of its list.
  struct Listed {
    ast::Location location;
    Term option;
    Term member;
  };

  bool exports_all = false;
  std::optional<ast::Location> exports_tests_at;  // the parse transform eunit_autoexport
  std::vector<Listed> listed;

 private:
  void add_flag(Unit& unit, Term flag, ast::Location location);
  void add_setting(Unit& unit, Term name, Term value, ast::Location location);

  std::bitset<static_cast<std::size_t>(Warning::kCount)> warnings_;
  std::vector<ast::Location> export_all_at_;
};

}  // namespace clause::syntax
