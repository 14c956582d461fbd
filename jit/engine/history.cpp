#include "jit/engine/history.h"

#include "jit/cache/codecs.h"

namespace clause::engine {
namespace {

constexpr cache::RecordId kUnfinished = 0;

cache::RecordId id_in(const StoredModule& module, cache::RecordId id) {
  return checksum_of({reinterpret_cast<const char*>(module.key.data()), module.key.size()}, id) | 1;
}

void write_owner(cache::ByteWriter& out, const StoredModule& module) {
  out.text(atom_name(module.name));
  out.plain(module.key);
}

// Each record says whose it is, so that it can be dropped once that module has changed.
struct Wrapped {
  explicit Wrapped(std::string_view bytes) {
    cache::ByteReader in(bytes);
    module = in.text();
    key = in.plain<Digest>();
    id = in.number();
    record = in.text();
  }

  std::string_view module;
  Digest key{};
  cache::RecordId id;
  std::string_view record;
};

void put(cache::Records& records, const StoredModule& module, cache::RecordId id, std::string_view record) {
  cache::ByteWriter out;
  write_owner(out, module);
  out.number(id);
  out.text(record);
  records[id_in(module, id)] = out.take();
}

bool has_run(const ir::Layout& layout) {
  return std::ranges::any_of(layout.block_counts, [](const auto& count) { return count.get() != 0; });
}

}  // namespace

void History::open(std::string_view program) {
  if (is_open_ || loader_.store().settings().folder.empty()) return;
  cache::ByteWriter out;
  out.plain(cache::build_identity());
  out.plain(cache::processor_identity());
  out.text(program);
  archive_ = loader_.store().read(digest_of(out.take()));
  is_open_ = true;
}

std::optional<std::string_view> History::find(const StoredModule& module, cache::RecordId id) const {
  if (!is_open_) return std::nullopt;
  const std::optional<std::string_view> bytes = archive_.find(id_in(module, id));
  if (!bytes) return std::nullopt;
  const Wrapped wrapped(*bytes);
  return wrapped.key == module.key && wrapped.id == id ? std::optional(wrapped.record) : std::nullopt;
}

std::optional<std::string_view> History::find_code(const ir::Entrance& entrance) const {
  return find(module_of(*entrance.procedure), record_id(Record::kSpeculative, entrance));
}

void History::add_code(const ir::Entrance& entrance, std::string_view record) {
  const Hold hold(mutex_);
  put(added_, module_of(*entrance.procedure), record_id(Record::kSpeculative, entrance), record);
  has_changed_ = true;
}

void History::recall_profile(ir::Procedure& procedure) {
  const StoredModule& module = module_of(procedure);
  const std::optional<std::string_view> record = find(module, record_id(Record::kProfile, procedure.index));
  if (!record) return;
  // Held throughout, so that nobody optimises with half of it.
  const Hold hold(mutex_);
  if (!recalled_.insert(&procedure).second) return;
  if (std::optional<cache::RecordReader> in = cache::RecordReader::open(*record, module, loader_))
    cache::merge_profile(*in, module.layout_of(procedure));
}

std::vector<ir::Entrance*> History::find_unfinished() {
  std::vector<ir::Entrance*> entrances;
  const std::optional<std::string_view> record = archive_.find(kUnfinished);
  if (!record) return entrances;
  cache::ByteReader in(*record);
  in.each([&] {
    const Term name = intern_atom(in.text());
    const auto key = in.plain<Digest>();
    const std::array numbers = {in.index(), in.index(), in.index()};
    const cache::KeyedModule* const module = name.is_none() ? nullptr : loader_.module_with(name, key);
    if (module == nullptr) return;
    auto& procedure = static_cast<ir::Procedure&>(*module->function_at(numbers[0]));
    ir::Entrance& entrance =
        numbers[1] == 0 ? procedure.entrance : module->layout_of(procedure).points[numbers[1] - 1].entrance;
    entrance.uses.set(numbers[2]);
    entrances.push_back(&entrance);
  });
  const Hold hold(mutex_);
  has_changed_ = true;
  return entrances;
}

void History::add_profiles(cache::Records& records) {
  for (const StoredModule* module : loader_.modules()) {
    for (ir::Procedure& procedure : module->procedures()) {
      const ir::Layout* const layout = procedure.layout;
      if (layout == nullptr || !has_run(*layout)) continue;
      recall_profile(procedure);
      cache::RecordWriter out(*module, &loader_);
      cache::write_profile(out, *layout);
      put(records, *module, record_id(Record::kProfile, procedure.index), out.finish());
    }
  }
}

bool History::is_outdated(std::string_view bytes) const {
  const Wrapped wrapped(bytes);
  std::vector<std::pair<std::string_view, Digest>> modules = cache::dependencies_of(wrapped.record);
  modules.emplace_back(wrapped.module, wrapped.key);
  return std::ranges::any_of(modules, [this](const auto& named) {
    const StoredModule* const module = loader_.known(find_atom(named.first));
    return module != nullptr && module->key != named.second;
  });
}

void History::save(std::span<ir::Entrance* const> unfinished) {
  cache::Records records;
  {
    const Hold hold(mutex_);
    if (!is_open_ || (!std::exchange(has_changed_, false) && unfinished.empty())) return;
    records = added_;
  }
  add_profiles(records);
  archive_.copy_to(records);
  records.erase(kUnfinished);
  std::erase_if(records, [this](const auto& entry) { return is_outdated(entry.second); });

  if (!unfinished.empty()) {
    cache::ByteWriter out;
    out.each(unfinished, [&](const ir::Entrance* entrance) {
      write_owner(out, module_of(*entrance->procedure));
      for (const std::uint32_t number :
           {entrance->procedure->index, entrance_number(*entrance), entrance->uses.get()})
        out.number(number);
    });
    records[kUnfinished] = out.take();
  }
  std::ignore = loader_.store().write(cache::Archive(archive_.name(), records));
}

}  // namespace clause::engine
