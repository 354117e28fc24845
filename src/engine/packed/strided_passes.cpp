#include "engine/packed/strided_passes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/copy_on_write.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/packed/board_words.hpp"
#include "engine/packed/cache_budget.hpp"
#include "engine/packed/direct_pass.hpp"
#include "engine/packed/transfers.hpp"
#include "engine/shortcuts.hpp"
#include "kernel/noise_kernels.hpp"
#include "platform/machine.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kLeastRowsInTask = 4;
constexpr std::size_t kMostPrefetched = 8192;
constexpr std::size_t kMostStridedDepth = 8;

/// Whether the board and its second copy fit in one core's level 2 cache.
bool stays_in_core(const StridedLayout& layout) noexcept {
  return StridedBoard::bytes_needed(layout) <= Uint128{2} * cache_budget().resident_bytes;
}

/// A group of rows is stepped a column at a time. A tall group shares more of its row sums, but
/// each row is a stream that the hardware's prefetcher must follow.
std::size_t rows_in_group(const StridedLayout& layout) noexcept {
  return stays_in_core(layout) ? 32 : 6;
}

/// A wave of a deep pass should stay in the level 1 cache, with its second copy and its mask.
std::size_t rows_in_wave(const StridedLayout& layout) noexcept {
  return std::clamp<std::size_t>((17 << 10) / layout.pitch / 2 * 2, 4, 16);
}

}  // namespace

std::optional<StridedLayout> StridedPasses::layout_for(const Context& context) {
  const Topology& board = context.topology;
  const Options& options = context.options;
  const bool wants_other_tiles = options.tile_width() != 0 || options.pass_depth() > 1 ||
                                 (options.tile_height() != 0 &&
                                  options.tile_height() < kLeastRowsInTask * StridedLayout::kBands);
  if (options.in_place() || wants_other_tiles || !Shortcuts::are_on(options) || is_twisted(board) ||
      board.height() < StridedLayout::kLeastHeight || context.perturbation.has_noise()) {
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

std::uint64_t StridedPasses::most_generations(const StridedLayout& layout,
                                              unsigned long_run_threads) noexcept {
  // One generation of such a board is too short to share among threads, but a deep pass is not.
  if (stays_in_core(layout)) return long_run_threads == 1 ? 64 : 12;
  return outgrows_caches(StridedBoard::bytes_needed(layout)) ? 8 : 16;
}

StridedPasses::StridedPasses(Context& context, const std::shared_ptr<const StridedBoard>& cells)
    : context_(context),
      front_(std::const_pointer_cast<StridedBoard>(cells)),
      group_rows_(rows_in_group(cells->layout())) {}

void StridedPasses::hold_fixed_cells() {
  const StridedLayout& layout = front_->layout();
  for (const Pattern& mask :
       {context_.perturbation.keep_dead(), context_.perturbation.keep_alive()}) {
    const auto bitmap = cut_mask(mask, front_->extent(), {layout.width, layout.height});
    if (!bitmap) continue;
    auto board = std::make_unique<StridedBoard>(layout, context_.kernels);
    transfer(context_, *bitmap, *board);
    if (fixed_)
      BoardWords::of(*board)->combine(context_, Operation::bit_or, *BoardWords::of(*fixed_));
    fixed_ = std::move(board);
  }
}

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

// Each task advances a trapezoid of rows, which loses two rows at each end with each generation. It
// goes down in waves that stay in the cache. The wedges between the trapezoids are filled in next.
std::uint64_t StridedPasses::run_deep_pass(std::uint64_t remaining) {
  const StridedLayout& layout = front_->layout();
  if (!fixed_ || StridedBoard::bytes_needed(layout) <= cache_budget().resident_bytes) return 0;
  const std::size_t rows = layout.rows;
  const auto depth = std::min<std::size_t>({remaining, kMostStridedDepth, rows / tasks_ / 4});
  if (depth < 2) return 0;
  writable_board().fill_ghosts(context_.torus);
  own_spare();

  const std::size_t wave_rows = rows_in_wave(layout);
  const auto top_of = [&](std::size_t task) { return rows * task / tasks_; };
  context_.executor.run_with_affinity(tasks_, [&](std::size_t task, unsigned /*slot*/) {
    const std::size_t top = top_of(task);
    const std::size_t bottom = top_of(task + 1);
    for (std::size_t wave = top; wave < bottom; wave += wave_rows) {
      const std::size_t end = std::min(wave + wave_rows, bottom);
      for (std::size_t i = 0; i < depth && top + 4 * i < end; ++i) {
        step_group(i, std::max(wave, top + 4 * i) - 2 * i, end - 2 * i);
      }
    }
  });
  context_.executor.run_with_affinity(tasks_, [&](std::size_t task, unsigned /*slot*/) {
    const std::size_t top = top_of(task);
    for (std::size_t i = 0; i < depth; ++i) {
      if (task != 0) {
        step_group(i, top - 2 * i, top + 2 * i);
        continue;
      }
      step_group(i, 0, 2 * i);
      step_group(i, rows - 2 * i, rows);
      (i % 2 == 0 ? back_ : front_)->fill_ghosts(context_.torus);
    }
  });
  if (depth % 2 != 0) std::swap(front_, back_);
  return depth;
}

void StridedPasses::step_group(std::size_t generation, std::size_t first,
                               std::size_t end) const noexcept {
  const Kernels& kernels = context_.kernels;
  const KernelRule& rule = context_.kernel_rule;
  const StridedBoard& from = generation % 2 == 0 ? *front_ : *back_;
  const StridedBoard& to = generation % 2 == 0 ? *back_ : *front_;
  const auto step = [&](std::size_t top, std::size_t count) {
    const StridedRows rows{from.stored_row(top), to.stored_row(top), count, context_.torus};
    if (fixed_ && rule.kind == KernelRule::Kind::life) {
      return kernels.noise->step_strided_life(from.layout(), rows, fixed_->stored_row(top), rule);
    }
    kernels.step_strided(from.layout(), rows, rule);
    if (fixed_) kernels.noise->restore_strided(from.layout(), rows, fixed_->stored_row(top));
  };
  // Rows are stepped in pairs, so an odd one is paired with the row before it.
  if (end - first > 1) step(first, (end - first) / 2 * 2);
  if ((end - first) % 2 != 0) step(end - 2, 2);
}

std::uint64_t StridedPasses::step_rows(std::size_t top, std::size_t bottom,
                                       bool counts) const noexcept {
  const StridedLayout& layout = front_->layout();
  const auto count = [&](std::size_t first, std::size_t end, std::uint64_t mask) {
    return context_.kernels.count_differences(
        reinterpret_cast<const std::uint64_t*>(back_->stored_row(first)), nullptr,
        (end - first) * layout.pitch / 8, mask);
  };
  const std::size_t whole_rows = layout.height / StridedLayout::kBands;

  std::uint64_t population = 0;
  for (std::size_t first = top, end = 0; first < bottom; first = end) {
    end = std::min(first + group_rows_, bottom);
    step_group(0, first, end);
    if (!counts) continue;
    population += count(first, std::min(end, whole_rows), ~std::uint64_t{0});
    if (end > whole_rows) population += count(whole_rows, end, layout.last_row_mask());
  }
  return population;
}

}  // namespace tilelife::detail
