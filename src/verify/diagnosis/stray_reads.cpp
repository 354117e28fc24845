#include <fmt/format.h>

#include <algorithm>

#include "verify/diagnosis/investigate.hpp"

namespace tilelife::detail::verifier {

Answer probe_margins(Runner& runner, const Trial& trial, const Settings& settings) {
  const auto run = [&](Margins margins) {
    return runner.run(trial, margins, settings.patience(trial.board.size, trial.generations));
  };
  Answer dead = run(Margins::dead);
  if (dead.fault != Fault::none) return dead;
  Answer live = run(Margins::live);
  if (live.fault != Fault::none || live.cells == dead.cells) return live;

  // A race also gives different answers, but not the same two every time.
  const auto is_steady = [&](Margins margins, const Grid& cells) {
    for (int again = 0; again < 8; ++again) {
      if (run(margins).cells != cells) return false;
    }
    return true;
  };
  if (!is_steady(Margins::dead, dead.cells) || !is_steady(Margins::live, live.cells)) {
    return dead.cells == settings.expected(trial) ? live : dead;
  }
  const std::vector<std::uint8_t>& cells = live.cells.cells;
  const Point cell =
      live.cells.position_of(std::ranges::mismatch(cells, dead.cells.cells).in1 - cells.begin());
  return {Fault::stray_read,
          fmt::format("read outside the board: cell ({}, {}) changes with what lies there", cell.x,
                      cell.y)};
}

}  // namespace tilelife::detail::verifier
