#include "engine/array_passes.hpp"

namespace tilelife::detail {

void ArrayPasses::step(const ArraySurface& from, ArraySurface& to, int bits_per_cell,
                       std::uint64_t generations) {
  const bool in_place = &from == &to;
  // Only then can the array itself hold the generations between passes.
  const bool holds_each_pass = in_place && to.writes_everywhere();
  if (!holds_each_pass && generations > kMaxDepth) {
    return step_through_bitmap(from, to, generations);
  }
  runner_.prepare(from.extent(), generations, in_place, bits_per_cell, 0);
  if (!holds_each_pass && runner_.next_depth(generations) != generations) {
    return step_through_bitmap(from, to, generations);
  }
  do {
    const std::uint64_t depth = runner_.next_depth(generations);
    runner_.run(from, to, depth);
    generations -= depth;
  } while (generations != 0);
}

// The first pass packs as it reads, and the last unpacks as it writes.
void ArrayPasses::step_through_bitmap(const ArraySurface& from, ArraySurface& to,
                                      std::uint64_t generations) {
  const Rect board = from.extent();
  const Uint128 bitmap_bytes = Bitmap::bytes_needed(board.right, board.bottom);
  if (!bitmap_ || bitmap_->extent() != board) {
    bitmap_.reset();
    context_.cap.require(bitmap_bytes, "a copy of the array");
    bitmap_.emplace(board.right, board.bottom);
  }
  BitmapSurface between(*bitmap_, context_.kernels);
  long_runner_.prepare(board, generations, /*in_place=*/true, 1, bitmap_bytes);
  const Surface* source = &from;
  while (generations != 0) {
    const std::uint64_t depth = long_runner_.next_depth(generations);
    generations -= depth;
    long_runner_.run(*source, generations == 0 ? static_cast<Surface&>(to) : between, depth);
    source = &between;
  }
}

}  // namespace tilelife::detail
