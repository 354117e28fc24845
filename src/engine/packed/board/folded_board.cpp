#include "engine/packed/board/folded_board.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <typeinfo>
#include <utility>

#include "cells/states.hpp"
#include "engine/packed/board/folding.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

constexpr std::int64_t kPage = 4096;

/// A load waits for an earlier store whose address agrees with its own in the low 12 bits. A row is
/// made from three rows of the twin, so this is the middle of the widest gap among those.
std::int64_t distance_from_twin(std::int64_t pitch) noexcept {
  const std::int64_t nearest = std::min(pitch % kPage, kPage - pitch % kPage);
  return 3 * nearest <= kPage ? kPage / 2 : round_up(nearest / 2, kCacheLine);
}

/// Finds the first or the last cell along one axis that is alive in any row or column.
class EdgeSearch {
 public:
  EdgeSearch(const FoldedBoard& board, const PatchBits& occupied, bool is_across) noexcept
      : board_(board),
        fold_(board.fold()),
        occupied_(occupied),
        is_across_(is_across),
        axis_(is_across ? fold_.across : fold_.down) {}

  /// `step` is 1 for the first, and -1 for the last. There must be one.
  [[nodiscard]] std::int64_t find(std::int64_t step) const noexcept {
    const Rect grid{0, 0, fold_.across.patches, fold_.down.patches};
    std::int64_t patch = step > 0 ? 0 : axis_.patches - 1;
    while (!have_common_patch(occupied_, fold_.patches_in(slice(grid, patch)))) patch += step;
    const PatchBits wanted = fold_.patches_in(slice(grid, patch));
    for (std::int64_t i = step > 0 ? 0 : axis_.length - 1;; i += step) {
      const Rect vectors = slice(board_.vectors(), i);
      if (have_common_patch(wanted, board_.kernels().folded->find(fold_, board_.row(vectors.top),
                                                                  nullptr, vectors))) {
        return axis_.start_of(patch) + i;
      }
    }
  }

 private:
  [[nodiscard]] Rect slice(const Rect& whole, std::int64_t i) const noexcept {
    return is_across_ ? Rect{i, 0, i + 1, whole.bottom} : Rect{0, i, whole.right, i + 1};
  }

  const FoldedBoard& board_;
  const Fold& fold_;
  const PatchBits& occupied_;
  bool is_across_;
  const FoldAxis& axis_;
};

}  // namespace

FoldedBoard::FoldedBoard(std::shared_ptr<const Fold> fold, const Kernels& kernels,
                         const FoldedBoard* twin)
    : fold_(std::move(fold)),
      kernels_(kernels),
      buffer_(static_cast<std::size_t>(
          std::min<Uint128>(bytes_needed(*fold_), std::numeric_limits<std::size_t>::max()))),
      cells_(buffer_.data() + fold_->pitch + fold_->vector_bytes()) {
  if (twin != nullptr) {
    const auto apart =
        reinterpret_cast<std::intptr_t>(twin->cells_) - reinterpret_cast<std::intptr_t>(cells_);
    cells_ += floor_mod(apart + distance_from_twin(fold_->pitch), kPage);
  }
  if (fold_->planes == 1) return;
  auto of_plane = std::make_shared<Fold>(*fold_);
  of_plane->planes = 1;
  for (std::int64_t i = 0; i < fold_->planes; ++i) {
    planes_.emplace_back(new FoldedBoard(of_plane, cells_ + i * fold_->plane_pitch, kernels));
  }
}

SharedCells FoldedBoard::live_cells_of(SharedCells cells) {
  const FoldedBoard* const board = of(*cells);
  if (board == nullptr || board->planes() == 1) return without_states(std::move(cells));
  const Fold& fold = board->fold();
  auto live = std::make_shared<FoldedBoard>(
      std::make_shared<Fold>(fold.across, fold.down, fold.lanes, fold.wraps), board->kernels_);
  for (std::int64_t y = 0; y < fold.down.length; ++y) {
    const std::span<std::uint64_t> to = live->words({y, y + 1});
    for (std::size_t i = 0; i < board->planes(); ++i) {
      board->kernels_.combine_words(Operation::bit_or, to.data(),
                                    &board->words({y, y + 1})[i * to.size()], to.size());
    }
  }
  return live;
}

Uint128 FoldedBoard::bytes_needed(const Fold& fold) noexcept {
  return Uint128(fold.pitch) * (fold.down.length + 2) + kPage;
}

// Unlike dynamic_cast, this is quick even beside the work on a small board.
const FoldedBoard* FoldedBoard::of(const CellSet& cells) noexcept {
  return typeid(cells) == typeid(FoldedBoard) ? static_cast<const FoldedBoard*>(&cells) : nullptr;
}

const FoldedBoard* FoldedBoard::folded_like(const Fold& fold, const CellSet& cells) noexcept {
  const FoldedBoard* const board = of(cells);
  return board != nullptr && board->fold() == fold ? board : nullptr;
}

Rect FoldedBoard::bounds() const noexcept {
  const PatchBits occupied = kernels_.folded->find(*fold_, cells_, nullptr, vectors());
  if (!have_common_patch(occupied, fold_->first_board)) return {};
  const EdgeSearch across(*this, occupied, /*is_across=*/true);
  const EdgeSearch down(*this, occupied, /*is_across=*/false);
  return {across.find(1), down.find(1), across.find(-1) + 1, down.find(-1) + 1};
}

void FoldedBoard::flip(std::int64_t first, std::span<const std::int64_t> boards,
                       const std::int64_t* xs, const std::int64_t* ys) noexcept {
  const FoldPlaces places = *fold_;  // A copy, which the stores cannot seem to change.
  auto* const words = reinterpret_cast<std::uint64_t*>(cells_);
  const auto flip_all = [&](const auto& bit_of) {
    for (std::size_t i = 0; i < boards.size(); ++i) {
      const std::int64_t bit = bit_of({xs[i], ys[i]}, boards[i] - first);
      words[bit >> 6] ^= std::uint64_t{1} << (bit & 63);
    }
  };
  if (places.across.patches * places.down.patches == 1) {  // No division finds the patch.
    return flip_all([&](Point cell, std::int64_t board) { return places.bit_of(0, board, cell); });
  }
  flip_all([&](Point cell, std::int64_t board) { return places.bit_of(cell, board); });
}

void FoldedBoard::count_boards(std::span<std::uint64_t> populations,
                               const FoldedBoard* other) const noexcept {
  alignas(kCacheLine) std::array<std::uint64_t, 64 * kMostLanes> in_patch;
  kernels_.folded->count_patches(*fold_, cells_, other != nullptr ? other->cells_ : nullptr,
                                 vectors(), in_patch.data());
  const std::int64_t lines = fold_->lines;
  const std::int64_t patches = fold_->down.patches;
  for (std::int64_t column = 1; column < fold_->across.patches; ++column) {
    for (std::int64_t line = 0; line < lines; ++line)
      in_patch[line] += in_patch[column * lines + line];
  }
  const std::size_t boards = populations.size();
  std::ranges::fill(populations, 0);
  for (std::int64_t patch = 0; patch < patches; ++patch) {
    for (std::size_t board = 0; board < boards; ++board)
      populations[board] += in_patch[board * patches + patch];
  }
}

void FoldedBoard::count_state(unsigned state, std::span<std::uint64_t> counts) const {
  FoldedBoard uniform(fold_, kernels_);
  for (std::int64_t y = 0; y < fold_->down.length; ++y) {
    for (std::size_t i = 0; i < planes(); ++i) {
      if ((state >> i & 1) == 0) continue;
      std::memset(uniform.plane(i).row(y), 0xFF, fold_->across.length * fold_->vector_bytes());
    }
  }
  count_boards(counts, &uniform);
  for (std::uint64_t& count : counts) count = fold_->across.cells * fold_->down.cells - count;
}

// Each stored row is compared with one that has the same state all along.
std::vector<Uint128> FoldedBoard::count_states(unsigned states) const {
  std::vector<Uint128> counts(states, Uint128(fold_->across.cells) * fold_->down.cells);
  const Buffer uniform(static_cast<std::size_t>(fold_->pitch));
  for (unsigned state = 1; state < states; ++state) {
    for (std::int64_t i = 0; i < fold_->planes; ++i) {
      std::memset(uniform.data() + i * fold_->plane_pitch, (state >> i & 1) != 0 ? 0xFF : 0,
                  fold_->plane_pitch);
    }
    for (std::int64_t y = 0; y < fold_->down.length; ++y) {
      counts[state] -= kernels_.folded->count(*fold_, row(y), uniform.data(),
                                              {0, y, fold_->across.length, y + 1});
    }
  }
  counts[0] = 0;
  return counts;
}

// Each run of rows transposes the stored rows anew, so a board with many lines takes long runs.
void FoldedBoard::visit(const Rect& window, SpanVisitor visitor) const {
  constexpr std::int64_t kUsualWords = 1 << 15;
  constexpr std::int64_t kMostRuns = 16;
  const Rect part = window.intersection(extent());
  if (part.empty()) return;
  const std::int64_t words = ceil_div(part.width(), 64);
  const std::int64_t rows =
      std::min(part.height(), std::max(ceil_div(kUsualWords, words),
                                       fold_->down.patches > 4 ? part.height() / kMostRuns : 1));
  const auto count = static_cast<std::size_t>(words * rows);
  const Buffer bits(8 * count * std::min<std::size_t>(2, planes()));
  auto* const live = reinterpret_cast<std::uint64_t*>(bits.data());
  RowFolder folder;
  for (Rect run = part; run.top < part.bottom; run.top = run.bottom) {
    run.bottom = std::min(part.bottom, run.top + rows);
    for (std::size_t i = 0; i < planes(); ++i) {
      BitSurface surface(
          {bytes_of(i == 0 ? live : live + count), static_cast<std::size_t>(8 * words)}, run,
          kernels_);
      folder.unfold(plane(i), run, stored_rows_of(*fold_, run), surface);
      if (i != 0) kernels_.combine_words(Operation::bit_or, live, live + count, count);
    }
    const std::uint64_t* row = live;
    for (std::int64_t y = run.top; y < run.bottom; ++y, row += words) {
      visitor({run.left, y, {row, static_cast<std::size_t>(words)}});
    }
  }
}

}  // namespace tilelife::detail
