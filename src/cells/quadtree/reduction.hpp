#pragma once

// Computing something about a quadtree once for each distinct square.

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "cells/quadtree/node_store.hpp"

namespace tilelife::detail {

/// A map from references other than kEmpty. It is several times as fast as std::unordered_map,
/// which would make measuring a large pattern take as long as running it.
template <class Value>
class RefMap {
 public:
  [[nodiscard]] const Value* find(Ref ref) const noexcept {
    const Entry& entry = entries_[place_of(ref)];
    return entry.ref == ref ? &entry.value : nullptr;
  }

  /// `ref` is not in the map yet.
  void insert(Ref ref, const Value& value) {
    if (2 * ++size_ > entries_.size()) {
      for (const Entry& old : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
        if (old.ref != kEmpty) entries_[place_of(old.ref)] = old;
      }
    }
    entries_[place_of(ref)] = {ref, value};
  }

 private:
  struct Entry {
    Ref ref = kEmpty;
    Value value{};
  };

  [[nodiscard]] std::size_t place_of(Ref ref) const noexcept {
    const std::size_t mask = entries_.size() - 1;
    std::size_t at = (ref * 0x9E3779B97F4A7C15 >> 32) & mask;
    while (entries_[at].ref != ref && entries_[at].ref != kEmpty) at = (at + 1) & mask;
    return at;
  }

  std::vector<Entry> entries_ = std::vector<Entry>(64);
  std::size_t size_ = 0;
};

/// The value of a leaf is of_leaf(leaf), that of a node is of_node(its quarters' values, its
/// level), and that of an empty square is Value{}.
template <class Value, class OfLeaf, class OfNode>
class Reduction {
 public:
  Reduction(const NodeStore& store, OfLeaf of_leaf, OfNode of_node)
      : store_(store), of_leaf_(std::move(of_leaf)), of_node_(std::move(of_node)) {}

  Value operator()(Ref ref, int level) {
    if (ref == kEmpty) return {};
    if (const Value* const known = known_.find(ref)) return *known;
    Value value;
    if (level == kLeafLevel) {
      value = of_leaf_(store_.leaf(ref));
    } else {
      const Quarters parts = store_.quarters(ref);
      std::array<Value, 4> values;
      for (std::size_t i = 0; i < 4; ++i) values[i] = (*this)(parts[i], level - 1);
      value = of_node_(values, level);
    }
    known_.insert(ref, value);
    return value;
  }

 private:
  const NodeStore& store_;
  OfLeaf of_leaf_;
  OfNode of_node_;
  RefMap<Value> known_;
};

template <class Value, class OfLeaf, class OfNode>
Reduction<Value, OfLeaf, OfNode> make_reduction(const NodeStore& store, OfLeaf of_leaf,
                                                OfNode of_node) {
  return {store, std::move(of_leaf), std::move(of_node)};
}

}  // namespace tilelife::detail
