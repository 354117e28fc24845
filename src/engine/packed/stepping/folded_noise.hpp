#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/noise.hpp"
#include "kernel/folded/folded_kernels.hpp"

namespace tilelife::detail {

/// One thread's scratch for the noise of a stored row. Noise is defined on adjacent cells, so its
/// planes are drawn in reading order and then folded.
class FoldedNoise {
 public:
  /// Each of the fold's boards has a perturbation, and holds the cells `area` of a board of this
  /// size.
  FoldedNoise(const Fold& fold, const Kernels& kernels, const NoiseOdds& odds, const Rect& area,
              Size board);

  /// Writes the planes of the odds, for the step that starts from `generation`.
  void draw(std::int64_t row, std::uint64_t generation, std::uint8_t* planes) noexcept;

 private:
  const Fold& fold_;
  const Kernels& kernels_;
  std::int64_t lines_;
  std::int64_t top_;
  std::int64_t board_height_;
  NoiseDrawer drawer_;
  Buffer scratch_;
  std::vector<std::uint32_t> ys_;
};

}  // namespace tilelife::detail
