#include "engine/auto/cycle_watch.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "cells/repeats.hpp"
#include "cells/word_list.hpp"
#include "kernel/tiles/register_kernels.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {

std::uint64_t CycleWatch::next_leg(std::uint64_t generation) {
  if (suspicion_ && generation < suspicion_->from + suspicion_->lag) {
    return suspicion_->from + suspicion_->lag - generation;
  }
  if (looks_again_) return kLagOfAsh;
  // Whole passes of the sparse engine, in which its tiles stay asleep.
  return usual_leg_ + random_() % (usual_leg_ / TileCells::kHalo) * TileCells::kHalo;
}

void CycleWatch::end_leg(const Backend& board, std::uint64_t generation, double total_work,
                         double look_work, bool shares_snapshots) {
  if (period_ != 0) return;
  if (suspicion_ && generation < suspicion_->from + suspicion_->lag) return;
  if (const std::optional<Suspicion> suspicion = std::exchange(suspicion_, std::nullopt)) {
    // A short call may have carried the board past the generation that was due.
    if (board.distance(*suspicion->cells) == 0) period_ = generation - suspicion->from;
    return;
  }
  if (std::exchange(looks_again_, false)) return look(board, generation);
  const double looks = (total_work - work_at_last_look_) / look_work;
  const bool can_afford_look = looks >= looks_apart_;
  if (!can_afford_look) {
    usual_leg_ = std::min(2 * usual_leg_, kMaxGeneration);
  } else {
    if (looks > 4 * looks_apart_) usual_leg_ = std::max(usual_leg_ / 2, kShortestLeg);
    work_at_last_look_ = total_work;
    look(board, generation);
  }
  if (shares_snapshots && !suspicion_) guess_ash(board, generation);
  looks_again_ = can_afford_look && !suspicion_;
}

// The engine needs a third buffer meanwhile, so large boards are left to the hashes.
void CycleWatch::guess_ash(const Backend& board, std::uint64_t generation) {
  constexpr std::uint64_t kMostBytes = 1 << 20;
  std::shared_ptr<const CellSet> cells = board.snapshot();
  if (cells->bytes_held() > std::min(kMostBytes, cap_.bytes() / 8)) return;
  suspicion_ = {std::move(cells), generation, kLagOfAsh};
}

void CycleWatch::look(const Backend& board, std::uint64_t generation) {
  constexpr std::size_t kMostHashes = std::size_t{1} << 14;
  if (seen_.size() == kMostHashes) {
    seen_.clear();
    looks_apart_ *= 2;
  }
  const auto [entry, is_new] = seen_.try_emplace(hash_board(*board.borrow()), generation);
  if (is_new) return;
  const std::uint64_t lag = generation - std::exchange(entry->second, generation);
  if (std::shared_ptr<const CellSet> cells = copy_of(board)) {
    suspicion_ = {std::move(cells), generation, lag};
  } else {
    looks_apart_ *= 2;
  }
}

std::shared_ptr<const CellSet> CycleWatch::copy_of(const Backend& board) const {
  // An engine may hold its cells twice, or keep as much room for another engine.
  const std::shared_ptr<const CellSet> cells = board.borrow();
  if (cells->bytes_held() + 1 >= cap_.bytes() / 2) return nullptr;
  try {
    return std::make_shared<WordList>(*cells, MemoryCap(cap_.bytes() / 2 - cells->bytes_held()));
  } catch (const Error&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void CycleWatch::forget() noexcept {
  usual_leg_ = kShortestLeg;
  if (!seen_.empty()) seen_.clear();
  suspicion_.reset();
  looks_again_ = false;
  period_ = 0;
}

}  // namespace tilelife::detail
