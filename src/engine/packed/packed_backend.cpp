// The packed engine's backend. The board is a bitmap in reading order, of which only the tiles in
// flight are sliced, unless the caller keeps taking short steps. It then moves to the strided
// layout, and stays there until the next long step. With fixed cells and no noise every step is
// short.

#include <fmt/format.h>

#include <memory>
#include <optional>

#include "cells/view_access.hpp"
#include "engine/backend.hpp"
#include "engine/packed/board_words.hpp"
#include "engine/packed/packed_core.hpp"
#include "engine/packed/strided_passes.hpp"
#include "engine/packed/transfers.hpp"
#include "engine/parallel_scans.hpp"

namespace tilelife::detail {
namespace {

/// Changing the layout costs about what this many short calls lose in reading order.
constexpr unsigned kShortCallsInReadingOrder = 2;

class PackedBackend final : public Backend {
 public:
  PackedBackend(Context& context, const BackendStart& start)
      : context_(context),
        core_(context, cells_of(context.topology), context.options.in_place()),
        generation_(start.generation) {
    const Rect& board = core_.area();
    context.cap.require(core_.bytes_needed(),
                        fmt::format("a {}x{} board{}", board.right, board.bottom,
                                    context.options.in_place() ? "" : " (half as much in place)"));
    core_.prepare(kLongRun, core_.bytes_needed());
    layout_ = StridedPasses::layout_for(context);
    if (layout_) longest_short_call_ = StridedPasses::most_generations(*layout_, core_.threads());

    const auto bitmap = std::dynamic_pointer_cast<const Bitmap>(start.cells);
    const auto strided = std::dynamic_pointer_cast<const StridedBoard>(start.cells);
    // Borrowed cells have no owner to keep them.
    if (bitmap.use_count() != 0 && bitmap->extent() == board) {
      core_.share(bitmap, generation_);
    } else if (strided.use_count() != 0 && strided->layout() == layout_) {
      strided_.emplace(context, strided).prepare();
    } else {
      context.cap.require(
          start.cells->bytes_held() + Bitmap::bytes_needed(board.right, board.bottom),
          "the board with the pattern that it is made from");
      core_.load(start.cells.get(), generation_);
    }
    if (context.perturbation.empty()) return;
    if (layout_) {
      longest_short_call_ = kMaxGeneration;
      if (!strided_) move_to_strided();
      strided_->hold_fixed_cells();
    } else {
      core_.perturb(std::make_unique<Perturber>(
          context, board, Size{context.topology.width(), context.topology.height()}));
    }
    prepare(kLongRun);
  }

  void prepare(std::uint64_t generations) override {
    if (generations > longest_short_call_) {
      short_calls_ = 0;
      if (strided_) move_to_bitmap();
    } else if (!strided_ && ++short_calls_ > kShortCallsInReadingOrder) {
      move_to_strided();
    }
    strided_ ? strided_->prepare() : core_.prepare(generations, core_.bytes_needed());
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    std::uint64_t done = 0;
    if (!strided_) {
      done = core_.run_pass(remaining, stop);
    } else {
      if (remaining > 1) done = strided_->run_deep_pass(remaining);
      if (done == 0 && strided_->run_pass(stop)) done = 1;
    }
    generation_ += done;
    return done;
  }

  [[nodiscard]] Uint128 population() const override {
    if (strided_) {
      if (const std::optional<Uint128> counted = strided_->counted_population()) return *counted;
    }
    return words().count_differences(context_, nullptr);
  }

  [[nodiscard]] Rect bounds() const override {
    return strided_ ? strided_->board().bounds() : scan_bounds(context_, cells());
  }

  [[nodiscard]] std::uint64_t digest() const override { return scan_digest(context_, cells()); }

  [[nodiscard]] Uint128 distance(const CellSet& other) const override {
    const std::optional<BoardWords> alike = words_like_own(other);
    return alike ? words().count_differences(context_, &*alike) : Backend::distance(other);
  }

  [[nodiscard]] bool get(Point cell) const override {
    return strided_ ? strided_->board().get(cell)
                    : test_bit(core_.bitmap().row(cell.y), static_cast<std::size_t>(cell.x));
  }

  void read(Point origin, CellView out) const override {
    check_view(out);
    if (out.empty()) return;
    const Rect window = checked_rect(origin.x, origin.y, out.width(), out.height());
    const Rect area = window.intersection(core_.area());
    if (area != window) clear_view(out);
    if (area.empty()) return;
    strided_ ? transfer(context_, strided_->board(), area, origin, out)
             : transfer(context_, core_.bitmap(), area, origin, out);
  }

  void write(Point origin, ConstCellView source) override {
    const Rect area = cells_of(source).moved(origin.x, origin.y);
    strided_ ? transfer(context_, source, area, origin, strided_->writable_board())
             : transfer(context_, source, area, origin, core_.writable_bitmap());
  }

  void place(const CellSet& other) override { combine(Operation::bit_or, other); }

  void combine(Operation operation, const CellSet& other) override {
    const std::optional<BoardWords> alike = words_like_own(other);
    if (!alike) return combine_by_rows(operation, other);
    strided_ ? void(strided_->writable_board()) : void(core_.writable_bitmap());
    words().combine(context_, operation, *alike);
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    if (strided_) return strided_->shared_board();
    return core_.shared_bitmap();
  }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::packed; }
  [[nodiscard]] unsigned threads() const noexcept override {
    return strided_ ? strided_->threads() : core_.threads();
  }
  [[nodiscard]] Rect largest_tile() const noexcept override {
    return strided_ ? strided_->largest_tile() : core_.largest_tile();
  }

 private:
  [[nodiscard]] const CellSet& cells() const noexcept {
    if (strided_) return strided_->board();
    return core_.bitmap();
  }

  [[nodiscard]] BoardWords words() const noexcept { return *BoardWords::of(cells()); }

  [[nodiscard]] std::optional<BoardWords> words_like_own(const CellSet& other) const noexcept {
    const std::optional<BoardWords> theirs = BoardWords::of(other);
    return theirs && theirs->is_laid_out_like(words()) ? theirs : std::nullopt;
  }

  // Both free the old second copy first, so that there are never more than two boards.

  void move_to_strided() {
    core_.release_spare();
    const auto board = std::make_shared<StridedBoard>(*layout_, context_.kernels);
    transfer(context_, core_.bitmap(), *board);
    strided_.emplace(context_, board);
    core_.share(nullptr, generation_);
  }

  void move_to_bitmap() {
    strided_->release_spare();
    const auto bitmap = std::make_shared<Bitmap>(core_.area().right, core_.area().bottom);
    transfer(context_, strided_->board(), *bitmap);
    core_.share(bitmap, generation_);
    strided_.reset();
  }

  Context& context_;
  PackedCore core_;
  std::optional<StridedPasses> strided_;  // While it has the board.
  std::optional<StridedLayout> layout_;
  std::uint64_t generation_;
  std::uint64_t longest_short_call_ = 0;
  unsigned short_calls_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_packed_backend(Context& context, const BackendStart& start) {
  return std::make_unique<PackedBackend>(context, start);
}

}  // namespace tilelife::detail
