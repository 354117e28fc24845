#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <unordered_map>

#include "periods/ash/object.hpp"

namespace tilelife::detail {

/// How hard to try whether a pattern repeats.
struct Effort {
  std::int64_t longest_period;
  double most_work;  ///< Of ListStepper.

  [[nodiscard]] bool allows(const Kind& kind) const noexcept {
    return kind.period() <= longest_period && kind.work <= most_work;
  }
};

/// The kinds of object that have been met under one rule, each proved by running it alone. What it
/// has learnt changes no answer of identify(), only the time.
class Catalogue {
 public:
  explicit Catalogue(const Rule& rule) : stepper_(rule) {}

  /// The object that is these cells at this generation, if its kind is known already.
  [[nodiscard]] std::optional<Object> recall(std::span<const Point> cells,
                                             std::int64_t generation) const noexcept;

  /// The same for any kind that this effort can find. There is at least one cell.
  std::optional<Object> identify(std::span<const Point> cells, std::int64_t generation,
                                 const Effort& effort);

  [[nodiscard]] std::uint64_t bytes_held() const noexcept { return bytes_held_; }

  /// Objects that it has given out become invalid.
  void clear() noexcept;

  [[nodiscard]] ListStepper& stepper() noexcept { return stepper_; }

 private:
  struct Entry {
    const Kind* kind;
    std::size_t phase;
  };

  void learn(std::span<const Point> cells, const Effort& effort);
  void add(std::vector<CellList> generations, Point displacement);

  ListStepper stepper_;
  std::deque<Kind> kinds_;
  std::unordered_multimap<std::uint64_t, Entry> phases_;  // By a hash of the shape.
  std::uint64_t bytes_held_ = 0;
};

}  // namespace tilelife::detail
