#pragma once

#include <cstdint>
#include <span>

#include "cells/quadtree/node_store.hpp"
#include "engine/context.hpp"

namespace tilelife::detail {

/// How a store stands after make_room().
enum class Room {
  ample,
  capped,  ///< It wanted to grow, and could not.
  scarce,  ///< Nearly all of it is needed.
};

/// How quickly the room that the last call of make_room() made was used up.
enum class Filling { over_many_leaps, usual, within_leap };

/// Frees squares or grows the store, within its cap, or both. Keeps the `needed` squares with their
/// results, and as many other results as seem worth it. No square moves. A stop request may leave
/// the store as it was.
Room make_room(NodeStore& store, std::span<const Ref> needed, Filling filling, StopToken stop);

/// Makes the store ready for looking up squares. Returns false after a stop request.
bool index_store(NodeStore& store, const Executor& executor, StopToken stop);

}  // namespace tilelife::detail
