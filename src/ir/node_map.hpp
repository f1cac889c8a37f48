#pragma once

#include "ir/node.hpp"

namespace spvlower {

// Data for each node, which grows as nodes are made.
template <class T>
class NodeMap {
 public:
  explicit NodeMap(size_t expected_nodes = 0) { items_.resize(expected_nodes); }

  T& operator[](const Node* node) {
    if (node->index >= items_.size()) grow(node->index);
    return items_[node->index];
  }
  T get(const Node* node) const { return node->index < items_.size() ? items_[node->index] : T{}; }

 private:
  SPVLOWER_OUT_OF_LINE void grow(size_t index) { items_.resize(index + 1 + index / 2); }

  SmallVector<T, 1> items_;
};

}  // namespace spvlower
