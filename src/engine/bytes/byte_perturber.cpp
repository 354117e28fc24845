#include "engine/bytes/byte_perturber.hpp"

#include <array>
#include <vector>

#include "cells/fixed_cells.hpp"
#include "cells/view_access.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {

BytePerturber::BytePerturber(const Context& context, const Rect& board, std::uint64_t generation)
    : context_(context), board_(board), generation_(generation), odds_({&context.perturbation, 1}) {
  const Size size{context.topology.width(), context.topology.height()};
  dead_ = cut_mask(context.perturbation.keep_dead(), board, size);
  alive_ = cut_mask(context.perturbation.keep_alive(), board, size);
  if (!context.perturbation.has_noise()) return;
  before_.emplace(board.right, board.bottom);
}

Uint128 BytePerturber::bytes_needed(const Context& context, const Rect& board) noexcept {
  const Perturbation& perturbation = context.perturbation;
  return Bitmap::bytes_needed(board.right, board.bottom) *
         ((perturbation.has_noise() ? 1 : 0) + (perturbation.has_fixed_cells() ? 2 : 0));
}

template <class Action>
void BytePerturber::on_threads(const Action& action) const {
  const std::int64_t tasks =
      count_tasks(context_.executor, board_.bottom, kConversionWork * cells_in(board_));
  for_each_band(context_.executor, {0, board_.bottom}, tasks,
                [&](Band rows, std::size_t /*task*/) { action(rows); });
}

void BytePerturber::begin(ConstCellView cells) {
  if (!before_) return;
  const ArraySurface array(cells, context_.kernels);
  on_threads([&](Band rows) {
    array.read(Rect{0, rows.top, board_.right, rows.bottom},
               {before_->row(rows.top), before_->pitch()});
  });
}

void BytePerturber::finish(CellView cells) {
  on_threads([&](Band rows) { finish_rows(cells, rows); });
  ++generation_;
}

void BytePerturber::finish_rows(CellView cells, Band rows) const {
  const Kernels& kernels = context_.kernels;
  ArraySurface array(cells, kernels);
  std::vector<std::uint64_t> next(static_cast<std::size_t>(ceil_div(board_.right, 64)));
  std::optional<NoiseDrawer> drawer;
  if (before_) drawer.emplace(kernels, odds_, board_, board_.right, 1);
  for (std::int64_t y = rows.top; y < rows.bottom; ++y) {
    const Rect row{0, y, board_.right, y + 1};
    array.read(row, {bytes_of(next.data()), 0});
    if (drawer) {
      drawer->draw(generation_, std::array{static_cast<std::uint32_t>(y)});
      add_noise(*drawer, y, next);
    }
    const auto apply = [&](Operation operation, const Bitmap& mask) {
      kernels.combine_words(operation, next.data(),
                            reinterpret_cast<const std::uint64_t*>(mask.row(y)), next.size());
    };
    if (dead_) apply(Operation::and_not, *dead_);
    if (alive_) apply(Operation::bit_or, *alive_);
    array.write(row, {bytes_of(next.data()), 0});
  }
}

void BytePerturber::add_noise(const NoiseDrawer& drawn, std::int64_t y,
                              std::span<std::uint64_t> next) const noexcept {
  for (std::size_t i = 0; i < next.size(); ++i) {
    const auto flips = [&](std::size_t kind) {
      const std::size_t plane = drawn.odds().plane_of_kind[kind];
      if (plane < drawn.odds().planes)
        return load_element<std::uint64_t>(drawn.plane(plane).data + 8 * i);
      return plane == NoiseOdds::kAlways ? ~std::uint64_t{0} : 0;
    };
    const auto old = load_element<std::uint64_t>(before_->row(y) + 8 * i);
    next[i] ^= (~next[i] & ((~old & flips(0)) | (old & flips(1)))) |
               (next[i] & ((~old & flips(2)) | (old & flips(3))));
  }
}

}  // namespace tilelife::detail
