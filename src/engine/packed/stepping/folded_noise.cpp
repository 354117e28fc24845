#include "engine/packed/stepping/folded_noise.hpp"

namespace tilelife::detail {

FoldedNoise::FoldedNoise(const Fold& fold, const Kernels& kernels, const NoiseOdds& odds,
                         const Rect& area, Size board)
    : fold_(fold),
      kernels_(kernels),
      lines_(std::ssize(odds.seeds) * fold.down.patches),
      top_(area.top),
      board_height_(static_cast<std::int64_t>(board.height)),
      drawer_(kernels, odds, area, static_cast<std::int64_t>(board.width),
              static_cast<std::size_t>(fold.down.patches)),
      scratch_(RowPiece::scratch_bytes(fold.across.length, fold.lines, fold.across.cells)),
      ys_(static_cast<std::size_t>(fold.down.patches)) {}

void FoldedNoise::draw(std::int64_t row, std::uint64_t generation, std::uint8_t* planes) noexcept {
  for (std::int64_t patch = 0; std::uint32_t & on_board : ys_) {
    const std::int64_t y = top_ + fold_.down.start_of(patch++) + row;
    on_board =
        static_cast<std::uint32_t>(0 <= y && y < board_height_ ? y : floor_mod(y, board_height_));
  }
  drawer_.draw(generation, ys_);

  RowPiece piece{.patches = {0, 0, fold_.across.patches, lines_},
                 .first = 0,
                 .end = fold_.across.length,
                 .scratch = reinterpret_cast<std::uint64_t*>(scratch_.data())};
  for (std::size_t i = 0; i < drawer_.odds().planes; ++i) {
    piece.bits = drawer_.plane(i).data;
    piece.pitch = drawer_.plane(i).pitch;
    kernels_.folded->fold(fold_, piece, planes + i * fold_.plane_pitch, std::nullopt);
  }
}

}  // namespace tilelife::detail
