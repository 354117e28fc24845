#pragma once

#include <string>

#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// A run that ended in a wrong cell. The grids show the same rectangle of the board.
struct Scene {
  Grid input;
  Grid before;  ///< The reference, one generation before the end.
  Grid expected;
  Grid actual;
  Point origin;            ///< The board's coordinates of the grids' top-left cell.
  Point cell;              ///< In the grids.
  std::string neighbours;  ///< Of that cell, one generation before the end.
  bool wraps = false;      ///< The board is a plain torus.
  std::uint64_t first_generation = 0;
  std::uint64_t last_generation = 0;
};

/// The boards side by side, cut down to the cell's surroundings to fit 80 columns:
///
///          input        expected     actual
///              2            2            2
///     0    .[O . .]     . . . .      . . . .
///     1    .[O . O]     . .(O).      . .(.).
///     2    .[. . .]     . . . .      . . . .
std::string draw(const Scene& scene, const Rule& rule);

/// The board alone, or nothing if it is too large to read.
std::string draw(const Grid& board, const Rule& rule);

}  // namespace tilelife::detail::verifier
