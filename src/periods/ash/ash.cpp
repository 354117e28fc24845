#include "periods/ash/ash.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <utility>

namespace tilelife::detail {
namespace {

/// The dead rows or columns between two rectangles.
std::int64_t gap_between(const Rect& a, const Rect& b) noexcept {
  return std::max({a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom});
}

/// For two that move together, and whose tracks are close.
bool ever_share_a_neighbour(const Object& a, const Object& b) noexcept {
  constexpr std::int64_t kLongestChecked = 1 << 12;
  const std::int64_t period = std::lcm(a.kind().period(), b.kind().period());
  if (period > kLongestChecked) return true;
  for (std::int64_t generation = 0; generation < period; ++generation) {
    const Sighting first = a.at(generation);
    const Sighting second = b.at(generation);
    if (gap_between(first.box(), second.box()) > 1) continue;
    const Point apart{first.offset.x - second.offset.x, first.offset.y - second.offset.y};
    for (const Point cell : first.phase->cells) {
      const auto is_near = [&](Point other) {
        return std::abs(cell.x + apart.x - other.x) <= 2 &&
               std::abs(cell.y + apart.y - other.y) <= 2;
      };
      if (std::ranges::any_of(second.phase->cells, is_near)) return true;
    }
  }
  return false;
}

}  // namespace

bool Ash::take_apart(std::span<const Point> cells, std::span<const Object> known,
                     std::int64_t generation, const Effort& effort) {
  // An oscillator may be in several pieces, each of which fails alone. Chaos fails for ever.
  constexpr int kMostFailures = 6;

  objects_.assign(known.begin(), known.end());
  unknown_.clear();
  group_cells(cells);
  for (std::size_t first = 0; first < cells.size(); ++first) {
    if (groups_.first_of(first) != first) continue;
    group_.assign(1, cells[first]);
    for (std::size_t i = next_in_group_[first]; i != 0; i = next_in_group_[i]) {
      group_.push_back(cells[i]);
    }
    const std::optional<Object> object = catalogue_.recall(group_, generation);
    if (object && effort.allows(object->kind())) {
      objects_.push_back(*object);
    } else {
      unknown_.push_back(group_);
    }
  }

  int failures = 0;
  do {
    while (!unknown_.empty()) {
      CellList group = std::move(unknown_.back());
      unknown_.pop_back();
      std::optional<Object> object;
      while (!(object = catalogue_.identify(group, generation, effort))) {
        if (++failures > kMostFailures || !join_nearest(group, generation)) return false;
      }
      objects_.push_back(*object);
    }
    join_companions(generation);
  } while (!unknown_.empty());
  return true;
}

// Joins each cell to the earlier ones within two rows and columns, and chains each group's cells.
void Ash::group_cells(std::span<const Point> cells) {
  groups_.reset(cells.size());
  std::array<std::size_t, 3> nearest{};  // For this row, and the two above it.
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto [x, y] = cells[i];
    for (std::int64_t up = 0; up < 3; ++up) {
      std::size_t& first = nearest[static_cast<std::size_t>(up)];
      while (kReadingOrder(cells[first], {x - 2, y - up})) ++first;
      for (std::size_t j = first; j < i && cells[j].y == y - up && cells[j].x <= x + 2; ++j) {
        groups_.join(i, j);
      }
    }
  }
  next_in_group_.assign(cells.size(), 0);
  for (std::size_t i = cells.size(); i-- != 0;) {
    if (const std::size_t first = groups_.first_of(i); first != i) {
      next_in_group_[i] = std::exchange(next_in_group_[first], i);
    }
  }
}

bool Ash::join_nearest(CellList& cells, std::int64_t generation) {
  constexpr std::int64_t kWidestGap = 24;
  const Rect box = box_around(cells);
  const auto gap_to_object = [&](const Object& other) {
    return gap_between(box, other.at(generation).box());
  };
  const auto gap_to_group = [&](const CellList& other) {
    return gap_between(box, box_around(other));
  };
  const auto object = std::ranges::min_element(objects_, {}, gap_to_object);
  const auto group = std::ranges::min_element(unknown_, {}, gap_to_group);
  const std::int64_t object_gap = object == objects_.end() ? kWidestGap : gap_to_object(*object);
  const std::int64_t group_gap = group == unknown_.end() ? kWidestGap : gap_to_group(*group);
  if (std::min(object_gap, group_gap) >= kWidestGap) return false;
  if (object_gap < group_gap) {
    object->at(generation).add_cells_to(cells);
    objects_.erase(object);
  } else {
    cells.insert(cells.end(), group->begin(), group->end());
    unknown_.erase(group);
  }
  std::ranges::sort(cells, kReadingOrder);
  return true;
}

// Takes the objects that stay close to each other back to being unknown groups.
void Ash::join_companions(std::int64_t generation) {
  std::ranges::sort(objects_, {}, [](const Object& object) { return object.track().top; });
  groups_.reset(objects_.size());
  std::vector<std::size_t> joined;
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    const Track& track = objects_[i].track();
    for (std::size_t j = i + 1; j < objects_.size(); ++j) {
      const Track& other = objects_[j].track();
      if (other.top >= track.bottom + 2) break;
      if (!track.moves_with(other) || !encounter(track, other) ||
          !ever_share_a_neighbour(objects_[i], objects_[j])) {
        continue;
      }
      groups_.join(i, j);
      joined.insert(joined.end(), {i, j});
    }
  }
  if (joined.empty()) return;
  std::ranges::sort(joined, {}, [&](std::size_t i) { return std::pair(groups_.first_of(i), i); });
  joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
  for (const std::size_t i : joined) {
    if (groups_.first_of(i) == i) unknown_.emplace_back();
    objects_[i].at(generation).add_cells_to(unknown_.back());
  }
  for (CellList& group : unknown_) std::ranges::sort(group, kReadingOrder);
  std::ranges::sort(joined, std::greater());
  for (const std::size_t i : joined) {
    objects_[i] = objects_.back();
    objects_.pop_back();
  }
}

std::optional<std::int64_t> Ash::last_clash(std::int64_t first) {
  std::optional<std::int64_t> last;
  for (const Object& ship : objects_) {
    if (!ship.track().moves()) continue;
    for (const Object& other : objects_) {
      if (ship.track().moves_with(other.track()) || (other.track().moves() && &other < &ship)) {
        continue;
      }
      const std::optional<Interval> when = encounter(ship.track(), other.track());
      if (!when || when->last < static_cast<double>(first)) continue;
      if (when->last > static_cast<double>(kLastGeneration)) return kLastGeneration;
      for (auto generation = static_cast<std::int64_t>(when->last);
           generation >= first && static_cast<double>(generation) >= when->first; --generation) {
        if (!clash_at(ship, other, generation)) continue;
        last = generation;
        first = generation + 1;
      }
    }
  }
  return last;
}

// A third object may be near too, so the rule is applied to all that are.
bool Ash::clash_at(const Object& a, const Object& b, std::int64_t generation) {
  const Rect shared =
      a.at(generation).box().grown(1, 1).intersection(b.at(generation).box().grown(1, 1));
  if (shared.empty()) return false;
  const CellList now = cells_within(shared.grown(1, 1), generation);
  CellList next = catalogue_.stepper()(now);
  std::erase_if(next, [&](Point cell) { return !shared.contains(cell); });
  return std::ranges::adjacent_find(now) != now.end() ||
         next != cells_within(shared, generation + 1);
}

CellList Ash::cells_within(const Rect& window, std::int64_t generation) const {
  CellList cells;
  for (const Object& object : objects_) {
    const Sighting sighting = object.at(generation);
    if (!sighting.box().intersection(window).empty()) sighting.add_cells_to(cells);
  }
  std::erase_if(cells, [&](Point cell) { return !window.contains(cell); });
  std::ranges::sort(cells, kReadingOrder);
  return cells;
}

CellList Ash::cells_at(std::int64_t generation) const { return cells_within(kPlane, generation); }

}  // namespace tilelife::detail
