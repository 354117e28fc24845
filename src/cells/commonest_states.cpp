#include "cells/commonest_states.hpp"

#include <algorithm>
#include <bit>

#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"

namespace tilelife::detail {
namespace {

/// Counts the states in one row of blocks at a time.
class StateElection {
 public:
  StateElection(Size blocks, unsigned states)
      : winners(blocks.width * blocks.height),
        columns_(blocks.width),
        states_(states),
        votes_(columns_ * states) {}

  void vote(std::size_t column, std::size_t row, unsigned state, unsigned cells) {
    if (std::exchange(row_, row) != row) {
      for (const std::size_t place : std::exchange(counted_, {})) votes_[place] = 0;
    }
    const std::size_t first = column * states_;
    if (votes_[first + state] == 0) counted_.push_back(first + state);
    std::uint8_t& winner = winners[row * columns_ + column];
    votes_[first + state] += cells;
    if (votes_[first + state] > votes_[first + winner]) winner = static_cast<std::uint8_t>(state);
  }

  std::vector<std::uint8_t> winners;

 private:
  std::size_t columns_;
  std::size_t states_;
  std::size_t row_ = 0;
  std::vector<std::uint64_t> votes_;
  std::vector<std::size_t> counted_;  // The votes that are not 0.
};

}  // namespace

std::vector<std::uint8_t> commonest_states(const Pattern& pattern, int log2_scale,
                                           Int128 first_column, Int128 first_row, Size blocks) {
  const auto edge = [&](Int128 block) {
    return static_cast<std::int64_t>(
        std::clamp<Int128>(block * (Int128{1} << log2_scale), kPlane.left, kPlane.right));
  };
  const Rect window{edge(first_column), edge(first_row), edge(first_column + blocks.width),
                    edge(first_row + blocks.height)};
  StateElection election(blocks, pattern.rule().states());
  if (window.empty()) return election.winners;
  const int side = 1 << std::min(log2_scale, 6);
  for_each_state_word(*PatternAccess::state(pattern).cells, window, [&](const StateWord& word) {
    const auto row = static_cast<std::size_t>((word.first.y >> log2_scale) - first_row);
    for (std::uint64_t left = word.live(), alike = 0; left != 0; left &= ~alike) {
      const int i = std::countr_zero(left);
      const unsigned state = word.state(i);
      alike = left & low_bits(static_cast<std::size_t>(side)) << (i & -side);
      for (std::size_t bit = 0; bit < kMostPlanes; ++bit) {
        alike &= (state >> bit & 1) != 0 ? word.planes[bit] : ~word.planes[bit];
      }
      const Point cell{word.first.x + i, word.first.y};
      if (!window.contains(cell)) continue;
      election.vote(static_cast<std::size_t>((cell.x >> log2_scale) - first_column), row, state,
                    static_cast<unsigned>(std::popcount(alike)));
    }
  });
  return std::move(election.winners);
}

}  // namespace tilelife::detail
