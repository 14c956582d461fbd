// From source text to a checked module: scan, preprocess, parse, check.
// Threads: any number of calls may run at once.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jit/syntax/module.h"
#include "rt/base/digest.h"

namespace clause::syntax {

struct Diagnostic {
  enum class Severity : std::uint8_t { kWarning, kError };

  Severity severity;
  std::string file;
  std::uint32_t line;  // 0 if it concerns the whole file
  std::uint32_t column;
  std::string message;
  std::string source_line;

  // "file:line:column: message", then the source line with a caret. Ends with a newline.
  std::string render() const;
};

struct Options {
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> defines;  // NAME or NAME=VALUE, as for erlc -D
  // An application's folder, for -include_lib.
  std::function<std::optional<std::filesystem::path>(std::string_view application)> find_application;
  // The file is the program: it may be an escript, which needs no -module or -export.
  bool is_program = false;
  // As if OTP's build had read it: ?FILE names no folder, and the working folder is not searched.
  bool is_library = false;
  bool wants_warnings = false;
  // Where relative paths start, if not in the current folder. Diagnostics and traces leave it out.
  std::filesystem::path base_folder;
};

// A header that was read. Texts are numbered in the order read, from 0 for the module's own.
struct Inclusion {
  std::string name;  // as written
  bool is_library;   // -include_lib
  std::uint32_t including_text;
  Digest digest;
};

// All that shaped a module, but for its own text and the options.
struct Provenance {
  static constexpr std::uint32_t kRenamed = ~std::uint32_t{0};

  std::vector<Inclusion> inclusions;
  // For each of the module's files, the text whose path it is, or kRenamed if -file gave the name.
  std::vector<std::uint32_t> file_texts;
  // The files whose names ?FILE has put in the code.
  std::set<std::uint32_t> named_files;
};

struct Result {
  std::unique_ptr<ast::Module> module;  // null if there is an error
  std::vector<Diagnostic> diagnostics;  // in the order of the source
  std::uint64_t line_count = 0;         // with the headers
  Digest digest;                        // of all the text that was read
  Provenance provenance;
};

// The diagnostic of a file that read_file() has refused.
Result unreadable(const std::filesystem::path& file, std::string_view cause);

Result read_module(const std::filesystem::path& file, const Options& options);

// The same for text in memory. `file` names it in diagnostics and places its includes.
Result read_module_text(std::string_view text, const std::filesystem::path& file, const Options& options);

// The module clause_eval, whose one export eval/0 has these expressions as its body. The final
// dot may be left out.
Result read_expressions(std::string_view text, const Options& options);

// The functions as Erlang source, with macros expanded and every operation in parentheses.
std::string print_function(const ast::Module& module, const ast::Function& function);

}  // namespace clause::syntax
