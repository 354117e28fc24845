#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/cell_set.hpp"

namespace tilelife::detail {

/// Cells anywhere on the plane, built in reading order and stored as runs of 64-cell words. Dense
/// rows cost a bit a cell and empty space nothing, so it suits readers that cannot know the size.
class WordList final : public CellSet {
 public:
  explicit WordList(MemoryCap cap = MemoryCap()) : cap_(cap) {}

  /// A copy of any cells. Errors: limit past the memory cap.
  explicit WordList(const CellSet& cells, MemoryCap cap = MemoryCap());

  /// Goes through the words that hold life, which are the same for any list of the same cells.
  class Cursor {
   public:
    explicit Cursor(const WordList& list) noexcept : list_(list) {}

    [[nodiscard]] bool at_end() const noexcept { return index_ == list_.words_.size(); }
    [[nodiscard]] std::uint64_t bits() const noexcept { return list_.words_[index_]; }

    /// Of the word's first cell. Its x is a multiple of 64.
    [[nodiscard]] Point place() const noexcept {
      const Run& run = list_.runs_[run_];
      return {run.x + 64 * static_cast<std::int64_t>(index_ - run.first_word), run.y};
    }

    void next() noexcept {
      do {
        ++index_;
      } while (!at_end() && bits() == 0);
      if (run_ + 1 < list_.runs_.size() && list_.runs_[run_ + 1].first_word == index_) ++run_;
    }

   private:
    const WordList& list_;
    std::size_t run_ = 0;
    std::size_t index_ = 0;
  };

  [[nodiscard]] bool contains(Point cell) const noexcept;

  // Cells are added in reading order, and lie within kPlane. Errors: limit past the memory cap.

  /// Adds `length` live cells from `first` rightwards.
  void add_run(Point first, std::uint64_t length);

  /// Adds cell (first.x + i, first.y) for each bit i set in `bits`.
  void add_bits(Point first, std::uint64_t bits);

  /// Always tight.
  [[nodiscard]] Rect extent() const noexcept override { return extent_; }
  void visit(const Rect& window, SpanVisitor visitor) const override;

  [[nodiscard]] std::uint64_t bytes_held() const noexcept override {
    return runs_.capacity() * sizeof(Run) + words_.capacity() * sizeof(std::uint64_t);
  }

 private:
  /// A run ends where the next one starts in words_.
  struct Run {
    std::int64_t x;  // A multiple of 64.
    std::int64_t y;
    std::size_t first_word;
  };

  void add_aligned(std::int64_t x, std::int64_t y, std::uint64_t bits);

  template <class T>
  void make_room(std::vector<T>& items, std::uint64_t more);

  MemoryCap cap_;
  std::vector<Run> runs_;
  std::vector<std::uint64_t> words_;
  Rect extent_;
};

}  // namespace tilelife::detail
