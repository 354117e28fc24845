#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tilelife/export.hpp"

namespace tilelife {

/// What lies beyond a board's edges. Later releases may add boundaries.
enum class Boundary {
  dead,      ///< Cells that are dead at every generation, under every rule.
  torus,     ///< The opposite edge.
  infinite,  ///< There are no edges.
};

TILELIFE_API std::string to_string(Boundary boundary);

/// The inverse of to_string, in any letter case. Errors: bad_input, listing the names.
TILELIFE_API Boundary parse_boundary(std::string_view name);

/// The space that cells live in: the infinite plane, or a board whose top-left cell is (0, 0).
/// A plain value that never allocates.
class TILELIFE_API Topology {
 public:
  /// The infinite plane.
  Topology() noexcept = default;

  /// A bounded board.
  ///
  /// Errors: bad_input for a side of 0 or Boundary::infinite; limit for a side past kMaxCoordinate.
  Topology(Boundary boundary, std::uint64_t width, std::uint64_t height);

  /// Parses Golly's grid suffix, with or without its colon: `:P30,20`, `:T64`. An empty string and
  /// a size of `0,0` are the infinite plane.
  ///
  /// Errors: bad_input for text that is no grid; unsupported, naming it, for Golly's other grids.
  explicit Topology(std::string_view suffix);

  [[nodiscard]] Boundary boundary() const noexcept { return boundary_; }
  [[nodiscard]] bool is_bounded() const noexcept { return width_ != 0 && height_ != 0; }

  /// The board's size; 0 where it is unbounded.
  [[nodiscard]] std::uint64_t width() const noexcept { return width_; }
  [[nodiscard]] std::uint64_t height() const noexcept { return height_; }

  friend bool operator==(const Topology& a, const Topology& b) noexcept {
    return a.boundary_ == b.boundary_ && a.width_ == b.width_ && a.height_ == b.height_ &&
           a.reserved_ == b.reserved_;
  }
  friend bool operator!=(const Topology& a, const Topology& b) noexcept { return !(a == b); }

 private:
  Boundary boundary_ = Boundary::infinite;
  std::uint64_t width_ = 0;
  std::uint64_t height_ = 0;
  std::array<std::int64_t, 3> reserved_{};  // Room for shifts and twists within the same ABI.
};

/// Golly's grid suffix, such as `:T64,48`; empty for the infinite plane.
TILELIFE_API std::string to_string(const Topology& topology);

}  // namespace tilelife
