#pragma once

#include <vector>

#include "platform/hardware.hpp"
#include "tilelife/options.hpp"

namespace tilelife::detail {

/// A processor for each of `threads` threads, from those that are `allowed`, which are used again
/// if they are too few. The threads of a node have consecutive numbers, because those get
/// neighbouring rows.
std::vector<Processor> place_threads(const Hardware& hardware, const std::vector<unsigned>& allowed,
                                     unsigned threads, Placement placement);

}  // namespace tilelife::detail
