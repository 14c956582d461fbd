// Records that refer to things of a run: functions, points, builtins, atoms and literals.
//
//   | other modules, by name and key | atoms | functions of the pool | pool of literals | body |
//
// A record belongs to one module. It is of use only if each other module that it names still has the same
// key, and each atom gets the same word, which it does unless another atom has taken that.
#pragma once

#include "jit/cache/bytes.h"
#include "jit/cache/literals.h"
#include "jit/ir/procedure.h"
#include "rt/base/digest.h"
#include "rt/code/module.h"

namespace clause::cache {

// A module as records know it.
struct KeyedModule : Module {
  // Each loads it if need be.
  virtual ir::Layout& layout_of(ir::Procedure& procedure) const = 0;
  virtual const Word* literals_of(ir::Procedure& procedure) const = 0;

  // Of its IR and its interface, so two modules with one key are the same code.
  Digest key{};
  std::vector<Term> files;  // as traces name them
};

inline const KeyedModule& keyed_module_of(const Function& procedure) {
  return static_cast<const KeyedModule&>(*procedure.module);
}

// What records ask of the run.
class Directory {
 public:
  struct Home {
    ir::Procedure* procedure;
    Word offset;  // from its literals
  };

  virtual ~Directory() = default;
  virtual Function& export_of(const Mfa& name) = 0;
  // Null unless the module that a call to this name would reach has this key.
  virtual const KeyedModule* module_with(Term name, const Digest& key) = 0;
  // Nothing, unless it is among a procedure's literals.
  virtual std::optional<Home> home_of(Term literal) = 0;
};

class RecordWriter : public ByteWriter {
 public:
  // Without a directory, every literal goes in the record's own pool.
  RecordWriter(const KeyedModule& module, Directory* directory) : module_(module), directory_(directory) {}

  void atom(Term atom);
  // For an atom that the record holds in some other way.
  void depend_on(Term atom) { atoms_.insert(atom); }
  // Any word of a term, or a header.
  void term(Term term);
  void function(const Function& function);
  void builtin(const Builtin* builtin);  // may be null
  void point(const Point& point);
  void file(Term file);  // one of the module's, or []

  // For a module's own records. Their atoms are listed once for all, and a procedure's literals are a record
  // of their own, which its IR and its code share.
  const AtomSet& atoms() const { return atoms_; }
  std::string finish_pool();
  std::string finish_body() { return take(); }

  // The whole record.
  std::string finish();

 private:
  void write_function(ByteWriter& out, const Function& function);

  const KeyedModule& module_;
  Directory* directory_;
  std::vector<const KeyedModule*> others_;
  AtomSet atoms_;
  PoolWriter pool_{atoms_};
};

// The names and words of atoms, in a fixed order.
void write_atoms(ByteWriter& out, const AtomSet& atoms);
// Adds them to the atom table. False if one does not get its word.
bool read_atoms(ByteReader& in);

// The modules that a whole record names, with the keys that they had.
std::vector<std::pair<std::string_view, Digest>> dependencies_of(std::string_view record);

class RecordReader : public ByteReader {
 public:
  // Of a body alone. `pool` is what load_pool() gave for its pool.
  RecordReader(std::string_view body, const KeyedModule& module, Directory& directory,
               const Word* pool = nullptr)
      : ByteReader(body), module_(&module), directory_(&directory), pool_(pool) {}
  // Of a whole record. Nothing if it is of no use now.
  static std::optional<RecordReader> open(std::string_view record, const KeyedModule& module,
                                          Directory& directory);

  // Of what finish_pool() gave.
  std::span<const Word> read_pool();

  Term atom() { return Term::from_word(plain<Word>()); }
  Term term();
  Function& function();
  ir::Procedure& procedure() { return static_cast<ir::Procedure&>(function()); }
  const Builtin* builtin();
  ir::ResumePoint& point();
  Term file();

 private:
  const KeyedModule* module_;
  Directory* directory_;
  const Word* pool_;
  std::vector<const KeyedModule*> others_;
};

}  // namespace clause::cache
