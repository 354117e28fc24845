#pragma once

// Still lifes, oscillators and spaceships: patterns that repeat when they are alone.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "periods/ash/cell_list.hpp"

namespace tilelife::detail {

/// A rectangle that moves at a constant velocity, with its sides as they are at generation 0.
struct Track {
  double left;
  double top;
  double right;
  double bottom;
  double speed_x;
  double speed_y;

  [[nodiscard]] bool moves() const noexcept { return speed_x != 0 || speed_y != 0; }
  [[nodiscard]] bool moves_with(const Track& other) const noexcept {
    return speed_x == other.speed_x && speed_y == other.speed_y;
  }
};

/// Generations, with both ends. Either may be infinite.
struct Interval {
  double first;
  double last;
};

/// When the two are so near that one cell might have neighbours in both.
std::optional<Interval> encounter(const Track& a, const Track& b) noexcept;

/// What the objects of one shape have in common. It may be several things that lie close together.
struct Kind {
  struct Phase {
    CellList cells;
    Rect box;
  };

  /// From one period of its generations.
  Kind(std::vector<CellList> generations, Point moved);

  [[nodiscard]] std::int64_t period() const noexcept { return std::ssize(phases); }

  std::vector<Phase> phases;
  Point displacement;
  Track track{};    ///< It holds every phase.
  double work = 0;  ///< For ListStepper to go through a period.

  // Once a census has asked for them.
  mutable std::vector<const Kind*> parts;
  mutable std::string apgcode;
};

/// An object at one generation.
struct Sighting {
  const Kind::Phase* phase;
  Point offset;

  [[nodiscard]] Rect box() const noexcept { return phase->box.moved(offset.x, offset.y); }

  void add_cells_to(CellList& cells) const {
    for (const auto [x, y] : phase->cells) cells.push_back({x + offset.x, y + offset.y});
  }

  friend bool operator==(const Sighting&, const Sighting&) = default;
};

/// One of a kind, followed through all time as if it were alone.
class Object {
 public:
  /// At generation `epoch` it is the kind's first phase, moved by `offset`.
  Object(const Kind& kind, std::int64_t epoch, Point offset) noexcept;

  [[nodiscard]] const Kind& kind() const noexcept { return *kind_; }
  [[nodiscard]] const Track& track() const noexcept { return track_; }

  [[nodiscard]] const Kind::Phase& phase_at(std::int64_t generation) const noexcept {
    return kind_->phases[static_cast<std::size_t>(floor_mod(generation - epoch_, kind_->period()))];
  }

  [[nodiscard]] Sighting at(std::int64_t generation) const noexcept {
    if (!track_.moves()) {
      return {kind_->period() == 1 ? kind_->phases.data() : &phase_at(generation), offset_};
    }
    const Kind::Phase& phase = phase_at(generation);
    const std::int64_t laps =
        (generation - epoch_ - (&phase - kind_->phases.data())) / kind_->period();
    return {&phase,
            {offset_.x + laps * kind_->displacement.x, offset_.y + laps * kind_->displacement.y}};
  }

 private:
  const Kind* kind_;
  std::int64_t epoch_;
  Point offset_;
  Track track_;
};

}  // namespace tilelife::detail
