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
  // See Function::slices_until_busy.
  virtual void note_busy(Function& function) = 0;
};

// A remote call goes to `target`: the builtin of that name, else the loaded module's function, else
// the export itself, whose entries load the module or raise undef.
struct Export : Function {
  std::atomic<Function*> target = this;
};

class CodeTable {
 public:
  void set_source(ModuleSource& source) { source_ = &source; }

  ModuleSource& source() const { return *source_; }

  Export& export_of(const Mfa& name);

  // The module, loaded now if need be; null if it cannot be. A module with an on_load function is
  // loaded but not published: the first call to it runs that function.
  const Module* load(Term name);
  void add(const Module& module);
  // Null unless the module is published.
  const Module* find_published(Term name);

  // What a caller of a module that was not published is to do: run its on_load function and report
  // how that went, call again later, or raise undef.
  enum class OnLoad : std::uint8_t { kRun, kWait, kUndefined };
  OnLoad claim_on_load(const Module& module, Process& caller);
  void finish_on_load(const Module& module, bool succeeded);

 private:
  enum class State : std::uint8_t { kAwaitingOnLoad, kPublished, kFailed };
  struct Entry {
    const Module* module;
    State state;
    Term loader = Term::none();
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
