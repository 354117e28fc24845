#include "arrays/byte_boards.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <utility>

#include "kernel/batch_kernels.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kStacked = StridedLayout::kBands;

bool is_run_of_bytes(ConstCellView board) noexcept {
  return board.type() == CellType::int8 && board.x_stride() == 1 &&
         std::cmp_equal(board.y_stride(), board.width());
}

/// One thread's scratch for eight boards at a time.
class BoardStack {
 public:
  BoardStack(const Context& context, std::size_t width, std::size_t height)
      : context_(context),
        layout_(width, kStacked * height, context.kernels.lanes),
        // With the ghost rows, and the row after them that an odd height reads.
        padded_bytes_(round_up((height + 3) * layout_.pitch + 2 * StridedLayout::kMargin, 64)),
        scratch_(2 * padded_bytes_ + width * height) {}

  /// The boards from `first` up to `end`, or eight of them.
  void step(const ConstBatchView& in, const BatchView& out, std::size_t first, std::size_t end,
            std::uint64_t generations) noexcept {
    const Kernels& kernels = context_.kernels;
    const std::size_t width = layout_.width;
    const std::size_t rows = layout_.rows;
    const auto offset = [end](std::size_t board, std::ptrdiff_t stride) {
      return static_cast<std::ptrdiff_t>(std::min(board, end - 1)) * stride;
    };
    const auto* const from = static_cast<const std::uint8_t*>(in.first.data());
    auto* const to = static_cast<std::uint8_t*>(out.first.data());
    std::array<const std::uint8_t*, kStacked> boards{};
    for (std::size_t i = 0; i < kStacked; ++i) boards[i] = from + offset(first + i, in.stride);

    std::uint8_t* const flat = scratch_.data() + 2 * padded_bytes_;
    std::uint8_t* now = scratch_.data() + StridedLayout::kMargin + layout_.pitch;
    std::uint8_t* next = now + padded_bytes_;
    kernels.batch->stack_boards(boards, flat, width * rows);
    kernels.copy_byte_rows(now, layout_.pitch, flat, width, width, rows);
    for (; generations != 0; --generations, std::swap(now, next)) {
      fill_ghost_rows(now);
      kernels.step_strided(layout_, {now, next, round_up(rows, 2), context_.torus},
                           context_.kernel_rule);
    }
    kernels.copy_byte_rows(flat, width, now, layout_.pitch, width, rows);
    for (std::size_t board = first; board < std::min(first + kStacked, end); ++board) {
      kernels.batch->unstack_board(
          flat, board - first, to + offset(board, out.stride), width * rows,
          {from + offset(board + kStacked, in.stride), to + offset(board + 2, out.stride)});
    }
  }

 private:
  void fill_ghost_rows(std::uint8_t* cells) const noexcept {
    std::uint8_t* const below = cells + layout_.rows * layout_.pitch;
    if (!context_.torus) return void(std::memset(below, 0, layout_.width));
    std::memcpy(cells - layout_.pitch, below - layout_.pitch, layout_.width);
    std::memcpy(below, cells, layout_.width);
  }

  const Context& context_;
  StridedLayout layout_;
  std::size_t padded_bytes_;
  Buffer scratch_;
};

}  // namespace

bool suits_byte_boards(const ConstBatchView& in, const BatchView& out,
                       std::uint64_t generations) noexcept {
  // Over more generations, or on narrower boards, the lanes that a row leaves empty cost more.
  return generations <= 8 && in.first.width() >= 16 && in.first.height() >= 4 &&
         is_run_of_bytes(in.first) && is_run_of_bytes(out.first);
}

void step_byte_boards(const Context& context, const ConstBatchView& in, const BatchView& out,
                      std::uint64_t generations) {
  constexpr std::size_t kBytesInTask = 1 << 18;
  const std::size_t width = in.first.width();
  const std::size_t height = in.first.height();
  const std::size_t boards = round_up(ceil_div(kBytesInTask, width * height), kStacked);
  context.executor.run(ceil_div(in.count, boards), [&](std::size_t task, unsigned /*slot*/) {
    BoardStack stack(context, width, height);
    const std::size_t end = std::min(in.count, (task + 1) * boards);
    for (std::size_t first = task * boards; first < end; first += kStacked) {
      stack.step(in, out, first, end, generations);
    }
  });
}

}  // namespace tilelife::detail
