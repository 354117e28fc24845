#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

/// A trial whose board is not drawn yet, so that a suite of large boards takes no memory.
struct Case {
  std::string name;  ///< Such as "a full board".
  World world;
  Shape size;
  std::uint64_t generations = 1;
  std::function<Grid(Shape)> draw;
  bool is_large = false;  ///< It is there for kernels that keep their threads for large boards.

  [[nodiscard]] Trial trial() const { return {world, draw(size), generations}; }
  [[nodiscard]] double updates() const noexcept {
    return static_cast<double>(size.area()) * static_cast<double>(generations);
  }
};

enum class Breadth {
  brief,     ///< Every kind of board, in few enough runs to start an interpreter for each.
  thorough,  ///< Also hundreds of other sizes, and longer runs.
  wide,      ///< Only small boards, and the widths at which tilelife's engines cut strips.
};

/// The caller's boards if there are any, and else the seeded suite in `world`, cheap cases first.
/// Errors: those of SizeLimits::fit and require_room.
std::vector<Case> make_cases(const Settings& settings, const World& world, Breadth breadth);

}  // namespace tilelife::detail::verifier
