#pragma once

#include <memory>
#include <span>

#include "kernel/noise/noise_kernels.hpp"

namespace tilelife::detail {

/// For limits without fields, and vectors of this many words. Null if code cannot be generated.
std::shared_ptr<const Comparer> compile_comparer(std::span<const NoiseLimit> limits,
                                                 std::size_t lanes);

}  // namespace tilelife::detail
