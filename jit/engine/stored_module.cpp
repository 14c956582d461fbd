#include "jit/engine/stored_module.h"

#include "jit/cache/codecs.h"
#include "jit/engine/compiler.h"
#include "jit/engine/entries.h"
#include "jit/engine/loader.h"
#include "rt/abi/abi.h"
#include "rt/heap/literals.h"
#include "rt/term/text.h"

namespace clause::engine {

StoredModule::StoredModule(Loader& loader, Origin origin)
    : loader_(loader), compiler_(loader.compiler()), origin_(std::move(origin)) {}

std::unique_ptr<StoredModule> StoredModule::open(Loader& loader, Origin origin) {
  std::unique_ptr<StoredModule> module(new StoredModule(loader, std::move(origin)));
  const std::optional<std::string_view> interface = module->find_unlocked(record_id(Record::kInterface));
  if (!interface) return nullptr;
  cache::ByteReader in(*interface);
  if (!cache::read_atoms(in)) return nullptr;
  module->key = module->origin_.manifest.key;
  module->is_warm_ = module->find_unlocked(record_id(Record::kWarmMark)).has_value();
  module->has_changed_ = module->is_cached() && !module->origin_.fresh.empty();
  module->name_files();
  module->read_procedures(in.text());
  const std::string_view pool = in.text();
  module->read_declarations(pool, in.text());
  return module;
}

void StoredModule::name_files() {
  Heap heap;
  for (const std::string_view file : origin_.manifest.files) {
    // As on OTP, the library's frames name the file alone.
    files.push_back(make_literal(make_string(heap, is_library() ? file.substr(file.rfind('/') + 1) : file)));
  }
  source_file = is_library() ? make_literal(make_string(heap, origin_.manifest.files[0])) : files[0];
}

void StoredModule::read_procedures(std::string_view part) {
  cache::RecordReader in(part, *this, loader_);
  name = in.atom();
  const std::size_t named_count = in.number();
  parts_.resize(in.number());
  procedures_ = std::make_unique<ir::Procedure[]>(parts_.size());
  functions.reserve(named_count);
  for (std::uint32_t index = 0; ir::Procedure& procedure : procedures()) {
    procedure.name = {name, in.atom(), in.index()};
    procedure.kind = in.choice<FunctionKind>();
    procedure.captured_count = in.index();
    procedure.module = this;
    procedure.index = index++;
    set_plain_entry(procedure, enter_first_time);
    if (procedure.index < named_count) functions.push_back(&procedure);
  }
}

void StoredModule::read_declarations(std::string_view pool, std::string_view part) {
  cache::RecordReader in(part, *this, loader_, cache::RecordReader(pool, *this, loader_).read_pool().data());
  in.each_into(exports, [&] { return &in.function(); });
  if (in.flag()) on_load = &in.function();
  md5 = in.term();
  attributes = in.term();
  in.each_into(native_records, [&] {
    NativeRecordDeclaration record{in.atom(), in.term()};
    in.each_into(record.defaults, [&] { return in.term(); });
    return record;
  });
  in.each_into(called_modules_, [&] { return in.atom(); });
}

Function* StoredModule::function_at(std::uint32_t index) const {
  return index < parts_.size() ? &procedures_[index] : nullptr;
}

std::optional<std::string_view> StoredModule::find(cache::RecordId id) const {
  const std::scoped_lock lock(mutex_);
  return find_unlocked(id);
}

std::optional<std::string_view> StoredModule::find_unlocked(cache::RecordId id) const {
  if (const std::optional<std::string_view> record = origin_.archive.find(id)) return record;
  const auto found = origin_.fresh.find(id);
  return found == origin_.fresh.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

void StoredModule::add(cache::RecordId id, std::string record) const {
  const std::scoped_lock lock(mutex_);
  has_changed_ |= origin_.fresh.insert({id, std::move(record)}).second && is_cached();
}

// Under the mutex.
std::string_view StoredModule::require(Record kind, const ir::Procedure& procedure) const {
  const cache::RecordId id = record_id(kind, procedure.index);
  if (const std::optional<std::string_view> record = find(id)) return *record;
  std::optional<Lowered> again = origin_.lower_again();
  if (!again || again->manifest.key != key) {
    runtime_failure("the cached code of " + origin_.manifest.files[0] +
                    " is damaged, and the source has changed since the program started");
  }
  for (auto& [other, record] : again->records) add(other, std::move(record));
  return origin_.fresh.at(id);
}

const Word* StoredModule::literals_of(ir::Procedure& procedure) const {
  const std::scoped_lock lock(mutex_);
  std::optional<const Word*>& literals = parts_[procedure.index].literals;
  if (!literals) {
    const std::span<const Word> pool =
        cache::RecordReader(require(Record::kLiterals, procedure), *this, loader_).read_pool();
    loader_.note_literals(pool, procedure);
    literals = pool.data();
  }
  return *literals;
}

ir::Layout& StoredModule::layout_of(ir::Procedure& procedure) const {
  if (ir::Layout* layout = procedure.layout) return *layout;
  const std::scoped_lock lock(mutex_);
  if (ir::Layout* layout = procedure.layout) return *layout;
  const std::optional<std::string_view> record = find(record_id(Record::kLayout, procedure.index));
  if (!record) return *body_of(procedure).layout;
  cache::RecordReader in(*record, *this, loader_);
  std::unique_ptr<ir::Layout>& layout = parts_[procedure.index].layout;
  layout = cache::read_layout(in, procedure, resume_point);
  procedure.layout = layout.get();
  return *layout;
}

const ir::Body& StoredModule::body_of(ir::Procedure& procedure) const {
  if (const ir::Body* body = procedure.body) return *body;
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<ir::Body>& body = parts_[procedure.index].body;
  if (body != nullptr) return *body;
  cache::RecordReader in(require(Record::kGraph, procedure), *this, loader_, literals_of(procedure));
  body = ir::make_body(procedure, cache::read_graph(in, procedure), resume_point);
  if (const cache::RecordId id = record_id(Record::kLayout, procedure.index); is_cached() && !find(id)) {
    cache::RecordWriter out(*this, &loader_);
    cache::write_layout(out, *body->layout);
    add(id, out.finish_body());
  }
  procedure.layout = body->layout;
  procedure.body = body.get();
  compiler().note_lowered(*body);
  return *body;
}

std::optional<cache::Archive> StoredModule::take_changed() const {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(has_changed_, false)) return std::nullopt;
  cache::Records all = origin_.fresh;
  origin_.archive.copy_to(all);
  return cache::Archive(entry_name(), all);
}

void StoredModule::finish_warming() {
  add(record_id(Record::kWarmMark), {});
  is_warm_ = true;
  for (ir::Procedure& procedure : procedures()) {
    procedure.body = nullptr;
    procedure.layout = nullptr;
    parts_[procedure.index].body.reset();
  }
}

}  // namespace clause::engine
