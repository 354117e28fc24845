// The packed engine's board: one or two bitmaps in reading order. Only tiles in flight are sliced.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "core/bits.hpp"
#include "engine/board.hpp"
#include "engine/copy_cells.hpp"
#include "engine/packed/direct_pass.hpp"
#include "engine/packed/pass_runner.hpp"
#include "engine/packed/twisted_rim.hpp"

namespace tilelife::detail {
namespace {

/// Whether a Pattern also holds the bitmap, which must then not change.
bool is_shared(const std::shared_ptr<Bitmap>& bitmap) {
  // Dropping a copy, unlike use_count() alone, orders later writes after the last owner's reads.
  const bool shared = bitmap.use_count() > 1;
  std::shared_ptr<Bitmap>(bitmap).reset();
  return shared;
}

class PackedBoard final : public Board {
 public:
  PackedBoard(Context& context, const Rect& board, const std::shared_ptr<const CellSet>& cells)
      : context_(context),
        board_(board),
        in_place_(context.options.in_place()),
        held_bytes_(Bitmap::bytes_needed(board.right, board.bottom) * (in_place_ ? 1 : 2) +
                    (is_twisted(context.topology) ? TwistedRim::bytes_needed(board) : 0)),
        runner_(context) {
    context.cap.require(held_bytes_, fmt::format("a {}x{} board{}", board.right, board.bottom,
                                                 in_place_ ? "" : " (half as much in place)"));
    if (is_twisted(context.topology)) rim_.emplace(context, board);
    runner_.prepare(board_, at_once(kLongRun), in_place_, 1, held_bytes_);
    if (auto bitmap = std::dynamic_pointer_cast<const Bitmap>(cells);
        bitmap && bitmap->extent() == board) {
      front_ = std::const_pointer_cast<Bitmap>(bitmap);
      return;
    }
    context.cap.require(cells->bytes_held() + Bitmap::bytes_needed(board.right, board.bottom),
                        "the board with the pattern that it is made from");
    // By the threads that will step each part, so that its pages are near them.
    front_ = new_bitmap();
    const Tiling& tiling = runner_.tiling();
    context.executor.run_with_affinity(tiling.task_count(),
                                       [&](std::size_t task, unsigned /*slot*/) {
                                         front_->paint(*cells, tiling.region(task).cells);
                                       });
  }

  void prepare(std::uint64_t generations) override {
    if (direct_.emplace(context_, board_).suits(generations)) return;
    direct_.reset();
    runner_.prepare(board_, at_once(generations), in_place_, 1, held_bytes_);
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    const std::uint64_t generations = direct_ ? 1 : runner_.next_depth(at_once(remaining));
    if (rim_) rim_->advance(*front_, generations);
    if (!run_pass(generations, stop)) return 0;
    if (rim_) rim_->write(*front_);
    return generations;
  }

  [[nodiscard]] const CellSet& cells() const noexcept override { return *front_; }
  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override { return front_; }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::packed; }
  [[nodiscard]] unsigned threads() const noexcept override {
    return direct_ ? direct_->threads() : runner_.threads();
  }

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    const auto skipped = static_cast<std::size_t>(std::countr_zero(mask));
    const std::size_t count = std::bit_width(mask) - skipped;
    const auto x = static_cast<std::size_t>(first.x + static_cast<std::int64_t>(skipped));
    std::uint8_t* const row = writable_front().row(first.y);
    std::uint64_t word = 0;
    copy_bits(bytes_of(&word), skipped, row, x, count);
    word = (word & ~mask) | (bits & mask);
    copy_bits(row, x, bytes_of(&word), skipped, count);
  }

 private:
  /// As many of these generations as the edges allow in one pass.
  [[nodiscard]] std::uint64_t at_once(std::uint64_t generations) const noexcept {
    return rim_ ? std::min(generations, TwistedRim::kDepth) : generations;
  }

  /// Returns false, with the front as it was, if a stop request cut the pass short.
  bool run_pass(std::uint64_t generations, StopToken stop) {
    if (in_place_) {
      BitmapSurface surface(writable_front(), context_.kernels);
      return runner_.run(surface, surface, generations);
    }
    if (!back_ || is_shared(back_)) back_ = new_bitmap();
    const BitmapSurface from(*front_, context_.kernels);
    BitmapSurface to(*back_, context_.kernels);
    const bool whole =
        direct_ ? direct_->run(*front_, *back_, stop) : runner_.run(from, to, generations, stop);
    if (whole) std::swap(front_, back_);
    return whole;
  }

  [[nodiscard]] std::shared_ptr<Bitmap> new_bitmap() const {
    return std::make_shared<Bitmap>(board_.right, board_.bottom);
  }

  /// The copy that is left behind is the Pattern's from then on, and no longer counts here.
  Bitmap& writable_front() {
    if (is_shared(front_)) front_ = copy_to_bitmap(context_, *front_, 0);
    return *front_;
  }

  Context& context_;
  Rect board_;
  bool in_place_;
  Uint128 held_bytes_;
  PassRunner runner_;
  std::optional<DirectPass> direct_;  // Takes the runner's place for the shortest runs.
  std::optional<TwistedRim> rim_;
  std::shared_ptr<Bitmap> front_;
  std::shared_ptr<Bitmap> back_;
};

}  // namespace

std::unique_ptr<Board> make_packed_board(Context& context, const Rect& board,
                                         const std::shared_ptr<const CellSet>& cells) {
  return std::make_unique<PackedBoard>(context, board, cells);
}

}  // namespace tilelife::detail
