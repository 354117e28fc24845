// The reference against Golly's bgolly, cell for cell, over every kind of rule and grid.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <sstream>

#include "rule/notations.hpp"
#include "support/boards.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

/// What bgolly lists after these generations, moved to tilelife's coordinates.
std::vector<Point> listed_by_bgolly(const Pattern& start, std::uint64_t generations) {
  constexpr std::int64_t kReach = 100;
  const TempDir folder;
  save(start, folder / "in.rle");
  std::string script;
  for (std::uint64_t i = 0; i < generations; ++i) script += "step 1\n";
  folder.write("script", script + fmt::format("copy -{0} -{0} {0} {0}\nshowcut\n", kReach));
  const ProcessResult golly =
      run_process({"bgolly", "--exec", folder / "script", folder / "in.rle"});
  EXPECT_EQ(golly.status, 0) << golly.err;

  const Topology grid = start.topology();
  const std::string_view heading = "pixels copied.";
  std::istringstream numbers(golly.out.substr(golly.out.find(heading) + heading.size()));
  std::vector<Point> cells;
  for (Point cell; numbers >> cell.x >> cell.y;) {
    cells.push_back({cell.x - kReach + static_cast<std::int64_t>(grid.width() / 2),
                     cell.y - kReach + static_cast<std::int64_t>(grid.height() / 2)});
  }
  return cells;
}

/// Golly lists the cells that differ from the background, whereas a board holds true states.
Pattern as_listed(const Pattern& pattern) {
  const Rule rule = pattern.rule();
  const Topology grid = pattern.topology();
  if (!grid.is_bounded() || !rule.next_state(0)) return pattern;
  if (!rule.next_state(511) && pattern.generation() % 2 == 0) return pattern;
  std::vector<std::uint8_t> cells = matrix_of(pattern);
  for (std::uint8_t& cell : cells) cell ^= 1U;
  return Pattern(ConstCellView(cells.data(), grid.width(), grid.height()));
}

void expect_as_in_bgolly(const std::string& rule, const std::string& suffix,
                         std::uint64_t first_generation = 0) {
  constexpr std::uint64_t kGenerations = 7;  // Few enough that no soup has died.
  const Topology grid(suffix);
  const Pattern start = Pattern::soup(grid.width() != 0 ? grid.width() : 40,
                                      grid.height() != 0 ? grid.height() : 40, 0.5, 3)
                            .set_rule(Rule(rule))
                            .set_topology(grid)
                            .set_generation(first_generation);
  const std::vector<Point> expected = listed_by_bgolly(start, kGenerations);
  EXPECT_FALSE(expected.empty()) << rule << suffix;
  EXPECT_TRUE(as_listed(reference_future(start, kGenerations)).live_cells() == expected)
      << rule << suffix << " from generation " << first_generation;
}

/// A rule with no symmetry, and these states for empty and for full neighbourhoods.
std::string lopsided_rule(bool from_empty, bool from_full, int length = 86) {
  for (std::uint64_t seed = 0;; ++seed) {
    const Rule rule = random_map(seed, length);
    if (rule.next_state(0) == from_empty && rule.next_state(511) == from_full) {
      return to_string(rule);
    }
  }
}

class Bgolly : public testing::Test {
 protected:
  void SetUp() override { TILELIFE_NEED_PROGRAM("bgolly"); }
};

TEST_F(Bgolly, AgreesOnEveryFamilyOfRules) {
  for (const std::string& rule : std::vector<std::string>{
           "B3/S23", "B36/S23", "B3678/S34678", "B2/S", "B1357/S02468", "B13/S024V", "B245/S36H",
           "B2-a/S12", lopsided_rule(false, true, 6), lopsided_rule(false, false, 22)}) {
    for (const char* grid : {"", ":T23,17", ":P23,17"}) expect_as_in_bgolly(rule, grid);
  }
}

TEST_F(Bgolly, AgreesOnEveryOneOfHenselsLetters) {
  // Any two letters of a count are told apart by one of these rules.
  for (unsigned bit = 0; bit < 4; ++bit) {
    std::array<std::string, 2> lists;
    for (int count = 1; count < 8; ++count) {
      const std::string_view letters = detail::hensel::letters_of(count);
      for (std::size_t i = 0; i < letters.size(); ++i) {
        lists[i >> bit & 1U] += fmt::format("{}{}", count, letters[i]);
      }
    }
    expect_as_in_bgolly(fmt::format("B{}/S{}", lists[0], lists[1]), ":T60,60");
  }
}

TEST_F(Bgolly, AgreesOnEveryKindOfGrid) {
  for (const char* grid :
       {":T14+3,11", ":T14-1,11",  ":T14,11+4",  ":T14,11-13",  ":K14*,11",   ":K14,11*",
        ":K14,11",   ":K14*+1,11", ":K14*+3,11", ":K14*+14,11", ":K13*+1,11", ":K11,14*+1",
        ":C14,11",   ":S13",       ":T0,9",      ":T9,0",       ":P0,9",      ":P9,0",
        ":T1,0",     ":T2,9",      ":K9*,2",     ":C2,9"}) {
    expect_as_in_bgolly(lopsided_rule(false, false), grid);
  }
}

TEST_F(Bgolly, AgreesOnTheBackgroundUnderB0) {
  for (const std::string& rule : std::vector<std::string>{
           "B0134/S25", "B0134/S258", "B013/S2V", "B013/S24V", "B024/S15H", "B024/S156H",
           "B01e3-a/S24i", lopsided_rule(true, false), lopsided_rule(true, true)}) {
    for (const char* grid : {"", ":T14,11", ":K14*,11", ":P0,9", ":T9,0"}) {
      for (const std::uint64_t generation : {0, 1}) expect_as_in_bgolly(rule, grid, generation);
    }
  }
}

}  // namespace
}  // namespace tilelife::test
