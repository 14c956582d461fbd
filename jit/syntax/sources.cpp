#include "jit/syntax/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "jit/syntax/limits.h"
#include "jit/syntax/text.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause::syntax {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view skip_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

// What follows "coding:" or "coding =" in this line's comment, in lower case.
std::optional<std::string> declared_encoding(std::string_view line) {
  constexpr std::string_view kWord = "coding";
  for (std::size_t at = line.find(kWord, line.find('%')); at != std::string_view::npos;
       at = line.find(kWord, at + 1)) {
    const std::string_view rest = skip_spaces(line.substr(at + kWord.size()));
    if (!rest.starts_with(':') && !rest.starts_with('=')) continue;
    std::string name;
    for (const unsigned char byte : skip_spaces(rest.substr(1))) {
      if (std::isalnum(byte) == 0 && byte != '-') break;
      name.push_back(static_cast<char>(std::tolower(byte)));
    }
    return name;
  }
  return std::nullopt;
}

// The comment must be in the first two lines, not counting an escript's #! line.
bool declares_latin1(std::string_view text) {
  for (int lines = text.starts_with("#!") ? 3 : 2; lines > 0; --lines) {
    if (const auto name = declared_encoding(take_line(text)))
      return *name == "latin-1" || name->starts_with("latin-1-");
  }
  return false;
}

std::string to_source_text(std::string bytes) {
  if (bytes.starts_with(kByteOrderMark)) return bytes.substr(kByteOrderMark.size());
  if (declares_latin1(bytes)) return latin1_to_utf8(bytes);
  return bytes;
}

std::string_view valid_utf8_prefix(std::string_view text) {
  std::size_t size = 0;
  while (true) {
    size += ascii_prefix_size(text.substr(size));
    const std::size_t next = decode_utf8(text.substr(size)).size;
    if (next == 0) return text.substr(0, size);
    size += next;
  }
}

}  // namespace

std::expected<std::string, std::string> read_file(const std::filesystem::path& path) {
  const auto failure = [] { return std::unexpected(std::generic_category().message(errno)); };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) return failure();

  // A pipe or a device has no size, and is read in steps.
  constexpr std::size_t kStepBytes = std::size_t{1} << 16;
  std::error_code has_no_size;
  const std::size_t size = std::filesystem::file_size(path, has_no_size);
  const std::size_t step = has_no_size ? kStepBytes : size + 1;
  std::string bytes;
  while (std::feof(file.get()) == 0) {
    const std::size_t filled = bytes.size();
    if (filled + step > kMaxSourceBytes)
      return std::unexpected(fmt::format("it is larger than {} MB", kMaxSourceBytes >> 20));
    bytes.resize_and_overwrite(filled + step, [&](char* data, std::size_t /*size*/) {
      return filled + std::fread(data + filled, 1, step, file.get());
    });
    if (std::ferror(file.get()) != 0) return failure();
  }
  return bytes;
}

std::uint32_t Sources::add(std::string name, std::string bytes, std::optional<ast::Location> included_at) {
  size_bytes_ += bytes.size();
  texts_.push_back({.bytes = to_source_text(std::move(bytes))});
  if (included_at) texts_.back().included_at = reading_order(*included_at);
  provenance.file_texts.push_back(static_cast<std::uint32_t>(texts_.size() - 1));
  return add_file(std::move(name), {texts_.size() - 1, 0});
}

std::uint32_t Sources::rename(ast::Location directive, std::string name, std::uint32_t line) {
  provenance.file_texts.push_back(Provenance::kRenamed);
  return add_file(std::move(name), {files_[directive.file].text, line - line_in_text(directive)});
}

std::uint32_t Sources::add_file(std::string name, File file) {
  module_.files.push_back(std::move(name));
  files_.push_back(file);
  return static_cast<std::uint32_t>(files_.size() - 1);
}

std::optional<ast::Location> Sources::find_invalid_byte(std::uint32_t file) const {
  const std::string_view valid = valid_utf8_prefix(text(file));
  if (valid.size() == text(file).size()) return std::nullopt;
  const std::string_view last_line = valid.substr(valid.rfind('\n') + 1);
  return ast::Location{file, static_cast<std::uint32_t>(std::ranges::count(valid, '\n') + 1),
                       static_cast<std::uint32_t>(to_characters(last_line).size() + 1)};
}

bool Sources::is_in_main_file(ast::Location location) const {
  return module_.files[location.file] == module_.files.front();
}

std::string_view Sources::line_at(ast::Location location) {
  Text& text = texts_[files_[location.file].text];
  if (text.line_starts.empty()) {
    for (std::string_view rest = text.bytes; !rest.empty(); take_line(rest))
      text.line_starts.push_back(text.bytes.size() - rest.size());
  }
  const std::size_t index = line_in_text(location) - 1;
  if (index >= text.line_starts.size()) return {};
  std::string_view rest = std::string_view(text.bytes).substr(text.line_starts[index]);
  std::string_view line = take_line(rest);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return valid_utf8_prefix(line);
}

std::vector<std::uint32_t> Sources::reading_order(ast::Location location) const {
  std::vector<std::uint32_t> order = texts_[files_[location.file].text].included_at;
  order.insert(order.end(), {line_in_text(location), location.column});
  return order;
}

Digest Sources::digest() const {
  Digest all{};
  for (const Text& text : texts_) all = digest_of(text.bytes, all);
  return all;
}

}  // namespace clause::syntax
