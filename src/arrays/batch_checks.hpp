#pragma once

// The checks that come before any board of a caller's batch is touched.

#include <span>
#include <vector>

#include "rule/totalistic.hpp"
#include "tilelife/batch.hpp"

namespace tilelife::detail {

/// Errors: those of check_view; bad_input if the stride overflows, or if boards that will be
/// written overlap each other.
void check_batch_view(const ConstBatchView& view, bool is_written);

/// Errors: also bad_input if the two differ in size, or overlap without being the same.
void check_batch_pair(const ConstBatchView& in, const BatchView& out);

/// For a valid view, whose first board has the number `first`. Errors: those of require_states.
void require_batch_states(const ConstBatchView& view, const Rule& rule, std::size_t first = 0);

/// Errors: bad_input unless each cell (xs[i], ys[i]) of boards[i] is in a batch of this shape.
void check_batch_cells(std::size_t count, Size size, std::span<const std::int64_t> boards,
                       const std::int64_t* xs, const std::int64_t* ys);

/// Errors: bad_input if a table of counts, in rows of `counted`, has cells past the first `states`.
void check_batch_counts(std::span<const std::uint64_t> counts, unsigned counted, unsigned states);

/// For boards whose rules differ. Errors: unsupported unless each is a B/S rule of eight
/// neighbours.
std::vector<Totalistic> checked_counts_of(const std::vector<Rule>& rules);

/// The view's board number `index`.
template <class View>
auto board_of(const View& view, std::size_t index) noexcept {
  const auto& board = view.first;
  auto* const bytes = static_cast<std::uint8_t*>(const_cast<void*>(+board.data()));
  return decltype(View::first){bytes + static_cast<std::ptrdiff_t>(index) * view.stride,
                               board.type(),
                               board.width(),
                               board.height(),
                               board.x_stride(),
                               board.y_stride()};
}

}  // namespace tilelife::detail
