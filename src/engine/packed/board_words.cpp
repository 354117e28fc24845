#include "engine/packed/board_words.hpp"

#include <algorithm>
#include <atomic>
#include <typeinfo>

#include "cells/bitmap.hpp"
#include "engine/packed/strided_board.hpp"

namespace tilelife::detail {
namespace {

void share_words(const Context& context, std::size_t words,
                 FunctionRef<void(std::size_t first, std::size_t count)> work) {
  constexpr std::size_t kLeastWordsInTask = 1 << 15;
  if (words < 2 * kLeastWordsInTask) return work(0, words);
  const std::size_t tasks =
      std::min<std::size_t>(words / kLeastWordsInTask, context.executor.threads());
  const std::size_t each = round_up(ceil_div(words, tasks), kCacheLine / 8);
  context.executor.run(tasks, [&](std::size_t task, unsigned /*slot*/) {
    work(task * each, std::min(each, words - task * each));
  });
}

}  // namespace

std::optional<BoardWords> BoardWords::of(const CellSet& cells) noexcept {
  BoardWords board;
  board.extent_ = cells.extent();
  // Unlike dynamic_cast, this is quick even beside the work on a small board.
  if (typeid(cells) == typeid(StridedBoard)) {
    const auto* const strided = static_cast<const StridedBoard*>(&cells);
    const StridedLayout& layout = strided->layout();
    board.pitch_ = layout.pitch / 8;
    board.is_strided_ = true;
    board.words_ = reinterpret_cast<std::uint64_t*>(strided->stored_row(0));
    board.whole_ = layout.height / StridedLayout::kBands * board.pitch_;
    board.masked_ = layout.rows * board.pitch_ - board.whole_;
    board.mask_ = layout.last_row_mask();
  } else if (typeid(cells) == typeid(Bitmap)) {
    const auto* const bitmap = static_cast<const Bitmap*>(&cells);
    board.pitch_ = bitmap->pitch() / 8;
    board.words_ = reinterpret_cast<std::uint64_t*>(const_cast<std::uint8_t*>(bitmap->row(0)));
    board.whole_ = static_cast<std::size_t>(bitmap->height()) * board.pitch_;
  } else {
    return std::nullopt;
  }
  return board;
}

Uint128 BoardWords::count_differences(const Context& context, const BoardWords* other) const {
  const auto count = [&](std::size_t first, std::size_t words, std::uint64_t mask) {
    return context.kernels.count_differences(
        words_ + first, other != nullptr ? other->words_ + first : nullptr, words, mask);
  };
  std::atomic<std::uint64_t> total = masked_ != 0 ? count(whole_, masked_, mask_) : 0;
  share_words(context, whole_, [&](std::size_t first, std::size_t words) {
    total += count(first, words, ~std::uint64_t{0});
  });
  return total.load();
}

void BoardWords::combine(const Context& context, Operation operation,
                         const BoardWords& other) const {
  share_words(context, whole_ + masked_, [&](std::size_t first, std::size_t words) {
    context.kernels.combine_words(operation, words_ + first, other.words_ + first, words);
  });
}

}  // namespace tilelife::detail
