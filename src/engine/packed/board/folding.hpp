#pragma once

// Moving cells between a folded board and reading order, a stored row at a time.
//
// An area is in the coordinates of the fold's boards, laid one below another. It lies in one of
// them, or is made of whole boards. Folding spoils the ghosts of the stored rows that it touches.

#include <optional>
#include <vector>

#include "engine/bands.hpp"
#include "engine/packed/board/folded_board.hpp"
#include "engine/surface.hpp"

namespace tilelife::detail {

/// Stored rows that hold all of the area.
Band stored_rows_of(const Fold& fold, const Rect& area) noexcept;

/// One thread's scratch for the part of an area that lies in some stored rows of one plane.
class RowFolder {
 public:
  void unfold(const FoldedBoard& board, const Rect& area, Band rows, Surface& to);

  /// With no operation, the cells are replaced.
  void fold(const CellSource& from, const Rect& area, Band rows, FoldedBoard& board,
            std::optional<Operation> operation = std::nullopt);

  /// Allocates what those two need for this area, so that they cannot fail.
  void reserve(const Fold& fold, const Rect& area);

 private:
  /// Calls `convert(piece, columns, own)`, where `own` is one stored row, or several whose vectors
  /// have been copied end to end into `joined_`.
  template <class Convert>
  void for_each_piece(const FoldedBoard& board, const Rect& area, Band rows,
                      const CellSource& cells, const Convert& convert);

  Buffer scratch_;
  Buffer joined_;
};

/// Does the same for whole areas and all planes, on threads. It allocates only when a call needs
/// more than those before it, and then before any cell has changed.
class Folder {
 public:
  /// With null, it stays on the calling thread.
  explicit Folder(const Executor* executor) noexcept : executor_(executor) {}

  /// Allocates now what the next two need for any area of the first board.
  void reserve(const Fold& fold);

  void unfold(const FoldedBoard& board, const Rect& area, Surface& to);
  void fold(const CellSource& from, const Rect& area, FoldedBoard& board);

  /// Combines each of these boards with the cells, as Universe::combine does. With no operation,
  /// the boards must be dead. Returns the stored rows that may have changed.
  Band combine(std::optional<Operation> operation, const CellSet& cells, FoldedBoard& board,
               Band boards = {0, 1});

 private:
  template <class Convert>
  void share(const Fold& fold, const Rect& area, const Convert& convert);

  Band combine_plane(std::optional<Operation> operation, const CellSet& cells, FoldedBoard& board,
                     Band boards);
  [[nodiscard]] BitRows stage(const Rect& area);

  const Executor* executor_;
  Buffer staged_;  // The cells in reading order, for a surface that wants adjacent rows.
  std::vector<RowFolder> folders_;
};

}  // namespace tilelife::detail
