#include "periods/ash/small_soup.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "cells/pattern_state.hpp"

namespace tilelife::detail {
namespace {

/// Another cell must start the pass within this distance to share a neighbour with a ship in it.
constexpr std::int64_t kReach = AshField::kDepth + 1;

}  // namespace

std::optional<std::int64_t> SmallSoup::settle(const Pattern& soup, std::int64_t most) {
  return load(soup) && run_until_proved(most) ? trace_back() : std::nullopt;
}

bool SmallSoup::load(const Pattern& soup) {
  constexpr std::uint64_t kLargestSide = 256;
  const CellSet& cells = *PatternAccess::state(soup).cells;
  const Box box = cells.extent().box();
  if (box.width > kLargestSide || box.height > kLargestSide) return false;
  Kind::Phase start{std::move(cells_), {}};
  start.cells.clear();
  for_each_word(cells, [&](Point first, std::uint64_t word) {
    for (; word != 0; word &= word - 1) {
      start.cells.push_back({first.x + std::countr_zero(word) - box.x, first.y - box.y});
    }
  });
  start.box = box_around(start.cells);
  field_.clear();
  field_.edit(
      {&start,
       {(AshField::kSide - start.box.right) / 2, (AshField::kSide - start.box.bottom) / 2}});
  cells_ = std::move(start.cells);
  generation_ = next_proof_ = 0;
  flights_.clear();
  landed_.clear();
  return true;
}

// Periods that do not divide a pass never fall quiet, but their changes come back (Brent's method).
bool SmallSoup::run_until_proved(std::int64_t most) {
  std::uint64_t checksum = 0;
  for (std::uint64_t passes = 1; AshField::has_room_for(field_.extent()) && generation_ < most;
       ++passes) {
    lift_ships();
    if (!land_ships()) return false;
    field_.run_pass();
    generation_ += AshField::kDepth;
    if (field_.changes().empty()) {
      if (generation_ >= next_proof_ && is_proved()) return true;
      continue;
    }
    next_proof_ = 0;
    if (checksum == field_.checksum()) {
      if (is_proved()) return true;
      checksum = 0;
    }
    if (passes >= 32 && std::has_single_bit(passes)) checksum = field_.checksum();
  }
  // A large ship, or a large group of them, is never lifted.
  return is_proved();
}

bool SmallSoup::is_proved() {
  field_.list_cells(field_.extent(), cells_);
  ships_.clear();
  for (const Flight& flight : flights_) ships_.push_back(flight.ship);
  next_proof_ = 2 * generation_;
  if (!ash_.take_apart(cells_, ships_, generation_, kEffort)) return false;
  const std::optional<std::int64_t> clash = ash_.last_clash(generation_);
  if (clash) next_proof_ = *clash + 1;
  return !clash;
}

bool SmallSoup::is_isolated(const Rect& area) const noexcept {
  const Rect around = area.grown(kReach, kReach);
  const std::uint64_t inside = low_bits(static_cast<std::size_t>(area.width())) << kReach;
  std::uint64_t cells = 0;
  for (std::int64_t y = area.top; y < area.bottom; ++y) cells |= field_.row(around, y) & ~inside;
  for (std::int64_t i = 0; i < kReach; ++i) {
    cells |= field_.row(around, around.top + i) | field_.row(around, area.bottom + i);
  }
  return cells == 0;
}

// Truncation rounds the wrong way only below 0, which is far from any cell of the field.
Rect SmallSoup::airspace_of(const Object& ship) const noexcept {
  const Track& track = ship.track();
  const auto first = static_cast<double>(generation_);
  const auto last = static_cast<double>(generation_ + AshField::kDepth - 1);
  const auto [west, east] = std::minmax({track.speed_x * first, track.speed_x * last});
  const auto [north, south] = std::minmax({track.speed_y * first, track.speed_y * last});
  constexpr double kRounding = 0.01;
  return Rect{static_cast<std::int64_t>(track.left + west - kRounding + 1),
              static_cast<std::int64_t>(track.top + north - kRounding + 1),
              static_cast<std::int64_t>(track.right + east + kRounding),
              static_cast<std::int64_t>(track.bottom + south + kRounding)}
      .grown(kReach, kReach);
}

void SmallSoup::lift_ships() {
  // Common ships are small and known. Now and then, what is leaving the soup gets a closer look.
  constexpr std::int64_t kCloseLookEvery = 32 * AshField::kDepth;
  const Rect soup = field_.extent();
  const bool looks_closely = generation_ % kCloseLookEvery == 0 &&
                             std::max(soup.width(), soup.height()) > AshField::kSide / 4;
  // By position, because an edit adds to the list.
  for (std::size_t i = 0, count = field_.changes().size(); i < count; ++i) {
    const Rect area = field_.changes()[i];
    const bool is_leaving = looks_closely && !soup.grown(-1, -1).contains(area);
    const std::int64_t largest = is_leaving ? AshField::kWidestRow - 2 * kReach : 9;
    if (area.width() > largest || area.height() > largest || !is_isolated(area)) continue;
    field_.list_cells(area, cells_);
    if (cells_.empty()) continue;
    const std::optional<Object> ship = is_leaving
                                           ? catalogue_.identify(cells_, generation_, kEffort)
                                           : catalogue_.recall(cells_, generation_);
    if (!ship || !ship->track().moves() || !kEffort.allows(ship->kind())) continue;
    const auto will_meet = [&](const Flight& flight) {
      const std::optional<Interval> when = encounter(ship->track(), flight.ship.track());
      return when && when->last >= static_cast<double>(generation_);
    };
    if (std::ranges::any_of(flights_, will_meet)) continue;
    field_.edit(ship->at(generation_));
    flights_.push_back({*ship, generation_, 0});
  }
}

// Returns false if one must land where there is no room.
bool SmallSoup::land_ships() {
  for (auto flight = flights_.begin(); flight != flights_.end();) {
    if (field_.is_empty(airspace_of(flight->ship).intersection(field_.extent()))) {
      ++flight;
      continue;
    }
    if (!AshField::has_room_for(flight->ship.at(generation_).box())) return false;
    field_.edit(flight->ship.at(generation_));
    landed_.push_back({flight->ship, flight->from, generation_});
    flights_.erase(flight);
    flight = flights_.begin();  // It may be in the way of another.
  }
  return true;
}

// Goes back a pass at a time while the cells are the ash, and then forward a generation at a time.
std::optional<std::int64_t> SmallSoup::trace_back() {
  for (const Flight& flight : flights_) landed_.push_back({flight.ship, flight.from, generation_});
  for (;;) {
    if (generation_ == 0) return ash_.last_clash(0) ? std::nullopt : std::optional<std::int64_t>(0);
    if (!field_.undo_pass()) return std::nullopt;
    generation_ -= AshField::kDepth;
    if (!is_ash_at(generation_)) break;
    for (const Flight& flight : landed_) {
      if ((flight.from == generation_) != (flight.until == generation_)) {
        field_.flip(flight.ship.at(generation_));
      }
    }
  }
  // A ship may have passed an object with a spark so brief that it fell within a later pass.
  const std::int64_t least = ash_.last_clash(generation_).value_or(generation_) + 1;
  if (least > generation_ + AshField::kDepth) return std::nullopt;
  for (std::int64_t next = generation_ + 1; next < generation_ + AshField::kDepth; ++next) {
    field_.step_once();
    if (next >= least && is_ash_at(next)) return next;
  }
  return generation_ + AshField::kDepth;
}

// For a generation in the pass that starts at generation_.
bool SmallSoup::is_ash_at(std::int64_t generation) {
  sightings_.clear();
  for (const Object& object : ash_.objects()) sightings_.push_back(object.at(generation));
  for (const Flight& flight : landed_) {
    if (flight.from > generation_ || flight.until <= generation_) continue;
    const Sighting ship = flight.ship.at(generation);
    const auto same = std::ranges::find(sightings_, ship);
    same != sightings_.end() ? void(sightings_.erase(same)) : sightings_.push_back(ship);
  }
  Rect area = field_.extent();
  for (const Sighting& part : sightings_) area = area.hull(part.box());
  if (!AshField::kCells.contains(area)) return false;
  for (const Sighting& part : sightings_) field_.flip(part);
  const bool is_equal = field_.is_empty(area);
  for (const Sighting& part : sightings_) field_.flip(part);
  return is_equal;
}

}  // namespace tilelife::detail
