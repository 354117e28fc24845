#pragma once

// Runs a small soup on a AshField until it has provably settled.
//
// A spaceship in open space is lifted off the field, and flies on by arithmetic. It is put back
// before any other cell could reach it. That changes no cell's future, and lets the field fall
// quiet.

#include <cstdint>
#include <optional>
#include <vector>

#include "periods/ash/ash.hpp"
#include "periods/ash/field.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife::detail {

class SmallSoup {
 public:
  /// What it spends on an object. It is enough for all common ones.
  static constexpr Effort kEffort{.longest_period = 64, .most_work = 1 << 17};

  SmallSoup(Context& context, Catalogue& catalogue, Ash& ash)
      : field_(context), catalogue_(catalogue), ash_(ash) {}

  /// The generations that it takes to settle, with the objects left in the Ash. Nothing if it is
  /// too large, outgrows the field, or has not settled in about `most` generations.
  std::optional<std::int64_t> settle(const Pattern& soup, std::int64_t most);

 private:
  struct Flight {
    Object ship;
    std::int64_t from;
    std::int64_t until;
  };

  bool load(const Pattern& soup);
  bool run_until_proved(std::int64_t most);
  bool is_proved();

  void lift_ships();
  bool land_ships();
  [[nodiscard]] bool is_isolated(const Rect& area) const noexcept;
  [[nodiscard]] Rect airspace_of(const Object& ship) const noexcept;

  std::optional<std::int64_t> trace_back();
  bool is_ash_at(std::int64_t generation);

  AshField field_;
  Catalogue& catalogue_;
  Ash& ash_;
  std::int64_t generation_ = 0;
  std::int64_t next_proof_ = 0;  // Until then, a spaceship is known to be heading for a clash.
  std::vector<Flight> flights_;
  std::vector<Flight> landed_;

  // Kept for their memory.
  CellList cells_;
  std::vector<Object> ships_;
  std::vector<Sighting> sightings_;
};

}  // namespace tilelife::detail
