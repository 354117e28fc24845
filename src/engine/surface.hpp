#pragma once

// A surface is a board seen as rectangles of bits, whatever its real storage. The engines fill
// their own layouts from one, so they treat files, messages and callers' arrays alike.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/rect.hpp"
#include "kernel/kernels.hpp"
#include "tilelife/batch.hpp"
#include "tilelife/cell_view.hpp"

namespace tilelife::detail {

/// A rectangle of bits: rows `pitch` bytes apart that each start at position `bit`.
struct BitRows {
  std::uint8_t* data;
  std::size_t pitch;
  std::size_t bit = 0;

  /// The rows of `part`, given that these are the rows of `whole`.
  [[nodiscard]] BitRows within(const Rect& whole, const Rect& part) const noexcept {
    return {data + static_cast<std::size_t>(part.top - whole.top) * pitch, pitch,
            bit + static_cast<std::size_t>(part.left - whole.left)};
  }
};

/// Copies as many bits as `size` has cells.
void copy_rows(const Kernels& kernels, BitRows to, BitRows from, const Rect& size) noexcept;

/// The cells from `left` up to `right` of `count` rows that are `step` apart. There is at least
/// one.
struct Lines {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Lines(const Rect& area) noexcept : Lines(area.left, area.right, area.top, area.height(), 1) {}
  Lines(std::int64_t first_x, std::int64_t end_x, std::int64_t first_y, std::int64_t rows,
        std::int64_t apart, std::int64_t rows_in_line = 1) noexcept
      : left(first_x), right(end_x), top(first_y), count(rows), step(apart), joined(rows_in_line) {}

  /// As many cells, in adjacent rows.
  [[nodiscard]] Rect size() const noexcept { return {0, 0, right - left, count}; }

  std::int64_t left;
  std::int64_t right;
  std::int64_t top;
  std::int64_t count;
  std::int64_t step;
  std::int64_t joined;  ///< Each line runs on through this many rows. See joins_rows().

  /// The bit of the states that is meant, if there is more than one.
  std::optional<std::size_t> plane;
};

/// The bits that are passed lie in whole, aligned words.
class CellSource {
 public:
  CellSource() = default;
  CellSource(const CellSource&) = delete;
  CellSource& operator=(const CellSource&) = delete;

  /// `to` starts at bit 0, and the rest of each row's last word may be cleared.
  virtual void read(const Lines& lines, BitRows to) const noexcept = 0;

  /// Whether lines that are far apart take much longer than adjacent rows.
  [[nodiscard]] virtual bool wants_adjacent_rows() const noexcept { return false; }

  /// Whether the area's rows lie end to end, so that several can be taken as one line.
  [[nodiscard]] virtual bool joins_rows(const Rect& /*area*/) const noexcept { return false; }

 protected:
  ~CellSource() = default;
};

class Surface : public CellSource {
 public:
  /// Threads may write to different rows.
  virtual void write(const Lines& lines, BitRows from) noexcept = 0;

 protected:
  ~Surface() = default;
};

/// One plane of cells that have more than two states. One made from a source cannot be written.
class PlaneSurface final : public Surface {
 public:
  PlaneSurface(const CellSource& cells, std::size_t plane) noexcept : from_(cells), plane_(plane) {}
  PlaneSurface(Surface& cells, std::size_t plane) noexcept
      : from_(cells), to_(&cells), plane_(plane) {}

  void read(const Lines& lines, BitRows to) const noexcept override { from_.read(own(lines), to); }
  void write(const Lines& lines, BitRows from) noexcept override { to_->write(own(lines), from); }
  [[nodiscard]] bool wants_adjacent_rows() const noexcept override {
    return from_.wants_adjacent_rows();
  }
  [[nodiscard]] bool joins_rows(const Rect& area) const noexcept override {
    return from_.joins_rows(area);
  }

 private:
  [[nodiscard]] Lines own(Lines lines) const noexcept {
    lines.plane = plane_;
    return lines;
  }

  const CellSource& from_;
  Surface* to_ = nullptr;
  std::size_t plane_;
};

/// Bits in reading order, which stand for the cells of `area`. Planes are `plane_bytes` apart.
class BitSurface final : public Surface {
 public:
  BitSurface(BitRows rows, const Rect& area, const Kernels& kernels,
             std::size_t plane_bytes = 0) noexcept
      : rows_(rows), area_(area), kernels_(kernels), plane_bytes_(plane_bytes) {}

  void read(const Lines& lines, BitRows to) const noexcept override;
  void write(const Lines& lines, BitRows from) noexcept override;

 private:
  [[nodiscard]] BitRows rows_of(const Lines& lines) const noexcept;

  BitRows rows_;
  Rect area_;
  const Kernels& kernels_;
  std::size_t plane_bytes_;
};

/// A caller's array. One made from a read-only view must not be written to. Planes are read after
/// require_states(), and are written in order, after require_room_for_states().
class ArraySurface final : public Surface {
 public:
  ArraySurface(ConstCellView view, const Kernels& kernels) noexcept;
  ArraySurface(std::vector<std::vector<int>>& rows, const Kernels& kernels) noexcept;

  /// Only the cells in `window`, moved to (0, 0). What is written outside `writable`, which is in
  /// the view's own coordinates too, is dropped.
  ArraySurface(ConstCellView view, const Rect& window, const Rect& writable,
               const Kernels& kernels) noexcept;

  /// The array's first cell is the surface's cell `origin`.
  ArraySurface(ConstCellView view, Point origin, const Kernels& kernels) noexcept;

  /// The boards from number `first` on, one below another, as the cells `stack`. Lines must lie in
  /// one board, or be the same row of each.
  ArraySurface(const ConstBatchView& boards, std::size_t first, const Rect& stack,
               const Kernels& kernels) noexcept;

  [[nodiscard]] Rect extent() const noexcept { return {0, 0, window_.width(), window_.height()}; }
  [[nodiscard]] bool writes_everywhere() const noexcept { return writable_ == extent(); }

  /// The whole of the array's row that holds row y, as a view of its own.
  [[nodiscard]] CellView row(std::int64_t y) const noexcept;

  void read(const Lines& lines, BitRows to) const noexcept override;
  [[nodiscard]] bool wants_adjacent_rows() const noexcept override;
  [[nodiscard]] bool joins_rows(const Rect& area) const noexcept override;
  void write(const Lines& lines, BitRows from) noexcept override;

 private:
  /// Calls `convert(cells, x, bits)` for views that together hold the lines, from their column x.
  template <class Convert>
  void for_each_view(const Lines& lines, BitRows bits, const Convert& convert) const noexcept;

  CellView view_;
  std::vector<std::vector<int>>* nested_rows_ = nullptr;
  std::optional<std::ptrdiff_t> stack_stride_;
  Rect window_;
  Rect writable_ = extent();
  const Kernels& kernels_;
};

}  // namespace tilelife::detail
