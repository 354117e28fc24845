#pragma once

#include <cstdint>
#include <optional>

#include "engine/packed/pass_runner.hpp"

namespace tilelife::detail {

/// Takes a caller's array through the packed engine's passes, and keeps their plan and scratch.
class ArrayPasses {
 public:
  explicit ArrayPasses(Context& context) noexcept
      : context_(context), runner_(context), long_runner_(context) {}

  /// `to` may be `from`. `bits_per_cell` is that of the wider of the two.
  void step(const ArraySurface& from, ArraySurface& to, int bits_per_cell,
            std::uint64_t generations);

 private:
  void step_through_bitmap(const ArraySurface& from, ArraySurface& to, std::uint64_t generations);

  Context& context_;
  PassRunner runner_;
  PassRunner long_runner_;  // Its own, so that neither has to plan again on every call.
  std::optional<Bitmap> bitmap_;
};

}  // namespace tilelife::detail
