#include "cells/repeats.hpp"

namespace tilelife::detail {

std::uint64_t hash_board(const CellSet& cells) {
  constexpr std::uint64_t kColumnStep = 0x9E3779B97F4A7C15;
  constexpr std::uint64_t kRowStep = 0xD1B54A32D192ED03;
  const auto term = [](std::uint64_t word, std::uint64_t place) {
    const Uint128 product = Uint128{word} * (place ^ place >> 29);
    return (product >> 64) + static_cast<std::uint64_t>(product);
  };
  Uint128 total = 0;
  cells.visit(kPlane, [&](const RowSpan& span) {
    const auto shift = static_cast<unsigned>(span.x & 63);
    std::uint64_t place = ((span.x >> 6) + 1) * kColumnStep + span.y * kRowStep;
    Uint128 sum = 0;
    for (const std::uint64_t word : span.words) {
      sum += term(word << shift, place);
      place += kColumnStep;
      if (shift != 0) sum += term(word >> (64 - shift), place);
    }
    total += sum;
  });
  return static_cast<std::uint64_t>(total % ~std::uint64_t{0});
}

bool have_same_cells(const WordList& a, const WordList& b) noexcept {
  WordList::Cursor in_a(a);
  WordList::Cursor in_b(b);
  for (; !in_a.at_end() && !in_b.at_end(); in_a.next(), in_b.next()) {
    if (in_a.bits() != in_b.bits() || in_a.place() != in_b.place()) return false;
  }
  return in_a.at_end() && in_b.at_end();
}

}  // namespace tilelife::detail
