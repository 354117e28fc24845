#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/bits.hpp"
#include "engine/bands.hpp"
#include "engine/surface.hpp"

namespace tilelife::detail {

/// One generation of a surface, without a copy of it. A few rows at a time are packed in reading
/// order, stepped and written back, while the old rows that the next ones need stay packed.
class RowStream {
 public:
  /// What fits well in the level 1 cache, and on a stack. It is enough for kWidestUsualRow cells.
  static constexpr std::size_t kUsualWords = 3072;
  static constexpr std::int64_t kWidestUsualRow = 17000;

  [[nodiscard]] static std::size_t words_needed(std::int64_t width) noexcept;

  /// Reads the two rows beside the band. To step in place, make all the bands' streams first.
  RowStream(const Kernels& kernels, const CellSource& from, const Rect& board, bool torus,
            Band band, std::span<std::uint64_t> scratch) noexcept;

  void step(const KernelRule& rule, Surface& to) const noexcept;

 private:
  /// Rows -1 up to group_rows_ + 1 are old cells, those after them new ones, and the last is the
  /// old row below the band.
  [[nodiscard]] std::uint64_t* row(std::int64_t index) const noexcept {
    return first_ + index * static_cast<std::ptrdiff_t>(pitch_);
  }
  [[nodiscard]] BitRows bits_of(std::uint64_t* words) const noexcept {
    return {bytes_of(words), 8 * pitch_};
  }
  [[nodiscard]] std::uint64_t* below_band() const noexcept {
    return row(2 * group_rows_ + 1) + kMostLanes;
  }

  void wrap_rows(std::int64_t first, std::int64_t end) const noexcept;

  const Kernels& kernels_;
  const CellSource& from_;
  std::int64_t width_;
  bool torus_;
  Band band_;
  std::size_t pitch_;
  std::int64_t group_rows_;
  std::uint64_t* first_;
};

}  // namespace tilelife::detail
