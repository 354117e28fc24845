#pragma once

// The masks and fields of a Perturbation.

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/function_ref.hpp"
#include "base/rect.hpp"
#include "cells/bitmap.hpp"
#include "cells/field.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// All that a file says of the masks. 0 is the digest of no cells.
struct MaskDigests {
  std::uint64_t dead = 0;
  std::uint64_t alive = 0;

  bool operator==(const MaskDigests&) const = default;
};

struct PerturbationAccess {
  using MaskChange = FunctionRef<Pattern(const Pattern& mask, std::string_view name)>;

  /// Of the masks that it has or lacks.
  [[nodiscard]] static MaskDigests digests(const Perturbation& perturbation);

  /// `noise` as the perturbation of a file whose run had these masks.
  [[nodiscard]] static Perturbation lacking(Perturbation noise, MaskDigests masks);

  [[nodiscard]] static const Fields& fields(const Perturbation& perturbation) noexcept;
  [[nodiscard]] static Fields& edit_fields(Perturbation& perturbation);

  /// Errors: bad_input if it is missing.
  [[nodiscard]] static const std::shared_ptr<const Field>& field(const Perturbation& perturbation,
                                                                 std::string_view name);

  /// Replaces the masks that have live cells.
  [[nodiscard]] static Perturbation with_each_mask(Perturbation perturbation, MaskChange change);
};

/// Centres the masks that have no position on the board. Whatever takes a user's perturbation does
/// this first, so that all interfaces agree. Errors: bad_input if such a mask is too large.
[[nodiscard]] Perturbation place_masks(const Perturbation& perturbation, const Topology& board);

/// For a change of rule.
[[nodiscard]] Perturbation without_unused_fields(Perturbation perturbation, const Rule& rule);

/// Call before stepping. Errors: bad_input if the perturbation lacks a mask.
void require_masks_given(const Perturbation& perturbation);

/// Errors: unsupported unless the board is bounded or the perturbation empty, and for noise unless
/// the rule is a table; bad_input if a mask or a field does not fit the board, a cell is in both
/// masks, a cell is held in a state that the rule lacks, or the rule has no use for a field.
void require_perturbable(const Perturbation& perturbation, const Topology& board, const Rule& rule);

/// Cuts `area` where it passes an edge of the board. Each piece comes with the board's cell that
/// its top-left cell stands for on a torus.
void for_each_wrapped_piece(const Rect& area, Size board,
                            FunctionRef<void(const Rect& piece, Point on_board)> take);

/// The mask's cells in `area`, which may wrap round the board, moved to (0, 0). Null if the area
/// has none. Check the bitmap against the memory cap first.
std::shared_ptr<const Bitmap> cut_mask(const Pattern& mask, const Rect& area, Size board);

/// Gives the fixed cells their states, in a bitmap whose first cell is the board's cell `origin`.
void hold_fixed_cells(const Perturbation& perturbation, Point origin, Bitmap& cells);

}  // namespace tilelife::detail
