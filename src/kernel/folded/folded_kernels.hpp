#pragma once

// The kernels for the layout in fold.hpp. A pointer to a stored row is to its vector 0, which comes
// after the row's west ghost.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "kernel/compiled/diagram_walk.hpp"
#include "kernel/folded/fold.hpp"
#include "kernel/kernel_rule.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife {
enum class Operation;
}  // namespace tilelife

namespace tilelife::detail {

/// A stored row of the cells that noise inverts, for each kind of cell: the old state plus twice
/// the state that the rule gives.
using FlipPlanes = std::array<const std::uint8_t*, 4>;

/// The planes that one generation of some stored rows is made from. Those that are null play no
/// part.
struct PlaneRows {
  std::uint8_t* in;  ///< These rows and the two beside them have their ghosts.
  std::uint8_t* out;
  std::int64_t count;

  const std::uint8_t* fixed = nullptr;      ///< The cells that keep their states.
  const FlipPlanes* flips = nullptr;        ///< Only for a single row.
  const BitwiseRules* own_rules = nullptr;  ///< They take the place of the rule.

  /// So does this. If its circuit has extras, there is a single row.
  const DiagramWalk* diagram = nullptr;
  const std::uint8_t* extras = nullptr;
  std::uint8_t* scratch = nullptr;

  /// If the rows are the whole board, the kernel can also fill the seam, and do this many
  /// generations from one buffer into the other and back. That keeps a small board out of the
  /// scheduler, whose own work would show.
  std::uint64_t whole_generations = 0;
};

/// Part of one stored row, and the same cells in reading order: a string of bits for each line.
struct RowPiece {
  /// The columns of vectors that are transposed together.
  static constexpr std::int64_t kChunk = 64;

  /// The scratch for each chunk, with a vector more so that chunks fall in different cache sets.
  static constexpr std::size_t kChunkWords = 65 * kMostLanes;

  /// For this many columns of vectors, and lines of this many cells.
  static constexpr std::size_t scratch_bytes(std::int64_t columns, std::int64_t lines,
                                             std::int64_t cells) noexcept {
    const auto words = static_cast<std::size_t>(round_up(lines * (cells / 64 + 2), kMostLanes));
    return 8 * (static_cast<std::size_t>(ceil_div(columns, kChunk)) * kChunkWords + words);
  }

  Rect patches;  ///< As in Fold::patches_in.

  /// The columns of vectors, which are all of them unless there is one column of patches.
  std::int64_t first;
  std::int64_t end;

  std::uint8_t* bits;  ///< Each string is read or written to the end of its last word.
  std::size_t pitch;
  std::uint64_t* scratch;  ///< Starts on a cache line.
};

/// How many cells of the neighbourhood of each cell of a stored row are in some states. The patches
/// are at least two cells longer than the radius, both ways.
struct WideSums {
  static constexpr std::int64_t column_digits(std::int64_t radius) noexcept {
    return static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(2 * radius + 1)));
  }
  static constexpr std::size_t scratch_bytes(const Fold& fold, const RuleShape& shape) noexcept {
    const std::int64_t length = fold.across.length;
    const std::int64_t side = 2 * shape.radius + 1;
    const std::int64_t rows =
        shape.neighbourhood == Neighbourhood::moore ? column_digits(shape.radius) : side;
    return static_cast<std::size_t>(8 * fold.lanes * (2 * length + (length + side) * rows));
  }

  const std::uint8_t* cells;  ///< Row 0 of the board.
  std::int64_t row;
  bool follows_row_above;  ///< The last call with this scratch was for that row of these cells.
  std::int64_t radius;
  std::span<const std::array<int, 2>> outline;  ///< RuleShape::row for each dy, unless a square.
  std::span<const unsigned> states;             ///< State 0 is not among them.
  std::uint8_t* scratch;                        ///< All zero at first.

  /// A plane for each digit that the largest sum has, from the lowest up.
  std::uint8_t* out;
  std::int64_t digits;
};

/// Copies one bit from each of `count` evenly spaced words, such as those along a side of a patch.
/// Places and steps count words from the first of vector (0, 0).
struct BitCopy {
  std::int64_t from;
  std::int64_t to;
  std::uint64_t bit;  ///< The mask of the bit that is written.
  int turn;           ///< The rotation to the left that brings the bit there.
  std::int64_t count = 1;
  std::int64_t from_step = 0;
  std::int64_t to_step = 0;
};

struct FoldedKernels {
  /// Writes the next generation of the rows, and their west and east ghosts. The circuits walk
  /// along the rows, so `rule` must have x and y exchanged.
  void (*step)(const Fold& fold, const PlaneRows& rows, const KernelRule& rule) noexcept;

  void (*sum_squares)(const Fold& fold, const WideSums& sums) noexcept;
  void (*sum_within_outlines)(const Fold& fold, const WideSums& sums) noexcept;

  /// Fills the west and east ghosts of some rows.
  void (*fill_sides)(const Fold& fold, std::uint8_t* row, std::int64_t count) noexcept;

  /// Fills the north and south ghosts, from the first row and the last two, which have their sides.
  void (*fill_seam)(const Fold& fold, std::uint8_t* first_row, std::uint8_t* last_row) noexcept;

  /// Fills single ghosts, which must be dead.
  void (*copy_bits)(std::span<const BitCopy> copies, std::uint8_t* first_row) noexcept;

  /// Copies the bits into the stored row, or combines them with it. Ghosts may be spoilt.
  void (*fold)(const Fold& fold, const RowPiece& piece, std::uint8_t* row,
               std::optional<Operation> operation) noexcept;
  void (*unfold)(const Fold& fold, const std::uint8_t* row, const RowPiece& piece) noexcept;

  /// Transposes the square of bits in each lane of 64 vectors, which start on a cache line.
  void (*transpose)(std::uint64_t* words) noexcept;

  // The next three look at `part`, a rectangle of vectors, in two boards. `a` and `b` point
  // to its top row. They find the cells in which those differ in any plane, and a null `b` stands
  // for dead cells.

  /// How many there are in the first board.
  std::uint64_t (*count)(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                         const Rect& part) noexcept;

  /// The patches that have any.
  PatchBits (*find)(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                    const Rect& part) noexcept;

  /// How many there are in each patch, in the order of their numbers, from a cache line on.
  void (*count_patches)(const Fold& fold, const std::uint8_t* a, const std::uint8_t* b,
                        const Rect& part, std::uint64_t* counts) noexcept;
};

}  // namespace tilelife::detail
