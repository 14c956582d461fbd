#include "jit/cache/codecs.h"

namespace clause::cache {
namespace {

// Counts add up over many runs. Past this they are halved, which keeps their ratios.
constexpr std::uint32_t kMaxSavedCount = 1 << 24;

void widen(ir::Relaxed<Type>& seen, Type more) { seen.set(seen.get() | more); }

bool outlives_the_run(Term key) { return !key.is_pid() && !key.is_port(); }

void write_feedback(RecordWriter& out, const ir::Feedback& feedback) {
  for (const Type type : {feedback.operands[0].get(), feedback.operands[1].get(), feedback.result.get()})
    out.choice(type);
  const Function* const callee = feedback.callee.get();
  const Term keys = feedback.map_keys;
  const bool varies =
      feedback.varies.get() || (keys.is_tuple() && !std::ranges::all_of(keys.as_tuple(), outlives_the_run));
  out.flag(varies);
  if (varies) return;
  out.flag(callee != nullptr);
  if (callee != nullptr) out.function(*callee);
  out.term(keys);
}

void merge_feedback(RecordReader& in, ir::Feedback& feedback) {
  for (ir::Relaxed<Type>* seen : {feedback.operands.data(), &feedback.operands[1], &feedback.result})
    widen(*seen, in.choice<Type>());
  if (in.flag()) {
    feedback.varies.set(true);
    return;
  }
  if (in.flag()) feedback.note_callee(in.function());
  const Term keys = in.term();
  const Term own = feedback.map_keys;
  if (!own.is_tuple()) feedback.map_keys = keys;
  if (own.is_tuple() && keys.is_tuple() && !std::ranges::equal(own.as_tuple(), keys.as_tuple()))
    feedback.varies.set(true);
}

}  // namespace

void write_layout(RecordWriter& out, const ir::Layout& layout) {
  for (const std::size_t count : {layout.points.size(), layout.block_counts.size(), layout.feedback.size()})
    out.number(count);
  out.number(layout.slot_count);
  for (const ir::ResumePoint& point : layout.points) {
    out.file(point.file);
    out.number(point.line);
    out.flag(point.hides_builtin);
    out.flag(point.is_resumable);
    out.number(point.handler == nullptr ? 0 : 1 + static_cast<const ir::ResumePoint*>(point.handler)->index);
    out.number(point.result_slot + 1);  // so that kNoSlot is short
    out.each(point.slots, [&](std::uint32_t slot) { out.number(slot); });
  }
  for (const ir::Feedback& feedback : layout.feedback) out.builtin(feedback.builtin);
}

std::unique_ptr<ir::Layout> read_layout(RecordReader& in, ir::Procedure& procedure, Resume resume) {
  const std::array counts = {in.number(), in.number(), in.number()};
  auto layout = std::make_unique<ir::Layout>(procedure, counts[0], counts[1], counts[2], resume);
  layout->slot_count = in.index();
  for (ir::ResumePoint& point : layout->points) {
    point.file = in.file();
    point.line = in.index();
    point.hides_builtin = in.flag();
    point.is_resumable = in.flag();
    if (const std::size_t handler = in.number(); handler != 0) point.handler = &layout->points[handler - 1];
    point.result_slot = in.index() - 1;
    in.each_into(point.slots, [&] { return in.index(); });
    point.frame_size = static_cast<std::uint32_t>(point.slots.size());
  }
  for (ir::Feedback& feedback : layout->feedback) feedback.builtin = in.builtin();
  return layout;
}

void write_profile(RecordWriter& out, const ir::Layout& layout) {
  const bool halves = std::ranges::any_of(layout.block_counts,
                                          [](const auto& count) { return count.get() > kMaxSavedCount; });
  // Rounded up, since a block that has run must stay one.
  for (const auto& count : layout.block_counts)
    out.number(halves ? count.get() - count.get() / 2 : count.get());
  for (const ir::ResumePoint& point : layout.points) out.flag(point.has_raised.get());
  for (const ir::Feedback& feedback : layout.feedback) write_feedback(out, feedback);
}

void merge_profile(RecordReader& in, ir::Layout& layout) {
  for (auto& count : layout.block_counts) count.set(count.get() + in.index());
  for (ir::ResumePoint& point : layout.points) {
    if (in.flag()) point.has_raised.set(true);
  }
  for (ir::Feedback& feedback : layout.feedback) merge_feedback(in, feedback);
}

}  // namespace clause::cache
