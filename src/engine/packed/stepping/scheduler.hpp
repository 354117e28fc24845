#pragma once

// The order in which stored rows are stepped, and by which task.
//
// Each task owns a band of rows, its tile. A pass advances the board by `depth` generations in two
// rounds. First each task goes as far as it can alone, losing a row at each end with each
// generation. Then it fills the wedge between its tile and the next. No row is computed twice.
//
//     generation 3     w w T T T T w w w w T T T T w w        T  first round
//                2     w T T T T T T w w T T T T T T w        w  second round
//                1     T T T T T T T T T T T T T T T T
//                      |<-- tile 0 --->|<-- tile 1 --->|
//
// The rows form a ring, which the north and south ghosts close in the last wedge. A task goes down
// its tile in waves of a few rows, each through all the generations while it is in the cache.
// Even generations are stored in the board, and odd ones in the spare buffer.

#include <cstdint>

#include "base/function_ref.hpp"
#include "engine/bands.hpp"
#include "kernel/folded/folded_kernels.hpp"

namespace tilelife::detail {

struct Tiling {
  /// The rows that are shared out. The last row holds ghosts too, so it belongs to the last wedge.
  [[nodiscard]] static Band tiled_rows(const Fold& fold) noexcept {
    return {0, fold.down.length - 1};
  }

  /// In place, a pass ends with a copy into the board if its depth is odd.
  [[nodiscard]] std::int64_t levels() const noexcept {
    return in_place ? round_up(depth, 2) : depth;
  }

  /// In place, the rows of the spare buffer that a tile has.
  [[nodiscard]] std::int64_t spare_rows_of_tile() const noexcept { return 3 * levels() + 3 * wave; }

  /// In place, the size of the spare buffer.
  [[nodiscard]] Uint128 spare_bytes(const Fold& fold) const noexcept;

  /// With more than one level, each tile has at least twice as many rows as there are levels.
  std::int64_t tiles = 1;
  std::int64_t depth = 1;
  std::int64_t wave = 1;  ///< In rows.
  bool in_place = false;
};

struct Passes {
  /// Steps some stored rows from the run's generation `done` to the next. `slot` is
  /// the executor's.
  using Step = FunctionRef<void(std::uint8_t* in, std::uint8_t* out, Band rows, std::uint64_t done,
                                unsigned slot)>;

  const Fold& fold;
  const FoldedKernels& kernels;
  Tiling tiling;
  std::uint64_t count;

  std::uint8_t* cells;  ///< Row 0 of the board, which has its ghosts.
  std::uint8_t* spare;  ///< Row 0 of its twin, or in place the start of the spare buffer.
  Step step;
};

/// The result has its ghosts. It is in the twin after an odd number of generations, unless the
/// board is stepped in place. A single generation into the twin leaves the board as it was.
void run_passes(Executor& executor, const Passes& passes);

}  // namespace tilelife::detail
