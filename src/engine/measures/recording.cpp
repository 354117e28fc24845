// Universe::record, in terms of the other members, so that it serves every engine.

#include <algorithm>
#include <vector>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"
#include "cells/pattern_state.hpp"
#include "cells/states.hpp"
#include "engine/packed/board/folded_board.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace {

std::uint64_t recorded(Count count) {
  if (count.high() == 0) return count.low();
  detail::fail(ErrorKind::limit, "a count of {} cells does not fit in 64 bits", to_string(count));
}

/// Births and deaths add up to the distance, and differ by the growth.
std::uint64_t births_among(std::uint64_t changes, std::uint64_t before, std::uint64_t after) {
  return static_cast<std::uint64_t>((detail::Uint128{changes} + after - before) / 2);
}

Count births_and_deaths(const Universe& life, const Pattern& before) {
  using detail::FoldedBoard;
  if (before.rule().states() == 2) return life.distance(before);
  const auto old = FoldedBoard::live_cells_of(detail::PatternAccess::state(before).cells);
  const auto now = FoldedBoard::live_cells_of(detail::PatternAccess::state(life.snapshot()).cells);
  const FoldedBoard* const board = FoldedBoard::of(*now);
  const FoldedBoard* const alike =
      board != nullptr ? FoldedBoard::folded_like(board->fold(), *old) : nullptr;
  if (alike == nullptr) return detail::to_count(count_differences(*old, *now));
  std::uint64_t changes = 0;
  board->count_boards({&changes, 1}, alike);
  return detail::to_count(changes);
}

void fill_row(const Series& series, std::size_t row, const Universe& life, std::uint64_t births,
              std::uint64_t deaths) {
  if (series.population != nullptr) series.population[row] = recorded(life.population());
  if (series.births != nullptr) series.births[row] = births;
  if (series.deaths != nullptr) series.deaths[row] = deaths;
  if (series.bounds != nullptr) series.bounds[row] = life.bounds().value_or(Box{});
  if (series.state_counts == nullptr) return;
  const std::vector<Count> counts = life.state_counts();
  std::ranges::transform(counts, series.state_counts + row * counts.size(), recorded);
}

}  // namespace

std::size_t Universe::record(std::uint64_t generations, std::uint64_t every, const Series& series,
                             const std::atomic<bool>* stop) {
  detail::last_generation(generation(), generations);
  if (every == 0) detail::fail(ErrorKind::bad_input, "rows must be at least 1 generation apart");
  const std::uint64_t rows = generations / every + 1;
  if (series.rows < rows) {
    detail::fail(ErrorKind::bad_input,
                 "{} generations, with a row for every {}, need {} rows, but there is room for {}",
                 generations, every, rows, series.rows);
  }

  const bool counts_changes = series.births != nullptr || series.deaths != nullptr;
  if (counts_changes && options().in_place()) {
    const detail::Rect board = detail::cells_of(topology());
    detail::MemoryCap(options().max_memory())
        .require(2 * detail::Bitmap::bytes_needed(board.right, board.bottom),
                 "the board with the copy that births and deaths are counted from");
  }
  for (std::size_t row = 0; row < rows; ++row) {
    std::uint64_t births = 0;
    std::uint64_t deaths = 0;
    const std::uint64_t plain = row == 0 ? 0 : every - (counts_changes ? 1 : 0);
    if (step(plain, stop) != plain) return row;
    if (row != 0 && counts_changes) {
      const Pattern before = snapshot();
      const std::uint64_t had = recorded(population());
      if (step(1, stop) == 0) return row;
      const std::uint64_t changes = recorded(births_and_deaths(*this, before));
      births = births_among(changes, had, recorded(population()));
      deaths = changes - births;
    }
    fill_row(series, row, *this, births, deaths);
  }
  step(generations % every, stop);
  return rows;
}

}  // namespace tilelife
