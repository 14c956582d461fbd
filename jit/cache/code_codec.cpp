#include "jit/cache/codecs.h"

namespace clause::cache {
namespace {

using backend::Exit;
using backend::Target;

void write_target(RecordWriter& out, Target target) {
  out.choice(target.kind);
  if (target.kind == Target::Kind::kEntryPoint) {
    const std::span<const Word> all = backend::entry_points();
    const auto found = std::ranges::find(all, target.value);
    check(found != all.end(), "entry_points() has all that generated code calls");
    out.number(static_cast<std::size_t>(found - all.begin()));
  }
  if (target.kind == Target::Kind::kBuiltin) out.builtin(reinterpret_cast<const Builtin*>(target.value));
  if (target.kind == Target::Kind::kFunction) out.function(*reinterpret_cast<const Function*>(target.value));
  if (target.kind == Target::Kind::kLiteral) out.term(Term::from_word(target.value));
}

Target read_target(RecordReader& in) {
  switch (const auto kind = in.choice<Target::Kind>()) {
    case Target::Kind::kEntryPoint: return {kind, backend::entry_points()[in.number()]};
    case Target::Kind::kBuiltin: return Target::of(kind, in.builtin());
    case Target::Kind::kFunction: return Target::of(kind, &in.function());
    case Target::Kind::kLiteral: return {kind, in.term().word()};
    default: return {kind};
  }
}

void write_source(RecordWriter& out, Exit::Source source) {
  out.choice(source.kind);
  source.kind == Exit::Source::Kind::kConstant ? out.term(Term::from_word(source.word))
                                               : out.number(source.word);
}

Exit::Source read_source(RecordReader& in) {
  const auto kind = in.choice<Exit::Source::Kind>();
  return {kind, kind == Exit::Source::Kind::kConstant ? in.term().word() : in.number()};
}

void write_sources(RecordWriter& out, std::span<const Exit::Source> sources) {
  out.each(sources, [&](Exit::Source source) { write_source(out, source); });
}

std::vector<Exit::Source> read_sources(RecordReader& in) {
  std::vector<Exit::Source> sources;
  in.each_into(sources, [&] { return read_source(in); });
  return sources;
}

}  // namespace

void write_machine_code(RecordWriter& out, const backend::MachineCode& code) {
  out.text(code.bytes);
  out.number(code.alignment);
  out.number(code.entry_offset);
  out.each(code.fixups, [&](const backend::Fixup& fixup) {
    out.number(fixup.offset);
    write_target(out, fixup.target);
  });
}

backend::MachineCode read_machine_code(RecordReader& in) {
  backend::MachineCode code{std::string(in.text()), in.index(), in.index()};
  in.each_into(code.fixups, [&] { return backend::Fixup{in.index(), read_target(in)}; });
  return code;
}

void write_tables(RecordWriter& out, const backend::OptimisedCode& code) {
  out.each(code.exits, [&](const Exit& exit) {
    out.each(exit.objects, [&](const Exit::Object& object) {
      out.number(object.tag);
      write_sources(out, object.words);
    });
    out.each(exit.frames, [&](const Exit::Frame& frame) {
      out.point(*frame.point);
      write_sources(out, frame.values);
    });
    out.flag(exit.gives_up != nullptr);
    write_source(out, exit.result);
  });
  out.each(code.list_points, [&](const Point& point) { out.point(point.traced()); });
}

void read_tables(RecordReader& in, backend::OptimisedCode& code) {
  in.each_into(code.exits, [&] {
    Exit exit;
    in.each_into(exit.objects, [&] { return Exit::Object{in.number(), read_sources(in)}; });
    in.each_into(exit.frames, [&] { return Exit::Frame{&in.point(), read_sources(in)}; });
    if (in.flag()) exit.gives_up = &code;
    exit.result = read_source(in);
    return exit;
  });
  in.each_into(code.list_points, [&] { return backend::make_list_point(in.point()); });
}

}  // namespace clause::cache
