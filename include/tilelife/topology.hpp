#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "tilelife/export.hpp"

namespace tilelife {

namespace detail {
struct TopologyAccess;
}  // namespace detail

/// What lies beyond a board's edges. Later releases may add boundaries.
enum class Boundary {
  dead,      ///< Cells that are dead at every generation, under every rule.
  torus,     ///< The opposite edge.
  infinite,  ///< There are no edges.
  klein,     ///< The opposite edge, mirrored for one pair: left and right, unless a suffix says.
  cross,     ///< The opposite edge, mirrored for both pairs.
  sphere,    ///< On a square board, the top edge meets the left and the bottom meets the right.
};

TILELIFE_API std::string to_string(Boundary boundary);

/// The inverse of to_string, in any letter case. Errors: bad_input, listing the names.
TILELIFE_API Boundary parse_boundary(std::string_view name);

/// The space that cells live in: the infinite plane, a board whose top-left cell is (0, 0), or a
/// strip that is bounded in one direction only. A plain value that never allocates.
class TILELIFE_API Topology {
 public:
  /// The infinite plane.
  Topology() noexcept = default;

  /// A bounded board.
  ///
  /// Errors: bad_input for a side of 0, Boundary::infinite or a sphere that is not square; limit
  /// for a side past kMaxCoordinate.
  Topology(Boundary boundary, std::uint64_t width, std::uint64_t height);

  /// Parses Golly's grid suffix, with or without its colon: `:P30,20`, `:T64`, `:T30+5,20`,
  /// `:K30*,20`, `:C30,20`, `:S30`. For `P` and `T` a size of 0 is unbounded in that direction. An
  /// empty string is the infinite plane.
  ///
  /// Errors: bad_input for text that is no grid; limit for a number past kMaxCoordinate.
  explicit Topology(std::string_view suffix);

  [[nodiscard]] Boundary boundary() const noexcept { return boundary_; }

  /// In both directions.
  [[nodiscard]] bool is_bounded() const noexcept { return width_ != 0 && height_ != 0; }

  /// The board's size; 0 where it is unbounded.
  [[nodiscard]] std::uint64_t width() const noexcept { return width_; }
  [[nodiscard]] std::uint64_t height() const noexcept { return height_; }

  friend bool operator==(const Topology& a, const Topology& b) noexcept {
    return a.boundary_ == b.boundary_ && a.width_ == b.width_ && a.height_ == b.height_ &&
           a.joins_ == b.joins_;
  }
  friend bool operator!=(const Topology& a, const Topology& b) noexcept { return !(a == b); }

 private:
  friend struct detail::TopologyAccess;
  Boundary boundary_ = Boundary::infinite;
  std::uint64_t width_ = 0;
  std::uint64_t height_ = 0;
  std::array<std::int64_t, 3> joins_{};  // The shifts and twists.
};

/// Golly's grid suffix, such as `:T64,48`; empty for the infinite plane.
TILELIFE_API std::string to_string(const Topology& topology);

TILELIFE_API std::ostream& operator<<(std::ostream& out, const Topology& topology);

}  // namespace tilelife
