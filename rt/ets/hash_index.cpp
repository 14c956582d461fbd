#include "rt/ets/hash_index.h"

#include <algorithm>

namespace clause::ets {
namespace {

constexpr std::size_t kMinHomes = 4;
constexpr std::size_t kSegmentHomes = 512;
constexpr std::size_t kOverflowSlots = 4;
// Keys whose hashes share many bits get a larger segment, not an ever deeper directory.
constexpr std::size_t kMaxPlacesPerEntry = 16;

}  // namespace

HashIndex::HashIndex(HashIndex&& other) noexcept
    : directory_(std::move(other.directory_)),
      key_index_(other.key_index_),
      count_(std::exchange(other.count_, 0)),
      segment_bytes_(std::exchange(other.segment_bytes_, 0)),
      depth_(std::exchange(other.depth_, 0)) {}

HashIndex::~HashIndex() {
  while (destroy_some() != 0) {
  }
}

// `slots` may be the segment's own.
void HashIndex::refill(Segment& segment, std::span<const Slot> slots) {
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(slots, [](const Slot& slot) { return slot.code != kGap; }));
  segment.count = static_cast<std::uint32_t>(count);
  segment.homes = static_cast<std::uint32_t>(std::max(kMinHomes, std::bit_ceil(count + count / 2 + 1)));
  std::vector<Slot> filled(segment.homes + kOverflowSlots);
  std::size_t next = 0;
  for (const Slot& slot : slots) {
    if (slot.code == kGap) continue;
    next = std::max(next, segment.home(slot.code));
    filled[next++] = slot;
    if (next == filled.size()) filled.emplace_back();
  }
  segment_bytes_ += (filled.capacity() - segment.slots.capacity()) * sizeof(Slot);
  segment.slots = std::move(filled);
}

void HashIndex::split(Word code) {
  Segment& lower = segment_of(code);
  if (lower.depth == depth_) {
    std::vector<Segment*> doubled(2 * directory_.size());
    for (std::size_t i = 0; i < doubled.size(); ++i) doubled[i] = directory_[i / 2];
    directory_ = std::move(doubled);
    ++depth_;
  }
  const Word last = lower.last_code(code);
  auto* const upper = new Segment{.depth = ++lower.depth};
  segment_bytes_ += sizeof(Segment);
  const Word middle = last & ~(kGap >> upper->depth);
  for (std::size_t i = directory_position(middle); i <= directory_position(last); ++i) directory_[i] = upper;
  const auto boundary = std::ranges::find_if(
      lower.slots, [&](const Slot& slot) { return slot.code != kGap && slot.code >= middle; });
  refill(*upper, {boundary, lower.slots.end()});
  refill(lower, {lower.slots.begin(), boundary});
}

void HashIndex::make_room(Word code) {
  if (directory_.empty()) {
    directory_.push_back(new Segment);
    segment_bytes_ = sizeof(Segment);
  }
  Segment& segment = segment_of(code);
  const bool may_split = segment.depth < depth_ || directory_.size() < kMaxPlacesPerEntry * count_;
  segment.homes >= kSegmentHomes&& may_split ? split(code) : refill(segment, segment.slots);
}

Entry* HashIndex::find_or_add(Key key, Entry entry) {
  if (directory_.empty() || segment_of(key.code).count >= segment_of(key.code).homes / 4 * 3)
    make_room(key.code);
  Segment& segment = segment_of(key.code);
  Slot* slot = segment.first_from(key.code);
  for (; slot->code == key.code; ++slot) {
    if (exactly_equal(key_of(*slot), key.term)) return &slot->entry;
    if (compare_keys(key_of(*slot), key.term) > 0) break;
  }
  for (Slot moved{key.code, entry}; moved.code != kGap; ++slot) std::swap(moved, *slot);
  if (segment.slots.back().code != kGap) {
    const std::size_t capacity = segment.slots.capacity();
    if (segment.slots.size() == capacity) segment.slots.reserve(capacity + capacity / 8);
    segment.slots.emplace_back();
    segment_bytes_ += (segment.slots.capacity() - capacity) * sizeof(Slot);
  }
  ++segment.count;
  ++count_;
  return nullptr;
}

void HashIndex::erase(Key key) {
  Segment& segment = segment_of(key.code);
  std::vector<Slot>& slots = segment.slots;
  auto hole = static_cast<std::size_t>(segment.first_from(key.code) - slots.data());
  while (slots[hole + 1].code == key.code && !exactly_equal(key_of(slots[hole]), key.term)) ++hole;
  for (; slots[hole + 1].code != kGap && segment.home(slots[hole + 1].code) <= hole; ++hole)
    slots[hole] = slots[hole + 1];
  slots[hole] = {};
  --segment.count;
  if (--count_ == 0 && depth_ != 0) {
    const HashIndex emptied(std::move(*this));
  } else if (segment.count < segment.homes / 16) {
    refill(segment, slots);
  }
}

// Visits the entries from `slot`, which is in the segment of `code`, for as long as `visit` says.
void HashIndex::visit_from(const Slot* slot, Word code, auto visit) const {
  while (true) {
    const Segment& segment = segment_of(code);
    for (const Slot* const end = &segment.slots.back(); slot != end; ++slot) {
      if (slot->code != kGap && !visit(*slot)) return;
    }
    code = segment.last_code(code) + 1;
    if (code == 0) return;
    slot = segment_of(code).slots.data();
  }
}

std::size_t HashIndex::collect(const std::optional<Key>& after, std::span<Entry> out) const {
  if (count_ == 0) return 0;
  const Word code = after ? after->code : 0;
  const Slot* start = segment_of(code).first_from(code);
  while (after && start->code == code && compare_keys(key_of(*start), after->term) <= 0) ++start;
  std::size_t count = 0;
  visit_from(start, code, [&](const Slot& slot) {
    out[count++] = slot.entry;
    return count != out.size();
  });
  return count;
}

std::vector<Entry> HashIndex::between(Word first, Word last) const {
  std::vector<Entry> entries;
  if (count_ == 0) return entries;
  visit_from(segment_of(first).first_from(first), first, [&](const Slot& slot) {
    if (slot.code <= last) entries.push_back(slot.entry);
    return slot.code <= last;
  });
  return entries;
}

void HashIndex::drop_last_segment() {
  const std::unique_ptr<Segment> segment(directory_.back());
  directory_.resize(directory_.size() - (std::size_t{1} << (depth_ - segment->depth)));
  for (const Slot& slot : segment->slots) slot.entry.prefetch();
  for (const Slot& slot : segment->slots) {
    if (slot.code != kGap) slot.entry.destroy();
  }
  count_ -= segment->count;
}

std::size_t HashIndex::destroy_some() {
  const std::size_t before = count_;
  while (!directory_.empty() && count_ == before) drop_last_segment();
  return before - count_;
}

std::size_t HashIndex::memory_bytes() const { return directory_.capacity() * sizeof(void*) + segment_bytes_; }

}  // namespace clause::ets
