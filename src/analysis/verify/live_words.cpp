#include "analysis/verify/live_words.hpp"

#include <algorithm>

#include "core/pattern_state.hpp"

namespace tilelife::detail {

LiveWords::LiveWords(const Pattern& pattern) {
  const MemoryCap cap;
  const auto add = [&](Place place, std::uint64_t bits) {
    if (bits == 0) return;
    if (words_.empty() || words_.back().place != place) {
      // Growing holds the old words and room for twice as many, beside the other pattern's.
      if (words_.size() == words_.capacity()) {
        cap.require(Uint128{words_.size()} * 5 * sizeof(Word), "comparing the patterns");
      }
      words_.push_back({place, 0});
    }
    words_.back().bits |= bits;
    population_ += static_cast<unsigned>(std::popcount(bits));
    bounds_ = bounds_.hull({place.x + std::countr_zero(bits), place.y,
                            place.x + 64 - std::countl_zero(bits), place.y + 1});
  };
  PatternAccess::state(pattern).cells->visit(kPlane, [&](const RowSpan& span) {
    const std::int64_t shift = span.x & 63;
    Place place{span.y, span.x - shift};
    for (const std::uint64_t bits : span.words) {
      add(place, bits << shift);
      place.x += 64;
      if (shift != 0) add(place, bits >> (64 - shift));
    }
  });
}

bool LiveWords::contains(Point cell) const noexcept {
  const std::int64_t bit = cell.x & 63;
  const Place place{cell.y, cell.x - bit};
  const auto word = std::ranges::lower_bound(words_, place, {}, &Word::place);
  return word != words_.end() && word->place == place && (word->bits >> bit & 1U) != 0;
}

}  // namespace tilelife::detail
