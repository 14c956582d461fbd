#include "rt/ets/ordered_index.h"

#include <absl/container/btree_set.h>

#include "rt/ets/key_pattern.h"
#include "rt/term/compare.h"
#include "rt/term/walk.h"

namespace clause::ets {
namespace {

struct Item {
  Word code;
  mutable Entry entry;
};

struct Prefix {
  Term pattern;
  std::optional<Word> code;
};

struct Order {
  using is_transparent = void;  // NOLINT(readability-identifier-naming): the tree looks for this name
  // Codes are cheap to compare, and a scan of a node mispredicts one branch where a search does several.
  using absl_btree_prefer_linear_node_search = std::true_type;  // NOLINT(readability-identifier-naming)

  bool operator()(const Item& left, const Item& right) const {
    return left.code != right.code ? left.code < right.code : compare_terms(key_of(left), key_of(right)) < 0;
  }
  bool operator()(const Item& item, const Key& key) const {
    return item.code != key.code ? item.code < key.code : compare_terms(key_of(item), key.term) < 0;
  }
  bool operator()(const Key& key, const Item& item) const {
    return item.code != key.code ? key.code < item.code : compare_terms(key.term, key_of(item)) < 0;
  }
  bool operator()(const Item& item, const Prefix& prefix) const { return compare(prefix, item) > 0; }
  bool operator()(const Prefix& prefix, const Item& item) const { return compare(prefix, item) < 0; }

  int compare(const Prefix& prefix, const Item& item) const {
    if (prefix.code && *prefix.code != item.code) return order_of(*prefix.code, item.code);
    return compare_prefix(prefix.pattern, key_of(item));
  }
  Term key_of(const Item& item) const { return item.entry.first().field(key_index); }

  std::size_t key_index;
};

// Counts what the tree takes.
template <typename T>
struct CountingAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the language looks for this name

  explicit CountingAllocator(std::size_t* total) : bytes(total) {}
  template <typename Other>
  explicit(false) CountingAllocator(const CountingAllocator<Other>& other) : bytes(other.bytes) {}
  bool operator==(const CountingAllocator&) const = default;

  T* allocate(std::size_t count) {
    *bytes += count * sizeof(T);
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T* memory, std::size_t count) {
    *bytes -= count * sizeof(T);
    std::allocator<T>().deallocate(memory, count);
  }

  std::size_t* bytes;
};

// Unlike a set, a multiset searches once for a bound that several items may share.
using Items = absl::btree_multiset<Item, Order, CountingAllocator<Item>>;
using Iterator = Items::const_iterator;

// Where a walk over the prefixes begins. Backward, that is just after its first item.
Iterator outermost_bound(const Items& items, std::span<const Prefix> prefixes, bool is_forward) {
  const auto precedes = [&](Iterator left, Iterator right) {
    return left != items.end() && (right == items.end() || items.key_comp()(*left, *right));
  };
  if (prefixes.empty()) return is_forward ? items.begin() : items.end();
  Iterator start = is_forward ? items.end() : items.begin();
  for (const Prefix& prefix : prefixes) {
    start = is_forward ? std::min(start, items.lower_bound(prefix), precedes)
                       : std::max(start, items.upper_bound(prefix), precedes);
  }
  return start;
}

}  // namespace

struct OrderedIndex::Tree {
  explicit Tree(std::size_t key_index) : items(Order{key_index}, CountingAllocator<Item>(&bytes)) {}

  std::size_t bytes = sizeof(Tree);
  Items items;
  // Where at() last was, unless the tree has changed.
  std::optional<std::pair<Iterator, std::size_t>> bookmark;
};

OrderedIndex::OrderedIndex(std::size_t key_index) : key_index_(key_index) {}
OrderedIndex::OrderedIndex(OrderedIndex&& other) noexcept = default;

OrderedIndex::~OrderedIndex() {
  while (destroy_some() != 0) {
  }
}

Entry* OrderedIndex::find(Key key) const {
  if (tree_ == nullptr) return nullptr;
  const Items& items = tree_->items;
  const auto found = items.lower_bound(key);
  return found == items.end() || items.key_comp()(key, *found) ? nullptr : &found->entry;
}

Entry* OrderedIndex::find_or_add(Key key, Entry entry) {
  if (tree_ == nullptr) tree_ = std::make_unique<Tree>(key_index_);
  Items& items = tree_->items;
  const auto found = items.lower_bound(key);
  if (found != items.end() && !items.key_comp()(key, *found)) return &found->entry;
  items.insert(found, {key.code, entry});
  tree_->bookmark.reset();
  return nullptr;
}

void OrderedIndex::erase(Key key) {
  tree_->items.erase(tree_->items.lower_bound(key));
  tree_->bookmark.reset();
}

std::size_t OrderedIndex::collect(std::optional<Key> after, Direction direction,
                                  std::span<const Term> patterns, std::span<Entry> out) const {
  if (tree_ == nullptr) return 0;
  const Items& items = tree_->items;
  const Order order{key_index_};
  const bool is_forward = direction == Direction::kForward;
  WorkStack<Prefix> prefixes;
  for (const Term pattern : patterns) prefixes.emplace_back(pattern, abbreviate_prefix(pattern));
  Iterator next = !after       ? outermost_bound(items, {prefixes.data(), prefixes.size()}, is_forward)
                  : is_forward ? items.upper_bound(*after)
                               : items.lower_bound(*after);
  const Iterator end = is_forward ? items.end() : items.begin();
  std::size_t count = 0;
  while (count != out.size() && next != end) {
    const Item& item = is_forward ? *next++ : *--next;
    const auto is_passed = [&](const Prefix& prefix) {
      return is_forward ? order(prefix, item) : order(item, prefix);
    };
    if (!prefixes.empty() && std::ranges::all_of(prefixes, is_passed)) break;
    out[count++] = item.entry;
  }
  return count;
}

Entry OrderedIndex::at(std::size_t position) {
  auto [item, reached] = tree_->bookmark.value_or(std::pair(tree_->items.cbegin(), std::size_t{0}));
  std::advance(item, static_cast<std::ptrdiff_t>(position - reached));
  tree_->bookmark.emplace(item, position);
  return item->entry;
}

std::size_t OrderedIndex::destroy_some() {
  constexpr std::size_t kItemsAtOnce = 256;
  if (tree_ == nullptr) return 0;
  Items& items = tree_->items;
  const std::size_t count = std::min(items.size(), kItemsAtOnce);
  auto first = items.end();
  for (std::size_t i = 0; i < count; ++i) (--first)->entry.prefetch();
  std::for_each(first, items.end(), [](const Item& item) { item.entry.destroy(); });
  items.erase(first, items.end());
  return count;
}

std::size_t OrderedIndex::memory_bytes() const { return tree_ == nullptr ? 0 : tree_->bytes; }

}  // namespace clause::ets
