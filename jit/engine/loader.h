// From source files to modules, by way of the cache.
//
// An entry is named by its source's text and options, so finding it takes one hash of that text and of each
// header. Dates and sizes are never trusted. The library's entries are looked for in the installation first.
//
// Threads: any. No lock is held while a module is read.
#pragma once

#include <map>

#include "jit/cache/store.h"
#include "jit/engine/library.h"
#include "jit/engine/stored_module.h"
#include "rt/base/locks.h"
#include "rt/code/code_table.h"

namespace clause::engine {

struct Loaded {
  StoredModule* module = nullptr;  // null if there is an error
  std::vector<syntax::Diagnostic> diagnostics;
};

class Loader final : public cache::Directory {
 public:
  Loader(const Options& options, CodeTable& code, Compiler& compiler);

  Library& library() { return library_; }
  Compiler& compiler() const { return compiler_; }
  const cache::Store& store() const { return store_; }

  // Nothing, if no folder on the path has it.
  std::optional<Loaded> load_module(Term name);
  Loaded load_file(const std::filesystem::path& file);
  // It may be an escript.
  Loaded load_program(const std::filesystem::path& file);
  Loaded load_expressions(std::string_view text);
  // A source that is already read, and that the cache is not to keep.
  Loaded adopt(syntax::Result source, bool is_library);

  // The module that a call to this name would reach, if that is loaded or cached. The runtime is not told of
  // it.
  const StoredModule* peek(Term name);
  // Of those that are loaded or were peeked at. Null if there is none.
  const StoredModule* known(Term name) const;
  std::vector<const StoredModule*> modules() const;
  // Whether any of the user's has been warmed.
  bool has_warm_module() const { return has_warm_module_; }

  // Writes its entry, if that has changed.
  std::error_code save(const StoredModule& module) const;

  Function& export_of(const Mfa& name) override { return code_.export_of(name); }
  const cache::KeyedModule* module_with(Term name, const Digest& key) override;
  std::optional<Home> home_of(Term literal) override;
  void note_literals(std::span<const Word> pool, ir::Procedure& procedure);

 private:
  struct Request;
  struct Pool {
    Word start;
    ir::Procedure* procedure;
  };

  std::expected<Request, Loaded> request_for(const SourceFile& file) const;
  Loaded load(const SourceFile& file);
  StoredModule* find_cached(const Request& request);
  StoredModule* find_in(const cache::Store& store, const Request& request);
  Loaded read(const Request& request);
  Loaded lower(syntax::Result source, StoredModule::Origin origin, Statistics::Time start);
  StoredModule* keep(StoredModule::Origin origin, Work work, Statistics::Time start);

  const Options& options_;
  CodeTable& code_;
  Compiler& compiler_;
  Library library_{options_};
  cache::Store store_;
  cache::Store installed_;
  std::atomic<bool> has_warm_module_ = false;

  mutable Mutex mutex_;
  std::vector<std::unique_ptr<StoredModule>> modules_ CLAUSE_GUARDED_BY(mutex_);
  boost::unordered_flat_map<Term, StoredModule*> by_name_ CLAUSE_GUARDED_BY(mutex_);
  boost::unordered_flat_map<std::pair<Digest, Digest>, StoredModule*> by_entry_and_key_
      CLAUSE_GUARDED_BY(mutex_);
  std::map<Word, Pool> pools_ CLAUSE_GUARDED_BY(mutex_);  // by their ends
};

}  // namespace clause::engine
