#include "jit/engine/module_entry.h"

#include <deque>
#include <unordered_map>

#include "jit/cache/codecs.h"
#include "jit/lower/lower.h"
#include "rt/heap/literals.h"
#include "rt/term/bits.h"
#include "rt/term/construct.h"

namespace clause::engine {
namespace {

// A module that exists only while it is lowered. Nothing in it can be called, and it touches no runtime.
class Draft final : cache::KeyedModule, lower::Linker {
 public:
  Draft(const ast::Module& tree, bool is_library) : tree_(tree), source_{tree, *this, *this, {}, is_library} {
    name = tree.name;
    // Records hold only a file's position, so these need only differ.
    for (std::size_t i = 0; i < tree.files.size(); ++i)
      files.push_back(Term::small(static_cast<std::int64_t>(i)));
    source_.files = files;
    for (const ast::Function& function : tree.functions) add_named(function.name);
    for (const ast::NameArity exported : tree.exports) exports.push_back(&named(exported));
    for (const ast::NameArity generated : lower::generated_functions(tree))
      exports.push_back(&add_named(generated));
  }

  cache::Records lower_all(const Digest& text_digest) {
    md5 = make_binary(heap_, text_digest);
    for (Function* function : functions) {
      for (const auto& graph : lower::lower_function(source_, static_cast<ir::Procedure&>(*function)))
        add(*graph);
    }
    records_[record_id(Record::kInterface)] = describe();
    return std::move(records_);
  }

 private:
  ir::Procedure& add_procedure(ast::NameArity own_name, FunctionKind kind) {
    ir::Procedure& procedure = procedures_.emplace_back();
    procedure.name = {name, own_name.name, own_name.arity};
    procedure.kind = kind;
    procedure.module = this;
    procedure.index = static_cast<std::uint32_t>(procedures_.size() - 1);
    return procedure;
  }

  ir::Procedure& add_named(ast::NameArity own_name) {
    ir::Procedure& procedure = add_procedure(own_name, FunctionKind::kNamed);
    functions.push_back(by_name_[own_name] = &procedure);
    return procedure;
  }

  ir::Procedure& named(ast::NameArity own_name) override { return *by_name_.at(own_name); }

  ir::Procedure& add_inner(ast::NameArity own_name, FunctionKind kind) override {
    return add_procedure(own_name, kind);
  }

  Function& export_of(const Mfa& remote) override {
    Function& function = remotes_[remote];
    function.name = remote;
    function.kind = FunctionKind::kExport;
    called_modules_.insert(remote.module);
    return function;
  }

  Function* function_at(std::uint32_t /*index*/) const override { return nullptr; }
  ir::Layout& layout_of(ir::Procedure& /*procedure*/) const override {
    internal_error("a draft is not loaded");
  }
  const Word* literals_of(ir::Procedure& /*procedure*/) const override {
    internal_error("a draft is not loaded");
  }

  void add(const ir::Graph& graph) {
    cache::RecordWriter out(*this, nullptr);
    cache::write_graph(out, graph);
    records_[record_id(Record::kLiterals, graph.function->index)] = out.finish_pool();
    records_[record_id(Record::kGraph, graph.function->index)] = out.finish_body();
    atoms_.insert(out.atoms().begin(), out.atoms().end());
  }

  void write_declarations(cache::RecordWriter& out) {
    out.each(exports, [&](const Function* function) { out.function(*function); });
    out.flag(!tree_.on_load.name.is_none());
    if (!tree_.on_load.name.is_none()) out.function(named(tree_.on_load));
    out.term(md5);
    ListBuilder list(heap_);
    for (const ast::Attribute& attribute : tree_.attributes)
      list.push(tuple_of(heap_, attribute.name, attribute.value));
    out.term(list.finish());

    for (const auto& [record_name, record] : tree_.records) {
      if (record.is_native) native_records.push_back(lower::declare_native_record(tree_, record));
    }
    out.each(native_records, [&](const NativeRecordDeclaration& record) {
      out.atom(record.name);
      out.term(record.definition);
      out.each(record.defaults, [&](Term value) { out.term(value); });
    });
    std::vector<Term> called(called_modules_.begin(), called_modules_.end());
    std::ranges::sort(called, {}, &Term::word);
    out.each(called, [&](Term module) { out.atom(module); });
  }

  // As StoredModule reads it.
  std::string describe() {
    cache::RecordWriter procedures(*this, nullptr);
    procedures.atom(name);
    procedures.number(functions.size());
    procedures.each(procedures_, [&](const ir::Procedure& procedure) {
      procedures.atom(procedure.name.function);
      procedures.number(procedure.name.arity);
      procedures.choice(procedure.kind);
      procedures.number(procedure.captured_count);
    });
    cache::RecordWriter declarations(*this, nullptr);
    write_declarations(declarations);
    const std::string pool = declarations.finish_pool();

    for (const cache::RecordWriter* part : {&procedures, &declarations})
      atoms_.insert(part->atoms().begin(), part->atoms().end());
    cache::ByteWriter out;
    cache::write_atoms(out, atoms_);
    out.text(procedures.finish_body());
    out.text(pool);
    out.text(declarations.finish_body());
    return out.take();
  }

  const ast::Module& tree_;
  lower::Source source_;
  Heap heap_;
  std::deque<ir::Procedure> procedures_;  // the named ones first
  boost::unordered_flat_map<ast::NameArity, ir::Procedure*> by_name_;
  std::unordered_map<Mfa, Function, boost::hash<Mfa>> remotes_;
  cache::AtomSet called_modules_;
  cache::AtomSet atoms_;
  cache::Records records_;
};

}  // namespace

Lowered lower_module(const syntax::Result& source, bool is_library) {
  Lowered lowered{.manifest = {.files = source.module->files},
                  .records = Draft(*source.module, is_library).lower_all(source.digest)};
  for (const auto& [id, record] : lowered.records)
    lowered.manifest.key = digest_of(record, lowered.manifest.key);
  lowered.records[record_id(Record::kManifest)] = write_manifest(lowered.manifest, source.provenance);
  return lowered;
}

}  // namespace clause::engine
