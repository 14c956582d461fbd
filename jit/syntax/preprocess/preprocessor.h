// Obeys a module's directives, and gives its other forms with their macros expanded.
// It reports its own errors, and passes over the forms that have them.
#pragma once

#include "jit/syntax/parse/parser.h"
#include "jit/syntax/preprocess/macros.h"
#include "jit/syntax/scan/scanner.h"

namespace clause::syntax {

class Preprocessor {
 public:
  // Starts on the unit's first text. `parser` reads the arguments of -if, -error and -warning.
  Preprocessor(Unit& unit, Parser& parser);

  // Valid until the next call. Empty after the last.
  Tokens next_form();

  // These cover what has been read to its end.
  std::uint64_t line_count() const { return line_count_; }
  ast::Location end_location() const { return end_location_; }
  // Whether any form had the outline of an attribute or a function, however broken.
  bool has_seen_erlang() const { return has_seen_erlang_; }

 private:
  // An open -if, -ifdef or -ifndef.
  struct Conditional {
    enum class State : std::uint8_t { kReading, kSeekingBranch, kSkippingRest };

    Term directive;
    State state;
    bool has_else = false;
  };

  struct OpenFile {
    std::filesystem::path path;
    Scanner scanner;
    std::vector<Conditional> conditionals;
  };

  void define_from_option(std::string_view option);
  void open(std::uint32_t file, std::filesystem::path path);
  void close();
  bool is_skipping() const;
  Tokens handle_form();
  Tokens expand(Tokens tokens);
  void note_attribute(Tokens form);

  // Each of these gets the tokens from the directive's name on.
  bool obey_conditional(Tokens directive);
  void open_conditional(Tokens directive);
  void switch_branch(Tokens directive);
  bool is_branch_taken(Tokens directive);

  bool obey_directive(Tokens directive);
  void define(Tokens directive);
  void include(Tokens directive);
  void rename_file(Tokens directive);
  void switch_feature(Tokens directive);
  void report(Tokens directive);

  Unit& unit_;
  Parser& parser_;
  Macros macros_;
  std::vector<OpenFile> files_;
  ScannedForm form_;
  bool may_switch_features_ = true;
  bool has_seen_erlang_ = false;
  std::uint64_t line_count_ = 0;
  ast::Location end_location_;
};

}  // namespace clause::syntax
