#include "engine/rule_supplier.hpp"

#include <algorithm>
#include <span>

#include "kernel/tiles/register_kernels.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

/// A run may be stopped, die out or move to another engine, so only its near future is counted on.
constexpr std::uint64_t kNearGenerations = 128;

}  // namespace

void RuleSupplier::set(const Rule& even, const Rule& odd) noexcept {
  if (!even.is_table()) return set({}, {});  // A diagram has code of its own, and ignores this.
  even_ = SelfCompilingRule(even);
  odd_ = odd != even ? std::optional(SelfCompilingRule(odd)) : std::nullopt;
  transposed_.reset();
  if (even_.kind != KernelRule::Kind::table) return;  // Counts have no direction.
  if (const Rule other = transposed_rule(even); other != even) transposed_.emplace(other);
}

void RuleSupplier::weigh_board(const Rect& board, std::uint64_t done, std::uint64_t ahead) {
  folded().record_work(updates_per_thread(board, done));
  expect(folded(), near_updates(board, ahead));
}

RegisterRun RuleSupplier::for_tiles(std::uint64_t from, unsigned depth, const TileWork& work,
                                    std::uint64_t ahead) noexcept {
  if (is_life()) return {&even_, &even_, depth};
  const double updates = work.steps * kRegisterTileSide * kRegisterTileSide / (odd_ ? 2 : 1);
  const double to_come = updates / static_cast<double>(work.generations) *
                         static_cast<double>(std::min(ahead, kNearGenerations));
  const std::array rules{&even_, odd_ ? &*odd_ : &even_};
  for (SelfCompilingRule* const rule : std::span(rules).first(odd_ ? 2 : 1)) {
    rule->record_work(updates);
    expect(*rule, to_come);
  }
  return {rules[phase(from)], rules[phase(from + 1)], depth};
}

const KernelRule& RuleSupplier::for_call(const Rect& array, std::uint64_t generations,
                                         bool is_folded, bool is_repeated) {
  constexpr double kLikelyCalls = 64;
  constexpr double kUpdatesToPayForAnyRule = 1 << 27;
  SelfCompilingRule& rule = is_folded ? folded() : even_;
  if (is_life()) return rule;
  const double updates = updates_per_thread(array, generations);
  double& largest = largest_calls_[is_folded ? 1 : 0];
  if (updates <= largest) return rule;
  largest = updates;
  rule.record_work(updates);
  const double repeats = std::min(kLikelyCalls * updates, kUpdatesToPayForAnyRule);
  expect(rule, is_repeated ? std::max(updates, repeats) : updates);
  return rule;
}

// Only a large board is shared among all the threads.
double RuleSupplier::updates_per_thread(const Rect& board, std::uint64_t generations) const {
  constexpr double kLeastCellsPerThread = 1 << 18;
  const double cells = static_cast<double>(board.width()) * static_cast<double>(board.height());
  const double share = cells <= kLeastCellsPerThread
                           ? cells
                           : std::max(cells / machine_.executor->threads(), kLeastCellsPerThread);
  return share * static_cast<double>(generations);
}

// A small board takes many generations in one pass, before which it has to be compiled.
double RuleSupplier::near_updates(const Rect& board, std::uint64_t generations) const {
  constexpr double kUpdatesOfSomeMilliseconds = 1 << 30;
  return std::min(
      updates_per_thread(board, generations),
      std::max(updates_per_thread(board, kNearGenerations), kUpdatesOfSomeMilliseconds));
}

void RuleSupplier::expect(SelfCompilingRule& rule, double updates) const noexcept {
  rule.expect_work(updates, machine_.lanes, machine_.compiles_at_any_cost);
}

}  // namespace tilelife::detail
