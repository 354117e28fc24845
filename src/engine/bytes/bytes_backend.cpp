// The bytes engine's backend: one byte a cell, in rows without gaps.

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include "cells/view_access.hpp"
#include "engine/bytes/byte_pass.hpp"
#include "engine/bytes/byte_perturber.hpp"
#include "engine/cell_set_backend.hpp"
#include "engine/parallel_scans.hpp"
#include "engine/surface.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

/// The next states of a board's outermost cells, which the tiles get wrong at twisted edges.
class OuterCells {
 public:
  OuterCells(const Context& context, const Rect& board) : context_(context), board_(board) {
    if (!is_twisted(context.topology)) return;
    next_.resize(static_cast<std::size_t>(2 * (board.right + board.bottom)));
  }

  void compute(ConstCellView cells) {
    const auto is_alive = [&](Point cell) { return *address_of(cells, cell) != 0; };
    for_each([&](Point cell, std::size_t index) {
      next_[index] = context_.rule.next_state(neighbourhood_of(cell, context_.topology, is_alive));
    });
  }

  void write(CellView cells) const {
    for_each(
        [&](Point cell, std::size_t index) { *address_of(cells, cell) = next_[index] ? 1 : 0; });
  }

 private:
  template <class Action>
  void for_each(const Action& action) const {
    if (next_.empty()) return;
    std::size_t index = 0;
    for (std::int64_t x = 0; x < board_.right; ++x) {
      for (const std::int64_t y : {board_.top, board_.bottom - 1}) action({x, y}, index++);
    }
    for (std::int64_t y = 0; y < board_.bottom; ++y) {
      for (const std::int64_t x : {board_.left, board_.right - 1}) action({x, y}, index++);
    }
  }

  const Context& context_;
  Rect board_;
  std::vector<bool> next_;
};

class BytesBackend final : public CellSetBackend, private CellSet {
 public:
  BytesBackend(Context& context, const CellSet& cells, std::uint64_t generation)
      : CellSetBackend(context),
        board_(cells_of(context.topology)),
        in_place_(context.options.in_place()),
        pass_(context, board_, in_place_) {
    const Uint128 bytes = Uint128(board_.right) * board_.bottom;
    const Uint128 spare_bytes = in_place_ ? pass_.in_place_scratch_bytes() : bytes;
    context.cap.require(
        bytes + BytePerturber::bytes_needed(context, board_) +
            std::max(spare_bytes, (in_place_ ? 0 : bytes) + cells.bytes_held()),
        fmt::format("a {}x{} board at one byte a cell", board_.right, board_.bottom));
    outer_.emplace(context, board_);
    if (!context.perturbation.empty()) perturber_.emplace(context, board_, generation);
    front_ = Buffer(static_cast<std::size_t>(bytes));
    spare_ = Buffer(static_cast<std::size_t>(spare_bytes));
    // By the threads that will step each tile, so that its pages are near them.
    const TileGrid& tiles = pass_.tiles();
    context.executor.run_with_affinity(
        tiles.count(), [&](std::size_t task, unsigned /*slot*/) { paint(cells, tiles[task]); });
  }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken stop) override {
    outer_->compute(view_of(front_));
    if (perturber_) perturber_->begin(view_of(front_));
    if (in_place_) {
      pass_.step_in_place(view_of(front_), spare_.data());
    } else {
      if (!pass_.step(view_of(front_), view_of(spare_), stop)) return 0;
      std::swap(front_, spare_);
    }
    outer_->write(view_of(front_));
    if (perturber_) perturber_->finish(view_of(front_));
    return 1;
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return copy_to_bitmap(context(), cells(), front_.size() + spare_.size());
  }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::bytes; }
  [[nodiscard]] unsigned threads() const noexcept override { return pass_.threads(); }
  [[nodiscard]] Rect largest_tile() const noexcept override { return pass_.tiles()[0]; }

 private:
  [[nodiscard]] const CellSet& cells() const noexcept override { return *this; }
  [[nodiscard]] Rect extent() const noexcept override { return board_; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    const Rect part = window.intersection(board_);
    if (part.empty()) return;
    const ArraySurface surface(view_of(front_), context().kernels);
    std::array<std::uint64_t, 256> words;
    constexpr std::int64_t kChunk = 64 * words.size();
    for (std::int64_t y = part.top; y < part.bottom; ++y) {
      for (std::int64_t x = part.left / 64 * 64; x < part.right; x += kChunk) {
        const Rect chunk{x, y, std::min(x + kChunk, part.right), y + 1};
        const auto count = static_cast<std::size_t>(ceil_div(chunk.width(), 64));
        words[count - 1] = 0;
        surface.read(chunk, {bytes_of(words.data()), 0});
        visitor({x, y, {words.data(), count}});
      }
    }
  }

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    for (; mask != 0; mask &= mask - 1) {
      const int i = std::countr_zero(mask);
      *address_of(view_of(front_), {first.x + i, first.y}) = bits >> i & 1;
    }
  }

  void paint(const CellSet& cells, const Rect& area) {
    ArraySurface surface(view_of(front_), context().kernels);
    cells.visit(area, [&](const RowSpan& span) {
      const Rect whole{span.x, span.y, span.end_x(), span.y + 1};
      const Rect part = whole.intersection(area);
      const BitRows bits{const_cast<std::uint8_t*>(bytes_of(span.words.data())), 0};
      if (!part.empty()) surface.write(part, bits.within(whole, part));
    });
  }

  [[nodiscard]] CellView view_of(const Buffer& buffer) const noexcept {
    return {buffer.data(), static_cast<std::size_t>(board_.right),
            static_cast<std::size_t>(board_.bottom)};
  }

  Rect board_;
  bool in_place_;
  BytePass pass_;
  std::optional<OuterCells> outer_;  // Made only after the memory cap has been checked.
  std::optional<BytePerturber> perturber_;
  Buffer front_;
  Buffer spare_;  // The second copy, or in place the scratch.
};

}  // namespace

std::unique_ptr<Backend> make_bytes_backend(Context& context, const BackendStart& start) {
  return std::make_unique<BytesBackend>(context, *start.cells, start.generation);
}

}  // namespace tilelife::detail
