#pragma once

// A surface is a board seen as rectangles of bits, whatever its real storage. The packed engine
// copies tiles from one into its scratch and back, so it steps bitmaps and callers' arrays alike.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/rect.hpp"
#include "cells/bitmap.hpp"
#include "kernel/kernels.hpp"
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

class CellSource {
 public:
  CellSource() = default;
  CellSource(const CellSource&) = delete;
  CellSource& operator=(const CellSource&) = delete;

  /// `area` is not empty.
  virtual void read(const Rect& area, BitRows to) const noexcept = 0;

 protected:
  ~CellSource() = default;
};

/// Areas lie on the board. Threads may write to areas that share no byte of a Bitmap.
class Surface : public CellSource {
 public:
  virtual void write(const Rect& area, BitRows from) noexcept = 0;

  /// Starts bringing `area` into the level 2 cache.
  virtual void prefetch(const Rect& area) const noexcept = 0;

  /// Moves these whole rows to a NUMA node, if the memory is the library's own.
  virtual void move_to_node(const Rect& /*rows*/, unsigned /*node*/) const noexcept {}

 protected:
  ~Surface() = default;
};

class BitmapSurface final : public Surface {
 public:
  BitmapSurface(Bitmap& bitmap, const Kernels& kernels) noexcept
      : rows_{bitmap.row(0), bitmap.pitch()}, extent_(bitmap.extent()), kernels_(kernels) {}

  void read(const Rect& area, BitRows to) const noexcept override;
  void write(const Rect& area, BitRows from) noexcept override;
  void prefetch(const Rect& area) const noexcept override;
  void move_to_node(const Rect& rows, unsigned node) const noexcept override;

 private:
  BitRows rows_;
  Rect extent_;
  const Kernels& kernels_;
};

/// A caller's array. One made from a read-only view must not be written to.
class ArraySurface final : public Surface {
 public:
  ArraySurface(ConstCellView view, const Kernels& kernels) noexcept;
  ArraySurface(std::vector<std::vector<int>>& rows, const Kernels& kernels) noexcept;

  /// Only the cells in `window`, moved to (0, 0). What is written outside `writable`, which is in
  /// the view's own coordinates too, is dropped.
  ArraySurface(ConstCellView view, const Rect& window, const Rect& writable,
               const Kernels& kernels) noexcept;

  [[nodiscard]] Rect extent() const noexcept { return {0, 0, window_.width(), window_.height()}; }
  [[nodiscard]] bool writes_everywhere() const noexcept { return writable_ == extent(); }

  /// The whole of the array's row that holds row y, as a view of its own.
  [[nodiscard]] CellView row(std::int64_t y) const noexcept;

  void read(const Rect& area, BitRows to) const noexcept override;
  void write(const Rect& area, BitRows from) noexcept override;
  void prefetch(const Rect& area) const noexcept override;

 private:
  CellView view_;
  std::vector<std::vector<int>>* nested_rows_ = nullptr;
  Rect window_;
  Rect writable_ = extent();
  const Kernels& kernels_;
};

/// A surface repeated endlessly in both directions.
class TorusSource final : public CellSource {
 public:
  TorusSource(const Surface& surface, const Rect& board) noexcept
      : surface_(surface), board_(board) {}

  void read(const Rect& area, BitRows to) const noexcept override;

 private:
  const Surface& surface_;
  Rect board_;
};

}  // namespace tilelife::detail
