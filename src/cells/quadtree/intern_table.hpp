#pragma once

// Stores each distinct item once, under an index that never changes, for many threads at a time.
//
// Items lie in an array in the order of their making, so those that are used together are near each
// other. Beside it is an open-addressed table, at most half full, of 32-bit entries: an index, with
// part of the hash in the bits that the index leaves free. A search for a new item therefore seldom
// reads an old one.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cells/quadtree/node.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

/// One bit for each index of a table.
class IndexSet {
 public:
  explicit IndexSet(std::size_t capacity = 0) : words(capacity / 64) {}

  [[nodiscard]] bool contains(std::uint32_t index) const noexcept {
    return (words[index / 64] >> index % 64 & 1) != 0;
  }

  /// Returns whether the index is new.
  bool insert(std::uint32_t index) noexcept {
    if (contains(index)) return false;
    words[index / 64] |= std::uint64_t{1} << index % 64;
    return true;
  }

  [[nodiscard]] std::size_t size() const noexcept {
    std::size_t count = 0;
    for (const std::uint64_t word : words) count += static_cast<unsigned>(std::popcount(word));
    return count;
  }

  /// Visits the members from 64 * first_word to before 64 * end_word.
  template <class Visit>
  void for_each(std::size_t first_word, std::size_t end_word, const Visit& visit) const {
    for (std::size_t w = first_word; w < end_word; ++w) {
      for (std::uint64_t word = words[w]; word != 0; word &= word - 1) {
        visit(static_cast<std::uint32_t>(64 * w + static_cast<unsigned>(std::countr_zero(word))));
      }
    }
  }

  std::vector<std::uint64_t> words;
};

/// Index 0 is an item of zeros, which cannot be looked up.
template <class Item>
class InternTable {
 public:
  static constexpr std::size_t kMostItems = (std::size_t{1} << 31) - 64;

  /// With two entries, and a bit each for being taken and being marked, rounded up.
  static constexpr std::size_t kBytesPerItem = sizeof(Item) + 2 * sizeof(std::uint32_t) + 1;

  explicit InternTable(std::size_t capacity) : cursors_(1) {
    grow(capacity);
    taken_.insert(0);
    restart();
  }

  [[nodiscard]] std::size_t capacity() const noexcept { return 64 * taken_.words.size(); }

  /// How many more items fit, not counting the few places that each worker has put by.
  [[nodiscard]] std::size_t room() const noexcept { return room_.load(std::memory_order_relaxed); }

  [[nodiscard]] Item& operator[](std::uint32_t index) const noexcept {
    return reinterpret_cast<Item*>(items_.data())[index];
  }

  // The next four may be called at the same time, by different workers. They need indexed().

  void prefetch_item(std::uint32_t index) const noexcept {
    const auto* const item = reinterpret_cast<const std::uint8_t*>(&(*this)[index]);
    __builtin_prefetch(item);
    __builtin_prefetch(item + sizeof(Item) - 1);
  }

  void prefetch_entry(std::uint64_t hash) const noexcept {
    __builtin_prefetch(entries() + home(hash));
  }

  /// The item that is likeliest to have this hash. It has no branch, so as not to wait for entries.
  void prefetch_match(std::uint64_t hash) const noexcept {
    const std::size_t at = home(hash);
    const std::uint32_t first = std::atomic_ref(entries()[at]).load(std::memory_order_relaxed);
    const std::uint32_t next =
        std::atomic_ref(entries()[after(at)]).load(std::memory_order_relaxed);
    const auto if_tagged = [&](std::uint32_t entry) {
      return entry & index_mask_ & -std::uint32_t{(entry & ~index_mask_) == tag_of(hash)};
    };
    prefetch_item(std::max(if_tagged(first), if_tagged(next)));
  }

  /// The index of the item with this key, which is added if it is new; 0 if there is no room.
  template <class Key>
  [[gnu::always_inline]] std::uint32_t intern(const Key& key, std::uint64_t hash,
                                              unsigned worker) noexcept {
    const std::uint32_t tag = tag_of(hash);
    for (std::size_t at = home(hash);; at = after(at)) {
      const std::atomic_ref entry(entries()[at]);
      std::uint32_t found = entry.load(std::memory_order_acquire);
      if (found == 0) {
        Cursor& cursor = cursors_[worker];
        if (cursor.free == 0 && !claim(cursor)) return 0;
        const auto index = cursor.first + static_cast<unsigned>(std::countr_zero(cursor.free));
        (*this)[index] = Item{key};
        if (fill(entry, found, tag | index)) {
          cursor.free &= cursor.free - 1;
          return index;
        }
      }
      if ((found & ~index_mask_) == tag && (*this)[found & index_mask_].key() == key) {
        return found & index_mask_;
      }
    }
  }

  // The rest need exclusive use.

  /// Says how many will look up or index items at the same time, from now on.
  void admit_workers(unsigned workers) {
    is_shared_ = workers > 1;
    if (workers > cursors_.size()) cursors_.resize(workers);
  }

  [[nodiscard]] const IndexSet& taken() noexcept {
    restart();
    return taken_;
  }

  /// Frees the items that are not in `live`, which has this capacity.
  void keep_only(IndexSet live) noexcept {
    restart();
    taken_ = std::move(live);
    taken_.insert(0);
    room_ = capacity() - taken_.size();
    entry_count_ = 0;
  }

  /// To a multiple of 64. Errors: out_of_memory, with the items kept.
  void grow(std::size_t new_capacity) {
    if (new_capacity <= capacity()) return;
    entry_count_ = 0;
    items_.grow(new_capacity * sizeof(Item));
    taken_.words.resize(new_capacity / 64);
    restart();
  }

  // At first, and after keep_only() or grow(), items can be read but not looked up until they are
  // indexed. That can be broken off and carried on.

  [[nodiscard]] bool indexed() const noexcept {
    return entry_count_ != 0 && next_part_ * kWordsPerPart >= taken_.words.size();
  }

  void begin_indexing() {
    if (entry_count_ != 0) return;
    // Clearing pages is several times as quick as getting new ones.
    std::fill_n(entries_.data(), entries_.size(), 0);
    entries_.grow(2 * capacity() * sizeof(std::uint32_t));
    entry_count_ = 2 * capacity();
    index_mask_ = static_cast<std::uint32_t>(std::bit_ceil(capacity()) - 1);
    next_part_ = 0;
  }

  /// Returns false if nothing is left to do. Threads may call this at the same time.
  bool index_some() noexcept {
    if (indexed()) return false;
    const std::size_t part = next_part_++;
    const std::size_t end = std::min(taken_.words.size(), (part + 1) * kWordsPerPart);
    for (std::size_t w = part * kWordsPerPart; w < end; ++w) {
      std::array<std::uint64_t, 64> hashes{};
      taken_.for_each(w, w + 1, [&](std::uint32_t index) {
        prefetch_entry(hashes[index % 64] = hash_of((*this)[index].key()));
      });
      taken_.for_each(w, w + 1, [&](std::uint32_t index) {
        if (index != 0) enter(index, hashes[index % 64]);
      });
    }
    return true;
  }

 private:
  static constexpr std::size_t kWordsPerPart = 256;

  /// The free places that one worker has claimed: index first + i for each bit i.
  struct alignas(kCacheLine) Cursor {
    std::uint32_t first = 0;
    std::uint64_t free = 0;
  };

  [[nodiscard]] std::uint32_t* entries() const noexcept {
    return reinterpret_cast<std::uint32_t*>(entries_.data());
  }
  [[nodiscard]] std::size_t home(std::uint64_t hash) const noexcept {
    return (hash >> 32) * entry_count_ >> 32;
  }
  [[nodiscard]] std::size_t after(std::size_t at) const noexcept {
    return at + 1 == entry_count_ ? 0 : at + 1;
  }
  [[nodiscard]] std::uint32_t tag_of(std::uint64_t hash) const noexcept {
    return static_cast<std::uint32_t>(hash) & ~index_mask_;
  }

  /// Returns false, with the other's value in `found`, if another worker was first. Alone, a worker
  /// saves the locked instruction, which would wait for all the misses before it.
  bool fill(std::atomic_ref<std::uint32_t> entry, std::uint32_t& found,
            std::uint32_t value) const noexcept {
    if (is_shared_) return entry.compare_exchange_strong(found, value, std::memory_order_acq_rel);
    entry.store(value, std::memory_order_relaxed);
    return true;
  }

  void enter(std::uint32_t index, std::uint64_t hash) noexcept {
    for (std::size_t at = home(hash);; at = after(at)) {
      const std::atomic_ref entry(entries()[at]);
      std::uint32_t found = entry.load(std::memory_order_relaxed);
      if (found == 0 && fill(entry, found, tag_of(hash) | index)) return;
    }
  }

  [[gnu::noinline]] bool claim(Cursor& cursor) noexcept {
    while (cursor.free == 0) {
      const std::size_t word = next_word_.fetch_add(1, std::memory_order_relaxed);
      if (word >= taken_.words.size()) return false;
      cursor = {static_cast<std::uint32_t>(64 * word), ~taken_.words[word]};
      taken_.words[word] = ~std::uint64_t{0};
    }
    room_.fetch_sub(static_cast<unsigned>(std::popcount(cursor.free)), std::memory_order_relaxed);
    return true;
  }

  /// Takes back what the workers have claimed and not used.
  void restart() noexcept {
    for (Cursor& cursor : cursors_) {
      taken_.words[cursor.first / 64] &= ~cursor.free;
      cursor = {};
    }
    next_word_ = 0;
    room_ = capacity() - taken_.size();
  }

  Buffer items_;
  Buffer entries_;
  std::size_t entry_count_ = 0;
  std::uint32_t index_mask_ = 0;
  bool is_shared_ = false;
  IndexSet taken_;
  std::vector<Cursor> cursors_;

  // On a line of their own, because every worker writes them.
  alignas(kCacheLine) std::atomic<std::size_t> next_word_ = 0;
  std::atomic<std::size_t> room_ = 0;
  std::atomic<std::size_t> next_part_ = 0;
};

}  // namespace tilelife::detail
