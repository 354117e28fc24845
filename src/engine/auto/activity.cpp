#include "engine/auto/activity.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cells/view_access.hpp"
#include "engine/metered_backend.hpp"
#include "kernel/tiles/register_kernels.hpp"

namespace tilelife::detail {
namespace {

/// A tile wakes when any of the 64 x 64 cells within its reach change. Those are decided by the
/// window of 3 x 3 leaves that has them in its middle.
constexpr std::size_t kWindowSide = std::size_t{3} * kLeafSide;
using Window = std::array<Leaf, 9>;

Window read_window(const Backend& board, Point corner) {
  std::array<std::uint8_t, kWindowSide * kWindowSide> bytes;
  const CellView view(bytes.data(), kWindowSide, kWindowSide);
  board.read(corner, view);
  Window window{};
  for (std::size_t y = 0; y < kWindowSide; ++y) {
    std::array<std::uint64_t, 2> row{};
    read_view(view, {0, static_cast<std::int64_t>(y)}, kWindowSide, bytes_of(row.data()), 0);
    for (std::size_t x = 0; x < 3; ++x) {
      window[y / kLeafSide * 3 + x].rows[y % kLeafSide] =
          static_cast<std::uint32_t>(row[x / 2] >> x % 2 * kLeafSide);
    }
  }
  return window;
}

bool middle_changes(const Context& context, const Window& window, unsigned generations) {
  return std::ranges::any_of(std::array<std::size_t, 4>{0, 1, 3, 4}, [&](std::size_t corner) {
    const auto middle_after = [&](unsigned steps) {
      Leaf middle;
      const FourLeaves square{&window[corner], &window[corner + 1], &window[corner + 3],
                              &window[corner + 4]};
      context.kernels.registers->step_leaves({&square, 1}, &middle,
                                             {&context.kernel_rule, &context.kernel_rule, steps});
      return middle;
    };
    return middle_after(0) != middle_after(generations);
  });
}

}  // namespace

Activity sample_activity(const Context& context, const Backend& board, unsigned depth,
                         std::uint64_t round) {
  constexpr double kMostSamples = 48;
  constexpr double kEnoughIfAllAwake = 4;
  constexpr double kWindowWork = 12'000;

  const Rect cells = cells_of(context.topology);
  const auto tiles = static_cast<double>(Int128{ceil_div(cells.right, TileCells::kSide)} *
                                         ceil_div(cells.bottom, TileCells::kSide));
  // Multiples of the inverse powers of the plastic number cover a rectangle evenly.
  double x = 0.618 * static_cast<double>(round);
  double y = 0.414 * static_cast<double>(round);
  const auto next = [](double& share, double step, std::int64_t side) {
    share = std::fmod(share + step, 1);
    const std::int64_t room = side - std::int64_t{kWindowSide};
    return room < 0 ? room / 2 : static_cast<std::int64_t>(share * static_cast<double>(room));
  };
  double samples = 0;
  double live = 0;
  double awake = 0;
  while (samples < std::min(kMostSamples, tiles) &&
         (samples < kEnoughIfAllAwake || awake < samples)) {
    const Window window =
        read_window(board, {next(x, 0.754877666, cells.right), next(y, 0.569840291, cells.bottom)});
    ++samples;
    if (window != Window{}) ++live;
    if (middle_changes(context, window, 2 * depth)) ++awake;
  }
  return {.tiles = tiles * live / samples,
          .awake = tiles * awake / samples,
          .work = samples * kWindowWork};
}

}  // namespace tilelife::detail
