// The texts that make up one module, and the way back from a Location to a line of them.
//
// Every -include and every -file starts a new entry of Module::files, so a Location's file index
// tells both which text it is in and how that text's lines were renumbered.
#pragma once

#include <array>
#include <deque>
#include <expected>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "jit/syntax/front_end.h"

namespace clause::syntax {

// A file's bytes, or why they cannot be read.
std::expected<std::string, std::string> read_file(const std::filesystem::path& path);

class Sources {
 public:
  explicit Sources(ast::Module& module) : module_(module) {}

  // Converts to UTF-8, and drops a byte order mark. Gives the file's index.
  std::uint32_t add(std::string name, std::string bytes, std::optional<ast::Location> included_at);
  // The rest of the text that holds `directive` gets this name, and the directive's line this number.
  std::uint32_t rename(ast::Location directive, std::string name, std::uint32_t line);

  // A NUL follows it.
  std::string_view text(std::uint32_t file) const { return texts_[files_[file].text].bytes; }
  // Where the text stops being UTF-8. Only a text without such a place may be scanned.
  std::optional<ast::Location> find_invalid_byte(std::uint32_t file) const;
  // Whether this is in the module's own file, under its own name.
  bool is_in_main_file(ast::Location location) const;

  // Without its line end.
  std::string_view line_at(ast::Location location);
  // Sorts as the place would stand if each header were pasted in.
  std::vector<std::uint32_t> reading_order(ast::Location location) const;

  std::size_t size_bytes() const { return size_bytes_; }
  std::size_t text_count() const { return texts_.size(); }
  std::uint32_t text_of(std::uint32_t file) const { return static_cast<std::uint32_t>(files_[file].text); }
  Digest digest() const;

  Provenance provenance;

 private:
  struct Text {
    std::string bytes;
    std::vector<std::uint32_t> included_at;  // the reading order of its -include
    std::vector<std::size_t> line_starts;    // filled in at the first diagnostic
  };
  struct File {
    std::size_t text;
    std::uint32_t line_shift;  // what -file added to each line's number, modulo 2^32
  };

  std::uint32_t add_file(std::string name, File file);
  std::uint32_t line_in_text(ast::Location location) const {
    return location.line - files_[location.file].line_shift;
  }

  ast::Module& module_;
  std::deque<Text> texts_;
  std::vector<File> files_;
  std::size_t size_bytes_ = 0;
};

}  // namespace clause::syntax
