#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cells/cell_set.hpp"
#include "engine/bands.hpp"
#include "kernel/folded/folded_kernels.hpp"
#include "kernel/kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

/// The memory of a fold, with its frame of ghosts. As a CellSet, it is the fold's first board.
class FoldedBoard final : public CellSet {
 public:
  /// All dead. Check bytes_needed() against the memory cap first. A board that will take turns with
  /// a `twin` is placed so that loads from one do not seem to depend on stores to the other.
  FoldedBoard(std::shared_ptr<const Fold> fold, const Kernels& kernels,
              const FoldedBoard* twin = nullptr);

  [[nodiscard]] static Uint128 bytes_needed(const Fold& fold) noexcept;

  /// The cells, if they are a folded board.
  [[nodiscard]] static const FoldedBoard* of(const CellSet& cells) noexcept;

  /// The cells, if they are stored in this very way.
  [[nodiscard]] static const FoldedBoard* folded_like(const Fold& fold,
                                                      const CellSet& cells) noexcept;

  [[nodiscard]] const Fold& fold() const noexcept { return *fold_; }
  [[nodiscard]] const Kernels& kernels() const noexcept { return kernels_; }

  /// Vector 0 of a stored row. The rows -1 and fold().down.length are ghosts.
  [[nodiscard]] std::uint8_t* row(std::int64_t index) const noexcept {
    return cells_ + index * fold_->pitch;
  }

  /// A board of one plane, which is part of this one.
  [[nodiscard]] std::size_t planes() const noexcept override {
    return static_cast<std::size_t>(fold_->planes);
  }
  [[nodiscard]] const FoldedBoard& plane(std::size_t index) const noexcept override {
    return planes_.empty() ? *this : *planes_[index];
  }
  [[nodiscard]] FoldedBoard& plane(std::size_t index) noexcept {
    return planes_.empty() ? *this : *planes_[index];
  }

  /// As without_states(), but a folded board stays one.
  [[nodiscard]] static std::shared_ptr<const CellSet> live_cells_of(
      std::shared_ptr<const CellSet> cells);

  /// Whole stored rows, from the west ghost of the first. This is not for a plane of a board.
  [[nodiscard]] std::span<std::uint64_t> words(Band rows) const noexcept {
    return {reinterpret_cast<std::uint64_t*>(row(rows.top)) - fold_->lanes,
            static_cast<std::size_t>(rows.rows() * fold_->pitch / 8)};
  }

  /// The rectangle of vectors that hold cells.
  [[nodiscard]] Rect vectors() const noexcept {
    return {0, 0, fold_->across.length, fold_->down.length};
  }

  [[nodiscard]] unsigned get(Point cell) const noexcept {
    const auto bit = static_cast<std::size_t>(fold_->bit_of(cell));
    unsigned state = 0;
    for (std::int64_t i = fold_->planes; i-- != 0;) {
      state = 2 * state + unsigned{test_bit(cells_ + i * fold_->plane_pitch, bit)};
    }
    return state;
  }

  /// For as many of the fold's boards as there is room for: the live cells, or those that differ
  /// from `other`.
  void count_boards(std::span<std::uint64_t> populations,
                    const FoldedBoard* other = nullptr) const noexcept;

  /// The same for the cells in one state.
  void count_state(unsigned state, std::span<std::uint64_t> counts) const;

  /// As count_states() of any cells, for the first board.
  [[nodiscard]] std::vector<Uint128> count_states(unsigned states) const;

  /// Inverts a cell of each of these boards, whose numbers count from `first`. Ghosts are spoilt.
  void flip(std::int64_t first, std::span<const std::int64_t> boards, const std::int64_t* xs,
            const std::int64_t* ys) noexcept;

  /// With a board of the same fold, in some stored rows. Their ghosts are spoilt.
  void combine(Operation operation, const FoldedBoard& other, Band rows) noexcept {
    const std::span<std::uint64_t> own = words(rows);
    kernels_.combine_words(operation, own.data(), other.words(rows).data(), own.size());
  }

  /// The tightest rectangle around the live cells.
  [[nodiscard]] Rect bounds() const noexcept;

  [[nodiscard]] Rect extent() const noexcept override { return fold_->extent(); }
  void visit(const Rect& window, SpanVisitor visitor) const override;
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return buffer_.size(); }

 private:
  FoldedBoard(std::shared_ptr<const Fold> fold, std::uint8_t* cells,
              const Kernels& kernels) noexcept
      : fold_(std::move(fold)), kernels_(kernels), cells_(cells) {}

  std::shared_ptr<const Fold> fold_;
  const Kernels& kernels_;
  Buffer buffer_;
  std::uint8_t* cells_;
  std::vector<std::unique_ptr<FoldedBoard>> planes_;  // Empty if there is only one.
};

}  // namespace tilelife::detail
