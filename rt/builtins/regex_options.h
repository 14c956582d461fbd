// Reading the arguments of the module `re`: option lists, capture specifications and texts.
#pragma once

#include "rt/regex/search.h"
#include "rt/term/atom.h"

namespace clause {

struct RegexOptions {
  regex::CompileOptions compile;
  regex::MatchOptions match;
  Term capture_values = "all"_atom;
  Term capture_type = "index"_atom;
  bool exports = false;
  bool has_compile_only_option = false;
  bool has_run_only_option = false;
};

// Of compile/2 and run/3 alike. Nothing, if one is unknown. The capture option is not looked into.
std::optional<RegexOptions> read_regex_options(Term list);

// What a match is to give.
struct CaptureFormat {
  enum class Type : std::uint8_t { kIndex, kBinary, kByteList, kCharacterList };

  Type type = Type::kIndex;
  bool is_wanted = true;  // or else only the atom `match` is
  bool has_whole_match = false;
  bool is_global = false;
};

// Also fills `selection`. Nothing, if the capture option is bad.
std::optional<CaptureFormat> read_capture(const RegexOptions& options, const regex::Pattern& pattern,
                                          regex::Selection& selection);

// Appends I/O data, or character data as UTF-8 if `is_unicode`. False if the term is not that.
// What its binaries hold is not checked.
bool append_regex_text(std::string& bytes, Term data, bool is_unicode);

}  // namespace clause
