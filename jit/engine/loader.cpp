#include "jit/engine/loader.h"

#include <unistd.h>

#include "jit/syntax/sources.h"
#include "rt/base/thread.h"

namespace clause::engine {

namespace fs = std::filesystem;

namespace {

// A program may use up its descriptors, and must still be able to load code. So what fails is tried again on
// a thread with a table of descriptors of its own, which holds only the standard three.
auto despite_full_descriptor_table(auto attempt, auto has_succeeded) {
  auto result = attempt();
  if (has_succeeded(result)) return result;
  {
    const Thread thread([&] {
      if (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE) == 0) result = attempt();
    });
  }
  return result;
}

}  // namespace

struct Loader::Request {
  fs::path file;
  syntax::Options options;
  std::string text;
  bool is_expressions = false;
  Statistics::Time start = Statistics::now();

  syntax::Result read() const {
    return is_expressions ? syntax::read_expressions(text, options)
                          : syntax::read_module_text(text, file, options);
  }

  // The include folders count only by the headers that are found in them, which the manifest has.
  Digest entry_name() const {
    cache::ByteWriter out;
    out.plain(cache::build_identity());
    out.text(file.stem().native());
    for (const bool flag : {is_expressions, options.is_program, options.is_library}) out.flag(flag);
    out.each(options.defines, [&](const std::string& define) { out.text(define); });
    return digest_of(text, digest_of(out.take()));
  }

  std::optional<Lowered> lower_again() const {
    const syntax::Result source =
        despite_full_descriptor_table([this] { return syntax::read_module(file, options); },
                                      [](const syntax::Result& result) { return result.module != nullptr; });
    return source.module == nullptr ? std::nullopt : std::optional(lower_module(source, options.is_library));
  }
};

Loader::Loader(const Options& options, CodeTable& code, Compiler& compiler)
    : options_(options),
      code_(code),
      compiler_(compiler),
      store_(options.shapes_code() ? cache::StoreSettings() : options.cache),
      installed_(options.shapes_code() || options.cache.is_installed ? cache::StoreSettings()
                                                                     : installed_cache(options.library)) {}

std::expected<Loader::Request, Loaded> Loader::request_for(const SourceFile& file) const {
  Request request{file.path, library_.reading_options(file)};
  std::expected<std::string, std::string> text = syntax::read_file(request.options.base_folder / file.path);
  if (!text)
    return std::unexpected(Loaded{.diagnostics = syntax::unreadable(file.path, text.error()).diagnostics});
  request.text = std::move(*text);
  return request;
}

std::optional<Loaded> Loader::load_module(Term name) {
  return library_.find_module(atom_name(name)).transform([this](const SourceFile& file) {
    return despite_full_descriptor_table([&] { return load(file); },
                                         [](const Loaded& loaded) { return loaded.module != nullptr; });
  });
}

Loaded Loader::load_file(const fs::path& file) { return load(library_.classify(file)); }

Loaded Loader::load(const SourceFile& file) {
  const std::expected<Request, Loaded> request = request_for(file);
  if (!request) return request.error();
  StoredModule* const cached = find_cached(*request);
  return cached != nullptr ? Loaded{cached} : read(*request);
}

Loaded Loader::load_program(const fs::path& file) {
  std::expected<Request, Loaded> request = request_for(library_.classify(file));
  if (!request) return request.error();
  // A file that was cached as a module, and exports main/1, reads the same as a program.
  if (StoredModule* const module = find_cached(*request); module != nullptr && exports_main(*module))
    return {module};
  request->options.is_program = true;
  StoredModule* const cached = find_cached(*request);
  return cached != nullptr ? Loaded{cached} : read(*request);
}

Loaded Loader::load_expressions(std::string_view text) {
  const Request request{"-e", library_.reading_options(SourceFile()), std::string(text), true};
  StoredModule* const cached = find_cached(request);
  return cached != nullptr ? Loaded{cached} : read(request);
}

Loaded Loader::adopt(syntax::Result source, bool is_library) {
  return lower(std::move(source), {.is_library = is_library}, Statistics::now());
}

StoredModule* Loader::find_cached(const Request& request) {
  StoredModule* const installed = request.options.is_library ? find_in(installed_, request) : nullptr;
  return installed != nullptr ? installed : find_in(store_, request);
}

StoredModule* Loader::find_in(const cache::Store& store, const Request& request) {
  if (store.settings().folder.empty()) return nullptr;
  cache::Archive archive = store.read(request.entry_name());
  const std::optional<std::string_view> record = archive.find(record_id(Record::kManifest));
  std::optional<Manifest> manifest =
      record ? check_manifest(*record, request.file, request.options) : std::nullopt;
  if (!manifest) return nullptr;
  const Request again{request.file, request.options};
  return keep({.manifest = std::move(*manifest),
               .archive = std::move(archive),
               .is_library = request.options.is_library,
               .is_cached = &store == &store_,
               .lower_again = [again] { return again.lower_again(); }},
              Work::kModuleCached, request.start);
}

Loaded Loader::read(const Request& request) {
  return lower(request.read(),
               {.archive = cache::Archive(request.entry_name(), {}, nullptr),
                .is_library = request.options.is_library,
                .is_cached = !store_.settings().folder.empty()},
               request.start);
}

Loaded Loader::lower(syntax::Result source, StoredModule::Origin origin, Statistics::Time start) {
  if (source.module == nullptr) return {.diagnostics = std::move(source.diagnostics)};
  Lowered lowered = lower_module(source, origin.is_library);
  origin.manifest = std::move(lowered.manifest);
  origin.fresh = std::move(lowered.records);
  StoredModule* const module = keep(std::move(origin), Work::kModuleRead, start);
  check(module != nullptr, "records that were just made can be read");
  if (!options_.dumped_stages.empty()) module->tree = std::move(source.module);
  return {module, std::move(source.diagnostics)};
}

// A module that is loaded twice, as by peek() and then by a call, is one module, since code points into it.
StoredModule* Loader::keep(StoredModule::Origin origin, Work work, Statistics::Time start) {
  const std::pair identity(origin.archive.name(), origin.manifest.key);
  if (const Hold hold(mutex_);
      by_entry_and_key_.contains(identity) && !by_entry_and_key_.at(identity)->is_handed_out) {
    StoredModule* const earlier = by_entry_and_key_.at(identity);
    return by_name_[earlier->name] = earlier;
  }
  std::unique_ptr<StoredModule> module = StoredModule::open(*this, std::move(origin));
  if (module == nullptr) return nullptr;
  module->statistics.add(work, start);
  if (module->is_warm() && !module->is_library()) has_warm_module_ = true;
  const Hold hold(mutex_);
  StoredModule*& kept = by_entry_and_key_[identity];
  if (kept == nullptr || kept->is_handed_out) kept = modules_.emplace_back(std::move(module)).get();
  return by_name_[kept->name] = kept;
}

const StoredModule* Loader::known(Term name) const {
  const Hold hold(mutex_);
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

const StoredModule* Loader::peek(Term name) {
  if (const StoredModule* const module = known(name)) return module;
  const std::optional<SourceFile> file = library_.find_module(atom_name(name));
  const std::expected<Request, Loaded> request = file ? request_for(*file) : std::unexpected(Loaded());
  return request ? find_cached(*request) : nullptr;
}

const cache::KeyedModule* Loader::module_with(Term name, const Digest& key) {
  const StoredModule* const module = peek(name);
  return module != nullptr && module->key == key ? module : nullptr;
}

std::vector<const StoredModule*> Loader::modules() const {
  const Hold hold(mutex_);
  std::vector<const StoredModule*> all;
  all.reserve(modules_.size());
  for (const std::unique_ptr<StoredModule>& module : modules_) all.push_back(module.get());
  return all;
}

std::error_code Loader::save(const StoredModule& module) const {
  const std::optional<cache::Archive> entry = module.take_changed();
  return entry ? store_.write(*entry) : std::error_code();
}

void Loader::note_literals(std::span<const Word> pool, ir::Procedure& procedure) {
  if (pool.empty()) return;
  const auto start = reinterpret_cast<Word>(pool.data());
  const Hold hold(mutex_);
  pools_.emplace(start + pool.size_bytes(), Pool{start, &procedure});
}

std::optional<cache::Directory::Home> Loader::home_of(Term literal) {
  const Hold hold(mutex_);
  const auto found = pools_.upper_bound(literal.word());
  if (found == pools_.end() || literal.word() < found->second.start) return std::nullopt;
  return Home{found->second.procedure, literal.word() - found->second.start};
}

}  // namespace clause::engine
