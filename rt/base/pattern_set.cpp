// The table is 256 bytes that give each byte's class, and then a row of 32-bit cells for each state:
//
//   | depth | size of the longest pattern that ends here | the next state for each class... |
//
// A state is the index of its row's first cell, and the root is 0. The bytes that no pattern has
// share one class, which keeps the rows short.
#include "rt/base/pattern_set.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

namespace clause {
namespace {

using Cell = std::uint32_t;

constexpr std::size_t kByteValues = 256;
constexpr std::size_t kDepth = 0;
constexpr std::size_t kMatchSize = 1;
constexpr std::size_t kTransitions = 2;
constexpr Cell kRoot = 0;

class TableBuilder {
 public:
  explicit TableBuilder(std::span<const std::string> patterns) {
    std::array<bool, kByteValues> is_used{};
    std::size_t used_count = 0;
    for (const std::string& pattern : patterns) {
      for (const std::uint8_t byte : pattern) used_count += std::exchange(is_used[byte], true) ? 0 : 1;
      max_states_ += pattern.size();
    }
    std::uint8_t next_class = 0;
    for (std::size_t byte = 0; byte < kByteValues; ++byte)
      classes_[byte] = is_used[byte] ? next_class++ : static_cast<std::uint8_t>(used_count);
    row_size_ = kTransitions + used_count + 1;
    cells_.resize(row_size_);
  }

  bool fits() const { return max_states_ * row_size_ <= std::numeric_limits<Cell>::max(); }

  void add_to_trie(std::string_view pattern) {
    std::size_t state = kRoot;
    for (const std::uint8_t byte : pattern) {
      const std::size_t edge = state + kTransitions + classes_[byte];
      if (cells_[edge] == kRoot) {
        cells_[edge] = static_cast<Cell>(cells_.size());
        cells_.resize(cells_.size() + row_size_);
        cells_[cells_[edge] + kDepth] = cells_[state + kDepth] + 1;
      }
      state = cells_[edge];
    }
    cells_[state + kMatchSize] = cells_[state + kDepth];
  }

  // Gives each state what it lacks from its fallback: the state of its longest proper suffix.
  void complete_transitions() {
    struct Visit {
      Cell state;
      Cell fallback;
    };
    std::vector<Visit> queue;
    queue.reserve(cells_.size() / row_size_);
    queue.push_back({kRoot, kRoot});
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const auto [state, fallback] = queue[next];
      if (cells_[state + kMatchSize] == 0) cells_[state + kMatchSize] = cells_[fallback + kMatchSize];
      for (std::size_t column = kTransitions; column < row_size_; ++column) {
        const Cell inherited = state == kRoot ? kRoot : cells_[fallback + column];
        if (Cell& target = cells_[state + column]; target == kRoot) {
          target = inherited;
        } else {
          queue.push_back({target, inherited});
        }
      }
    }
  }

  std::string table() const {
    std::string bytes(kByteValues + cells_.size() * sizeof(Cell), '\0');
    std::memcpy(bytes.data(), classes_.data(), kByteValues);
    std::memcpy(bytes.data() + kByteValues, cells_.data(), cells_.size() * sizeof(Cell));
    return bytes;
  }

 private:
  std::array<std::uint8_t, kByteValues> classes_{};
  std::size_t max_states_ = 1;
  std::size_t row_size_;
  std::vector<Cell> cells_;
};

class Automaton {
 public:
  explicit Automaton(std::string_view table)
      : table_(table.data()), cell_count_((table.size() - kByteValues) / sizeof(Cell)) {}

  std::size_t next(std::size_t state, char byte) const {
    return cell(state + kTransitions + static_cast<std::uint8_t>(table_[static_cast<std::uint8_t>(byte)]));
  }

  std::size_t cell(std::size_t index) const {
    Cell value = 0;
    if (index < cell_count_) [[likely]]
      std::memcpy(&value, table_ + kByteValues + index * sizeof value, sizeof value);
    return value;
  }

 private:
  const char* table_;
  std::size_t cell_count_;
};

}  // namespace

std::optional<std::string> compile_pattern_set(std::span<const std::string> patterns) {
  TableBuilder builder(patterns);
  if (!builder.fits()) return std::nullopt;
  for (const std::string& pattern : patterns) builder.add_to_trie(pattern);
  builder.complete_transitions();
  return builder.table();
}

std::string_view find_in_pattern_set(std::string_view table, std::string_view text) {
  if (table.size() < kByteValues) return {};
  const Automaton automaton(table);
  std::string_view best;
  std::size_t best_start = text.size();
  std::size_t state = kRoot;
  for (std::size_t end = 0; end < text.size();) {
    // At the root one step does not wait for the one before it, so this loop is much the quicker.
    if (state == kRoot)
      while (end + 1 < text.size() && automaton.next(kRoot, text[end]) == kRoot) ++end;
    state = automaton.next(state, text[end++]);
    // Every match that is still possible starts after the best one.
    if (end > best_start + automaton.cell(state + kDepth)) break;
    const std::size_t size = automaton.cell(state + kMatchSize);
    if (size != 0 && size <= end && end - size <= best_start) {
      best_start = end - size;
      best = text.substr(best_start, size);
    }
  }
  return best;
}

}  // namespace clause
