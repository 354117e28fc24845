#include "engine/packed/board/folding.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "cells/bitmap.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

/// Where a row of the stacked boards is stored.
struct RowPlace {
  RowPlace(const Fold& fold, std::int64_t y) noexcept {
    const std::int64_t board = y < fold.down.cells ? 0 : y / fold.down.cells;
    y -= board * fold.down.cells;
    const std::int64_t patch = fold.down.patch_of(y);
    line = board * fold.down.patches + patch;
    row = y - fold.down.start_of(patch);
  }

  std::int64_t line;
  std::int64_t row;
};

/// Columns of cells that are either whole patches, or within one.
struct Columns {
  std::int64_t left;
  std::int64_t right;
};

std::array<Columns, 3> cut_at_patches(const FoldAxis& across, const Rect& area) noexcept {
  const std::int64_t first = area.left == 0 ? 0 : across.patch_of(area.left - 1) + 1;
  const std::int64_t left = std::min(area.right, across.start_of(first));
  const std::int64_t end =
      area.right == across.cells ? across.patches : across.patch_of(area.right);
  const std::int64_t right = std::max(left, across.start_of(end));
  return {{{area.left, left}, {left, right}, {right, area.right}}};
}

std::size_t string_pitch(std::int64_t cells) noexcept {
  return static_cast<std::size_t>(8 * ceil_div(cells, 64));
}

/// The stored rows that may be converted as one. Short rows would leave most of each word idle.
std::int64_t most_joined(const Fold& fold, const Rect& area) noexcept {
  constexpr std::int64_t kUsualCells = 1024;
  if (fold.across.patches != 1 || area.width() != fold.across.cells ||
      area.height() < fold.down.cells)
    return 1;
  return std::clamp<std::int64_t>(kUsualCells / area.width(), 1, fold.down.length);
}

std::size_t scratch_bytes(const Fold& fold, const Rect& area, std::int64_t lines) noexcept {
  const std::int64_t joined = most_joined(fold, area);
  return RowPiece::scratch_bytes(joined * std::min(fold.across.length, area.width()), lines,
                                 joined * area.width());
}

/// Calls `copy(lines, bits)` for runs of evenly spaced rows that make up the piece.
template <class Copy>
void for_each_run(const Fold& fold, const RowPiece& piece, Columns columns, Band own,
                  const Copy& copy) noexcept {
  const FoldAxis& down = fold.down;
  const std::int64_t row = own.top;
  const auto lines = [&](std::int64_t top, std::int64_t count, std::int64_t step) {
    return Lines(columns.left, columns.right, top, count, step, own.rows());
  };
  const auto run = [&](std::int64_t first, std::int64_t end, std::int64_t y, std::int64_t step) {
    const std::int64_t top = std::max(first, piece.patches.top);
    const std::int64_t bottom = std::min(end, piece.patches.bottom);
    if (top >= bottom) return;
    copy(lines(y + (top - first) * step, bottom - top, step),
         BitRows{piece.bits + (top - piece.patches.top) * piece.pitch, piece.pitch});
  };
  if (down.patches == 1) return run(0, fold.lines, row, down.cells);
  // In the last row, the short patches have ghosts.
  const std::int64_t patches = row == down.length - 1 ? down.full : down.patches;
  if (const std::int64_t boards = piece.patches.height() / down.patches; boards > down.patches) {
    // The same row of many boards makes the longer run.
    const std::int64_t top = piece.patches.top / down.patches * down.cells + row;
    for (std::int64_t patch = 0; patch < patches; ++patch) {
      copy(lines(top + down.start_of(patch), boards, down.cells),
           BitRows{piece.bits + patch * piece.pitch, down.patches * piece.pitch});
    }
    return;
  }
  for (std::int64_t board = piece.patches.top / down.patches;
       board * down.patches < piece.patches.bottom; ++board) {
    const std::int64_t first = board * down.patches;
    const std::int64_t y = board * down.cells + row;
    run(first, first + down.full, y, down.length);
    run(first + down.full, first + patches, y + down.full * down.length, down.length - 1);
  }
}

/// The cells of a set that belong in a few stored rows, the same for every board.
class PaintedRows final : public CellSource {
 public:
  PaintedRows(const FoldedBoard& board, const Rect& area, std::int64_t most_rows)
      : kernels_(board.kernels()),
        down_(board.fold().down),
        area_(area),
        first_patch_(down_.patch_of(area.top)),
        patches_(down_.patch_of(area.bottom - 1) + 1 - first_patch_),
        pitch_(string_pitch(area.width())),
        rows_(std::clamp<std::int64_t>(kUsualBytes / (patches_ * std::int64_t(pitch_)), 1,
                                       most_rows)),
        bits_(static_cast<std::size_t>(patches_ * rows_) * pitch_) {}

  [[nodiscard]] std::int64_t rows() const noexcept { return rows_; }

  /// Returns whether the set had anything there.
  bool paint(const CellSet& cells, Band rows) {
    if (is_painted_) std::memset(bits_.data(), 0, bits_.size());
    is_painted_ = false;
    top_ = rows.top;
    for (std::int64_t patch = first_patch_; patch < first_patch_ + patches_; ++patch) {
      const std::int64_t start = down_.start_of(patch);
      const Rect window =
          area_.intersection({area_.left, start + rows.top, area_.right,
                              std::min(start + rows.bottom, down_.start_of(patch + 1))});
      if (window.empty()) continue;
      cells.visit(window, [&](const RowSpan& span) {
        const std::int64_t left = std::max(span.x, window.left);
        const std::int64_t right = std::min(span.end_x(), window.right);
        if (left >= right) return;
        is_painted_ = true;
        copy_bits(row(patch, span.y - start), static_cast<std::size_t>(left - area_.left),
                  bytes_of(span.words.data()), static_cast<std::size_t>(left - span.x),
                  static_cast<std::size_t>(right - left));
      });
    }
    return is_painted_;
  }

  void read(const Lines& lines, BitRows to) const noexcept override {
    const std::int64_t y = lines.top % down_.cells;
    const std::int64_t patch = down_.patch_of(y);
    const BitRows from{row(patch, y - down_.start_of(patch)),
                       lines.step == down_.cells ? 0 : static_cast<std::size_t>(rows_) * pitch_,
                       static_cast<std::size_t>(lines.left - area_.left)};
    copy_rows(kernels_, to, from, lines.size());
  }

 private:
  static constexpr std::int64_t kUsualBytes = 1 << 16;

  [[nodiscard]] std::uint8_t* row(std::int64_t patch, std::int64_t index) const noexcept {
    return bits_.data() + ((patch - first_patch_) * rows_ + index - top_) * pitch_;
  }

  const Kernels& kernels_;
  FoldAxis down_;
  Rect area_;
  std::int64_t first_patch_;
  std::int64_t patches_;
  std::size_t pitch_;
  std::int64_t rows_;
  Buffer bits_;
  std::int64_t top_ = 0;
  bool is_painted_ = false;
};

}  // namespace

Band stored_rows_of(const Fold& fold, const Rect& area) noexcept {
  const RowPlace top(fold, area.top);
  const RowPlace last(fold, area.bottom - 1);
  return top.line == last.line ? Band{top.row, last.row + 1} : Band{0, fold.down.length};
}

void RowFolder::reserve(const Fold& fold, const Rect& area) {
  const std::int64_t lines =
      RowPlace(fold, area.bottom - 1).line + 1 - RowPlace(fold, area.top).line;
  const std::int64_t cells = most_joined(fold, area) * area.width();
  scratch_.reserve(scratch_bytes(fold, area, lines) +
                   static_cast<std::size_t>(lines) * string_pitch(cells));
  if (cells != area.width()) joined_.reserve(static_cast<std::size_t>(cells * fold.vector_bytes()));
}

template <class Convert>
void RowFolder::for_each_piece(const FoldedBoard& board, const Rect& area, Band rows,
                               const CellSource& cells, const Convert& convert) {
  const Fold& fold = board.fold();
  reserve(fold, area);
  const std::int64_t joined = cells.joins_rows(area) ? most_joined(fold, area) : 1;
  // In the last row, the short patches have ghosts.
  const std::int64_t alike = std::min(rows.bottom, fold.down.cells / fold.down.patches);
  const RowPlace top(fold, area.top);
  const RowPlace last(fold, area.bottom - 1);
  for (const Columns columns : cut_at_patches(fold.across, area)) {
    if (columns.left == columns.right) continue;
    const std::int64_t patch = fold.across.patch_of(columns.left);
    const std::int64_t first = columns.left - fold.across.start_of(patch);
    const std::int64_t end = std::min(fold.across.length, first + columns.right - columns.left);
    RowPiece piece{.patches = {patch, 0, fold.across.patch_of(columns.right - 1) + 1, 0},
                   .first = first,
                   .end = end,
                   .bits = scratch_.data() + scratch_bytes(fold, area, last.line + 1 - top.line),
                   .pitch = string_pitch(joined * (columns.right - columns.left)),
                   .scratch = reinterpret_cast<std::uint64_t*>(scratch_.data())};
    for (std::int64_t row = rows.top, count = 0; row < rows.bottom; row += count) {
      count = std::max<std::int64_t>(1, std::min(joined, alike - row));
      piece.end = count * end;
      piece.patches.top = top.line + (row < top.row ? 1 : 0);
      piece.patches.bottom = last.line + (row <= last.row ? 1 : 0);
      // The last board of a stack may have no cells in this row, but it counts as a whole.
      if (area.height() > fold.down.cells) piece.patches.bottom = last.line + 1;
      if (piece.patches.empty()) continue;
      if (count != 1) {
        const auto bytes = static_cast<std::size_t>(end * fold.vector_bytes());
        board.kernels().copy_byte_rows(joined_.data(), bytes, board.row(row), fold.pitch, bytes,
                                       count);
      }
      convert(piece, columns, Band{row, row + count});
    }
  }
}

void RowFolder::unfold(const FoldedBoard& board, const Rect& area, Band rows, Surface& to) {
  const Fold& fold = board.fold();
  for_each_piece(board, area, rows, to, [&](const RowPiece& piece, Columns columns, Band own) {
    board.kernels().folded->unfold(fold, own.rows() == 1 ? board.row(own.top) : joined_.data(),
                                   piece);
    for_each_run(fold, piece, columns, own,
                 [&](const Lines& lines, BitRows bits) { to.write(lines, bits); });
  });
}

void RowFolder::fold(const CellSource& from, const Rect& area, Band rows, FoldedBoard& board,
                     std::optional<Operation> operation) {
  const Fold& fold = board.fold();
  for_each_piece(board, area, rows, from, [&](const RowPiece& piece, Columns columns, Band own) {
    for_each_run(fold, piece, columns, own,
                 [&](const Lines& lines, BitRows bits) { from.read(lines, bits); });
    if (own.rows() == 1)
      return board.kernels().folded->fold(fold, piece, board.row(own.top), operation);
    board.kernels().folded->fold(fold, piece, joined_.data(), operation);
    const auto bytes = static_cast<std::size_t>(area.width() * fold.vector_bytes());
    board.kernels().copy_byte_rows(board.row(own.top), fold.pitch, joined_.data(), bytes, bytes,
                                   own.rows());
  });
}

template <class Convert>
void Folder::share(const Fold& fold, const Rect& area, const Convert& convert) {
  const Band rows = stored_rows_of(fold, area);
  // However few of its cells are wanted, a vector is transposed whole.
  const double work = kConversionWork * static_cast<double>(rows.rows()) *
                      static_cast<double>(std::min(fold.across.length, area.width())) * 64 *
                      static_cast<double>(fold.lanes);
  const std::int64_t tasks = executor_ != nullptr ? count_tasks(*executor_, rows.rows(), work) : 1;
  if (std::ssize(folders_) < tasks) folders_.resize(static_cast<std::size_t>(tasks));
  if (tasks == 1) return convert(folders_[0], rows);
  for (std::int64_t task = 0; task < tasks; ++task) folders_[task].reserve(fold, area);
  for_each_band(*executor_, rows, tasks,
                [&](Band band, std::size_t task) { convert(folders_[task], band); });
}

void Folder::reserve(const Fold& fold) {
  share(fold, fold.extent(),
        [&](RowFolder& folder, Band /*rows*/) { folder.reserve(fold, fold.extent()); });
}

BitRows Folder::stage(const Rect& area) {
  const std::size_t pitch = string_pitch(area.width());
  staged_.reserve(pitch * static_cast<std::size_t>(area.height()));
  return {staged_.data(), pitch};
}

void Folder::unfold(const FoldedBoard& board, const Rect& area, Surface& to) {
  if (board.planes() > 1) {
    for (std::size_t i = 0; i < board.planes(); ++i) {
      PlaneSurface plane(to, i);
      unfold(board.plane(i), area, plane);
    }
    return;
  }
  if (to.wants_adjacent_rows()) {
    const BitRows rows = stage(area);
    BitSurface staged(rows, area, board.kernels());
    unfold(board, area, staged);
    return convert_in_bands(executor_, area,
                            [&](const Rect& band) { to.write(band, rows.within(area, band)); });
  }
  share(board.fold(), area,
        [&](RowFolder& folder, Band rows) { folder.unfold(board, area, rows, to); });
}

void Folder::fold(const CellSource& from, const Rect& area, FoldedBoard& board) {
  if (board.planes() > 1) {
    for (std::size_t i = 0; i < board.planes(); ++i)
      fold(PlaneSurface(from, i), area, board.plane(i));
    return;
  }
  if (from.wants_adjacent_rows()) {
    const BitRows rows = stage(area);
    convert_in_bands(executor_, area,
                     [&](const Rect& band) { from.read(band, rows.within(area, band)); });
    return fold(BitSurface(rows, area, board.kernels()), area, board);
  }
  share(board.fold(), area,
        [&](RowFolder& folder, Band rows) { folder.fold(from, area, rows, board); });
}

Band Folder::combine(std::optional<Operation> operation, const CellSet& cells, FoldedBoard& board,
                     Band boards) {
  if (board.planes() == 1) return combine_plane(operation, cells, board, boards);
  // The cells that are copied are first cleared.
  const bool copies = !operation || operation == Operation::bit_or;
  Band rows{0, operation ? 0 : board.fold().down.length};
  for (std::size_t i = 0; i < board.planes(); ++i) {
    if (operation)
      rows = combine_plane(copies ? Operation::and_not : operation, cells, board.plane(i), boards);
    if (copies && i < cells.planes())
      combine_plane(operation, cells.plane(i), board.plane(i), boards);
  }
  return rows;
}

Band Folder::combine_plane(std::optional<Operation> operation, const CellSet& cells,
                           FoldedBoard& board, Band boards) {
  const Fold& fold = board.fold();
  const bool changes_all = operation == Operation::bit_and;
  const Rect own =
      changes_all || boards.rows() > 1 ? fold.extent() : fold.extent().intersection(cells.extent());
  if (own.empty()) return {0, 0};
  const Rect area{own.left, own.top + boards.top * fold.down.cells, own.right,
                  own.bottom + (boards.bottom - 1) * fold.down.cells};
  const auto* const bitmap = dynamic_cast<const Bitmap*>(&cells);
  share(fold, area, [&](RowFolder& folder, Band rows) {
    if (bitmap != nullptr && bitmap->extent().contains(area) && area == own) {
      const BitRows bits{const_cast<std::uint8_t*>(bitmap->row(0)), bitmap->pitch()};
      return folder.fold(BitSurface(bits, area, board.kernels()), area, rows, board, operation);
    }
    PaintedRows painted(board, own, rows.rows());
    for (std::int64_t top = rows.top; top < rows.bottom; top += painted.rows()) {
      const Band run{top, std::min(rows.bottom, top + painted.rows())};
      if (painted.paint(cells, run) || changes_all) {
        folder.fold(painted, area, run, board, operation);
      }
    }
  });
  return stored_rows_of(fold, area);
}

}  // namespace tilelife::detail
