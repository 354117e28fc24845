// A row of a tiny array is too short for the vector conversions. So the rows are laid end to end
// and converted as one string, which is then cut into a word for each row.

#include "arrays/tiny_array.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "engine/shortcuts.hpp"
#include "kernel/kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kTinySide = 64;
constexpr std::size_t kTinyCells = std::size_t{48} * 48;  // As doubles, 18 KiB of the stack.
constexpr std::size_t kTinyWords = NarrowLayout{kTinySide, kTinySide, false, false, 8}.total_words;
static_assert(kTinyCells % 64 == 0);

/// Deriving it takes longer than the step, and a thread seldom changes its rule.
const KernelRule& remembered_kernel_rule(const Rule& rule) noexcept {
  thread_local std::optional<std::pair<Rule, KernelRule>> last;
  if (!last || last->first != rule) last.emplace(rule, KernelRule(rule));
  return last->second;
}

/// Calls `copy(cells, offset, bytes)` for each run of adjacent elements, in reading order.
template <class View, class Copy>
void for_each_run(View view, const Copy& copy) noexcept {
  with_cell_type(view.type(), [&](auto zero) {
    constexpr std::ptrdiff_t kSize = sizeof zero;
    const auto width = static_cast<std::int64_t>(view.width());
    const auto height = static_cast<std::int64_t>(view.height());
    const std::ptrdiff_t row = width * kSize;
    if (view.x_stride() == kSize && view.y_stride() == row) {
      return copy(address_of(view, {}), 0, height * row);
    }
    for (std::int64_t y = 0; y < height; ++y) {
      if (view.x_stride() == kSize) {
        copy(address_of(view, {0, y}), y * row, row);
        continue;
      }
      for (std::int64_t x = 0; x < width; ++x) {
        copy(address_of(view, {x, y}), y * row + x * kSize, kSize);
      }
    }
  });
}

/// Calls `action(word, bit)` with each row's word in the layout and its first bit in the string.
template <class Action>
void for_each_tiny_row(const NarrowLayout& layout, const Action& action) noexcept {
  for (std::size_t top = 0, lane = 0; top < layout.height; top += layout.band_rows, ++lane) {
    for (std::size_t i = 0; i < std::min(layout.band_rows, layout.height - top); ++i) {
      action((1 + i) * layout.lanes + lane, (top + i) * layout.width);
    }
  }
}

}  // namespace

bool is_tiny_array(ConstCellView in, ConstCellView out, const Options& options) noexcept {
  return !in.empty() && in.width() <= kTinySide && in.height() <= kTinySide &&
         in.width() * in.height() <= kTinyCells && !holds_bits(in) && !holds_bits(out) &&
         options.engine() == Engine::automatic && Shortcuts::are_on(options);
}

void step_tiny_array(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
                     bool torus, const Options& options) {
  const Kernels& kernels = kernels_for(options.isa());
  if (generations == 0 && is_same_view(in, out)) return;
  const NarrowLayout layout{in.width(), in.height(), torus, torus, kernels.lanes};
  const std::size_t count = in.width() * in.height();
  const std::size_t words = ceil_div(count, 64);

  alignas(kCacheLine) std::array<std::uint8_t, kTinyCells * sizeof(double)> elements;
  std::array<std::uint64_t, kTinyCells / 64 + 1> string{};
  const auto size = static_cast<std::size_t>(cell_size(in.type()));
  std::memset(elements.data() + count * size, 0, (64 * words - count) * size);
  for_each_run(in, [&](const std::uint8_t* cells, std::size_t offset, std::size_t bytes) {
    std::memcpy(&elements[offset], cells, bytes);
  });
  kernels.pack[static_cast<std::size_t>(in.type())](elements.data(), bytes_of(string.data()),
                                                    words);

  alignas(kCacheLine) std::array<std::uint64_t, 2 * kTinyWords> boards;
  std::fill_n(boards.data(), 2 * layout.total_words, 0);
  const std::uint64_t row_mask = ~std::uint64_t{0} >> (64 - layout.width);
  for_each_tiny_row(layout, [&](std::size_t word, std::size_t bit) {
    const Uint128 pair = Uint128{string[bit / 64 + 1]} << 64 | string[bit / 64];
    boards[word] = static_cast<std::uint64_t>(pair >> bit % 64) & row_mask;
  });
  const std::uint64_t* const result =
      kernels.step_narrow(layout, boards.data(), &boards[layout.total_words], generations,
                          remembered_kernel_rule(rule));

  string = {};
  for_each_tiny_row(layout, [&](std::size_t word, std::size_t bit) {
    const Uint128 pair = Uint128{result[word]} << bit % 64;
    string[bit / 64] |= static_cast<std::uint64_t>(pair);
    string[bit / 64 + 1] |= static_cast<std::uint64_t>(pair >> 64);
  });
  kernels.unpack[static_cast<std::size_t>(out.type())](bytes_of(string.data()), elements.data(),
                                                       words);
  for_each_run(out, [&](std::uint8_t* cells, std::size_t offset, std::size_t bytes) {
    std::memcpy(cells, &elements[offset], bytes);
  });
}

}  // namespace tilelife::detail
