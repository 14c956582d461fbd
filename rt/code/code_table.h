// The loaded modules, and what each M:F/A is now.
//
// Threads: any.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <mutex>

#include "rt/code/module.h"

namespace clause {

struct Builtin;

// All that the runtime asks of the compiler.
class ModuleSource {
 public:
  virtual ~ModuleSource() = default;
  // Null if there is no such module, or it does not compile. The source keeps the module alive.
  virtual Module* find(Term name) = 0;
};

// A remote call goes to `target`: the builtin of that name, else the loaded module's function, else
// the export itself, whose entries load the module or raise undef.
struct Export : Function {
  std::atomic<Function*> target = this;
};

class CodeTable {
 public:
  void set_source(ModuleSource& source) { source_ = &source; }

  Export& export_of(const Mfa& name);

  // The module, loaded now if need be; null if it cannot be. A module with an on_load function is
  // loaded but not published: the first call to it runs that function.
  const Module* load(Term name);
  void add(const Module& module);
  // Null unless the module is published.
  const Module* find_published(Term name);

  // True for the one caller that is to run the module's on_load function, and report how it went.
  bool claim_on_load(const Module& module);
  void finish_on_load(const Module& module, bool succeeded);

 private:
  enum class State : std::uint8_t { kAwaitingOnLoad, kRunningOnLoad, kPublished, kFailed };
  struct Entry {
    const Module* module;
    State state;
  };
  struct BuiltinFunction;

  void publish(const Module& module);

  ModuleSource* source_ = nullptr;
  // Recursive, since loading a module looks up exports.
  std::recursive_mutex mutex_;
  boost::unordered_flat_map<Term, Entry> modules_;
  boost::unordered_flat_map<Mfa, std::unique_ptr<Export>> exports_;
  std::vector<std::shared_ptr<Function>> builtins_;
};

}  // namespace clause
