#include "jit/engine/manifest.h"

#include "jit/cache/bytes.h"
#include "jit/syntax/preprocess/include_path.h"
#include "jit/syntax/sources.h"

namespace clause::engine {

std::string write_manifest(const Manifest& manifest, const syntax::Provenance& provenance) {
  cache::ByteWriter out;
  out.plain(manifest.key);
  out.each(provenance.inclusions, [&](const syntax::Inclusion& inclusion) {
    out.text(inclusion.name);
    out.flag(inclusion.is_library);
    out.number(inclusion.including_text);
    out.plain(inclusion.digest);
  });
  std::uint32_t file = 0;
  out.each(provenance.file_texts, [&](std::uint32_t text) {
    out.number(text);
    const bool is_fixed = text == syntax::Provenance::kRenamed || provenance.named_files.contains(file);
    out.flag(is_fixed);
    if (is_fixed) out.text(manifest.files[file]);
    ++file;
  });
  return out.take();
}

std::optional<Manifest> check_manifest(std::string_view record, const std::filesystem::path& file,
                                       const syntax::Options& options) {
  cache::ByteReader in(record);
  Manifest manifest{in.plain<Digest>()};
  std::vector<std::filesystem::path> texts = {file};
  for (std::size_t left = in.number(); left != 0; --left) {
    const syntax::IncludeRequest request{std::string(in.text()), in.flag(), texts[in.number()], file};
    const std::optional<std::filesystem::path> header = syntax::find_include(request, options);
    if (!header) return std::nullopt;
    const auto bytes = syntax::read_file(options.base_folder / *header);
    if (!bytes || digest_of(*bytes) != in.plain<Digest>()) return std::nullopt;
    texts.push_back(*header);
  }
  for (std::size_t left = in.number(); left != 0; --left) {
    const std::uint32_t text = in.index();
    const std::optional<std::string_view> fixed = in.flag() ? std::optional(in.text()) : std::nullopt;
    const bool is_renamed = text == syntax::Provenance::kRenamed;
    if (fixed && !is_renamed && texts[text].native() != *fixed) return std::nullopt;
    manifest.files.emplace_back(fixed ? *fixed : texts[text].native());
  }
  return manifest;
}

}  // namespace clause::engine
