#pragma once

#include <cstdint>

#include "engine/context.hpp"
#include "engine/surface.hpp"

namespace tilelife::detail {

/// Steps a copy of the array, for engines that cannot work on a caller's cells. `to` may be `from`.
void step_in_universe(const Context& context, Boundary boundary, const ArraySurface& from,
                      ArraySurface& to, std::uint64_t generation, std::uint64_t generations);

}  // namespace tilelife::detail
