#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "core/memory.hpp"
#include "core/rect.hpp"
#include "tilelife/cell_view.hpp"

namespace tilelife::detail {

/// Part of a row: cell (x + i, y) is bit i % 64 of words[i / 64].
struct RowSpan {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::span<const std::uint64_t> words;

  [[nodiscard]] std::int64_t end_x() const noexcept {
    return x + 64 * static_cast<std::int64_t>(words.size());
  }
};

using SpanVisitor = FunctionRef<void(const RowSpan&)>;

/// A set of live cells, however it is stored. Engines, patterns and files all meet here.
/// Const members may be called from any number of threads.
class CellSet {
 public:
  virtual ~CellSet() = default;

  /// A rectangle that holds every live cell, perhaps loosely. Takes constant time.
  [[nodiscard]] virtual Rect extent() const noexcept = 0;

  /// Passes on spans that cover the live cells in `window`, in reading order and without overlap.
  /// A span lies in the window's rows, but may hold dead cells, and cells beside the window.
  virtual void visit(const Rect& window, SpanVisitor visitor) const = 0;

  /// The memory that a pattern's cells take; 0 if they are computed when they are visited.
  [[nodiscard]] virtual std::uint64_t bytes_held() const noexcept { return 0; }

 protected:
  CellSet() = default;
  CellSet(const CellSet&) = default;
  CellSet(CellSet&&) = default;
  CellSet& operator=(const CellSet&) = default;
  CellSet& operator=(CellSet&&) = default;
};

// Measures of the spans that visit(window) gives. Parts can be measured in parallel if they share
// no span: bands of whole rows never do, nor do blocks of a Bitmap cut at multiples of 64.

Uint128 count_live(const CellSet& cells, const Rect& window);

/// The tightest rectangle around the live cells; empty if there are none.
Rect live_bounds(const CellSet& cells, const Rect& window);

/// The live cells in reading order. Errors: limit past the cap.
std::vector<Point> list_live(const CellSet& cells, const MemoryCap& cap);

/// Fills `out` with the cells from `origin` on. Errors: bad_input for an invalid view.
void read_cells(const CellSet& cells, Point origin, CellView out);

}  // namespace tilelife::detail
