#include "cells/word_list.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/bits.hpp"
#include "base/memory_cap.hpp"

namespace tilelife::detail {

template <class T>
void WordList::make_room(std::vector<T>& items, std::uint64_t more) {
  if (more <= items.capacity() - items.size()) return;
  // The old storage is still held while the new is filled.
  const Uint128 held = bytes_held();
  const Uint128 needed = Uint128{items.size()} + more;
  cap_.require(held + needed * sizeof(T), "the pattern");
  const Uint128 affordable = (cap_.bytes() - held) / sizeof(T);
  items.reserve(
      static_cast<std::size_t>(std::clamp(Uint128{items.size()} * 2, needed, affordable)));
}

void WordList::add_aligned(std::int64_t x, std::int64_t y, std::uint64_t bits) {
  if (bits == 0) return;
  // A gap this short is cheaper to fill with zeros than a new run is.
  constexpr Int128 kLongestGap = sizeof(Run) / sizeof(std::uint64_t);
  Int128 new_words = -1;
  if (!runs_.empty() && runs_.back().y == y) {
    const Run& run = runs_.back();
    new_words = Int128{x / 64} - run.x / 64 + 1 - (words_.size() - run.first_word);
  }
  if (new_words < 0 || new_words > kLongestGap + 1) {
    make_room(runs_, 1);
    make_room(words_, 1);
    runs_.push_back({x, y, words_.size()});
    words_.push_back(bits);
  } else {
    make_room(words_, static_cast<std::uint64_t>(new_words));
    words_.resize(words_.size() + static_cast<std::size_t>(new_words));
    words_.back() |= bits;
  }
  extent_ = extent_.hull({x + std::countr_zero(bits), y, x + 64 - std::countl_zero(bits), y + 1});
}

void WordList::add_bits(Point first, std::uint64_t bits) {
  const std::int64_t shift = first.x & 63;
  add_aligned(first.x - shift, first.y, bits << shift);
  if (shift != 0) add_aligned(first.x - shift + 64, first.y, bits >> (64 - shift));
}

WordList::WordList(const CellSet& cells, MemoryCap cap) : cap_(cap) {
  for_each_word(cells, [&](Point first, std::uint64_t word) { add_bits(first, word); });
}

bool WordList::contains(Point cell) const noexcept {
  const auto after = std::ranges::partition_point(
      runs_, [&](const Run& run) { return std::pair(run.y, run.x) <= std::pair(cell.y, cell.x); });
  if (after == runs_.begin() || after[-1].y != cell.y) return false;
  const Uint128 index = after[-1].first_word + (Int128{cell.x} - after[-1].x) / 64;
  const std::size_t end = after == runs_.end() ? words_.size() : after->first_word;
  return index < end && (words_[static_cast<std::size_t>(index)] >> (cell.x & 63) & 1U) != 0;
}

void WordList::add_run(Point first, std::uint64_t length) {
  if (length > 64) make_room(words_, length / 64 + 2);  // So that a huge run is refused at once.
  for (; length > 64; length -= 64, first.x += 64) add_bits(first, ~std::uint64_t{0});
  add_bits(first, low_bits(length));
}

void WordList::visit(const Rect& window, SpanVisitor visitor) const {
  if (window.empty()) return;
  auto run = std::partition_point(runs_.begin(), runs_.end(),
                                  [&](const Run& earlier) { return earlier.y < window.top; });
  for (; run != runs_.end() && run->y < window.bottom; ++run) {
    const std::size_t end = run + 1 == runs_.end() ? words_.size() : (run + 1)->first_word;
    const RowSpan span{run->x, run->y, {words_.data() + run->first_word, end - run->first_word}};
    if (span.x < window.right && span.end_x() > window.left) visitor(span);
  }
}

}  // namespace tilelife::detail
