#include "cells/states.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "base/fail.hpp"
#include "cells/queries.hpp"

namespace tilelife::detail {
namespace {

/// With no planes, it hides those of `live`.
class StateCells final : public CellSet {
 public:
  StateCells(SharedCells live, std::vector<SharedCells> planes) noexcept
      : live_(std::move(live)), planes_(std::move(planes)) {}

  [[nodiscard]] Rect extent() const noexcept override { return live_->extent(); }
  void visit(const Rect& window, SpanVisitor visitor) const override {
    live_->visit(window, visitor);
  }
  [[nodiscard]] bool is_soup() const noexcept override { return live_->is_soup(); }
  [[nodiscard]] const Quadtree* as_quadtree() const noexcept override {
    return live_->as_quadtree();
  }

  [[nodiscard]] std::uint64_t bytes_held() const noexcept override {
    std::uint64_t bytes = live_->bytes_held();
    for (const SharedCells& plane : planes_) bytes += plane->bytes_held();
    return bytes;
  }

  [[nodiscard]] std::size_t planes() const noexcept override {
    return std::max<std::size_t>(1, planes_.size());
  }
  [[nodiscard]] const CellSet& plane(std::size_t index) const noexcept override {
    return planes_.empty() ? *this : *planes_[index];
  }

 private:
  SharedCells live_;
  std::vector<SharedCells> planes_;
};

WordList words_within(const CellSet& cells, const Rect& window) {
  if (window.contains(cells.extent())) require_expandable(cells, MemoryCap());
  WordList list;
  cells.visit(window, [&](const RowSpan& span) {
    for (Point first{span.x, span.y}; const std::uint64_t word : span.words) {
      if (first.x < window.right && first.x + 64 > window.left) list.add_bits(first, word);
      first.x += 64;
    }
  });
  return list;
}

/// Calls `take(first, words)` wherever any of some planes has life, in reading order.
template <class Take>
void merge_planes(std::span<const CellSet* const> planes, const Rect& window, const Take& take) {
  std::vector<WordList> lists;
  for (const CellSet* const plane : planes) lists.push_back(words_within(*plane, window));
  std::vector<WordList::Cursor> cursors(lists.begin(), lists.end());
  for (std::array<std::uint64_t, 2 * kMostPlanes> words{};;) {
    std::optional<Point> first;
    for (const WordList::Cursor& cursor : cursors) {
      if (cursor.at_end()) continue;
      const Point place = cursor.place();
      if (!first || std::tie(place.y, place.x) < std::tie(first->y, first->x)) first = place;
    }
    if (!first) return;
    for (std::size_t i = 0; i < cursors.size(); ++i) {
      const bool is_here = !cursors[i].at_end() && cursors[i].place() == *first;
      words[i] = is_here ? cursors[i].bits() : 0;
      if (is_here) cursors[i].next();
    }
    take(*first, words);
  }
}

std::vector<const CellSet*> list_planes(const CellSet& cells) {
  std::vector<const CellSet*> planes;
  for (std::size_t i = 0; i < cells.planes(); ++i) planes.push_back(&cells.plane(i));
  return planes;
}

}  // namespace

SharedCells with_states(SharedCells live, std::vector<SharedCells> planes) {
  if (planes.size() <= 1) return live;
  return std::make_shared<StateCells>(std::move(live), std::move(planes));
}

SharedCells without_states(SharedCells cells) {
  if (cells->planes() == 1) return cells;
  return std::make_shared<StateCells>(std::move(cells), std::vector<SharedCells>());
}

void for_each_state_word(const CellSet& cells, const Rect& window,
                         FunctionRef<void(const StateWord&)> take) {
  merge_planes(list_planes(cells), window, [&](Point first, const auto& words) {
    StateWord word{first};
    std::copy_n(words.begin(), kMostPlanes, word.planes.begin());
    take(word);
  });
}

std::vector<Uint128> count_states(const CellSet& cells, unsigned states) {
  std::vector<Uint128> counts(states);
  if (cells.planes() == 1) {
    counts[1] = count_live(cells, kPlane);
    return counts;
  }
  for_each_state_word(cells, kPlane, [&](const StateWord& word) {
    for (std::uint64_t left = word.live(), alike = 0; left != 0; left &= ~alike) {
      const unsigned state = word.state(std::countr_zero(left));
      alike = left;
      for (std::size_t i = 0; i < kMostPlanes; ++i) {
        alike &= (state >> i & 1) != 0 ? word.planes[i] : ~word.planes[i];
      }
      counts[state] += static_cast<unsigned>(std::popcount(alike));
    }
  });
  return counts;
}

std::vector<Count> with_empty_cells(std::vector<Uint128> counts, const Topology& topology) {
  if (topology.is_bounded()) {
    counts[0] = Uint128{topology.width()} * topology.height() -
                std::accumulate(counts.begin() + 1, counts.end(), Uint128{0});
  }
  std::vector<Count> all;
  std::ranges::transform(counts, std::back_inserter(all), to_count);
  return all;
}

Uint128 count_differences(const CellSet& a, const CellSet& b) {
  std::vector<const CellSet*> planes = list_planes(a);
  for (const CellSet* const plane : list_planes(b)) planes.push_back(plane);
  Uint128 total = 0;
  merge_planes(planes, kPlane, [&, split = a.planes()](Point /*first*/, const auto& words) {
    std::uint64_t differing = 0;
    for (std::size_t i = 0; i < kMostPlanes; ++i) {
      differing |= (i < split ? words[i] : 0) ^ words[split + i];
    }
    total += static_cast<unsigned>(std::popcount(differing));
  });
  return total;
}

void refuse_state(Point cell, double value, unsigned states) {
  fail(ErrorKind::bad_input,
       "the cell ({}, {}) has the value {}, but the rule's states are 0 to {}", cell.x, cell.y,
       value, states - 1);
}

void require_states_of(const Rule& rule, const CellSet& cells) {
  const unsigned states = rule.states();
  if (rule.is_table() || states >= 1U << cells.planes()) return;
  for_each_state_word(cells, kPlane, [&](const StateWord& word) {
    std::uint64_t too_high = ~std::uint64_t{0};
    for (std::size_t i = 0; i < kMostPlanes; ++i) {
      too_high = (states >> i & 1) != 0 ? too_high & word.planes[i] : too_high | word.planes[i];
    }
    if (too_high == 0) return;
    const int i = std::countr_zero(too_high);
    refuse_state({word.first.x + i, word.first.y}, word.state(i), states);
  });
}

WordList& StatesBuilder::plane(std::size_t index) {
  // Until a state above 1 comes, the live cells are the only plane.
  while (planes_.size() <= index) planes_.push_back(planes_.empty() ? live_ : WordList(cap_));
  return planes_[index];
}

void StatesBuilder::add_run(Point first, std::uint64_t length, unsigned state) {
  if (state == 0) return;
  for (unsigned bits = state > 1 || !planes_.empty() ? state : 0; bits != 0; bits &= bits - 1) {
    plane(static_cast<std::size_t>(std::countr_zero(bits))).add_run(first, length);
  }
  live_.add_run(first, length);
}

void StatesBuilder::add(const StateWord& word) {
  for (std::size_t i = kMostPlanes; i-- != 0;) {
    if (word.planes[i] == 0 || (i == 0 && planes_.empty())) continue;
    plane(i).add_bits(word.first, word.planes[i]);
  }
  live_.add_bits(word.first, word.live());
}

SharedCells StatesBuilder::finish() && {
  std::vector<SharedCells> planes;
  for (WordList& own : planes_) planes.push_back(std::make_shared<WordList>(std::move(own)));
  return with_states(std::make_shared<WordList>(std::move(live_)), std::move(planes));
}

}  // namespace tilelife::detail
