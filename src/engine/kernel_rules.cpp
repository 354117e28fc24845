#include "engine/kernel_rules.hpp"

#include <algorithm>

#include "kernel/register_kernels.hpp"

namespace tilelife::detail {
namespace {

/// A run may be stopped, die out or move to another engine, so only its near future is counted on.
constexpr std::uint64_t kNearGenerations = 128;

}  // namespace

void KernelRules::set(const Rule& even, const Rule& odd) noexcept {
  even_ = AdaptiveRule(even);
  odd_ = odd != even ? std::optional(AdaptiveRule(odd)) : std::nullopt;
}

void KernelRules::expect_on_tiles(std::uint64_t generations) noexcept {
  expect(last_generation_on_tiles_ * static_cast<double>(std::min(generations, kNearGenerations)));
}

void KernelRules::record_on_tiles(double steps, std::uint64_t generations) noexcept {
  const double updates = steps * kRegisterTileSide * kRegisterTileSide;
  last_generation_on_tiles_ = updates / static_cast<double>(generations);
  record(updates);
}

void KernelRules::expect_call(const Rect& array, std::uint64_t generations, bool is_repeated) {
  constexpr double kLikelyCalls = 64;
  constexpr double kUpdatesToPayForAnyRule = 1 << 27;
  if (is_life()) return;
  const double updates = updates_per_thread(array, generations);
  if (updates <= largest_call_) return;
  largest_call_ = updates;
  record(updates);
  const double repeats = std::min(kLikelyCalls * updates, kUpdatesToPayForAnyRule);
  expect(is_repeated ? std::max(updates, repeats) : updates);
}

// Only a large board is shared among all the threads.
double KernelRules::updates_per_thread(const Rect& board, std::uint64_t generations) const {
  constexpr double kLeastCellsPerThread = 1 << 18;
  const double cells = static_cast<double>(board.width()) * static_cast<double>(board.height());
  const double share = cells <= kLeastCellsPerThread
                           ? cells
                           : std::max(cells / machine_.executor->threads(), kLeastCellsPerThread);
  return share * static_cast<double>(generations);
}

// A small board takes many generations in one pass, before which it has to be compiled.
double KernelRules::near_updates(const Rect& board, std::uint64_t generations) const {
  constexpr double kUpdatesOfSomeMilliseconds = 1 << 30;
  return std::min(
      updates_per_thread(board, generations),
      std::max(updates_per_thread(board, kNearGenerations), kUpdatesOfSomeMilliseconds));
}

void KernelRules::record(double updates) noexcept {
  even_.record_work(odd_ ? updates / 2 : updates);
  if (odd_) odd_->record_work(updates / 2);
}

void KernelRules::expect(double updates) noexcept {
  even_.expect_work(odd_ ? updates / 2 : updates, machine_.lanes, machine_.compiles_at_any_cost);
  if (odd_) odd_->expect_work(updates / 2, machine_.lanes, machine_.compiles_at_any_cost);
}

}  // namespace tilelife::detail
