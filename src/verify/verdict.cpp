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

std::string_view state_name(bool alive) { return alive ? "alive" : "dead"; }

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
  const bool should_live = scene.expected.at(x, y) != 0;
  const bool written = scene.actual.at(x, y) != kUnwritten;
  cell = position;
  expected = should_live;
  if (written) actual = !should_live;

  const auto neighbours =
      static_cast<std::uint64_t>(std::popcount(scene.neighbourhood & neighbours_of(board.rule())));
  report += fault == Fault::nondeterministic
                ? "Nondeterministic: the kernel gave different answers on two runs of one board.\n"
                  "In one of them,"
                : fmt::format("{}:", heading(fault));
  report += fmt::format(
      " ({}, {}) at generation {} of {} should be {}, but {}.\n"
      "A generation earlier it was {}, with {} ({}).\n\n{}",
      position.x, position.y, scene.last_generation, what, state_name(should_live),
      written ? fmt::format("is {}", state_name(!should_live)) : "was never written",
      state_name(scene.before.at(x, y) != 0), counted(neighbours, "live neighbour"),
      describe({board.rule(), board.topology()}), draw(scene));
}

Verdict Findings::verdict() && { return Verdict(std::make_shared<Findings>(std::move(*this))); }

std::string_view heading(Fault fault) { return kFaultHeadings.at(static_cast<std::size_t>(fault)); }

std::string describe(const World& world) {
  const Boundary boundary = world.edges.boundary();
  const auto [across, down] = joins_of(world.edges);
  std::string text = fmt::format("{}, {}", to_string(world.rule), to_string(boundary));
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
