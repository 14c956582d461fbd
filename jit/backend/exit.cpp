#include "jit/backend/exit.h"

#include "rt/process/process.h"

namespace clause::backend {
namespace {

using ir::Instr;
using ir::Op;
using Kind = Exit::Source::Kind;

class Describer {
 public:
  explicit Describer(Exit& exit) : exit_(exit) {}

  Exit::Source source_of(Instr* value) {
    if (value->is_constant()) return {Kind::kConstant, value->constant.word()};
    if (const auto found = sources_.find(value); found != sources_.end()) return found->second;
    if (!value->is_virtual) {
      inputs.push_back(value);
      return sources_[value] = {Kind::kInput, inputs.size() - 1};
    }
    Exit::Object object{value->object_tag()};
    if (value->op != Op::kMakeCons) object.words.push_back({Kind::kConstant, value->header().word()});
    for (Instr* field : value->operands) object.words.push_back(source_of(field));
    exit_.objects.push_back(std::move(object));
    return sources_[value] = {Kind::kObject, exit_.objects.size() - 1};
  }

  ir::Values inputs;

 private:
  Exit& exit_;
  boost::unordered_flat_map<const Instr*, Exit::Source> sources_;
};

Term fill_open_tail(Process& process, Point& /*point*/, const Term* values, Term result) {
  process.heap.store(reinterpret_cast<Term*>(values[1].object() + 1), result);
  return values[0];
}

}  // namespace

ir::Values describe_exit(const Instr& state, Exit& exit) {
  Describer describer(exit);
  const bool is_checkpoint = state.op == Op::kCheckpoint;
  if (is_checkpoint && !state.operands.empty()) exit.result = describer.source_of(state.operands[0]);
  for (const Instr* frame = is_checkpoint ? state.state : &state; frame != nullptr; frame = frame->state) {
    std::vector<Exit::Source> values;
    for (Instr* value : frame->operands) values.push_back(describer.source_of(value));
    exit.frames.push_back({static_cast<ir::ResumePoint*>(frame->point), std::move(values)});
  }
  return std::move(describer.inputs);
}

Point make_list_point(const Point& call) {
  return {.resume = fill_open_tail, .frame_size = 2, .traced_as = &call};
}

void CLAUSE_leave_v1(Process* process, const Exit* exit, const Word* inputs) {
  boost::container::small_vector<Word, 16> objects;
  const auto word_of = [&](Exit::Source source) {
    if (source.kind == Kind::kInput) return inputs[source.word];
    return source.kind == Kind::kConstant ? source.word : objects[source.word];
  };
  for (const Exit::Object& object : exit->objects) {
    Word* const words = process->heap.allocate(object.words.size());
    std::ranges::transform(object.words, words, word_of);
    objects.push_back(Term::tagged(words, object.tag).word());
  }
  for (const Exit::Frame& frame : exit->frames) {
    process->stack.save(*frame.point,
                        [&](std::size_t i) { return Term::from_word(word_of(frame.values[i])); });
  }
  if (exit->gives_up == nullptr) return;
  process->suspend(Unwinding::kPausing, Term::from_word(word_of(exit->result)));
  process->resumes_in_baseline = true;
  exit->gives_up->on_deoptimise(*exit->gives_up);
}

void CLAUSE_save_list_v1(Process* process, Point* point, Term first, Term* open_tail) {
  *open_tail = Term::nil();
  const Term last = Term::tagged(open_tail - 1, tag::kCons);
  process->stack.save(*point, [=](std::size_t i) { return i == 0 ? first : last; });
}

}  // namespace clause::backend
