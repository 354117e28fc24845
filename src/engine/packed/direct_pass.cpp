#include "engine/packed/direct_pass.hpp"

#include <algorithm>

#include "engine/packed/tiling.hpp"
#include "engine/shortcuts.hpp"
#include "platform/machine.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kSmallestTask = 1 << 20;  // About 7 microseconds, which pays for a fork.
constexpr std::int64_t kLargestTask = 1 << 28;

}  // namespace

std::int64_t count_bands(const Context& context, const Rect& board) {
  if (const std::uint64_t rows = context.options.tile_height(); rows != 0) {
    return static_cast<std::int64_t>(ceil_div<std::uint64_t>(board.bottom, rows));
  }
  const std::int64_t cells = board.right * board.bottom;
  if (cells < 2 * kSmallestTask) return 1;  // Asking oneTBB would take as long as a small step.
  const std::int64_t threads = context.executor.threads();
  return std::max(ceil_div(cells, kLargestTask), std::min(threads, cells / kSmallestTask));
}

DirectPass::DirectPass(Context& context, const Rect& board)
    : context_(context),
      board_(board),
      bands_(count_bands(context, board)),
      threads_(static_cast<unsigned>(std::min<std::int64_t>(context.executor.threads(), bands_))) {}

bool DirectPass::suits(std::uint64_t generations) const noexcept {
  return generations <= kMostGenerations && Shortcuts::are_on(context_.options) &&
         board_.right > kNarrowWidth && board_.bottom / bands_ >= std::int64_t{BitBand::kGroupRows};
}

bool DirectPass::run(const Bitmap& from, Bitmap& to, const PassPosition& position,
                     StopToken stop) const {
  const bool bypass_cache = outgrows_caches(Bitmap::bytes_needed(board_.right, board_.bottom));
  return run_unless_stopped(
      context_.executor, static_cast<std::size_t>(bands_), stop, [&](std::size_t task) {
        const auto band = static_cast<std::int64_t>(task);
        const Rect rows{0, even_split(board_.bottom, bands_, band), board_.right,
                        even_split(board_.bottom, bands_, band + 1)};
        context_.kernels.step_direct({.in = reinterpret_cast<const std::uint64_t*>(from.row(0)),
                                      .out = reinterpret_cast<std::uint64_t*>(to.row(0)),
                                      .pitch_words = from.pitch() / 8,
                                      .width = static_cast<std::size_t>(board_.right),
                                      .height = static_cast<std::size_t>(board_.bottom),
                                      .top = static_cast<std::size_t>(rows.top),
                                      .bottom = static_cast<std::size_t>(rows.bottom),
                                      .wrap = context_.torus,
                                      .bypass_cache = bypass_cache},
                                     context_.kernel_rule);
        position.report(rows, 1);
      });
}

}  // namespace tilelife::detail
