#include "engine/auto/activity.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "cells/bitmap.hpp"
#include "cells/queries.hpp"
#include "engine/bands.hpp"
#include "engine/metered_backend.hpp"
#include "kernel/tiles/register_kernels.hpp"

namespace tilelife::detail {
namespace {

/// A tile wakes when any of the 64 x 64 cells within its reach change. Those are decided by the
/// window of 3 x 3 leaves that has them in its middle.
constexpr std::size_t kWindowSide = std::size_t{3} * kLeafSide;
using Window = std::array<Leaf, 9>;

/// Cuts windows from a board. Reading one from a folded board takes about as long as reading a few
/// million cells, so a board of that size is read once, whole.
class WindowReader {
 public:
  WindowReader(const Context& context, const Backend& board) : board_(board) {
    const Rect cells = cells_of(context.topology);
    const Uint128 bytes = Bitmap::bytes_needed(cells.right, cells.bottom);
    if (bytes > std::min(kMostWholeBytes, context.cap.bytes() / 16)) return;
    whole_.emplace(cells.right, cells.bottom);
    board.read({}, CellView(whole_->row(0), CellType::bit_little, cells.box().width,
                            cells.box().height, 1, static_cast<std::ptrdiff_t>(whole_->pitch())));
  }

  [[nodiscard]] Window read(Point corner) const {
    std::array<std::array<std::uint32_t, 4>, kWindowSide> rows{};
    const CellView view(rows.data(), CellType::bit_little, kWindowSide, kWindowSide, 1,
                        sizeof rows[0]);
    whole_ ? read_cells(*whole_, corner, view) : board_.read(corner, view);
    Window window{};
    for (std::size_t y = 0; y < kWindowSide; ++y) {
      for (std::size_t x = 0; x < 3; ++x) {
        window[y / kLeafSide * 3 + x].rows[y % kLeafSide] = rows[y][x];
      }
    }
    return window;
  }

  /// Of reading so many windows.
  [[nodiscard]] double work(double windows) const noexcept {
    constexpr double kWorkPerCell = 0.025;
    constexpr double kFoldedWindowWork = 30'000;
    return whole_ ? kWorkPerCell * cells_in(whole_->extent()) : kFoldedWindowWork * windows;
  }

 private:
  static constexpr std::uint64_t kMostWholeBytes = 1 << 20;

  const Backend& board_;
  std::optional<Bitmap> whole_;
};

bool middle_changes(const Context& context, const Window& window, unsigned generations) {
  const KernelRule* const rule = &context.rule_supplier.never_compiling();
  return std::ranges::any_of(std::array<std::size_t, 4>{0, 1, 3, 4}, [&](std::size_t corner) {
    const auto middle_after = [&](unsigned steps) {
      Leaf middle;
      const FourLeaves square{&window[corner], &window[corner + 1], &window[corner + 3],
                              &window[corner + 4]};
      context.kernels.registers->step_leaves({&square, 1}, &middle, {rule, rule, steps});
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
  constexpr double kWindowWork = 4000;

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
  const WindowReader reader(context, board);
  double samples = 0;
  double live = 0;
  double awake = 0;
  while (samples < std::min(kMostSamples, tiles) &&
         (samples < kEnoughIfAllAwake || awake < samples)) {
    const Window window =
        reader.read({next(x, 0.754877666, cells.right), next(y, 0.569840291, cells.bottom)});
    ++samples;
    if (window != Window{}) ++live;
    if (middle_changes(context, window, 2 * depth)) ++awake;
  }
  return {.tiles = tiles * live / samples,
          .awake = tiles * awake / samples,
          .work = samples * kWindowWork + reader.work(samples)};
}

}  // namespace tilelife::detail
