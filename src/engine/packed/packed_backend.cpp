// The packed engine's backend: bitmaps in reading order. Only tiles in flight are sliced.

#include <bit>

#include <fmt/format.h>
#include "engine/cell_set_backend.hpp"
#include "engine/packed/packed_core.hpp"

namespace tilelife::detail {
namespace {

class PackedBackend final : public CellSetBackend {
 public:
  PackedBackend(Context& context, const BackendStart& start)
      : CellSetBackend(context),
        core_(context, cells_of(context.topology), context.options.in_place()) {
    const Rect& board = core_.area();
    context.cap.require(core_.bytes_needed(),
                        fmt::format("a {}x{} board{}", board.right, board.bottom,
                                    context.options.in_place() ? "" : " (half as much in place)"));
    prepare(kLongRun);
    if (const auto bitmap = std::dynamic_pointer_cast<const Bitmap>(start.cells);
        bitmap && bitmap->extent() == board) {
      core_.share(bitmap, start.generation);
      return;
    }
    context.cap.require(start.cells->bytes_held() + Bitmap::bytes_needed(board.right, board.bottom),
                        "the board with the pattern that it is made from");
    core_.load(start.cells.get(), start.generation);
  }

  void prepare(std::uint64_t generations) override {
    core_.prepare(generations, core_.bytes_needed());
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    return core_.run_pass(remaining, stop);
  }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    return core_.shared_bitmap();
  }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::packed; }
  [[nodiscard]] unsigned threads() const noexcept override { return core_.threads(); }

 private:
  [[nodiscard]] const CellSet& cells() const noexcept override { return core_.bitmap(); }

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    const auto skipped = static_cast<std::size_t>(std::countr_zero(mask));
    const std::size_t count = std::bit_width(mask) - skipped;
    const auto x = static_cast<std::size_t>(first.x + static_cast<std::int64_t>(skipped));
    std::uint8_t* const row = core_.writable_bitmap().row(first.y);
    std::uint64_t word = 0;
    copy_bits(bytes_of(&word), skipped, row, x, count);
    word = (word & ~mask) | (bits & mask);
    copy_bits(row, x, bytes_of(&word), skipped, count);
  }

  PackedCore core_;
};

}  // namespace

std::unique_ptr<Backend> make_packed_backend(Context& context, const BackendStart& start) {
  return std::make_unique<PackedBackend>(context, start);
}

}  // namespace tilelife::detail
