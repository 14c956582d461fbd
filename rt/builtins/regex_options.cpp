// The options of the module `re`, in PCRE2's terms.
#include "rt/builtins/regex_options.h"

#include "rt/term/bits.h"
#include "rt/term/deep_list.h"
#include "rt/term/iolist.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

struct Setting {
  Term name;
  std::uint32_t value;
};

constexpr Setting kCompileFlags[] = {
    {"unicode"_atom, PCRE2_UTF},
    {"caseless"_atom, PCRE2_CASELESS},
    {"multiline"_atom, PCRE2_MULTILINE},
    {"dotall"_atom, PCRE2_DOTALL},
    {"extended"_atom, PCRE2_EXTENDED},
    {"ucp"_atom, PCRE2_UCP},
    {"dollar_endonly"_atom, PCRE2_DOLLAR_ENDONLY},
    {"firstline"_atom, PCRE2_FIRSTLINE},
    {"no_auto_capture"_atom, PCRE2_NO_AUTO_CAPTURE},
    {"dupnames"_atom, PCRE2_DUPNAMES},
    {"ungreedy"_atom, PCRE2_UNGREEDY},
    {"no_start_optimize"_atom, PCRE2_NO_START_OPTIMIZE},
    {"never_utf"_atom, PCRE2_NEVER_UTF},
};

constexpr Setting kMatchFlags[] = {
    {"notbol"_atom, PCRE2_NOTBOL},
    {"noteol"_atom, PCRE2_NOTEOL},
    {"notempty"_atom, PCRE2_NOTEMPTY},
    {"notempty_atstart"_atom, PCRE2_NOTEMPTY_ATSTART},
};

constexpr Setting kNewlines[] = {
    {"cr"_atom, PCRE2_NEWLINE_CR},           {"lf"_atom, PCRE2_NEWLINE_LF},
    {"crlf"_atom, PCRE2_NEWLINE_CRLF},       {"nul"_atom, PCRE2_NEWLINE_NUL},
    {"anycrlf"_atom, PCRE2_NEWLINE_ANYCRLF}, {"any"_atom, PCRE2_NEWLINE_ANY},
};

// Zero if there is none of that name.
std::uint32_t value_of(std::span<const Setting> settings, Term name) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  return found == settings.end() ? 0 : found->value;
}

std::optional<std::uint32_t> read_count(Term term) {
  if (!term.is_small() || term.as_small() < 0 || term.as_small() > INT32_MAX) return std::nullopt;
  return static_cast<std::uint32_t>(term.as_small());
}

class OptionReader {
 public:
  bool read(Term option) { return option.is_tuple() ? read_tuple(option.as_tuple()) : read_flag(option); }

  RegexOptions finish() {
    // In a global search, as in OTP, a capture option without a type keeps the type of an earlier one.
    if (!last_capture_has_type_ && !options_.match.is_global) options_.capture_type = "index"_atom;
    return options_;
  }

 private:
  bool read_flag(Term name) {
    if (name == "global"_atom) {
      options_.match.is_global = options_.has_run_only_option = true;
    } else if (name == "report_errors"_atom) {
      options_.match.reports_errors = options_.has_run_only_option = true;
    } else if (name == "anchored"_atom) {
      options_.compile.flags |= PCRE2_ANCHORED;
      options_.match.flags |= PCRE2_ANCHORED;
    } else if (name == "bsr_anycrlf"_atom || name == "bsr_unicode"_atom) {
      options_.compile.backslash_r = name == "bsr_unicode"_atom ? PCRE2_BSR_UNICODE : PCRE2_BSR_ANYCRLF;
    } else if (name == "export"_atom) {
      options_.exports = true;
    } else if (const std::uint32_t compile_flag = value_of(kCompileFlags, name)) {
      options_.compile.flags |= compile_flag;
      options_.has_compile_only_option = true;
    } else if (const std::uint32_t match_flag = value_of(kMatchFlags, name)) {
      options_.match.flags |= match_flag;
      options_.has_run_only_option = true;
    } else {
      return false;
    }
    return true;
  }

  bool read_tuple(std::span<const Term> fields) {
    if (fields.size() == 2 && fields[0] == "newline"_atom) {
      options_.compile.newline = static_cast<std::uint16_t>(value_of(kNewlines, fields[1]));
      return options_.compile.newline != 0;
    }
    options_.has_run_only_option = true;
    if ((fields.size() == 2 || fields.size() == 3) && fields[0] == "capture"_atom) {
      options_.capture_values = fields[1];
      last_capture_has_type_ = fields.size() == 3;
      if (last_capture_has_type_) options_.capture_type = fields[2];
      return true;
    }
    const std::optional<std::uint32_t> count = fields.size() == 2 ? read_count(fields[1]) : std::nullopt;
    if (!count) return false;
    if (fields[0] == "offset"_atom) {
      options_.match.offset = *count;
    } else if (fields[0] == "match_limit"_atom) {
      options_.match.match_limit = count;
    } else if (fields[0] == "match_limit_recursion"_atom) {
      options_.match.depth_limit = count;
    } else {
      return false;
    }
    return true;
  }

  RegexOptions options_;
  bool last_capture_has_type_ = false;
};

// A number or a name that the pattern lacks is a group that is never set.
std::optional<regex::Selection::Group> read_group(Term value, const regex::Pattern& pattern) {
  using Group = regex::Selection::Group;
  if (const std::optional<std::uint32_t> number = read_count(value)) return Group{.number = *number};
  if (value.is_atom()) return Group{.name = pattern.find_name(atom_name(value))};
  std::string name;
  if (value.is_nil() || !append_iodata(name, value)) return std::nullopt;
  return Group{.name = pattern.find_name(name)};
}

std::optional<CaptureFormat::Type> read_capture_type(Term name, const regex::Pattern& pattern) {
  using enum CaptureFormat::Type;
  if (name == "index"_atom) return kIndex;
  if (name == "binary"_atom) return kBinary;
  if (name == "list"_atom) return pattern.is_unicode() ? kCharacterList : kByteList;
  return std::nullopt;
}

}  // namespace

std::optional<RegexOptions> read_regex_options(Term list) {
  OptionReader reader;
  for (; list.is_cons(); list = list.tail())
    if (!reader.read(list.head())) return std::nullopt;
  return list.is_nil() ? std::optional(reader.finish()) : std::nullopt;
}

std::optional<CaptureFormat> read_capture(const RegexOptions& options, const regex::Pattern& pattern,
                                          regex::Selection& selection) {
  const std::optional<CaptureFormat::Type> type = read_capture_type(options.capture_type, pattern);
  if (!type) return std::nullopt;
  Term values = options.capture_values;
  CaptureFormat format{.type = *type, .is_global = options.match.is_global};
  format.has_whole_match = values == "all"_atom || values == "first"_atom;
  selection.has_all = values == "all"_atom || values == "all_but_first"_atom;
  if (format.has_whole_match || selection.has_all) return format;

  if (values == "all_names"_atom) {
    for (const regex::GroupName& name : pattern.names()) selection.groups.push_back({.name = &name});
  } else if (values != "none"_atom) {
    for (; values.is_cons(); values = values.tail()) {
      const std::optional<regex::Selection::Group> group = read_group(values.head(), pattern);
      if (!group) return std::nullopt;
      selection.groups.push_back(*group);
    }
    if (!values.is_nil()) return std::nullopt;
  }
  format.is_wanted = !selection.groups.empty();
  return format;
}

bool append_regex_text(std::string& bytes, Term data, bool is_unicode) {
  if (!is_unicode) return append_iodata(bytes, data);
  return for_each_leaf(
      data,
      [&](Term character) {
        if (!character.is_small() || !is_code_point(character.as_small())) return false;
        append_utf8(bytes, static_cast<char32_t>(character.as_small()));
        return true;
      },
      [&](Term bits) {
        bytes.append(BinaryBytes(bits).view());
        return is_binary(bits);
      });
}

}  // namespace clause
