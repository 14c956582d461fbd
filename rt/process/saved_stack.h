// The frames of a suspended process, as plain terms.
//
// A running process uses its worker's C stack. To suspend or raise, it unwinds: each function saves
// a frame here and returns none to its caller. The frames are then resumed one at a time, so each
// is saved once however deep the recursion, and this stack is an exact list of the collector's roots.
//
//   bottom | values… Point* | values… Point* | top
//
// Unwinding meets the innermost frame first. So frames are appended back to front, and
// finish_unwinding() turns the new ones round.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "rt/code/point.h"

namespace clause {

class SavedStack {
 public:
  struct Frame {
    Point& point;
    const Term* values;
  };

  SavedStack() = default;
  SavedStack(const SavedStack&) = delete;
  SavedStack& operator=(const SavedStack&) = delete;
  ~SavedStack();

  // Saves a frame outside those saved so far. `value_at(i)` gives its values.
  template <typename ValueAt>
  void save(Point& point, ValueAt value_at) {
    const std::size_t count = point.frame_size;
    if (capacity_ - size_ <= count) [[unlikely]]
      grow(count + 1);
    Term* const frame = words_ + size_;
    frame[0] = Term::from_pointer(&point);
    for (std::size_t i = 0; i < count; ++i) frame[count - i] = value_at(i);
    size_ += count + 1;
  }

  void finish_unwinding() {
    std::reverse(words_ + settled_, words_ + size_);
    unchanged_ = std::min(unchanged_, settled_);
    settled_ = size_;
  }

  bool empty() const { return size_ == 0; }
  std::size_t size_words() const { return size_; }

  void clear() { size_ = settled_ = unchanged_ = 0; }
  void shrink_to_fit();

  Frame pop() {
    Point& point = *words_[size_ - 1].as_pointer<Point>();
    settled_ = size_ -= point.frame_size + 1;
    return {point, words_ + size_};
  }

  // From the innermost frame outward, for as long as `visit` returns true.
  template <typename Visit>
  void for_each_frame(Visit visit) const {
    for (std::size_t at = settled_; at != 0;) {
      const Point& point = *words_[at - 1].as_pointer<Point>();
      at -= point.frame_size + 1;
      if (!visit(point, words_ + at)) return;
    }
  }

  // The words that a collection must visit. Those that an earlier one saw hold only old terms.
  std::span<Term> take_roots(bool is_full_collection);

 private:
  void grow(std::size_t more_words);
  void resize(std::size_t capacity);

  Term* words_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::size_t settled_ = 0;    // words above this were saved by the unwinding in progress
  std::size_t unchanged_ = 0;  // words below this have stayed since the last collection
};

}  // namespace clause
