// Stepping a stack of callers' arrays.

#include <cstdint>
#include <optional>
#include <utility>

#include "arrays/array_checks.hpp"
#include "arrays/batch_checks.hpp"
#include "arrays/batch_groups.hpp"
#include "arrays/on_stack.hpp"
#include "arrays/row_stream.hpp"
#include "cells/view_access.hpp"
#include "engine/engine_table.hpp"
#include "engine/packed/packed_core.hpp"
#include "engine/state_arrays.hpp"
#include "tilelife/step.hpp"

namespace tilelife {
namespace detail {
namespace {

void stream_boards(Context& context, const BatchGroups& groups, const ConstBatchView& in,
                   const BatchView& out) {
  const KernelRule& rule =
      context.rule_supplier.for_call(groups.stack(), 1, /*is_folded=*/false, /*is_repeated=*/false);
  const Band all{0, static_cast<std::int64_t>(in.count)};
  const auto stream = [&](Band boards, std::size_t /*task*/) {
    for (auto i = static_cast<std::size_t>(boards.top); std::cmp_less(i, boards.bottom); ++i) {
      ArraySurface to(board_of(out, i), context.kernels);
      step_on_stack(context.kernels, rule, context.torus, to.extent(),
                    ArraySurface(board_of(in, i), context.kernels), to);
    }
  };
  const double work = kConversionWork * cells_in(groups.stack());
  for_each_band(context.executor, all, count_tasks(context.executor, all.rows(), work), stream);
}

void fold_groups(Context& context, const BatchGroups& groups, const ConstBatchView& in,
                 const BatchView& out, std::uint64_t generations) {
  const KernelRule& rule = context.rule_supplier.for_board(groups.stack(), 0, generations);
  const std::int64_t tasks =
      groups.tasks_for(static_cast<double>(generations) + 2 * kConversionWork);
  context.cap.require(PackedCore(context, groups.shape_of(0)).bytes_needed() * tasks,
                      "a copy of the arrays that are stepped together");
  const Size size{in.first.width(), in.first.height()};
  for_each_band(context.executor, {0, groups.count()}, tasks, [&](Band own, std::size_t /*task*/) {
    std::optional<PackedCore> core;
    for (std::int64_t group = own.top; group < own.bottom; ++group) {
      const CoreShape shape = groups.shape_of(group);
      if (!core || shape != groups.shape_of(group - 1)) core.emplace(context, shape).start(size);
      const auto first = static_cast<std::size_t>(groups.boards_of(group).top);
      const Rect stack{0, 0, shape.area.right, shape.area.bottom * shape.boards};
      core->write(stack, ArraySurface(in, first, stack, context.kernels));
      core->run(rule, 0, generations);
      ArraySurface to(out, first, stack, context.kernels);
      core->copy_out(stack, to);
    }
  });
}

}  // namespace
}  // namespace detail

void step_batch(const ConstBatchView& in, const BatchView& out, std::uint64_t generations,
                const Rule& rule, Boundary boundary, const Options& options) {
  detail::require_array_boundary(boundary);
  detail::check_batch_pair(in, out);
  detail::last_generation(0, generations);
  detail::require_no_generation(rule, generations);
  if (in.count == 0 || in.first.empty()) return;
  detail::require_room_for_states(out.first, rule);
  detail::require_batch_states(in, rule);

  // A stepper has threads of its own for a large board.
  constexpr double kMostCellsInGroups = 1 << 22;
  if (!detail::engine_info(options.engine()).has_packed_core ||
      detail::cells_in(detail::cells_of(in.first)) > kMostCellsInGroups ||
      std::cmp_greater(in.first.width(), detail::RowStream::kWidestUsualRow) || in.count == 1) {
    Stepper stepper(rule, boundary, options);
    for (std::size_t i = 0; i < in.count; ++i) {
      stepper.step(detail::board_of(in, i), detail::board_of(out, i), generations);
    }
    return;
  }
  if (rule.is_table() && detail::is_column_major(in.first) && detail::is_column_major(out.first) &&
      !detail::is_column_major(detail::transposed(in.first))) {
    return step_batch({detail::transposed(in.first), in.count, in.stride},
                      {detail::transposed(out.first), out.count, out.stride}, generations,
                      detail::transposed_rule(rule), boundary, options);
  }
  detail::Context context(rule, boundary, options);
  const detail::BatchGroups groups(context, in.count, {in.first.width(), in.first.height()});
  // A stream's rows of one word leave most of a vector idle, which many boards can fill.
  const bool fills_vectors = in.first.width() < 64 && in.count >= 64;
  rule.is_table() && generations == 1 && !fills_vectors
      ? detail::stream_boards(context, groups, in, out)
      : detail::fold_groups(context, groups, in, out, generations);
}

}  // namespace tilelife
