#include "cells/quadtree/node_store.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tilelife::detail {

template <class Item, class Key>
std::uint32_t NodeStore::intern(InternTable<Item>& table, const Key& key) {
  using Table = InternTable<Item>;
  if (key == Key{}) return 0;
  for (;;) {
    table.begin_indexing();
    while (table.index_some()) {
    }
    if (const std::uint32_t index = table.intern(key, hash_of(key), 0)) return index;

    if (table.capacity() == Table::kMostItems) {
      fail(ErrorKind::limit, "the pattern has more than 2^31 different squares");
    }
    require_room(64 * Table::kBytesPerItem);
    // At most half of what is left, so that the other table can grow too.
    const std::size_t affordable = (most_bytes() - bytes_held()) / Table::kBytesPerItem / 2;
    const std::size_t more = std::clamp<std::size_t>(affordable / 64 * 64, 64, table.capacity());
    table.grow(std::min(table.capacity() + more, Table::kMostItems));
  }
}

Ref NodeStore::add(const Leaf& cells) {
  const std::uint32_t index = intern(leaves, cells);
  return index == 0 ? kEmpty : index | kLeafBit;
}

Ref NodeStore::add(Quarters parts) { return intern(nodes, parts); }

}  // namespace tilelife::detail
