#include "rt/ets/ordered_index.h"

#include "rt/ets/entry_tree.h"
#include "rt/ets/key_pattern.h"
#include "rt/term/compare.h"
#include "rt/term/walk.h"

namespace clause::ets {
namespace {

using Cursor = EntryTree::Cursor;

struct Prefix {
  Term pattern;
  std::optional<Word> code;
};

}  // namespace

// It is never empty.
struct OrderedIndex::Tree {
  Tree(Word code, Entry entry, std::size_t index_of_key) : entries(code, entry), key_index(index_of_key) {}

  Term key_of(Entry entry) const { return entry.first().field(key_index); }

  // Goes past the key and the lesser ones, and says whether the tree has it.
  [[gnu::always_inline]] bool seek_past(Cursor& cursor, Key key, bool is_for_step = false) const {
    bool is_found = false;
    const auto precedes = [&](Entry entry) {
      const int order = compare_terms(key_of(entry), key.term);
      is_found = is_found || order == 0;
      return order <= 0;
    };
    is_for_step ? entries.seek_for_step(cursor, key.code, precedes)
                : entries.seek(cursor, key.code, precedes);
    return is_found;
  }

  // Goes to where a walk over the keys with any of the prefixes begins, or over all if there are none.
  void seek_prefixes(Cursor& cursor, std::span<const Prefix> prefixes, bool is_forward) const {
    entries.seek(cursor, prefixes.size() == 1 ? prefixes[0].code : std::nullopt, [&](Entry entry) {
      const auto is_outside = [&](const Prefix& prefix) {
        const int order = compare_prefix(prefix.pattern, key_of(entry));
        return is_forward ? order > 0 : order < 0;
      };
      return (!prefixes.empty() && std::ranges::all_of(prefixes, is_outside)) == is_forward;
    });
  }

  EntryTree entries;
  std::size_t key_index;
  // Where at() last was, and how many entries precede that, unless the tree has changed.
  std::unique_ptr<std::pair<Cursor, std::size_t>> bookmark;
};

OrderedIndex::OrderedIndex(std::size_t key_index) : key_index_(key_index) {}
OrderedIndex::OrderedIndex(OrderedIndex&& other) noexcept = default;

OrderedIndex::~OrderedIndex() {
  while (destroy_some() != 0) {
  }
}

Entry* OrderedIndex::find(Key key) const {
  Cursor cursor;
  return tree_ != nullptr && tree_->seek_past(cursor, key) ? &cursor.entry(/*is_before=*/true) : nullptr;
}

Entry* OrderedIndex::find_or_add(Key key, Entry entry) {
  if (tree_ == nullptr) {
    tree_ = std::make_unique<Tree>(key.code, entry, key_index_);
    return nullptr;
  }
  Cursor cursor;
  if (tree_->seek_past(cursor, key)) return &cursor.entry(/*is_before=*/true);
  tree_->entries.insert(cursor, key.code, entry);
  tree_->bookmark.reset();
  return nullptr;
}

void OrderedIndex::erase(Key key) {
  Cursor cursor;
  tree_->seek_past(cursor, key);
  tree_->entries.remove_before(cursor);
  tree_->bookmark.reset();
  if (tree_->entries.is_empty()) tree_.reset();
}

std::size_t OrderedIndex::collect(const std::optional<Key>& after, std::span<const Term> patterns,
                                  std::span<Entry> out, Direction direction) const {
  if (tree_ == nullptr) return 0;
  const bool is_forward = direction == Direction::kForward;
  WorkStack<Prefix> prefixes;
  for (const Term pattern : patterns) prefixes.emplace_back(pattern, abbreviate_prefix(pattern));
  Cursor cursor;
  if (!after) {
    tree_->seek_prefixes(cursor, {prefixes.data(), prefixes.size()}, is_forward);
  } else if (tree_->seek_past(cursor, *after, out.size() == 1) && !is_forward) {
    cursor.backward();
  }
  const auto is_passed = [&](const Prefix& prefix) {
    const Word code = cursor.code(is_forward);
    const int order = prefix.code.value_or(code) != code
                          ? order_of(prefix.code.value_or(code), code)
                          : compare_prefix(prefix.pattern, tree_->key_of(cursor.entry(is_forward)));
    return is_forward ? order < 0 : order > 0;
  };
  std::size_t count = 0;
  while (count != out.size() && (is_forward ? cursor.forward() : cursor.backward())) {
    if (!prefixes.empty() && std::ranges::all_of(prefixes, is_passed)) break;
    out[count++] = cursor.entry(is_forward);
  }
  return count;
}

Entry OrderedIndex::at(std::size_t position) {
  if (tree_->bookmark == nullptr) {
    tree_->bookmark = std::make_unique<std::pair<Cursor, std::size_t>>();
    tree_->seek_prefixes(tree_->bookmark->first, {}, /*is_forward=*/true);
  }
  auto& [cursor, passed] = *tree_->bookmark;
  for (; passed > position; --passed) cursor.backward();
  for (; passed <= position; ++passed) cursor.forward();
  return cursor.entry(/*is_before=*/true);
}

std::size_t OrderedIndex::destroy_some() {
  if (tree_ == nullptr) return 0;
  const std::size_t count = tree_->entries.destroy_last_leaf();
  if (tree_->entries.is_empty()) tree_.reset();
  return count;
}

std::size_t OrderedIndex::memory_bytes() const {
  return tree_ == nullptr ? 0 : sizeof(Tree) + tree_->entries.memory_bytes();
}

}  // namespace clause::ets
