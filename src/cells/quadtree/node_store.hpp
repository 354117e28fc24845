#pragma once

#include <algorithm>
#include <cstdint>

#include "base/memory_cap.hpp"
#include "cells/quadtree/intern_table.hpp"
#include "cells/quadtree/node.hpp"

namespace tilelife::detail {

/// The squares of any number of quadtrees.
class NodeStore {
 public:
  /// `reserved` bytes of the cap are not for this store.
  explicit NodeStore(MemoryCap cap, std::uint64_t reserved = 0) : cap_(cap), reserved_(reserved) {}

  [[nodiscard]] const Leaf& leaf(Ref ref) const noexcept { return leaves[ref & ~kLeafBit]; }
  [[nodiscard]] const Quarters& quarters(Ref ref) const noexcept { return nodes[ref].quarters; }

  // The square with these contents. They may move the store, so hold no C++ reference into it.
  // Errors: limit past the memory cap.

  Ref add(const Leaf& cells);
  Ref add(Quarters parts);

  [[nodiscard]] const MemoryCap& cap() const noexcept { return cap_; }
  void set_reserved(std::uint64_t bytes) noexcept { reserved_ = bytes; }

  [[nodiscard]] std::uint64_t most_bytes() const noexcept {
    return cap_.bytes() - std::min(cap_.bytes(), reserved_);
  }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept {
    return leaves.capacity() * InternTable<Leaf>::kBytesPerItem +
           nodes.capacity() * InternTable<Node>::kBytesPerItem;
  }

  /// Errors: limit if this many more bytes would pass the cap.
  void require_room(Uint128 bytes) const {
    cap_.require(bytes + reserved_ + bytes_held(), "the pattern's quadtree");
  }

  InternTable<Leaf> leaves{64};
  InternTable<Node> nodes{256};

 private:
  template <class Item, class Key>
  std::uint32_t intern(InternTable<Item>& table, const Key& key);

  MemoryCap cap_;
  std::uint64_t reserved_;
};

/// The middle of the square that has these quarters, which are nodes.
inline Quarters middle_of(const NodeStore& store, const Quarters& parts) noexcept {
  return {store.quarters(parts[0])[3], store.quarters(parts[1])[2], store.quarters(parts[2])[1],
          store.quarters(parts[3])[0]};
}

}  // namespace tilelife::detail
