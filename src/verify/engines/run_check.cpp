// A real run, of any size and topology, with the reference alongside.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/rect.hpp"
#include "engine/engine_table.hpp"
#include "tilelife/diff.hpp"
#include "tilelife/machine.hpp"
#include "topology/edges.hpp"
#include "verify/checker.hpp"
#include "verify/engines/engines.hpp"
#include "verify/verdict.hpp"

namespace tilelife {
namespace detail::verifier {
namespace {

/// Stretches double up to this, so that an early fault shows at once and deep passes still happen.
constexpr std::uint64_t kLongestStretch = 256;

Pattern future(const Pattern& start, std::uint64_t generations, const Options& options,
               const Perturbation& perturbation, const std::atomic<bool>* stop) {
  Universe universe(start, options);
  universe.set_perturbation(perturbation);
  universe.step(generations, stop);
  throw_if_stopped(stop);
  return universe.snapshot();
}

/// Enough around the cell for a picture. Where a torus wraps, that takes the whole side.
Rect surroundings(Point cell, const Topology& topology) {
  constexpr std::int64_t kReach = 12;
  const Rect board = cells_of(topology);
  Rect near = Rect{cell.x, cell.y, cell.x + 1, cell.y + 1}.grown(kReach, kReach);
  if (!is_plain_torus(topology)) return near.intersection(board);
  if (topology.width() != 0 && (near.left < 0 || near.right > board.right)) {
    near = {0, near.top, board.right, near.bottom};
  }
  if (topology.height() != 0 && (near.top < 0 || near.bottom > board.bottom)) {
    near = {near.left, 0, near.right, board.bottom};
  }
  return near.intersection(board);
}

/// `actual` is wrong, and is what the engine made of `start`.
Findings locate(const Pattern& start, Pattern actual, const Rerun& rerun,
                const Perturbation& perturbation, const std::atomic<bool>* stop) {
  const auto reference = [&](std::uint64_t generations) {
    return future(start, generations, reference_options(), perturbation, stop);
  };
  std::uint64_t generations = actual.generation() - start.generation();
  const bool repeats = diff(rerun(start, generations), actual, 0).equal();
  if (repeats) {
    generations = first_failing(generations, [&](std::uint64_t fewer) {
      Pattern sooner = rerun(start, fewer);
      if (diff(reference(fewer), sooner, 0).equal()) return false;
      actual = std::move(sooner);
      return true;
    });
  }

  const Pattern expected = reference(generations);
  const Point cell = diff(expected, actual, 1).first_cells().at(0).position;
  const Rect near = surroundings(cell, start.topology());
  const Point origin{near.left, near.top};
  const auto part = [&](const Pattern& whole) {
    return Grid(whole, {near.width(), near.height()}, origin);
  };
  const Pattern before = reference(generations - 1);
  const std::string neighbours =
      describe_neighbours(cell, start.rule(), start.topology(), [&](Point at) -> unsigned {
        return kPlane.contains(at) ? Grid(before, {1, 1}, at).at(0, 0) : 0;
      });
  Findings findings{.fault = repeats ? Fault::wrong_cell : Fault::nondeterministic,
                    .board = start,
                    .generations = generations};
  findings.report_cell({.input = part(start),
                        .before = part(before),
                        .expected = part(expected),
                        .actual = part(actual),
                        .origin = origin,
                        .cell = {cell.x - origin.x, cell.y - origin.y},
                        .neighbours = neighbours,
                        .wraps = is_plain_torus(start.topology()),
                        .first_generation = start.generation(),
                        .last_generation = start.generation() + generations},
                       "the run");
  return findings;
}

}  // namespace

std::string describe_engine(const Options& options) {
  if (engine_info(options.engine()).uses_device) {
    return fmt::format("the {} engine on {}", to_string(options.engine()),
                       available_devices().at(options.device()));
  }
  return fmt::format(
      "the {} engine ({}, {}{})", to_string(options.engine()), options.isa(),
      options.threads() == 0 ? "default threads" : counted(options.threads(), "thread"),
      options.in_place() ? ", in place" : "");
}

Verdict check_run(Universe& universe, std::uint64_t generations, const std::atomic<bool>* stop,
                  const Universe::Progress& progress, const Rerun& rerun) {
  Pattern agreed = universe.snapshot();
  last_generation(agreed.generation(), generations);
  Universe reference(agreed, reference_options().set_max_memory(universe.options().max_memory()));
  reference.set_perturbation(universe.perturbation());
  std::uint64_t stretches = 0;
  try {
    for (std::uint64_t done = 0; done < generations; ++stretches) {
      // Whatever is left of a dead plane is one stretch, as it is one step for the engines.
      const bool extinct = !agreed.topology().is_bounded() && !agreed.bounds();
      const std::uint64_t stretch =
          extinct ? generations - done : std::min({generations - done, done + 1, kLongestStretch});
      reference.step(stretch, stop);
      universe.step(stretch, stop);
      throw_if_stopped(stop);
      Pattern reached = universe.snapshot();
      if (!diff(reference.snapshot(), reached, 0).equal()) {
        Findings findings =
            locate(agreed, std::move(reached), rerun, universe.perturbation(), stop);
        const Options ran =
            universe.options().set_engine(universe.engine()).set_isa(universe.isa());
        findings.report += fmt::format("\nThe input is generation {}. The kernel was {}.\n",
                                       agreed.generation(), describe_engine(ran));
        findings.runs_passed = stretches;
        findings.engine_options = ran;
        return std::move(findings).verdict();
      }
      agreed = std::move(reached);
      done += stretch;
      if (progress) progress(universe.generation());
    }
  } catch (const Stopped&) {
    return Findings::stopped(stretches).verdict();
  }
  return Findings{.report = fmt::format("OK: the run agrees with the reference over {}.\n",
                                        counted(generations, "generation")),
                  .runs_passed = stretches}
      .verdict();
}

}  // namespace detail::verifier

Verdict verify_run(Universe& universe, std::uint64_t generations, const std::atomic<bool>* stop,
                   const Universe::Progress& progress) {
  using namespace detail::verifier;
  return check_run(universe, generations, stop, progress,
                   [&](const Pattern& start, std::uint64_t count) {
                     return future(start, count, universe.options(), universe.perturbation(), stop);
                   });
}

}  // namespace tilelife
