#include "jit/cache/record.h"

#include "rt/code/code_table.h"

namespace clause::cache {
namespace {

enum class TermForm : std::uint8_t { kNumber, kWord, kInOwnPool, kInProcedure };
// A greater number is an index among the other modules.
enum class FunctionForm : std::uint8_t { kOwn, kExport, kBuiltin, kFirstOther };

void write_name(ByteWriter& out, const Mfa& name) {
  out.plain(name.module.word());
  out.plain(name.function.word());
  out.number(name.arity);
}

Mfa read_name(ByteReader& in) {
  return {Term::from_word(in.plain<Word>()), Term::from_word(in.plain<Word>()), in.index()};
}

}  // namespace

void write_atoms(ByteWriter& out, const AtomSet& atoms) {
  std::vector<Term> sorted(atoms.begin(), atoms.end());
  std::ranges::sort(sorted, {}, &Term::word);
  out.each(sorted, [&](Term atom) {
    out.text(atom_name(atom));
    out.plain(static_cast<std::uint32_t>(atom.word()));  // a collision changes the lowest bits
  });
}

bool read_atoms(ByteReader& in) {
  bool all_fit = true;
  in.each([&] {
    const Term atom = intern_atom(in.text());
    all_fit &= static_cast<std::uint32_t>(atom.word()) == in.plain<std::uint32_t>();
  });
  return all_fit;
}

void RecordWriter::atom(Term atom) {
  atoms_.insert(atom);
  plain(atom.word());
}

void RecordWriter::term(Term term) {
  if (term.is_atom()) {
    choice(TermForm::kWord);
    atom(term);
  } else if (term.is_immediate()) {
    choice(TermForm::kNumber);
    number(term.word());
  } else if (const auto home = directory_ != nullptr ? directory_->home_of(term) : std::nullopt) {
    choice(TermForm::kInProcedure);
    function(*home->procedure);
    number(home->offset);
  } else {
    choice(TermForm::kInOwnPool);
    number(pool_.add(term));
  }
}

void RecordWriter::write_function(ByteWriter& out, const Function& function) {
  if (function.module == nullptr) {
    out.choice(function.kind == FunctionKind::kExport ? FunctionForm::kExport : FunctionForm::kBuiltin);
    atoms_.insert({function.name.module, function.name.function});
    write_name(out, function.name);
    return;
  }
  const KeyedModule* const module = &keyed_module_of(function);
  if (module == &module_) {
    out.choice(FunctionForm::kOwn);
  } else {
    const auto position = static_cast<std::size_t>(std::ranges::find(others_, module) - others_.begin());
    if (position == others_.size()) others_.push_back(module);
    out.number(std::to_underlying(FunctionForm::kFirstOther) + position);
  }
  out.number(function.index);
}

void RecordWriter::function(const Function& function) { write_function(*this, function); }

void RecordWriter::builtin(const Builtin* builtin) {
  flag(builtin != nullptr);
  if (builtin != nullptr) write_name(*this, builtin->name);
}

void RecordWriter::point(const Point& point) {
  function(*point.function);
  number(static_cast<const ir::ResumePoint&>(point).index);
}

void RecordWriter::file(Term file) {
  number(static_cast<std::size_t>(std::ranges::find(module_.files, file) - module_.files.begin()));
}

std::string RecordWriter::finish_pool() {
  ByteWriter out;
  out.each(pool_.functions(), [&](const Function* function) { write_function(out, *function); });
  out.text(pool_.bytes());
  return out.take();
}

std::string RecordWriter::finish() {
  const std::string pool = finish_pool();
  ByteWriter head;
  head.each(others_, [&](const KeyedModule* module) {
    head.text(atom_name(module->name));
    head.plain(module->key);
  });
  write_atoms(head, atoms_);
  return head.take() + pool + take();
}

std::vector<std::pair<std::string_view, Digest>> dependencies_of(std::string_view record) {
  std::vector<std::pair<std::string_view, Digest>> modules;
  ByteReader in(record);
  in.each_into(modules, [&] { return std::pair<std::string_view, Digest>{in.text(), in.plain<Digest>()}; });
  return modules;
}

std::optional<RecordReader> RecordReader::open(std::string_view record, const KeyedModule& module,
                                               Directory& directory) {
  RecordReader in(record, module, directory);
  in.each_into(in.others_, [&] {
    const Term name = intern_atom(in.text());
    const auto key = in.plain<Digest>();
    return name.is_none() ? nullptr : directory.module_with(name, key);
  });
  if (std::ranges::count(in.others_, nullptr) != 0 || !read_atoms(in)) return std::nullopt;
  in.pool_ = in.read_pool().data();
  return in;
}

std::span<const Word> RecordReader::read_pool() {
  std::vector<Function*> functions;
  each_into(functions, [this] { return &function(); });
  return load_pool(text(), functions);
}

Term RecordReader::term() {
  const Word* pool = pool_;
  switch (choice<TermForm>()) {
    case TermForm::kNumber: return Term::from_word(number());
    case TermForm::kWord: return atom();
    case TermForm::kInProcedure: {
      ir::Procedure& home = procedure();
      pool = keyed_module_of(home).literals_of(home);
      break;
    }
    case TermForm::kInOwnPool: break;
  }
  return Term::from_word(reinterpret_cast<Word>(pool) + number());
}

Function& RecordReader::function() {
  const std::size_t form = number();
  if (form == std::to_underlying(FunctionForm::kExport)) return directory_->export_of(read_name(*this));
  if (form == std::to_underlying(FunctionForm::kBuiltin))
    return *static_cast<Export&>(directory_->export_of(read_name(*this))).target;
  const KeyedModule* const module = form == std::to_underlying(FunctionForm::kOwn)
                                        ? module_
                                        : others_[form - std::to_underlying(FunctionForm::kFirstOther)];
  return *module->function_at(index());
}

const Builtin* RecordReader::builtin() { return flag() ? find_builtin(read_name(*this)) : nullptr; }

ir::ResumePoint& RecordReader::point() {
  ir::Procedure& owner = procedure();
  return keyed_module_of(owner).layout_of(owner).points[number()];
}

Term RecordReader::file() {
  const std::size_t position = number();
  return position < module_->files.size() ? module_->files[position] : Term::nil();
}

}  // namespace clause::cache
