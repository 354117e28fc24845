#include "verify/verdict.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <ostream>

#include "base/text.hpp"
#include "rule/rule_table.hpp"
#include "topology/edges.hpp"

namespace tilelife {
namespace {

constexpr std::array<std::string_view, 14> kFaultNames{
    "none",    "wrong_cell", "unwritten_cell", "stray_write", "nondeterministic",
    "crash",   "timeout",    "junk",           "flood",       "wrong_size",
    "stopped", "stray_read", "unloadable",     "unmeasurable"};

constexpr std::array<std::string_view, kFaultNames.size()> kFaultHeadings{
    "OK",      "Wrong cell", "Unwritten cell", "Stray write",  "Nondeterministic",
    "Crash",   "Timeout",    "Junk output",    "Output flood", "Wrong size",
    "Stopped", "Stray read", "Not loaded",     "Unmeasurable"};

constexpr std::array<std::string_view, 10> kMistakeNames{
    "none",       "torus_edges", "dead_edges",       "in_place",           "counts_itself",
    "transposed", "inverted",    "extra_generation", "missing_generation", "edges_unchanged"};

std::string state_name(unsigned state, const Rule& rule) {
  if (rule.states() == 2) return state != 0 ? "alive" : "dead";
  return state < rule.states() ? fmt::format("in state {}", state)
                               : fmt::format("{}, which is no state", state);
}

unsigned neighbours_of(const Rule& rule) {
  for (const unsigned neighbours : {detail::around::kVonNeumann, detail::around::kHexagonal}) {
    if (detail::sees_only(rule, neighbours)) return neighbours;
  }
  return detail::around::kMoore;
}

}  // namespace

namespace detail::verifier {

Findings Findings::stopped(std::uint64_t runs_passed) {
  return {
      .fault = Fault::stopped,
      .report = fmt::format("Stopped after {}, with no verdict.\n", counted(runs_passed, "run")),
      .runs_passed = runs_passed};
}

void Findings::report_cell(const Scene& scene, std::string_view what) {
  const auto [x, y] = scene.cell;
  const Point position{scene.origin.x + x, scene.origin.y + y};
  const Rule rule = board.rule();
  cell = position;
  expected = scene.expected.at(x, y);
  if (!is_unwritten(scene.actual.at(x, y), rule)) actual = scene.actual.at(x, y);

  report += fault == Fault::nondeterministic
                ? "Nondeterministic: the kernel gave different answers on two runs of one board.\n"
                  "In one of them,"
                : fmt::format("{}:", heading(fault));
  report += fmt::format(
      " ({}, {}) at generation {} of {} should be {}, but {}.\n"
      "A generation earlier it was {}, with {} ({}).\n\n{}",
      position.x, position.y, scene.last_generation, what, state_name(*expected, rule),
      actual ? "is " + state_name(*actual, rule) : "was never written",
      state_name(scene.before.at(x, y), rule), scene.neighbours, describe({rule, board.topology()}),
      draw(scene, rule));
}

std::string describe_neighbours(Point cell, const Rule& rule, const Topology& topology,
                                StateAt state_at) {
  if (rule.is_table()) {
    const unsigned live =
        neighbourhood_of(cell, topology, [&](Point at) { return state_at(at) != 0; });
    return counted(static_cast<unsigned>(std::popcount(live & neighbours_of(rule))),
                   "live neighbour");
  }
  const std::vector<unsigned> counts = count_around(cell, rule, topology, state_at);
  if (rule.states() == 2) return counted(counts[1], "live neighbour");
  std::string text;
  for (unsigned state = 1; state < rule.states(); ++state) {
    if (counts[state] == 0) continue;
    text += text.empty() ? counted(counts[state], "neighbour") : fmt::format(", {}", counts[state]);
    text += fmt::format(" in state {}", state);
  }
  return text.empty() ? "every neighbour in state 0" : text;
}

Verdict Findings::verdict() && { return Verdict(std::make_shared<Findings>(std::move(*this))); }

std::string_view heading(Fault fault) { return kFaultHeadings.at(static_cast<std::size_t>(fault)); }

std::string describe(const World& world) {
  const Boundary boundary = world.edges.boundary();
  const auto [across, down] = joins_of(world.edges);
  std::string text = fmt::format("{}, {}", world.rule.name(), to_string(boundary));
  if (boundary == Boundary::dead) text += " edges";
  if (boundary == Boundary::klein && across.mirrored) text += " with the top and bottom mirrored";
  if (across.shift != 0) text += fmt::format(", shifted by {} in x", across.shift);
  if (down.shift != 0) text += fmt::format(", shifted by {} in y", down.shift);
  return text;
}

std::string describe(Team team) {
  if (team.ranks == 0) return counted(team.threads, "thread");
  return counted(team.ranks, "rank") +
         (team.threads > 1 ? " of " + describe(Team{team.threads}) : "");
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace detail::verifier

std::string to_string(Fault fault) {
  return detail::name_at(static_cast<std::size_t>(fault), kFaultNames, "fault");
}

std::string to_string(Mistake mistake) {
  return detail::name_at(static_cast<std::size_t>(mistake), kMistakeNames, "mistake");
}

Fault Verdict::fault() const noexcept { return findings_->fault; }
Mistake Verdict::mistake() const noexcept { return findings_->mistake; }
std::string Verdict::report() const { return findings_->report; }
std::uint64_t Verdict::runs_passed() const noexcept { return findings_->runs_passed; }
Pattern Verdict::board() const noexcept { return findings_->board; }
std::uint64_t Verdict::generations() const noexcept { return findings_->generations; }
std::optional<Point> Verdict::cell() const noexcept { return findings_->cell; }
std::optional<unsigned> Verdict::expected() const noexcept { return findings_->expected; }
std::optional<unsigned> Verdict::actual() const noexcept { return findings_->actual; }
unsigned Verdict::threads() const noexcept { return findings_->team.threads; }
unsigned Verdict::ranks() const noexcept { return findings_->team.ranks; }
std::optional<Coverage> Verdict::coverage() const { return findings_->coverage; }
std::optional<Options> Verdict::engine_options() const noexcept {
  return findings_->engine_options;
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << verdict.report();
}

}  // namespace tilelife
