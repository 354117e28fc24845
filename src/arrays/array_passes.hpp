#pragma once

#include <cstdint>

#include "engine/packed/packed_core.hpp"

namespace tilelife::detail {

/// Chooses an array's route through the packed core, and keeps the plan and scratch of each route.
class ArrayPasses {
 public:
  explicit ArrayPasses(Context& context) noexcept
      : context_(context), straight_(context, {}, false), through_bitmap_(context, {}, true) {}

  /// `to` may be `from`. `bits_per_cell` is that of the wider of the two.
  void step(const ArraySurface& from, ArraySurface& to, int bits_per_cell,
            std::uint64_t generations) {
    PackedCore::Route route{from, to, /*uses_bitmap=*/false, bits_per_cell};
    // Only then can the array itself hold the generations between passes.
    const bool holds_each_pass = &from == &to && to.writes_everywhere();
    if (holds_each_pass || generations <= kMaxDepth) {
      straight_.reshape(from.extent(), &from == &to);
      straight_.prepare(generations, 0, &route);
      if (holds_each_pass || straight_.takes_one_pass(generations)) {
        return straight_.run(generations, nullptr, &route);
      }
    }
    route.uses_bitmap = true;
    through_bitmap_.reshape(from.extent(), /*in_place=*/true);
    context_.cap.require(through_bitmap_.bytes_needed(), "a copy of the array");
    through_bitmap_.prepare(generations, through_bitmap_.bytes_needed(), &route);
    through_bitmap_.run(generations, nullptr, &route);
  }

 private:
  Context& context_;
  PackedCore straight_;
  PackedCore through_bitmap_;
};

}  // namespace tilelife::detail
