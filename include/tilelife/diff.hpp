#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "tilelife/export.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife {

/// What turns one pattern's cells into another's. A flip or a turn may move them as well.
/// Later releases may add relations.
enum class Relation {
  none,
  equal,
  shift,
  flip_left_right,
  flip_top_bottom,
  transpose,       ///< A flip about the diagonal from the top left.
  anti_transpose,  ///< A flip about the other diagonal.
  half_turn,
  turn_clockwise,
  turn_anticlockwise,
  inversion,  ///< Alive and dead swap, over the board or else the box around both patterns.
};

/// The enumerator's name.
TILELIFE_API std::string to_string(Relation relation);

class Difference;

/// Compares the cells' states alone, and lists the first `max_listed` that differ. Time and memory
/// follow the number of live cells, however far apart they are. A quadtree with life in over 2^20
/// blocks of 32x32 cells is not expanded if it has two states, and then the relation is `equal` or
/// `none`.
///
/// Errors: limit if memory cannot hold the cells.
[[nodiscard]] TILELIFE_API Difference diff(const Pattern& a, const Pattern& b,
                                           std::size_t max_listed = 10);

/// How two patterns differ. Copies are cheap.
class TILELIFE_API Difference {
 public:
  struct Cell {
    Point position;
    bool alive_in_a = false;  ///< With two states, it is the opposite in `b`.
    std::uint8_t state_in_a = alive_in_a ? 1 : 0;
    std::uint8_t state_in_b = alive_in_a ? 0 : 1;
  };

  [[nodiscard]] bool equal() const noexcept { return relation() == Relation::equal; }

  /// The cells whose states differ.
  [[nodiscard]] Count count() const noexcept;

  /// Those of them that are dead in the other pattern.
  [[nodiscard]] Count only_in_a() const noexcept;
  [[nodiscard]] Count only_in_b() const noexcept;

  /// The first cells that differ, in reading order.
  [[nodiscard]] std::vector<Cell> first_cells() const;

  /// What turns `a` into `b`; one of several if the patterns are symmetric.
  [[nodiscard]] Relation relation() const noexcept;

  /// For Relation::shift, how far `a` has to move. On boards of one size it may wrap round.
  [[nodiscard]] Point shift() const noexcept;

  /// For people: lines of plain text that call the patterns A and B.
  [[nodiscard]] std::string report() const;

 private:
  struct State;
  friend Difference diff(const Pattern& a, const Pattern& b, std::size_t max_listed);
  explicit Difference(std::shared_ptr<const State> state) noexcept;

  std::shared_ptr<const State> state_;
};

/// Writes the report.
TILELIFE_API std::ostream& operator<<(std::ostream& out, const Difference& difference);

}  // namespace tilelife
