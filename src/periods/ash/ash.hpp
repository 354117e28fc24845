#pragma once

// The proof that a pattern has settled into objects that leave each other alone.
//
// Parts with at least two dead rows or columns between them share no neighbour, so for one
// generation each behaves as if it were alone. The cells are grouped so, and each group is run
// alone until it repeats. Objects that move together and ever come closer become one group. Any
// others pass each other within an interval that their velocities give, and each generation of that
// is checked against the rule.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "periods/ash/catalogue.hpp"

namespace tilelife::detail {

class Ash {
 public:
  /// Later generations would be too far away for the arithmetic of tracks.
  static constexpr std::int64_t kLastGeneration = std::int64_t{1} << 36;

  explicit Ash(Catalogue& catalogue) : catalogue_(catalogue) {}

  /// Takes the pattern apart into objects, and returns whether that worked. At this generation it
  /// is these `cells` and the `known` objects. It has settled if there is then no clash to come.
  bool take_apart(std::span<const Point> cells, std::span<const Object> known,
                  std::int64_t generation, const Effort& effort);

  [[nodiscard]] std::span<const Object> objects() const noexcept { return objects_; }

  /// The last generation, from `first` on, that the objects would not get through unchanged.
  std::optional<std::int64_t> last_clash(std::int64_t first);

  [[nodiscard]] CellList cells_at(std::int64_t generation) const;

 private:
  void group_cells(std::span<const Point> cells);
  bool join_nearest(CellList& cells, std::int64_t generation);
  void join_companions(std::int64_t generation);
  bool clash_at(const Object& a, const Object& b, std::int64_t generation);
  [[nodiscard]] CellList cells_within(const Rect& window, std::int64_t generation) const;

  Catalogue& catalogue_;
  std::vector<Object> objects_;
  std::vector<CellList> unknown_;

  // Kept for their memory.
  Groups groups_;
  std::vector<std::size_t> next_in_group_;
  CellList group_;
};

}  // namespace tilelife::detail
