#pragma once

#include <cstdint>

#include "engine/backend.hpp"

namespace tilelife::detail {

/// How a bounded board would look to the sparse engine.
struct Activity {
  double tiles = 0;  ///< With life in them.
  double awake = 0;
  double work = 0;  ///< That of finding this out.
};

/// Estimates it from a few dozen squares, whatever the size of the board, by advancing each through
/// two passes of this depth. `round` chooses the squares.
Activity sample_activity(const Context& context, const Backend& board, unsigned depth,
                         std::uint64_t round);

}  // namespace tilelife::detail
