#pragma once

// Who holds which cells of a board, and who needs which. Nothing here communicates.
//
// A rank steps its block as if that were the whole board. After k generations this is right except
// within k cells of a seam with another rank. Those cells come from patches: small boards that hold
// them and k more cells on each side, some the rank's own and some its neighbours'.
//
//     +-----------------------+ -+
//     |  the rank above       |  | k, the halo    -+
//     +======== seam =========+ -+                 |
//     |  wrong in the block   |  | k, the target   | the patch
//     + - - - - - - - - - - - + -+                 |
//     |  right in the block   |  | k              -+
//
// The block therefore needs nothing from outside, and is stepped while the halos travel. Under a
// rule of radius r, each of those widths is k * r.

#include <cstdint>
#include <vector>

#include "base/function_ref.hpp"
#include "base/rect.hpp"
#include "tilelife/mpi.hpp"

namespace tilelife::detail::mpi {

/// The inside of a SplitOptions.
struct SplitSettings {
  unsigned rank_columns = 0;
  unsigned halo_depth = 0;

  [[nodiscard]] static SplitSettings of(const tilelife::mpi::SplitOptions& options) noexcept {
    return {options.rank_columns_, options.halo_depth_};
  }

  /// Errors: bad_input unless this many ranks make whole columns.
  void require_fit(int ranks) const;
};

struct Patch {
  Rect target;     ///< The cells that it puts right.
  Rect with_halo;  ///< All its cells. On a torus they may lie past the edge.
};

/// What one rank holds of some area.
struct Piece {
  int owner = 0;
  Rect cells;  ///< On the board.
  Rect place;  ///< In the area, which differs where that wraps round a torus.
};

class Partition {
 public:
  /// Errors: unsupported unless the board is dead or a torus; bad_input for unfit columns.
  Partition(const Topology& topology, int ranks, const SplitSettings& settings,
            unsigned radius = 1);

  [[nodiscard]] int ranks() const noexcept { return ranks_; }

  /// In generations.
  [[nodiscard]] std::int64_t halo_depth() const noexcept { return depth_; }

  /// It starts on a whole byte of a row. Empty for the ranks that a small board leaves over.
  [[nodiscard]] Rect block(int rank) const noexcept;

  /// Their targets do not overlap.
  [[nodiscard]] std::vector<Patch> patches(int rank) const;

  /// Cuts `area`, which on a torus may pass the edges, by owner, in the same order on every rank.
  void for_each_piece(const Rect& area, FunctionRef<void(const Piece&)> take) const;

 private:
  /// One direction of the board, cut at multiples of `unit` into parts that are not empty.
  struct Axis {
    Axis() = default;
    Axis(std::int64_t cells, std::int64_t cells_in_unit, std::int64_t most_parts) noexcept;

    [[nodiscard]] std::int64_t start_of(std::int64_t part) const noexcept;
    [[nodiscard]] std::int64_t part_at(std::int64_t cell) const noexcept;
    [[nodiscard]] bool is_cut() const noexcept { return parts > 1; }

    std::int64_t length = 0;
    std::int64_t unit = 1;
    std::int64_t parts = 1;
  };

  [[nodiscard]] std::int64_t best_depth() const noexcept;

  int ranks_;
  int columns_;
  bool torus_;
  std::int64_t radius_;
  Axis across_;
  Axis down_;
  std::int64_t depth_;
};

}  // namespace tilelife::detail::mpi
