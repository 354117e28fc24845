#include "engine/auto/cycle_watch.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "cells/repeats.hpp"
#include "kernel/tiles/register_kernels.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {

std::uint64_t CycleWatch::next_leg(std::uint64_t generation) {
  if (suspicion_ && generation < suspicion_->from + suspicion_->lag) {
    return suspicion_->from + suspicion_->lag - generation;
  }
  // Whole passes of the sparse engine, in which its tiles stay asleep.
  return usual_leg_ + random_() % (usual_leg_ / TileCells::kHalo) * TileCells::kHalo;
}

void CycleWatch::end_leg(const Backend& board, std::uint64_t generation, double total_work,
                         double look_work) {
  if (suspicion_ && generation < suspicion_->from + suspicion_->lag) return;
  if (const std::optional<Suspicion> suspicion = std::exchange(suspicion_, std::nullopt)) {
    const std::optional<WordList> cells = copy_of(board);
    // A short call may have carried the board past the generation that was due.
    if (cells && have_same_cells(*cells, suspicion->cells)) period_ = generation - suspicion->from;
    return;
  }
  const double looks = (total_work - work_at_last_look_) / look_work;
  if (looks < looks_apart_) {
    usual_leg_ = std::min(2 * usual_leg_, kMaxGeneration);
    return;
  }
  if (looks > 4 * looks_apart_) usual_leg_ = std::max(usual_leg_ / 2, kShortestLeg);
  work_at_last_look_ = total_work;
  look(board, generation);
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
  if (std::optional<WordList> cells = copy_of(board)) {
    suspicion_ = {std::move(*cells), generation, lag};
  } else {
    looks_apart_ *= 2;
  }
}

std::optional<WordList> CycleWatch::copy_of(const Backend& board) const {
  // An engine may hold its cells twice, or keep as much room for another engine.
  const std::shared_ptr<const CellSet> cells = board.borrow();
  if (cells->bytes_held() + 1 >= cap_.bytes() / 2) return std::nullopt;
  try {
    return WordList(*cells, MemoryCap(cap_.bytes() / 2 - cells->bytes_held()));
  } catch (const Error&) {
    return std::nullopt;
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }
}

void CycleWatch::forget() noexcept {
  usual_leg_ = kShortestLeg;
  if (seen_.empty()) return;
  seen_.clear();
  suspicion_.reset();
  period_ = 0;
}

}  // namespace tilelife::detail
