#include "jit/ir/constant_text.h"

#include <fmt/core.h>

#include "jit/ir/printer.h"
#include "jit/ir/text_reader.h"
#include "rt/heap/literals.h"
#include "rt/term/fun.h"
#include "rt/term/map.h"
#include "rt/term/native_record.h"
#include "rt/term/print.h"
#include "rt/term/text.h"

namespace clause::ir {
namespace {

// A term with parts: its text is the opening, then the parts with their separators, then the closing.
struct Compound {
  enum class Sort : std::uint8_t { kList, kTuple, kMap, kRecord, kFun };

  Sort sort;
  std::vector<Term> parts;  // keys and values take turns
  bool has_tail = false;    // the last part of a list is its tail

  bool has_pairs() const { return sort == Sort::kMap || sort == Sort::kRecord; }
  std::string_view arrow() const { return sort == Sort::kMap ? "=>" : "="; }
  std::string_view closing() const { return sort == Sort::kList ? "]" : "}"; }
};
using enum Compound::Sort;

class ConstantPrinter {
 public:
  std::string print(Term term) && {
    start(term);
    while (!open_.empty()) {
      auto& [compound, next] = open_.back();
      if (next == compound.parts.size()) {
        out_ += compound.closing();
        open_.pop_back();
        continue;
      }
      if (compound.has_pairs() && next % 2 == 1) {
        out_ += fmt::format(" {} ", compound.arrow());
      } else if (next != 0) {
        out_ += compound.has_tail && next + 1 == compound.parts.size() ? '|' : ',';
      }
      start(compound.parts[next++]);
    }
    return std::move(out_);
  }

 private:
  Compound& open(std::string_view opening, Compound::Sort sort, std::span<const Term> parts = {}) {
    out_ += opening;
    return open_.emplace_back(Compound{sort, {parts.begin(), parts.end()}}, 0).first;
  }

  void start(Term term) {
    if (term.is_cons() && !string_to_utf8(term)) {
      Compound& list = open("[", kList);
      for (; term.is_cons(); term = term.tail()) list.parts.push_back(term.head());
      list.has_tail = !term.is_nil();
      if (list.has_tail) list.parts.push_back(term);
    } else if (term.is_tuple()) {
      open("{", kTuple, term.as_tuple());
    } else if (term.is_map()) {
      Compound& map = open("#{", kMap);
      for (const auto [key, value] : sorted_map_entries(term))
        map.parts.insert(map.parts.end(), {key, value});
    } else if (term.is_native_record()) {
      start_record(term);
    } else if (term.is_fun()) {
      out_ += "fun " + ir::print(fun_function(term));
      if (!fun_captured(term).empty()) open("{", kFun, fun_captured(term));
    } else {
      out_ += print_term(term);
    }
  }

  void start_record(Term term) {
    Compound& record = open(fmt::format("#{}{}:{}{{", record_is_exported(term) ? "exported " : "",
                                        print_term(record_module(term)), print_term(record_name(term))),
                            kRecord);
    for (const Term name : record_field_names(term)) {
      record.parts.insert(record.parts.end(), {name, record_values(term)[record.parts.size() / 2]});
    }
  }

  std::string out_;
  std::vector<std::pair<Compound, std::size_t>> open_;  // each with its next part
};

class ConstantReader {
 public:
  ConstantReader(TextReader& reader, Names& names) : reader_(reader), names_(names) {}

  Term read() {
    Term term = start();
    while (!open_.empty()) {
      Open& open = open_.back();
      if (!term.is_none()) open.parts.push_back(term);
      if (has_more(open)) {
        term = open.sort == kRecord && open.parts.size() % 2 == 0 ? reader_.atom() : start();
      } else {
        term = finish(open);
        open_.pop_back();
      }
    }
    return make_literal(term);
  }

 private:
  struct Open : Compound {
    const Function* function = nullptr;  // of a fun
    Term module = Term::nil();           // of a record
    Term name = Term::nil();
    bool is_exported = false;
  };

  Term open(Open compound) {
    open_.push_back(std::move(compound));
    return Term::none();
  }

  // A whole term, or none if it has opened one whose parts follow.
  Term start() {
    if (reader_.is_at_number()) return reader_.erlang_number(heap_);
    if (reader_.is_at("\"")) return make_string(heap_, reader_.quoted('"'));
    if (reader_.accept("<<")) return bits();
    if (reader_.accept("[")) return open({{kList}});
    if (reader_.accept("{")) return open({{kTuple}});
    if (reader_.accept("#{")) return open({{kMap}});
    if (reader_.accept("#")) return start_record();
    if (!reader_.accept_word("fun")) return reader_.atom();
    const Function& function = reader_.function(names_);
    return reader_.accept("{") ? open({{kFun}, &function}) : make_fun(heap_, function);
  }

  Term start_record() {
    Open record{{kRecord}};
    record.module = reader_.atom();
    record.is_exported = record.module == "exported"_atom && !reader_.is_at(":");
    if (record.is_exported) record.module = reader_.atom();
    reader_.expect(":");
    record.name = reader_.atom();
    reader_.expect("{");
    return open(std::move(record));
  }

  // Takes the separator or the closing.
  bool has_more(Open& open) {
    if (open.has_pairs() && open.parts.size() % 2 == 1) {
      reader_.expect(open.arrow());
      return true;
    }
    if (reader_.accept(open.closing())) return false;
    if (open.has_tail) reader_.fail_expecting("']'");
    if (open.sort != kList && open.parts.size() == kMaxTupleSize) reader_.fail_expecting("no more parts");
    if (open.parts.empty() || reader_.accept(",")) return true;
    open.has_tail = open.sort == kList && reader_.accept("|");
    if (!open.has_tail) reader_.fail_expecting(fmt::format("',' or '{}'", open.closing()));
    return true;
  }

  Term finish(const Open& open) {
    const std::span<const Term> parts = open.parts;
    switch (open.sort) {
      case kList:
        return open.has_tail ? list_from(heap_, parts.first(parts.size() - 1), parts.back())
                             : list_from(heap_, parts);
      case kTuple: return tuple_from(heap_, parts);
      case kMap: return map_from_entries(heap_, as_entries(parts));
      case kFun: return make_fun(heap_, *open.function, parts);
      case kRecord: return finish_record(open);
    }
    std::unreachable();
  }

  Term finish_record(const Open& record) {
    std::vector<Term> names;
    std::vector<Term> values;
    for (const auto [name, value] : as_entries(record.parts)) {
      names.push_back(name);
      values.push_back(value);
    }
    return make_native_record(
        heap_, make_record_definition(heap_, record.module, record.name, record.is_exported, names), values);
  }

  // After the <<: one string, or bytes of which the last may have fewer bits.
  Term bits() {
    std::string bytes;
    unsigned last_size = 8;
    if (reader_.is_at("\"")) {
      bytes = text_bytes();
    } else if (!reader_.is_at(">>")) {
      do {
        const auto byte = reader_.number<unsigned>("a byte", 0, 255);
        if (reader_.accept(":")) last_size = reader_.number<unsigned>("a size of 1 to 7", 1, 7);
        bytes += static_cast<char>(byte << (8 - last_size));
      } while (last_size == 8 && reader_.accept(","));
    }
    reader_.expect(">>");
    return slice_bits(heap_, make_binary(heap_, bytes), 0, 8 * bytes.size() + last_size - 8);
  }

  std::string text_bytes() {
    const TextReader::Position start = reader_.position();
    std::string utf8 = reader_.quoted('"');
    if (reader_.accept("/utf8")) return utf8;
    std::optional<std::string> latin1 = utf8_to_latin1(utf8);
    if (!latin1) reader_.fail_at(start, "a character past Latin-1 needs /utf8");
    return std::move(*latin1);
  }

  TextReader& reader_;
  Names& names_;
  Heap heap_;
  std::vector<Open> open_;
};

}  // namespace

std::string print_constant(Term term) { return ConstantPrinter().print(term); }

Term read_constant(TextReader& reader, Names& names) { return ConstantReader(reader, names).read(); }

}  // namespace clause::ir
