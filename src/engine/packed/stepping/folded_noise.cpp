#include "engine/packed/stepping/folded_noise.hpp"

#include <cstring>

namespace tilelife::detail {

FoldedNoise::FoldedNoise(const Fold& fold, const Kernels& kernels,
                         std::span<const Perturbation> boards, const Rect& area, Size board)
    : fold_(fold),
      kernels_(kernels),
      top_(area.top),
      board_height_(static_cast<std::int64_t>(board.height)),
      drawer_(kernels, NoiseOdds(boards), area, static_cast<std::int64_t>(board.width),
              boards.size() * static_cast<std::size_t>(fold.down.patches)),
      scratch_(8 * RowPiece::kChunkWords +
               (drawer_.odds().planes + 2) * static_cast<std::size_t>(fold.pitch)),
      keys_(boards.size()) {
  for (const Perturbation& own : boards) seeds_.push_back(own.noise_seed());
  std::memset(folded_plane(NoiseOdds::kAlways), 0xFF, static_cast<std::size_t>(fold.pitch));
}

std::uint8_t* FoldedNoise::folded_plane(std::size_t index) const noexcept {
  const std::size_t place = index >= NoiseOdds::kNever ? index - NoiseOdds::kNever : index + 2;
  return scratch_.data() + 8 * RowPiece::kChunkWords +
         place * static_cast<std::size_t>(fold_.pitch);
}

FlipPlanes FoldedNoise::flips(std::int64_t row, std::uint64_t generation) noexcept {
  if (generation != keyed_generation_) {
    for (std::size_t i = 0; i < keys_.size(); ++i) keys_[i] = noise_keys(seeds_[i], generation);
    keyed_generation_ = generation;
  }
  drawer_.clear();
  for (std::size_t board = 0; board < keys_.size(); ++board) {
    for (std::int64_t patch = 0; patch < fold_.down.patches; ++patch) {
      const std::int64_t y = top_ + fold_.down.start_of(patch) + row;
      drawer_.add_row(board, keys_[board],
                      0 <= y && y < board_height_ ? y : floor_mod(y, board_height_));
    }
  }
  drawer_.draw();

  RowPiece piece{.patches = {0, 0, fold_.across.patches, std::ssize(keys_) * fold_.down.patches},
                 .first = 0,
                 .end = fold_.across.length,
                 .scratch = reinterpret_cast<std::uint64_t*>(scratch_.data())};
  for (std::size_t i = 0; i < drawer_.odds().planes; ++i) {
    piece.bits = drawer_.plane(i).data;
    piece.pitch = drawer_.plane(i).pitch;
    kernels_.folded->fold(fold_, piece, folded_plane(i), std::nullopt);
  }
  FlipPlanes planes;
  for (std::size_t kind = 0; kind < planes.size(); ++kind) {
    planes[kind] = folded_plane(drawer_.odds().plane_of_kind[kind]);
  }
  return planes;
}

}  // namespace tilelife::detail
