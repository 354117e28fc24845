#include "arrays/batch_groups.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "cells/bitmap.hpp"
#include "cells/states.hpp"

namespace tilelife::detail {

std::vector<Perturbation> default_seeds(const Rule& rule, Band boards) {
  std::vector<Perturbation> each;
  if (!rule.has_chance()) return each;
  for (std::int64_t board = boards.top; board < boards.bottom; ++board) {
    each.emplace_back().set_noise_seed(seed_of_board(0, static_cast<std::uint64_t>(board)));
  }
  return each;
}

void copy_boards(const PackedCore& from, PackedCore& to, std::int64_t boards) {
  const Rect stack{0, 0, to.area().right, to.area().bottom * boards};
  const std::int64_t planes = std::max(from.fold().planes, to.fold().planes);
  Bitmap bits(stack.right, stack.bottom * planes);
  const std::size_t plane_bytes = bits.pitch() * stack.box().height;
  BitSurface cells({bits.row(0), bits.pitch()}, stack, to.board().kernels(), plane_bytes);
  from.read(stack, cells);
  for (std::int64_t i = 1; i < planes && to.fold().planes == 1; ++i) {
    std::transform(bits.row(0), bits.row(0) + plane_bytes, bits.row(i * stack.bottom), bits.row(0),
                   std::bit_or());
  }
  to.write(stack, cells);
}

BatchGroups::BatchGroups(const Context& context, std::size_t boards, Size size)
    : context_(&context),
      boards_(static_cast<std::int64_t>(boards)),
      board_(cells_of(Topology(Boundary::dead, size.width, size.height))) {
  constexpr double kCellsInGroup = 1 << 19;
  const double cells = cells_in(board_);
  const auto threads = static_cast<double>(count_tasks(
      context.executor, kMaxCoordinate, kLongRunWork * cells * static_cast<double>(boards)));
  const double most = std::min(
      {kCellsInGroup / cells / static_cast<double>(planes_for(context.rule.states())),
       static_cast<double>(boards) / threads, 64 * static_cast<double>(context.kernels.lanes)});
  in_group_ = static_cast<std::int64_t>(std::bit_floor(static_cast<unsigned>(std::max(1.0, most))));
  count_ = boards_ / in_group_ + std::popcount(static_cast<std::uint64_t>(boards_ % in_group_));
  take_turns_ = static_cast<double>(count_) < threads ||
                (static_cast<double>(count_) < 4 * threads && cells >= threads * kLeastWorkInTask);
}

Band BatchGroups::boards_of(std::int64_t group) const noexcept {
  Band boards{std::min(group, boards_ / in_group_) * in_group_, 0};
  for (std::int64_t index = boards.top / in_group_;; ++index, boards.top = boards.bottom) {
    const auto left = static_cast<std::uint64_t>(std::min(in_group_, boards_ - boards.top));
    boards.bottom = boards.top + static_cast<std::int64_t>(std::bit_floor(left));
    if (index == group) return boards;
  }
}

std::int64_t BatchGroups::group_of(std::int64_t board) const noexcept {
  std::int64_t group = board / in_group_;
  while (boards_of(group).bottom <= board) ++group;
  return group;
}

CoreShape BatchGroups::shape_of(std::int64_t group) const noexcept {
  return {.area = board_,
          .boards = boards_of(group).rows(),
          .in_place = context_->options.in_place(),
          .uses_threads = take_turns_};
}

std::int64_t BatchGroups::tasks_for(double weight) const {
  if (take_turns_) return 1;
  return count_tasks(context_->executor, count_,
                     weight * cells_in(board_) * static_cast<double>(boards_));
}

}  // namespace tilelife::detail
