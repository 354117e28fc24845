#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "engine/context.hpp"
#include "engine/packed/strided_board.hpp"

namespace tilelife::detail {

/// Steps a board that stays in the strided layout, one generation a pass, in bands of stored rows.
class StridedPasses {
 public:
  /// The board's layout, if it can have one that takes hardly more memory than its bitmaps.
  [[nodiscard]] static std::optional<StridedLayout> layout_for(const Context& context);

  /// Longer calls are better served by the deep passes of the sliced layout, which would use
  /// `long_run_threads`.
  [[nodiscard]] static std::uint64_t most_generations(const StridedLayout& layout,
                                                      unsigned long_run_threads) noexcept;

  /// The cells are copied only if they must change while others hold them.
  StridedPasses(Context& context, const std::shared_ptr<const StridedBoard>& cells);

  /// Lays out the context's fixed cells, which every pass then leaves in the states that they have.
  void hold_fixed_cells();

  /// Divides the work among the threads that are available now.
  void prepare();

  /// Returns false, having changed nothing, if a stop request cut the pass short.
  bool run_pass(StopToken stop);

  /// A run with fixed cells has no other layout to turn to. If its board outgrows a core's cache,
  /// this does several generations in one trip and returns how many. Otherwise it returns 0.
  std::uint64_t run_deep_pass(std::uint64_t remaining);

  /// A caller who asks for the population tends to ask again after the next step. That pass then
  /// counts each group of rows while it is still in the cache. Nothing if the last pass did not.
  [[nodiscard]] std::optional<Uint128> counted_population() const noexcept {
    wants_population_.store(true, std::memory_order_relaxed);
    return population_;
  }

  [[nodiscard]] const StridedBoard& board() const noexcept { return *front_; }
  [[nodiscard]] std::shared_ptr<const StridedBoard> shared_board() const noexcept { return front_; }
  StridedBoard& writable_board();

  /// Frees the second copy, until the next pass.
  void release_spare() noexcept { back_.reset(); }

  [[nodiscard]] unsigned threads() const noexcept { return threads_; }

  /// A task's rows need not be adjacent on the board, but are as many as this rectangle has.
  [[nodiscard]] Rect largest_tile() const noexcept {
    const Rect all = front_->extent();
    return {0, 0, all.right, ceil_div(all.bottom, static_cast<std::int64_t>(tasks_))};
  }

 private:
  void own_spare();

  /// Makes some rows of the pass's generation number `generation`, from 0. The two copies of the
  /// board take turns to hold it. A single row also makes the one before it again.
  void step_group(std::size_t generation, std::size_t first, std::size_t end) const noexcept;

  /// These return the live cells in their rows, if they count.
  [[nodiscard]] std::uint64_t run_task(std::size_t task, bool counts) const noexcept;
  std::uint64_t step_rows(std::size_t top, std::size_t bottom, bool counts) const noexcept;

  Context& context_;
  std::shared_ptr<StridedBoard> front_;
  std::shared_ptr<StridedBoard> back_;
  std::unique_ptr<StridedBoard> fixed_;
  std::size_t group_rows_;
  std::size_t tasks_ = 1;
  unsigned threads_ = 1;
  std::optional<Uint128> population_;
  mutable std::atomic<bool> wants_population_ = false;
};

}  // namespace tilelife::detail
