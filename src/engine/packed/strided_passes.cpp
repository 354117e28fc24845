#include "engine/packed/strided_passes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/copy_on_write.hpp"
#include "engine/packed/cache_budget.hpp"
#include "engine/packed/direct_pass.hpp"
#include "engine/shortcuts.hpp"
#include "platform/machine.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kLeastRowsInTask = 4;
constexpr std::size_t kMostPrefetched = 8192;

/// Whether the board and its second copy fit in one core's level 2 cache.
bool stays_in_core(const StridedLayout& layout) noexcept {
  return StridedBoard::bytes_needed(layout) <= Uint128{2} * cache_budget().resident_bytes;
}

/// A group of rows is stepped a column at a time. A tall group shares more of its row sums, but
/// each row is a stream that the hardware's prefetcher must follow.
std::size_t rows_in_group(const StridedLayout& layout) noexcept {
  if (stays_in_core(layout)) return 32;
  return outgrows_caches(StridedBoard::bytes_needed(layout)) ? 4 : 12;
}

}  // namespace

std::optional<StridedLayout> StridedPasses::layout_for(const Context& context) {
  const Topology& board = context.topology;
  const Options& options = context.options;
  const bool wants_other_tiles = options.tile_width() != 0 || options.pass_depth() > 1 ||
                                 (options.tile_height() != 0 &&
                                  options.tile_height() < kLeastRowsInTask * StridedLayout::kBands);
  if (options.in_place() || wants_other_tiles || !Shortcuts::are_on(options) || is_twisted(board) ||
      board.height() < StridedLayout::kLeastHeight) {
    return std::nullopt;
  }
  constexpr Uint128 kNegligible = 1 << 20;
  const StridedLayout layout(board.width(), board.height(), context.kernels.lanes);
  const Uint128 bytes = StridedBoard::bytes_needed(layout);
  const Uint128 bare = Uint128{board.width()} * board.height() / 8;
  // Half of the cap stays free, because others who share it reckon with bitmaps.
  if (bytes > std::max(kNegligible, bare + bare / 20) || 2 * bytes > context.cap.bytes() / 2) {
    return std::nullopt;
  }
  return layout;
}

std::uint64_t StridedPasses::most_generations(const StridedLayout& layout) noexcept {
  if (stays_in_core(layout)) return 64;
  return outgrows_caches(StridedBoard::bytes_needed(layout)) ? 8 : 16;
}

StridedPasses::StridedPasses(Context& context, const std::shared_ptr<const StridedBoard>& cells)
    : context_(context),
      front_(std::const_pointer_cast<StridedBoard>(cells)),
      group_rows_(rows_in_group(cells->layout())) {}

void StridedPasses::prepare() {
  const auto bands = static_cast<std::size_t>(count_bands(context_, front_->extent()));
  tasks_ = std::clamp<std::size_t>(front_->layout().rows / kLeastRowsInTask, 1, bands);
  threads_ =
      tasks_ == 1
          ? 1
          : static_cast<unsigned>(std::min<std::size_t>(context_.executor.threads(), tasks_));
}

void StridedPasses::own_spare() {
  if (back_ && !is_shared(back_)) return;
  back_ = std::make_shared<StridedBoard>(front_->layout(), context_.kernels, front_.get());
}

StridedBoard& StridedPasses::writable_board() {
  if (is_shared(front_)) {
    const StridedLayout& layout = front_->layout();
    own_spare();
    std::memcpy(back_->stored_row(0), front_->stored_row(0), layout.rows * layout.pitch);
    std::swap(front_, back_);
  }
  population_.reset();
  front_->forget_ghosts();
  return *front_;
}

bool StridedPasses::run_pass(StopToken stop) {
  if (!front_->has_ghosts(context_.torus)) writable_board().fill_ghosts(context_.torus);
  const StridedLayout& layout = front_->layout();
  own_spare();

  const bool counts = wants_population_.load(std::memory_order_relaxed);
  std::atomic<std::uint64_t> population = 0;
  if (tasks_ == 1) {
    population.store(step_rows(0, layout.rows, counts), std::memory_order_relaxed);
    back_->fill_ghosts(context_.torus);
  } else if (!run_unless_stopped(context_.executor, tasks_, stop, [&](std::size_t task) {
               if (const std::uint64_t live = run_task(task, counts)) population += live;
             })) {
    return false;
  }
  std::swap(front_, back_);
  population_ = counts ? std::optional<Uint128>(population.load()) : std::nullopt;
  wants_population_.store(false, std::memory_order_relaxed);
  return true;
}

// The first task also takes the last two rows. It then has all that the ghosts are made from.
std::uint64_t StridedPasses::run_task(std::size_t task, bool counts) const noexcept {
  const StridedLayout& layout = front_->layout();
  const std::size_t top = task == 0 ? 0 : layout.rows * task / tasks_ - 2;
  const std::size_t bottom = layout.rows * (task + 1) / tasks_ - 2;

  // These rows are in other cores' caches, and the kernel would wait for each line in turn.
  const std::size_t first = task == 0 ? layout.rows - 2 : top;
  for (std::size_t x = 0; x < std::min(layout.width, kMostPrefetched); x += kCacheLine) {
    __builtin_prefetch(front_->stored_row(first - 1) + x);
    __builtin_prefetch(back_->stored_row(first) + x, 1);
    __builtin_prefetch(front_->stored_row(bottom) + x);
    __builtin_prefetch(back_->stored_row(bottom - 1) + x, 1);
  }
  std::uint64_t population = step_rows(top, bottom, counts);
  if (task == 0) {
    population += step_rows(first, layout.rows, counts);
    back_->fill_ghosts(context_.torus);
  }
  return population;
}

std::uint64_t StridedPasses::step_rows(std::size_t top, std::size_t bottom,
                                       bool counts) const noexcept {
  const StridedLayout& layout = front_->layout();
  const auto step = [&](std::size_t first, std::size_t count) {
    context_.kernels.step_strided(
        layout, {front_->stored_row(first), back_->stored_row(first), count, context_.torus},
        context_.kernel_rule);
  };
  const auto count = [&](std::size_t first, std::size_t end, std::uint64_t mask) {
    return context_.kernels.count_differences(
        reinterpret_cast<const std::uint64_t*>(back_->stored_row(first)), nullptr,
        (end - first) * layout.pitch / 8, mask);
  };
  const std::size_t whole_rows = layout.height / StridedLayout::kBands;

  std::uint64_t population = 0;
  for (std::size_t first = top, end = 0; first < bottom; first = end) {
    end = std::min(first + group_rows_, bottom);
    // Rows are stepped in pairs, so an odd one is paired with the row before it.
    if (end - first > 1) step(first, (end - first) / 2 * 2);
    if ((end - first) % 2 != 0) step(end - 2, 2);
    if (!counts) continue;
    population += count(first, std::min(end, whole_rows), ~std::uint64_t{0});
    if (end > whole_rows) population += count(whole_rows, end, layout.last_row_mask());
  }
  return population;
}

}  // namespace tilelife::detail
