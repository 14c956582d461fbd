// The loaded modules, and what each M:F/A is now.
//
// A module has a current version and at most one old one. Only exports change when it is replaced: local
// calls and funs belong to a version, and optimised code that inlined an export finds that it has another
// target.
//
// Threads: any.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <mutex>
#include <variant>

#include "rt/code/module.h"

namespace clause {

struct Builtin;

// All that the runtime asks of the compiler.
class ModuleSource {
 public:
  virtual ~ModuleSource() = default;
  // Null if there is no such module, or it does not compile. The source keeps the module alive.
  // Each call gives a version of its own.
  virtual Module* find(Term name) = 0;
  // From now on, each of its functions is `entry`.
  virtual void withdraw(const Module& module, PlainEntry entry) = 0;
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

  // The current version, or one that awaits its on_load function, loaded now if there is neither. Null if it
  // cannot be.
  const Module* load(Term name);
  // Each becomes the current version, at once or when its on_load function has succeeded. False, with nothing
  // done, if one would replace a version while there is still an older one.
  bool add(std::span<const Module* const> modules);
  bool add(const Module& module) { return add(std::array{&module}); }

  // Each is null if there is none.
  const Module* find_published(Term name);
  const Module* find_old(Term name);
  std::vector<const Module*> published();

  // Makes the current version the old one. False if there is no current one, or an old one already.
  bool retire(Term name);
  // Forgets the old version. Its funs then raise badfun, unless the current version is the same code.
  void purge(Term name);

  // Gives the on_load function, which `runner` is now to run. Otherwise it gives the process that is running
  // it, or none if there is nothing to run.
  std::variant<Function*, Term> claim_on_load(Term name, Process& runner);
  void finish_on_load(Term name, const Process& runner, bool succeeded);
  // Whether a call into the module must first wait for its on_load function.
  bool awaits_on_load(Term name, const Process& caller);

 private:
  struct Versions {
    const Module* current = nullptr;
    const Module* old = nullptr;
    const Module* pending = nullptr;  // its on_load function has yet to succeed
    Term runner = Term::none();
  };
  struct BuiltinFunction;

  Versions versions_of(Term name);
  void replace_current(Versions& versions, const Module* module);

  ModuleSource* source_ = nullptr;
  // Recursive, since loading a module looks up exports.
  std::recursive_mutex mutex_;
  boost::unordered_flat_map<Term, Versions> modules_;
  boost::unordered_flat_map<Mfa, std::unique_ptr<Export>> exports_;
  std::vector<std::shared_ptr<Function>> builtins_;
};

}  // namespace clause
