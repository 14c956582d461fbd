// What uses what, to find the functions or the types that nothing leads to.
#pragma once

#include <cstdint>
#include <vector>

namespace clause::syntax {

class UseGraph {
 public:
  using Node = std::uint32_t;
  static constexpr Node kRoot = 0;

  Node add_node() {
    uses_.emplace_back();
    return static_cast<Node>(uses_.size() - 1);
  }
  void add_use(Node user, Node used) { uses_[user].push_back(used); }

  // By node.
  std::vector<bool> reached_from_root() const {
    std::vector<bool> is_reached(uses_.size());
    std::vector<Node> pending{kRoot};
    while (!pending.empty()) {
      const Node node = pending.back();
      pending.pop_back();
      if (is_reached[node]) continue;
      is_reached[node] = true;
      pending.insert(pending.end(), uses_[node].begin(), uses_[node].end());
    }
    return is_reached;
  }

 private:
  std::vector<std::vector<Node>> uses_{1};
};

}  // namespace clause::syntax
