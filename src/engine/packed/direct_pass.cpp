#include "engine/packed/direct_pass.hpp"

#include <algorithm>

#include "engine/packed/tiling.hpp"
#include "engine/shortcuts.hpp"
#include "platform/machine.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kSmallestTask = 1 << 20;  // About 7 microseconds, which pays for a fork.
constexpr std::int64_t kLargestTask = 1 << 28;
constexpr std::int64_t kCellsInPerturbedGroup = 1 << 16;  // Twice that fits in the level 1 cache.

}  // namespace

std::int64_t count_bands(const Context& context, const Rect& board, std::int64_t cost) {
  if (const std::uint64_t rows = context.options.tile_height(); rows != 0) {
    return static_cast<std::int64_t>(ceil_div<std::uint64_t>(board.bottom, rows));
  }
  const std::int64_t cells = board.right * board.bottom * cost;
  if (cells < 2 * kSmallestTask) return 1;  // Asking oneTBB would take as long as a small step.
  const std::int64_t threads = context.executor.threads();
  return std::max(ceil_div(cells, kLargestTask), std::min(threads, cells / kSmallestTask));
}

DirectPass::DirectPass(Context& context, const Rect& board, const Perturber* perturber)
    : context_(context),
      perturber_(perturber),
      board_(board),
      bands_(count_bands(context, board, perturber != nullptr ? perturber->cost() : 1)),
      threads_(static_cast<unsigned>(std::min<std::int64_t>(context.executor.threads(), bands_))) {}

bool DirectPass::suits(std::uint64_t generations) const noexcept {
  return generations <= kMostGenerations && Shortcuts::are_on(context_.options) &&
         board_.right > kNarrowWidth && board_.bottom / bands_ >= std::int64_t{BitBand::kGroupRows};
}

bool DirectPass::run(const Bitmap& from, Bitmap& to, const PassPosition& position,
                     StopToken stop) const {
  const bool bypass_cache = outgrows_caches(Bitmap::bytes_needed(board_.right, board_.bottom));
  const auto group_rows =
      round_up(ceil_div(kCellsInPerturbedGroup, board_.right), std::int64_t{BitBand::kGroupRows});
  return run_unless_stopped(
      context_.executor, static_cast<std::size_t>(bands_), stop, [&](std::size_t task) {
        const auto band = static_cast<std::int64_t>(task);
        const Rect rows{0, even_split(board_.bottom, bands_, band), board_.right,
                        even_split(board_.bottom, bands_, band + 1)};
        if (perturber_ == nullptr) {
          step_rows(from, to, rows.top, rows.bottom, bypass_cache);
        } else {
          const std::int64_t groups = std::max<std::int64_t>(1, rows.height() / group_rows);
          for (std::int64_t i = 0; i < groups; ++i) {
            const std::int64_t top = rows.top + even_split(rows.height(), groups, i);
            const std::int64_t bottom = rows.top + even_split(rows.height(), groups, i + 1);
            step_rows(from, to, top, bottom, /*bypass_cache=*/false);
            perturber_->finish(from, to, top, bottom, position.generation);
          }
        }
        position.report(rows, 1);
      });
}

void DirectPass::step_rows(const Bitmap& from, Bitmap& to, std::int64_t top, std::int64_t bottom,
                           bool bypass_cache) const noexcept {
  context_.kernels.step_direct({.in = reinterpret_cast<const std::uint64_t*>(from.row(0)),
                                .out = reinterpret_cast<std::uint64_t*>(to.row(0)),
                                .pitch_words = from.pitch() / 8,
                                .width = static_cast<std::size_t>(board_.right),
                                .height = static_cast<std::size_t>(board_.bottom),
                                .top = static_cast<std::size_t>(top),
                                .bottom = static_cast<std::size_t>(bottom),
                                .wrap = context_.torus,
                                .bypass_cache = bypass_cache},
                               context_.kernel_rule);
}

}  // namespace tilelife::detail
