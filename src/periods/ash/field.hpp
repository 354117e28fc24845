#pragma once

// A piece of the plane for a small soup, on which only what is changing costs time.
//
// A soup's activity is a few blobs of some twenty cells across, which would each wake three or four
// of the sparse engine's tiles. Here a window of 64 columns, as tall as it needs to be, is laid
// over each blob. All the windows of a pass are stacked into one narrow board, and stepped
// together:
//
//     . . . . . . . . . . . .        +---+
//     . +---+ . . . . . . . .        | A |     The rows and columns at a window's rim see the wrong
//     . | A | . . +---+ . . .        +---+     neighbours, so only its middle is written back.
//     . +---+ . . | B | . . .        | B |
//     . . . . . . |   | . . .        |   |
//     . . . . . . +---+ . . .        +---+
//
// The rows that each pass reads are kept, so that it can be taken back.

#include <cstdint>
#include <span>
#include <vector>

#include "cells/view_access.hpp"
#include "engine/context.hpp"
#include "periods/ash/object.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

class AshField {
 public:
  static constexpr std::int64_t kSide = 1024;
  static constexpr Rect kCells{0, 0, kSide, kSide};

  /// The generations in a pass. What has a period that divides it, as nearly all ash has, sleeps.
  static constexpr std::int64_t kDepth = 6;

  /// The widest rectangle that row() can read.
  static constexpr std::int64_t kWidestRow = 56;

  static constexpr std::uint64_t kMostBytes = std::uint64_t{4} << 20;

  explicit AshField(Context& context);

  void clear() noexcept;

  /// Flips cells for which there is room, and wakes what is near them.
  void edit(const Sighting& cells);

  /// Flips them and wakes nothing: for looking, and for taking an edit back.
  void flip(const Sighting& cells) noexcept {
    for (const auto [x, y] : cells.phase->cells) {
      *byte_at(x + cells.offset.x, y + cells.offset.y) ^=
          static_cast<std::uint8_t>(1 << ((x + cells.offset.x) & 7));
    }
  }

  /// It holds every cell that has been alive between passes.
  [[nodiscard]] const Rect& extent() const noexcept { return extent_; }

  /// Whether they are far enough from the edges for a pass.
  [[nodiscard]] static bool has_room_for(const Rect& cells) noexcept {
    constexpr std::int64_t kMargin = 96;
    return kCells.grown(-kMargin, -kMargin).contains(cells);
  }

  /// These cover the cells that differ from one pass ago.
  [[nodiscard]] std::span<const Rect> changes() const noexcept { return changes_; }

  /// Of the last pass's changes.
  [[nodiscard]] std::uint64_t checksum() const noexcept { return checksum_; }

  void run_pass();

  /// Takes back the last pass. Returns false if it is too long ago. Passes cannot go on from there.
  bool undo_pass() noexcept;

  /// One generation of all the cells.
  void step_once();

  /// Bit i is cell (area.left + i, y).
  [[nodiscard]] std::uint64_t row(const Rect& area, std::int64_t y) const noexcept {
    return word_at(area.left, y) >> (area.left & 7) & ((std::uint64_t{1} << area.width()) - 1);
  }

  [[nodiscard]] bool is_empty(const Rect& area) const noexcept;
  void list_cells(const Rect& area, CellList& cells) const;

 private:
  /// A little more than a row, so that a window's rows spread over the sets of the cache.
  static constexpr std::int64_t kPitch = kSide / 8 + 16;

  /// 64 columns from `left`, a multiple of 8, and the rows that are read.
  struct Window {
    std::int64_t left;
    std::int64_t top;
    std::int64_t height;
  };

  [[nodiscard]] std::uint8_t* byte_at(std::int64_t x, std::int64_t y) const noexcept {
    return cells_.data() + y * kPitch + (x >> 3);
  }
  [[nodiscard]] std::uint64_t word_at(std::int64_t x, std::int64_t y) const noexcept {
    return load_element<std::uint64_t>(byte_at(x, y));
  }

  void merge_changes();
  void advance(std::uint64_t generations);
  void note_changes(std::int64_t left, std::int64_t top, std::span<const std::uint64_t> rows,
                    std::uint64_t changed_rows);

  Context& context_;
  Buffer cells_;
  Buffer stack_;
  Rect extent_;
  std::vector<Rect> changes_;
  std::uint64_t checksum_ = 0;

  // The passes that can be taken back.
  std::vector<std::size_t> first_windows_;
  std::vector<Window> windows_;
  std::vector<std::uint64_t> old_rows_;
  std::size_t old_row_count_ = 0;
};

}  // namespace tilelife::detail
