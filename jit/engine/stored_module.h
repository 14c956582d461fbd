// A module that runs from its records. A procedure's literals, layout and IR are each loaded at first need.
// Threads: any.
#pragma once

#include <mutex>

#include "jit/cache/record.h"
#include "jit/engine/module_entry.h"
#include "jit/engine/statistics.h"

namespace clause::engine {

class Compiler;
class Loader;

class StoredModule final : public cache::KeyedModule {
 public:
  struct Origin {
    Manifest manifest;
    // Its records are in either. The archive's name is that of its entry.
    cache::Archive archive;
    cache::Records fresh;
    bool is_library = false;
    // Whether what is compiled is to be saved.
    bool is_cached = false;
    // Reads the source again, for when a record of an installed entry proves to be damaged.
    std::function<std::optional<Lowered>()> lower_again;
  };

  // Null if the interface is damaged, or one of its atoms has another word in this run.
  static std::unique_ptr<StoredModule> open(Loader& loader, Origin origin);

  Compiler& compiler() const { return compiler_; }
  bool is_library() const { return origin_.is_library; }
  std::span<ir::Procedure> procedures() const { return {procedures_.get(), parts_.size()}; }
  // Those that its remote calls and funs name.
  std::span<const Term> called_modules() const { return called_modules_; }

  Function* function_at(std::uint32_t index) const override;
  const Word* literals_of(ir::Procedure& procedure) const override;
  ir::Layout& layout_of(ir::Procedure& procedure) const override;
  const ir::Body& body_of(ir::Procedure& procedure) const;

  // What is found stays valid.
  std::optional<std::string_view> find(cache::RecordId id) const;
  // Whether add() is of any use.
  bool is_cached() const { return origin_.is_cached; }
  void add(cache::RecordId id, std::string record) const;
  // The whole entry, if it has changed since it was read or last taken.
  std::optional<cache::Archive> take_changed() const;
  const Digest& entry_name() const { return origin_.archive.name(); }

  bool is_warm() const { return is_warm_; }
  // Nothing is compiling it now, and none of its code will run.
  void finish_warming();

  // The runtime has it as a version, so loading the same source again must make another.
  std::atomic<bool> is_handed_out = false;
  // It has been purged, and its functions' entries are not to change again.
  mutable std::atomic<bool> is_withdrawn = false;
  mutable Statistics statistics;
  // Only while the compiler's stages are dumped.
  std::unique_ptr<ast::Module> tree;

 private:
  struct Parts {
    std::optional<const Word*> literals;
    std::unique_ptr<ir::Layout> layout;
    std::unique_ptr<ir::Body> body;
  };

  StoredModule(Loader& loader, Origin origin);

  // For open(), which may be under the code table's lock.
  std::optional<std::string_view> find_unlocked(cache::RecordId id) const;
  void name_files();
  void read_procedures(std::string_view part);
  void read_declarations(std::string_view pool, std::string_view part);
  std::string_view require(Record kind, const ir::Procedure& procedure) const;

  Loader& loader_;
  Compiler& compiler_;
  std::unique_ptr<ir::Procedure[]> procedures_;
  std::vector<Term> called_modules_;
  bool is_warm_ = false;

  // Guards the rest. While it is held, no other module's is taken.
  mutable std::recursive_mutex mutex_;
  mutable Origin origin_;
  mutable std::vector<Parts> parts_;
  mutable bool has_changed_ = false;
};

inline const StoredModule& module_of(const Function& procedure) {
  return static_cast<const StoredModule&>(*procedure.module);
}

}  // namespace clause::engine
