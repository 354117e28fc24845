#include "periods/soup_group.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>

#include "cells/pattern_state.hpp"
#include "engine/context.hpp"
#include "engine/packed/board/folding.hpp"
#include "engine/packed/stepping/planner.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

constexpr std::uint64_t kGroupLag = 6;

/// The last seven generations of a group.
class GroupHistory {
 public:
  static constexpr std::int64_t kBoards = 64;

  GroupHistory(const Pattern& model, const Options& options)
      : context_(model.rule(), model.topology(), options),
        kernels_(*context_.kernels.folded),
        fold_(std::make_shared<Fold>(
            Planner(context_,
                    {.area = cells_of(model.topology()), .boards = kBoards, .uses_threads = false})
                .choose_fold())) {
    for (std::uint64_t age = 0; age <= kGroupLag; ++age) {
      history_.push_back(std::make_unique<FoldedBoard>(fold_, context_.kernels,
                                                       age != 0 ? history_.back().get() : nullptr));
    }
    for (std::int64_t board = 0; board < kBoards; ++board)
      patches_[board] = fold_->patches_of(board);
  }

  void place(const Pattern& soup, std::int64_t board) {
    folder_.combine(Operation::bit_or, *PatternAccess::state(soup).cells, at(0),
                    {board, board + 1});
  }

  void step_to(std::uint64_t age) {
    const FoldedBoard& from = at(age - 1);
    const std::int64_t rows = fold_->down.length;
    if (age == 1) kernels_.fill_sides(*fold_, from.row(0), rows);
    kernels_.fill_seam(*fold_, from.row(0), from.row(rows - 1));
    // A group is likely to run for as long again.
    const Rect stack{0, 0, fold_->across.cells, fold_->down.cells * kBoards};
    kernels_.step(*fold_, {from.row(0), at(age).row(0), rows},
                  context_.rule_supplier.for_board(stack, 1, age));
  }

  /// Those of `boards` that are as they were `lag` generations before.
  [[nodiscard]] std::uint64_t repeating(std::uint64_t boards, std::uint64_t age,
                                        std::uint64_t lag) const noexcept {
    const PatchBits changed =
        kernels_.find(*fold_, at(age).row(0), at(age - lag).row(0), at(age).vectors());
    for (std::uint64_t left = boards; left != 0; left &= left - 1) {
      if (have_common_patch(changed, patches_[std::countr_zero(left)])) boards ^= left & -left;
    }
    return boards;
  }

  [[nodiscard]] std::array<std::uint64_t, kBoards> populations(std::uint64_t age) const noexcept {
    std::array<std::uint64_t, kBoards> counts;
    at(age).count_boards(counts);
    return counts;
  }

 private:
  [[nodiscard]] FoldedBoard& at(std::uint64_t age) const noexcept {
    return *history_[age % (kGroupLag + 1)];
  }

  Context context_;
  const FoldedKernels& kernels_;
  std::shared_ptr<const Fold> fold_;
  std::vector<std::unique_ptr<FoldedBoard>> history_;
  std::array<PatchBits, kBoards> patches_;
  Folder folder_{nullptr};
};

}  // namespace

bool suits_soup_group(const Pattern& soup, const Options& options) {
  constexpr std::uint64_t kLongestSide = 64;  // Beyond it, the history outgrows the cache.
  constexpr std::uint64_t kLeastMemory = 1 << 20;
  const Topology board = soup.topology();
  return options.engine() == Engine::automatic && options.max_memory() >= kLeastMemory &&
         soup.rule().is_table() && board.is_bounded() && !is_twisted(board) &&
         std::max(board.width(), board.height()) <= kLongestSide;
}

std::vector<std::optional<SoupEnd>> settle_soup_group(std::span<const Pattern> soups,
                                                      std::uint64_t max_generations,
                                                      const Options& options,
                                                      const std::atomic<bool>* stop) {
  std::vector<std::optional<SoupEnd>> ends(soups.size());
  if (soups.empty() || !suits_soup_group(soups.front(), options)) return ends;
  const Pattern& model = soups.front();
  GroupHistory history(model, options);
  std::uint64_t running = 0;
  for (std::size_t i = 0; i < soups.size(); ++i) {
    if (soups[i].rule() != model.rule() || soups[i].topology() != model.topology() ||
        !soups[i].perturbation().empty() ||
        max_generations > kMaxGeneration - soups[i].generation()) {
      continue;
    }
    history.place(soups[i], static_cast<std::int64_t>(i));
    running |= std::uint64_t{1} << i;
  }

  // Soups of other periods never end here, so the group gives up once none has ended for a while.
  const std::uint64_t patience = 64 + model.topology().width() * model.topology().height() / 8;
  const StopToken token(stop);
  for (std::uint64_t age = 1, last_end = patience;
       running != 0 && age <= std::min(max_generations, last_end + patience) && !token.requested();
       ++age) {
    history.step_to(age);
    if (age < kGroupLag) continue;
    std::uint64_t ended = history.repeating(running, age, kGroupLag);
    if (ended == 0) continue;
    running &= ~ended;
    last_end = std::max(last_end, age);
    const auto populations = history.populations(age);
    for (const std::uint64_t period : {1, 2, 3, 6}) {
      std::uint64_t boards = history.repeating(ended, age, period);
      for (ended &= ~boards; boards != 0; boards &= boards - 1) {
        const int board = std::countr_zero(boards);
        const std::uint64_t from = soups[board].generation() + age - kGroupLag;
        ends[board] = SoupEnd{.cycle = Cycle{.from = from, .period = period},
                              .population = populations[board],
                              .settled_from = from};
      }
    }
  }
  return ends;
}

}  // namespace tilelife::detail
