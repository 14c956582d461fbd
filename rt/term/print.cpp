#include "rt/term/print.h"

#include <fmt/core.h>

#include <vector>

#include "rt/term/fun.h"
#include "rt/term/identifier.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "rt/term/number_text.h"
#include "rt/term/text.h"
#include "rt/term/utf8.h"

namespace clause {
namespace {

// The control characters that have an escape of one letter, and those letters.
constexpr std::string_view kEscapedControls = "\b\t\n\v\f\r\x1b\x7f";
constexpr std::string_view kEscapeLetters = "btnvfred";

constexpr bool is_graphic_latin1(std::int64_t c) {
  return (c >= ' ' && c < 0x7F) || (c >= 0xA0 && c <= 0xFF);
}
constexpr bool is_printable(std::int64_t c) {
  return is_graphic_latin1(c) || (c >= '\b' && c <= '\r') || c == 0x1B;
}
constexpr bool is_lowercase(std::uint8_t c) { return (c >= 'a' && c <= 'z') || (c >= 0xDF && c != 0xF7); }
constexpr bool is_uppercase(std::uint8_t c) {
  return (c >= 'A' && c <= 'Z') || (c >= 0xC0 && c <= 0xDE && c != 0xD7);
}
constexpr bool is_name_character(std::uint8_t c) {
  return is_lowercase(c) || is_uppercase(c) || (c >= '0' && c <= '9') || c == '_' || c == '@';
}

bool is_printable_latin1(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](std::uint8_t c) { return is_printable(c); });
}

bool is_printable_list(Term list) {
  while (list.is_cons() && list.head().is_small() && is_printable(list.head().as_small())) list = list.tail();
  return list.is_nil();
}

bool is_reserved_word(std::string_view name) {
  static constexpr std::string_view kWords[] = {
      "after", "and",   "andalso", "band",   "begin",   "bnot", "bor", "bsl",  "bsr", "bxor",
      "case",  "catch", "cond",    "div",    "else",    "end",  "fun", "if",   "let", "maybe",
      "not",   "of",    "or",      "orelse", "receive", "rem",  "try", "when", "xor"};
  return std::ranges::binary_search(kWords, name);
}

bool needs_quotes(std::string_view name) {
  const std::optional<std::string> latin1 = utf8_to_latin1(name);
  return !latin1 || latin1->empty() || !is_lowercase(static_cast<std::uint8_t>(latin1->front())) ||
         !std::ranges::all_of(*latin1, is_name_character) || is_reserved_word(name);
}

class Printer {
 public:
  std::string print(Term term, std::size_t limit_bytes) && {
    steps_.push_back({.term = term});
    while (!steps_.empty() && out_.size() <= limit_bytes) {
      const Step step = steps_.back();
      steps_.pop_back();
      out_ += step.text;
      if (step.is_list_tail) {
        put_list_tail(step.term);
      } else if (!step.term.is_none()) {
        put(step.term);
      }
    }
    if (out_.size() > limit_bytes) cut(limit_bytes);
    return std::move(out_);
  }

 private:
  // What is still to be written: the text, and then the term if there is one.
  struct Step {
    std::string_view text;
    Term term = Term::none();
    bool is_list_tail = false;
  };

  void cut(std::size_t size) {
    while (size > 0 && is_utf8_continuation(static_cast<std::uint8_t>(out_[size]))) --size;
    out_.resize(size);
    out_ += "...";
  }

  void put(Term term) {
    if (term.is_number()) return put_number(term);
    if (term.is_atom()) return put_atom(term);
    if (term.is_list()) return put_list(term);
    if (term.is_tuple()) return put_tuple(term.as_tuple());
    if (term.is_map()) return put_entries("#{", " => ", sorted_map_entries(term));
    if (term.is_bits()) return put_bits(term);
    if (term.is_fun()) return put_fun(fun_function(term));
    if (term.is_native_record()) return put_record(term);
    out_ += identifier_text(term);
  }

  static std::string identifier_text(Term term) {
    if (term.is_pid()) return fmt::format("<0.{}.0>", term.identity());
    if (term.is_port()) return fmt::format("#Port<0.{}>", term.identity());
    if (!term.is_reference()) return fmt::format("#Internal<{:#x}>", term.word());
    const ReferenceParts parts = split_reference(term.reference_number());
    return fmt::format("#Ref<0.{}.{}.{}>", parts[2], parts[1], parts[0]);
  }

  void put_number(Term number) {
    if (number.is_float()) return append_float(out_, number.as_float());
    append_integer(out_, number);
  }

  void put_quoted(std::string_view utf8, char quote) {
    out_ += quote;
    while (!utf8.empty()) {
      const DecodedUtf8 next = decode_utf8(utf8);
      if (const std::size_t control = kEscapedControls.find(utf8.front());
          control != std::string_view::npos) {
        out_ += {'\\', kEscapeLetters[control]};
      } else if (next.code_point <= 0xFF && !is_graphic_latin1(next.code_point)) {
        out_ += fmt::format("\\{:03o}", static_cast<unsigned>(next.code_point));
      } else {
        if (utf8.front() == quote || utf8.front() == '\\') out_ += '\\';
        out_ += utf8.substr(0, next.size);
      }
      utf8.remove_prefix(next.size);
    }
    out_ += quote;
  }

  void put_atom(Term atom) {
    const std::string_view name = atom_name(atom);
    if (needs_quotes(name)) return put_quoted(name, '\'');
    out_ += name;
  }

  void put_list(Term list) {
    if (list.is_nil()) {
      out_ += "[]";
    } else if (is_printable_list(list)) {
      put_quoted(string_to_utf8(list).value_or(""), '"');
    } else {
      push_list_cell("[", list);
    }
  }

  void push_list_cell(std::string_view separator, Term cell) {
    steps_.push_back({.term = cell.tail(), .is_list_tail = true});
    steps_.push_back({separator, cell.head()});
  }

  void put_list_tail(Term tail) {
    if (tail.is_cons()) return push_list_cell(",", tail);
    steps_.push_back({"]"});
    if (!tail.is_nil()) steps_.push_back({"|", tail});
  }

  void put_tuple(std::span<const Term> elements) {
    out_ += '{';
    steps_.push_back({"}"});
    for (std::size_t i = elements.size(); i-- > 0;) steps_.push_back({i == 0 ? "" : ",", elements[i]});
  }

  void put_entries(std::string_view opening, std::string_view arrow, std::span<const MapEntry> entries) {
    out_ += opening;
    steps_.push_back({"}"});
    for (std::size_t i = entries.size(); i-- > 0;) {
      steps_.push_back({arrow, entries[i].value});
      steps_.push_back({i == 0 ? "" : ",", entries[i].key});
    }
  }

  void put_qualified(std::string_view prefix, Term module, Term name) {
    out_ += prefix;
    put_atom(module);
    out_ += ':';
    put_atom(name);
  }

  void put_record(Term record) {
    put_qualified("#", record_module(record), record_name(record));
    std::vector<MapEntry> fields;
    for (const Term name : record_field_names(record))
      fields.push_back({name, record_values(record)[fields.size()]});
    put_entries("{", " = ", fields);
  }

  void put_fun(const Function& function) {
    if (function.kind == FunctionKind::kExport) {
      put_qualified("fun ", function.name.module, function.name.function);
      out_ += fmt::format("/{}", function.name.arity);
    } else {
      out_ +=
          fmt::format("#Fun<{}.{}.{}>", atom_name(function.name.module), function.index, fun_uniq(function));
    }
  }

  bool put_as_text(std::string_view bytes) {
    // Bytes that are valid UTF-8 are never shown as Latin-1.
    const bool is_utf8 = !is_ascii(bytes) && utf8_length(bytes);
    const std::string latin1 = is_utf8 ? utf8_to_latin1(bytes).value_or("") : std::string(bytes);
    if (!is_printable_latin1(latin1)) return false;
    put_quoted(latin1_to_utf8(latin1), '"');
    if (is_utf8) out_ += "/utf8";
    return true;
  }

  void put_bits(Term bits) {
    out_ += "<<";
    const BinaryBytes bytes(bits);
    if (!is_binary(bits) || !put_as_text(bytes.view())) {
      std::string_view separator;
      for (const std::uint8_t byte : bytes.span()) {
        out_ += std::exchange(separator, ",");
        append_integer(out_, Term::small(byte));
      }
      if (!is_binary(bits))
        out_ += fmt::format("{}{}:{}", separator, trailing_bits(bits), bit_size(bits) % 8);
    }
    out_ += ">>";
  }

  std::string out_;
  std::vector<Step> steps_;
};

}  // namespace

std::string print_term(Term term, std::size_t limit_bytes) {
  if (term.is_none()) return "#None";
  return Printer().print(term, limit_bytes);
}

}  // namespace clause
