#include "arrays/batch_checks.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "cells/view_access.hpp"
#include "engine/state_arrays.hpp"
#include "rule/rule_table.hpp"

namespace tilelife::detail {
namespace {

struct BatchAxis {
  Int128 stride;
  Int128 steps;  ///< One fewer than its elements.
};

/// For a view that has cells.
std::array<BatchAxis, 3> axes_of(const ConstBatchView& view) noexcept {
  const ConstCellView board = elements_of(view.first);
  return {{{board.x_stride(), board.width() - 1},
           {board.y_stride(), board.height() - 1},
           {view.stride, view.count - 1}}};
}

/// The addresses from the view's lowest byte to just past its highest.
std::array<Int128, 2> span_of(const ConstBatchView& view) noexcept {
  const Int128 start = reinterpret_cast<std::uintptr_t>(view.first.data());
  std::array<Int128, 2> span{start, start + cell_size(view.first.type())};
  for (const auto [stride, steps] : axes_of(view)) span[stride < 0 ? 0 : 1] += stride * steps;
  return span;
}

/// Whether each axis steps over all that the finer ones cover. Every slice, flip and transpose of
/// an ordinary array does.
bool batch_axes_nest(const ConstBatchView& view) noexcept {
  std::array<BatchAxis, 3> axes = axes_of(view);
  for (BatchAxis& axis : axes) axis.stride = std::max(axis.stride, -axis.stride);
  std::ranges::sort(axes, {}, &BatchAxis::stride);
  Int128 covered = cell_size(view.first.type());
  for (const auto [stride, steps] : axes) {
    if (steps != 0 && stride < covered) return false;
    covered += stride * steps;
  }
  return true;
}

}  // namespace

void check_batch_view(const ConstBatchView& view, bool is_written) {
  if (view.count == 0 || view.first.empty()) return;
  check_view(view.first);
  constexpr Int128 kMost = std::numeric_limits<std::ptrdiff_t>::max();
  if (view.count > kMost || span_of(view)[1] - span_of(view)[0] > kMost) {
    fail(ErrorKind::bad_input, "{} boards that are {} bytes apart cannot lie in memory", view.count,
         view.stride);
  }
  if (is_written && view.count > 1 && !batch_axes_nest(view)) {
    fail(ErrorKind::bad_input, "boards that are {} bytes apart overlap, and cannot be written",
         view.stride);
  }
}

void require_batch_states(const ConstBatchView& view, const Rule& rule, std::size_t first) {
  if (rule.is_table()) return;
  const Kernels& kernels = kernels_for({});
  for (std::size_t i = 0; i < view.count; ++i) {
    try {
      require_states(kernels, board_of(view, i), rule);
    } catch (const Error& error) {
      fail(error.kind(), "on board {}, {}", first + i, error.what());
    }
  }
}

void check_batch_cells(std::size_t count, Size size, std::span<const std::int64_t> boards,
                       const std::int64_t* xs, const std::int64_t* ys) {
  // The top bit is set for an index that is out of range. That needs no branch, and so vectors.
  const auto misses =
      [&, last = std::array{count - 1, size.width - 1, size.height - 1}](std::size_t i) {
        const auto miss = [](std::uint64_t index, std::uint64_t most) {
          return index | (most - index);
        };
        return miss(boards[i], last[0]) | miss(xs[i], last[1]) | miss(ys[i], last[2]);
      };
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < boards.size(); ++i) any |= misses(i);
  for (std::size_t i = 0; any >> 63 != 0 && i < boards.size(); ++i) {
    if (misses(i) >> 63 == 0) continue;
    fail(ErrorKind::bad_input,
         "there is no cell ({}, {}) of board {} in a batch of {} boards of {}x{}", xs[i], ys[i],
         boards[i], count, size.width, size.height);
  }
}

void check_batch_counts(std::span<const std::uint64_t> counts, unsigned counted, unsigned states) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (i % counted < states || counts[i] == 0) continue;
    fail(ErrorKind::bad_input, "board {} has cells in state {}, but the rule's states are 0 to {}",
         i / counted, i % counted, states - 1);
  }
}

std::vector<Totalistic> checked_counts_of(const std::vector<Rule>& rules) {
  std::vector<Totalistic> own;
  std::optional<Totalistic> counts;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (i == 0 || rules[i] != rules[i - 1]) {
      counts = rules[i].is_table() ? as_totalistic(rules[i], around::kMoore) : std::nullopt;
    }
    if (!counts) {
      fail(ErrorKind::unsupported,
           "boards can differ only in B/S rules of eight neighbours, but board {} has {}", i,
           rules[i].name());
    }
    own.push_back(*counts);
  }
  return own;
}

void check_batch_pair(const ConstBatchView& in, const BatchView& out) {
  check_batch_view(in, /*is_written=*/false);
  check_batch_view(out, /*is_written=*/true);
  if (in.count != out.count || in.first.width() != out.first.width() ||
      in.first.height() != out.first.height()) {
    fail(ErrorKind::bad_input, "the input is {} boards of {}x{}, but the output is {} of {}x{}",
         in.count, in.first.width(), in.first.height(), out.count, out.first.width(),
         out.first.height());
  }
  if (in.count == 0 || in.first.empty()) return;
  if (is_same_view(in.first, out.first) && (in.count == 1 || in.stride == out.stride)) return;
  if (span_of(in)[0] < span_of(out)[1] && span_of(out)[0] < span_of(in)[1]) {
    fail(ErrorKind::bad_input,
         "the input and the output reach into each other's memory; use separate arrays, or the "
         "very same view for both");
  }
}

}  // namespace tilelife::detail
