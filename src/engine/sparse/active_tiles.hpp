#pragma once

// Tiles that are stepped only while something near them changes.
//
// A pass advances tiles by a few generations, and overwrites what they held two passes ago. If
// nothing within a tile's reach differs from two passes ago, it would write what is there already,
// so it sleeps. That covers every period that divides twice the depth of a pass. A tile that does
// not exist is an empty one asleep: waking it makes it, and it goes when it is that again.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/context.hpp"
#include "engine/sparse/tile_map.hpp"

namespace tilelife::detail {

/// Errors, for all that can add tiles: limit past the memory cap, with the cells unchanged.
class ActiveTiles {
 public:
  /// `reserved` bytes of the memory cap are not for these tiles.
  ActiveTiles(Context& context, const CellSet& cells, std::uint64_t reserved);

  [[nodiscard]] const TileMap& map() const noexcept { return tiles_; }

  /// As in Backend.
  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits);

  /// Plans a pass of this depth, and returns how many tiles it will step.
  std::size_t plan_pass(unsigned depth);

  /// Runs the planned pass. After a stop request it may return false, with the cells unchanged.
  /// Errors: limit, likewise, for life past the coordinate limit.
  bool run_pass(const RegisterRun& run, StopToken stop);

  /// Then only passes of depth 1 notice the generation that crosses it.
  [[nodiscard]] bool near_coordinate_limit() const noexcept { return near_coordinate_limit_; }

  /// How many tiles the last pass stepped that was not disturbed by a change of depth.
  [[nodiscard]] std::size_t usually_awake() const noexcept { return usually_awake_; }

  [[nodiscard]] unsigned threads() const noexcept { return threads_; }

 private:
  /// One bit for each of 64 tiles.
  struct Group {
    std::array<std::uint64_t, 2> awake{};  ///< In this pass and the next, in turns like the cells.
    std::uint64_t adding = 0;              ///< Those with something in to_add.
  };

  TileIndex obtain(Point place);
  void grow();
  void load(const CellSet& cells);
  void wake_twice(TileIndex index) noexcept;
  void wake_around(TileIndex index, Sides sides);
  void wake_all();
  void add_requested();
  void remove_empty() noexcept;

  /// Calls `report(bit, changes)` for each tile of the group that it has stepped.
  template <class Report>
  void step_awake(std::size_t number, const RegisterRun& run, const Report& report) noexcept;
  void step_group(std::size_t number, const RegisterRun& run) noexcept;
  void require_on_plane() const;

  Context& context_;
  std::uint64_t reserved_;
  bool fills_board_;  // Under B0 an empty tile would not stay empty.
  TileMap tiles_;
  std::vector<Group> groups_;
  std::vector<std::size_t> planned_groups_;
  std::size_t planned_tiles_ = 0;
  std::size_t usually_awake_ = 0;
  std::size_t steps_since_removal_ = 0;
  unsigned depth_ = 0;
  unsigned passes_at_depth_ = 0;
  unsigned threads_ = 1;
  bool near_coordinate_limit_ = false;
};

}  // namespace tilelife::detail
