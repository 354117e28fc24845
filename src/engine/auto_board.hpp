#pragma once

#include <memory>

#include "core/pattern_state.hpp"
#include "engine/board.hpp"

namespace tilelife::detail {

/// Gives seconds since any fixed moment.
using Stopwatch = double (*)() noexcept;

double steady_seconds() noexcept;

/// A board, bounded or infinite, that moves between two engines according to how long they take.
std::unique_ptr<Board> make_auto_board(Context& context, const PatternState& pattern,
                                       Stopwatch now = steady_seconds);

}  // namespace tilelife::detail
