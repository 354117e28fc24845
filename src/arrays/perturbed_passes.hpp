#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "engine/packed/packed_core.hpp"

namespace tilelife::detail {

/// Steps an array under the context's perturbation, in bitmaps that it keeps for the next call.
class PerturbedPasses {
 public:
  explicit PerturbedPasses(Context& context) noexcept
      : context_(context), core_(context, {}, false) {}

  /// Call when the perturbation or the board changes.
  void forget() noexcept { is_ready_ = false; }

  /// The surfaces' first cell is the board's cell `origin`, which on a torus may be past an edge.
  void step(const ArraySurface& from, ArraySurface& to, Point origin, Size board,
            std::uint64_t generation, std::uint64_t generations) {
    const Rect extent = from.extent();
    const Rect area = extent.moved(origin.x, origin.y);
    if (!is_ready_ || area != core_.area()) {
      is_ready_ = false;
      core_.reshape(area, /*in_place=*/false);
      context_.cap.require(core_.bytes_needed(), "a copy of the array");
      core_.perturb(std::make_unique<Perturber>(context_, area, board));
      is_ready_ = true;
    }
    core_.prepare(1, core_.bytes_needed());
    core_.writable_bitmap();
    for_each_band(extent, [&](const Rect& band) { from.read(band, rows_of(band)); });
    core_.hold();
    core_.set_generation(generation);
    if (generations != 0) core_.run(generations);
    for_each_band(extent, [&](const Rect& band) { to.write(band, rows_of(band)); });
  }

 private:
  [[nodiscard]] BitRows rows_of(const Rect& band) const noexcept {
    return core_.rows_of(band.moved(core_.area().left, core_.area().top));
  }

  template <class Action>
  void for_each_band(const Rect& extent, const Action& action) const {
    constexpr std::int64_t kCostOfConverting = 8;
    const std::int64_t bands =
        std::min(extent.bottom, count_bands(context_, extent, kCostOfConverting));
    context_.executor.run(static_cast<std::size_t>(bands),
                          [&](std::size_t task, unsigned /*slot*/) {
                            const auto band = static_cast<std::int64_t>(task);
                            action(Rect{0, even_split(extent.bottom, bands, band), extent.right,
                                        even_split(extent.bottom, bands, band + 1)});
                          });
  }

  Context& context_;
  PackedCore core_;
  bool is_ready_ = false;
};

}  // namespace tilelife::detail
