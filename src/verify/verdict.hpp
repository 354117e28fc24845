#pragma once

#include <optional>
#include <string>

#include "verify/diagnosis/failure_picture.hpp"
#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// The inside of a Verdict.
struct Findings {
  [[nodiscard]] static Findings stopped(std::uint64_t runs_passed);

  /// Fills in the cell and its states, and adds them and the picture to the report. The fault and
  /// the board are already set. `what` names the board.
  void report_cell(const Scene& scene, std::string_view what);

  [[nodiscard]] Verdict verdict() &&;

  Fault fault = Fault::none;
  Mistake mistake = Mistake::none;
  std::string report;
  std::uint64_t runs_passed = 0;
  Pattern board;
  std::uint64_t generations = 0;
  std::optional<Point> cell;
  std::optional<unsigned> expected;
  std::optional<unsigned> actual;
  Team team;
  std::optional<Coverage> coverage;
  std::optional<Options> engine_options;
};

/// The words that open the report, such as `Wrong cell`.
std::string_view heading(Fault fault);

/// What a cell sees, such as `3 live neighbours`, or `2 neighbours in state 1, 1 in state 2`.
std::string describe_neighbours(Point cell, const Rule& rule, const Topology& topology,
                                StateAt state_at);

/// Such as `B3/S23, dead edges`.
std::string describe(const World& world);

/// Such as `3 threads`, `4 ranks` and `4 ranks of 2 threads`.
std::string describe(Team team);

/// Such as `1 board` and `3 boards`.
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace tilelife::detail::verifier
