#pragma once

#include <cstdint>

#include "core/memory.hpp"
#include "core/quadtree/intern_table.hpp"
#include "core/quadtree/node.hpp"

namespace tilelife::detail {

/// The squares of any number of quadtrees.
class NodeStore {
 public:
  explicit NodeStore(MemoryCap cap) : cap_(cap) {}

  [[nodiscard]] const Leaf& leaf(Ref ref) const noexcept { return leaves[ref & ~kLeafBit]; }
  [[nodiscard]] const Quarters& quarters(Ref ref) const noexcept { return nodes[ref].quarters; }

  // The square with these contents. They may move the store, so hold no C++ reference into it.
  // Errors: limit past the memory cap.

  Ref add(const Leaf& cells);
  Ref add(Quarters parts);

  [[nodiscard]] const MemoryCap& cap() const noexcept { return cap_; }
  void set_cap(MemoryCap cap) noexcept { cap_ = cap; }

  [[nodiscard]] static std::uint64_t bytes_for(std::size_t leaf_count,
                                               std::size_t node_count) noexcept {
    return leaf_count * InternTable<Leaf>::kBytesPerItem +
           node_count * InternTable<Node>::kBytesPerItem;
  }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept {
    return bytes_for(leaves.capacity(), nodes.capacity());
  }

  InternTable<Leaf> leaves{64};
  InternTable<Node> nodes{256};

 private:
  template <class Item, class Key>
  std::uint32_t intern(InternTable<Item>& table, const Key& key);

  MemoryCap cap_;
};

/// The middle of the square that has these quarters, which are nodes.
inline Quarters middle_of(const NodeStore& store, const Quarters& parts) noexcept {
  return {store.quarters(parts[0])[3], store.quarters(parts[1])[2], store.quarters(parts[2])[1],
          store.quarters(parts[3])[0]};
}

}  // namespace tilelife::detail
