#pragma once

// The sparse engine's cells under a diagram: tiles of bytes, in which only the cells near a change
// are awake. A generation walks the diagram for those, so its cost follows the changes.

#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "cells/states.hpp"
#include "engine/bytes/diagram_walker.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

class StateTiles {
 public:
  static constexpr std::int64_t kSide = 64;

  /// The edges are dead or those of a plain torus, and the rule keeps empty space empty.
  /// Errors: limit.
  StateTiles(Context& context, const CellSet& cells);

  /// `area` may pass the edges. The rows of `states` are `pitch` apart.
  void read(const Rect& area, std::uint8_t* states, std::ptrdiff_t pitch) const noexcept;

  /// Makes the tiles that write() needs for these states. Errors: limit.
  void make_room_for(const Rect& area, const std::uint8_t* states, std::ptrdiff_t pitch);

  /// Wakes the cells near those that change.
  void write(const Rect& area, const std::uint8_t* states, std::ptrdiff_t pitch) noexcept;

  /// Errors, with nothing changed: limit.
  void step(std::uint64_t generation);

  /// For when the changes so far are known not to matter any more.
  void put_to_sleep() noexcept;

  [[nodiscard]] std::size_t awake_tiles() const noexcept { return awake_.size(); }
  [[nodiscard]] bool is_asleep() const noexcept { return awake_.empty(); }

  /// The cells that the last step changed, and those that were changed since.
  [[nodiscard]] std::uint64_t changes() const noexcept { return changes_; }
  void forget_changes() noexcept { changes_ = 0; }

  /// The generations for which a change keeps the cells around it awake.
  [[nodiscard]] std::size_t phases() const noexcept { return phases_; }

  [[nodiscard]] Uint128 population() const noexcept { return population_; }
  [[nodiscard]] Rect bounds() const noexcept;
  [[nodiscard]] Uint128 bytes_held() const noexcept {
    return Uint128{tiles_.size()} * sizeof(Tile);
  }
  [[nodiscard]] unsigned threads() const noexcept { return threads_; }
  [[nodiscard]] SharedCells snapshot() const;

 private:
  /// Cells that are awake, with a bit for each and a rectangle around them within the tile.
  struct Marks {
    std::array<std::uint64_t, kSide> rows{};
    Rect hull;
  };

  struct Tile {
    alignas(8) std::array<std::uint8_t, kSide * kSide> cells{};
    Point corner;
    std::int64_t population = 0;
    bool is_listed = false;

    /// For the next generation, and if the rule asks about its parity, for the one after.
    std::array<Marks, 2> awake;
  };

  struct Change {
    Tile* tile;
    std::uint16_t index;
    std::uint8_t state;
  };

  struct Worker {
    DiagramWalker walker;
    std::vector<std::uint8_t> window;
    std::vector<Change> changes;
  };

  struct HashCorner {
    std::size_t operator()(Point corner) const noexcept;
  };

  /// Calls `take(corner, part, at)` for the part of each tile that `area` sees, which is in the
  /// tile's coordinates. `at` is where it lies within the area.
  template <class Take>
  void for_each_part(const Rect& area, const Take& take) const;

  Tile& tile_at(Point corner);
  void make_tiles(const Rect& area);
  void drop_empty_tiles() noexcept;
  void wake(Tile& tile, const Rect& part) noexcept;
  void wake_around(Tile& tile, const Rect& changed) noexcept;
  void find_changes(Tile& tile, Worker& worker, std::uint64_t generation) const;
  void apply(std::span<const Change> changes) noexcept;

  Context& context_;
  Rect space_;
  std::int64_t radius_;
  std::size_t phases_;
  JumpTables tables_;
  std::unordered_map<Point, Tile, HashCorner> tiles_;
  std::size_t tiles_after_drop_ = 0;
  std::vector<Tile*> awake_;  // It has room for them all.
  std::deque<Worker> workers_;
  std::uint64_t changes_ = 0;
  Uint128 population_ = 0;
  unsigned threads_ = 1;
};

}  // namespace tilelife::detail
