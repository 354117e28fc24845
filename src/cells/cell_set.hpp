#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/bits.hpp"
#include "base/function_ref.hpp"
#include "base/rect.hpp"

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

/// Cuts words that start at `x` where the coordinate is a multiple of `side`, which is at most 64.
/// Calls take(coordinate / side, cells) for the parts with life, perhaps twice for the same one.
template <class Take>
void for_each_piece(std::int64_t x, std::span<const std::uint64_t> words, int side,
                    const Take& take) {
  const std::uint64_t mask = low_bits(static_cast<std::size_t>(side));
  auto offset = static_cast<int>(floor_mod(x, side));
  std::int64_t piece = (x - offset) / side;
  for (const std::uint64_t word : words) {
    for (int done = 0; done < 64;) {
      if (const std::uint64_t cells = word >> done << offset & mask) take(piece, cells);
      const int count = std::min(side - offset, 64 - done);
      done += count;
      offset += count;
      if (offset == side) {
        offset = 0;
        ++piece;
      }
    }
  }
}

class Quadtree;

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

  /// Whether the cells are a soup's, of which no memory limits the number.
  [[nodiscard]] virtual bool is_soup() const noexcept { return false; }

  [[nodiscard]] virtual const Quadtree* as_quadtree() const noexcept { return nullptr; }

  /// Plane i holds the cells whose states have bit i. See states.hpp.
  [[nodiscard]] virtual std::size_t planes() const noexcept { return 1; }
  [[nodiscard]] virtual const CellSet& plane(std::size_t /*index*/) const noexcept { return *this; }

 protected:
  CellSet() = default;
  CellSet(const CellSet&) = default;
  CellSet(CellSet&&) = default;
  CellSet& operator=(const CellSet&) = default;
  CellSet& operator=(CellSet&&) = default;
};

/// Calls `take(first_cell, word)` for each word that holds life, in reading order.
template <class Take>
void for_each_word(const CellSet& cells, const Take& take) {
  cells.visit(cells.extent(), [&](const RowSpan& span) {
    for (Point first{span.x, span.y}; const std::uint64_t word : span.words) {
      if (word != 0) take(first, word);
      first.x += 64;
    }
  });
}

/// A pointer that does not own the cells.
inline std::shared_ptr<const CellSet> borrowed(const CellSet& cells) noexcept {
  return {std::shared_ptr<void>(), &cells};
}

}  // namespace tilelife::detail
