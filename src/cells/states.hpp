#pragma once

// Cells with more than two states. As a CellSet they are the cells that are not in state 0, so
// whatever asks only for life needs no change, and their planes hold the bits of the states.

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/cell_set.hpp"
#include "cells/word_list.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

inline constexpr std::size_t kMostPlanes = 8;

/// The bits that hold one of this many states.
constexpr std::size_t planes_for(unsigned states) noexcept {
  return static_cast<std::size_t>(std::bit_width(states - 1));
}

using SharedCells = std::shared_ptr<const CellSet>;

/// `live` is the union of the planes. With one plane or none, the result is `live` itself.
SharedCells with_states(SharedCells live, std::vector<SharedCells> planes);

/// A plane that keeps the whole alive.
inline SharedCells plane_of(const SharedCells& cells, std::size_t index) noexcept {
  return {cells, &cells->plane(index)};
}

/// What belongs in one of a board's `planes` planes; null if nothing does. A board with only one
/// takes the live cells.
inline const CellSet* plane_for(const CellSet& cells, std::size_t index,
                                std::size_t planes) noexcept {
  return planes == 1 ? &cells : index < cells.planes() ? &cells.plane(index) : nullptr;
}

/// The same cells, all in state 1.
SharedCells without_states(SharedCells cells);

/// The states of 64 cells of a row, from an x that is a multiple of 64.
struct StateWord {
  [[nodiscard]] std::uint64_t live() const noexcept {
    std::uint64_t any = 0;
    for (const std::uint64_t plane : planes) any |= plane;
    return any;
  }

  [[nodiscard]] unsigned state(int cell) const noexcept {
    unsigned bits = 0;
    for (std::size_t i = 0; i < kMostPlanes; ++i)
      bits |= static_cast<unsigned>(planes[i] >> cell & 1U) << i;
    return bits;
  }

  Point first;
  std::array<std::uint64_t, kMostPlanes> planes{};
};

/// Passes on the words that hold life in `window`, in reading order. They may have cells beside the
/// window too. Errors: limit if a copy of those cells would pass the default memory cap.
void for_each_state_word(const CellSet& cells, const Rect& window,
                         FunctionRef<void(const StateWord&)> take);

/// Calls `take(cell, state)` for the live cells in `window`, in the same way.
template <class Take>
void for_each_state(const CellSet& cells, const Rect& window, const Take& take) {
  for_each_state_word(cells, window, [&](const StateWord& word) {
    for (std::uint64_t live = word.live(); live != 0; live &= live - 1) {
      const int i = std::countr_zero(live);
      const Point cell{word.first.x + i, word.first.y};
      if (window.contains(cell)) take(cell, word.state(i));
    }
  });
}

/// How many cells are in each of the states from 1 on. Element 0 is 0.
std::vector<Uint128> count_states(const CellSet& cells, unsigned states);

/// Such counts as Pattern::state_counts gives them.
std::vector<Count> with_empty_cells(std::vector<Uint128> counts, const Topology& topology);

/// The cells whose states differ. Errors: those of for_each_state_word.
Uint128 count_differences(const CellSet& a, const CellSet& b);

/// Errors: bad_input, naming a cell, unless the rule is a table or has all their states.
void require_states_of(const Rule& rule, const CellSet& cells);
[[noreturn]] void refuse_state(Point cell, double value, unsigned states);

/// Collects cells in reading order. Errors: limit past the memory cap.
class StatesBuilder {
 public:
  explicit StatesBuilder(MemoryCap cap = MemoryCap()) : cap_(cap), live_(cap) {}

  void add_run(Point first, std::uint64_t length, unsigned state);
  void add(const StateWord& word);

  /// Has as many planes as the highest state needs.
  [[nodiscard]] SharedCells finish() &&;

 private:
  WordList& plane(std::size_t index);

  MemoryCap cap_;
  WordList live_;
  std::vector<WordList> planes_;
};

}  // namespace tilelife::detail
