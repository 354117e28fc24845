#include "verify/diagnosis/investigate.hpp"

#include <fmt/format.h>

#include <utility>

#include "topology/edges.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Renames a wrong cell that does not come back. Returns whether the failure can be followed up.
bool confirm(const Checker& checker, Failure& failure) {
  if (failure.answer.fault == Fault::timeout) return false;  // Each try would take as long again.
  if (!failure.cell || checker.repeats(failure)) return true;
  failure.answer.fault = Fault::nondeterministic;
  return false;
}

/// `shown` is the trial that leads up to the failure.
Findings present(const Failure& failure, const Trial& shown, const Settings& settings) {
  const Trial& call = failure.trial;
  const std::string board =
      fmt::format("a board of {}x{}", shown.board.size.width, shown.board.size.height);
  Findings findings{
      .fault = failure.answer.fault, .board = shown.pattern(), .generations = shown.generations};
  if (failure.cell) {
    const Grid before = settings.expected({call.world, call.board, call.generations - 1});
    const std::string neighbours =
        describe_neighbours(*failure.cell, call.world.rule, call.world.board(before.size),
                            [&](Point at) -> unsigned { return before.at(at.x, at.y); });
    findings.report_cell({.input = shown.board,
                          .before = before,
                          .expected = failure.expected,
                          .actual = failure.answer.cells,
                          .cell = *failure.cell,
                          .neighbours = neighbours,
                          .wraps = is_plain_torus(call.world.edges),
                          .last_generation = shown.generations},
                         board);
    return findings;
  }
  findings.report = fmt::format(
      "{}: the kernel {}.\nIt was asked for {} of {} ({}).\n", heading(findings.fault),
      failure.answer.detail, counted(call.generations, "generation"), board, describe(call.world));
  for (const std::string& part : {draw(call.board, call.world.rule), failure.answer.evidence}) {
    if (!part.empty()) findings.report += '\n' + part;
  }
  return findings;
}

std::string provenance(const Case& origin, const Failure& found, bool shrunk) {
  std::string text = fmt::format("{} {} ({}x{})", shrunk ? "Shrunk from" : "Found on", origin.name,
                                 origin.size.width, origin.size.height);
  if (shrunk) {
    text += fmt::format(", which fails at generation {}", found.lead_in + found.trial.generations);
    if (found.cell) text += fmt::format(" in cell ({}, {})", found.cell->x, found.cell->y);
  }
  return text + ".\n";
}

}  // namespace

Findings investigate(const Checker& checker, const Case& origin, Failure failure) {
  const Settings& settings = checker.settings();
  bool steady = confirm(checker, failure);
  if (steady) failure = checker.earliest(std::move(failure));
  const Failure found = failure;
  bool shrunk = false;
  if (steady && settings.shrinking) {
    failure = shrink(checker, std::move(failure));
    shrunk = found.lead_in != 0 || failure.trial.board != found.trial.board;
    if (shrunk) steady = confirm(checker, failure);
  }

  Trial shown = failure.trial;
  if (!shrunk && found.lead_in != 0) {
    shown = {origin.world, origin.draw(origin.size), found.lead_in + 1};
  }
  Findings findings = present(failure, shown, settings);
  findings.report += '\n';
  // A well-known mistake would have shown in a small run, and its model is slow in a large one.
  const bool is_small = !origin.is_large && found.trial.generations <= 1000;
  if (steady && !failure.answer.cells.cells.empty() && is_small) {
    const Diagnosis diagnosis = diagnose(checker, found, failure);
    findings.mistake = diagnosis.mistake;
    if (diagnosis.mistake != Mistake::none) {
      findings.report += fmt::format("The output matches a well-known mistake exactly:\n  {}.\n\n",
                                     diagnosis.explanation);
    }
  }
  findings.report += provenance(origin, found, shrunk);
  return findings;
}

}  // namespace tilelife::detail::verifier
