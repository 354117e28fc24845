#include "io/cell_walks.hpp"

#include <utility>

#include "base/fail.hpp"
#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"

namespace tilelife::detail {
namespace {

class InvertedCells final : public CellSet {
 public:
  InvertedCells(std::shared_ptr<const CellSet> cells, const Rect& board)
      : cells_(std::move(cells)), board_(board) {}

  [[nodiscard]] Rect extent() const noexcept override { return board_; }
  [[nodiscard]] std::uint64_t bytes_held() const noexcept override { return cells_->bytes_held(); }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    const Rect part = window.intersection(board_);
    if (part.empty()) return;
    const std::uint64_t last_cells =
        low_bits(static_cast<std::size_t>((part.width() - 1) % 64 + 1));
    for_each_row(*cells_, part, [&](std::int64_t y, std::span<std::uint64_t> words) {
      for (std::uint64_t& word : words) word = ~word;
      words.back() &= last_cells;
      visitor({part.left, y, words});
    });
  }

 private:
  std::shared_ptr<const CellSet> cells_;
  Rect board_;
};

}  // namespace

std::shared_ptr<const CellSet> invert_cells(std::shared_ptr<const CellSet> cells, const Rect& board,
                                            const MemoryCap& cap) {
  cap.require(Bitmap::bytes_needed(board.width(), board.height()), "the board");
  return std::make_shared<InvertedCells>(std::move(cells), board);
}

void refuse_inverted_states() {
  fail(ErrorKind::bad_input, "an image of more than two states cannot be inverted");
}

}  // namespace tilelife::detail
