#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "support/boards.hpp"
#include "support/diagram_rules.hpp"

namespace tilelife::test {
namespace {

template <class Move>
Pattern moved(const Pattern& pattern, const Move& move) {
  std::vector<Point> cells = pattern.live_cells();
  std::ranges::transform(cells, cells.begin(), move);
  return Pattern(cells);
}

TEST(Diff, ComparesStates) {
  const auto row = [](std::vector<int> states) {
    return Pattern(ConstCellView(states.data(), states.size(), 1), diagrams::lopsided(6));
  };
  EXPECT_EQ(diff(row({4, 1, 0, 3, 5}), row({1, 1, 2, 2, 0}), 3).report(),
            "4 cells differ: 1 alive only in A, 1 only in B, 2 in both with different states.\n"
            "  (0, 0) has state 4 in A and 1 in B\n"
            "  (2, 0) has state 0 in A and 2 in B\n"
            "  (3, 0) has state 3 in A and 2 in B\n"
            "  and 1 more\n");
  EXPECT_EQ(diff(row({1, 2, 0}), row({1, 2, 0})).relation(), Relation::equal);
  EXPECT_EQ(diff(row({1, 2, 0}), row({0, 1, 2})).relation(), Relation::shift);
  EXPECT_EQ(diff(row({1, 2, 0}), row({0, 2, 1})).relation(), Relation::flip_left_right);
  EXPECT_EQ(diff(row({1, 1, 0}), row({2, 2, 2})).relation(), Relation::none);
}

TEST(Diff, CountsAndListsInReadingOrder) {
  const Pattern a(draw({"O.O", ".OO"}, {-65, -1}));
  const Pattern b(draw({"OO.", ".O.", "O.."}, {-65, -1}));
  const Difference difference = diff(a, b, 3);
  EXPECT_EQ(difference.count(), 4U);
  EXPECT_EQ(difference.report(),
            "4 cells differ: 2 alive only in A, 2 only in B.\n"
            "  (-64, -1) is alive only in B\n"
            "  (-63, -1) is alive only in A\n"
            "  (-63, 0) is alive only in A\n"
            "  and 1 more\n"
            "They are equal but for a rotation: B is A turned anticlockwise.\n");
  EXPECT_EQ(diff(a, Pattern()).only_in_a(), 4U);
  EXPECT_EQ(diff(Pattern(), b).only_in_b(), 4U);
}

TEST(Diff, AgreesWithAComparisonOfMatrices) {
  const Pattern a = Pattern::soup(131, 40, 0.3, 1).centre_on(Topology("P200,50"));
  const Pattern b = Pattern::soup(200, 50, 0.1, 2);
  const std::vector<std::uint8_t> in_a = matrix_of(a);
  const std::vector<std::uint8_t> in_b = matrix_of(b);
  std::vector<Point> differing;
  for (unsigned i = 0; i < in_a.size(); ++i) {
    if (in_a[i] != in_b[i]) differing.push_back({i % 200, i / 200});
  }
  const Difference difference = diff(a, b, in_a.size());
  std::vector<Point> listed;
  for (const Difference::Cell& cell : difference.first_cells()) listed.push_back(cell.position);
  EXPECT_EQ(listed, differing);
  EXPECT_EQ(difference.count(), differing.size());
  EXPECT_EQ(difference.relation(), Relation::none);
  EXPECT_TRUE(diff(a, Pattern(a.live_cells()).set_rule(Rule("B2/S"))).equal());
  EXPECT_TRUE(diff({}, {}).equal());
}

TEST(Diff, RecognisesEverySymmetryOfPatternsThatSpanThePlane) {
  std::vector<Point> cells = Pattern::soup(70, 9, 0.4).live_cells();
  cells.insert(cells.end(), {{-kMaxCoordinate, 5}, {kMaxCoordinate, -kMaxCoordinate / 2}});
  const Pattern a(cells);
  const auto relation = [&](Point (*move)(Point)) {
    return to_string(diff(a, moved(a, move)).relation());
  };
  EXPECT_EQ(relation([](Point p) { return Point{-p.x, p.y + 3}; }), "flip_left_right");
  EXPECT_EQ(relation([](Point p) { return Point{p.x, -p.y}; }), "flip_top_bottom");
  EXPECT_EQ(relation([](Point p) { return Point{p.y, p.x}; }), "transpose");
  EXPECT_EQ(relation([](Point p) { return Point{-p.y, -p.x}; }), "anti_transpose");
  EXPECT_EQ(relation([](Point p) { return Point{-p.x, -p.y}; }), "half_turn");
  EXPECT_EQ(relation([](Point p) { return Point{-p.y, p.x}; }), "turn_clockwise");
  EXPECT_EQ(relation([](Point p) { return Point{p.y, -p.x}; }), "turn_anticlockwise");
  EXPECT_EQ(relation([](Point p) { return Point{p.x, p.y + 1}; }), "shift");
  EXPECT_EQ(relation([](Point p) { return Point{p.x, p.y == 3 ? 30 : p.y}; }), "none");
}

TEST(Diff, MeasuresShiftsAlsoRoundTheEdges) {
  const Pattern start(glider());
  EXPECT_EQ(diff(reference_future(start, 8), start).shift(), (Point{-2, -2}));

  const Pattern board = soup_on(Topology("T70,20"), 1);
  const auto roll = [](Point p) { return Point{(p.x + 67) % 70, (p.y + 5) % 20}; };
  const Difference rolled = diff(board, moved(board, roll).set_topology(board.topology()));
  EXPECT_EQ(rolled.relation(), Relation::shift);
  EXPECT_EQ(rolled.shift(), (Point{-3, 5}));
}

TEST(Diff, ComparesQuadtreesWithoutExpandingThem) {
  // A block in every 8x8 cells of a square 2^30 wide, which a macrocell file puts at this corner.
  constexpr Point kCorner{-(1 << 29), 1 - (1 << 29)};
  std::stringstream file;
  file << "[M2]\n**$**$\n";
  for (int level = 4; level <= 30; ++level) {
    file << level;
    for (int quarter = 0; quarter < 4; ++quarter) file << ' ' << level - 3;
    file << '\n';
  }
  const Pattern blocks = load(file);
  EXPECT_TRUE(diff(blocks, blocks).equal());

  Universe changed(blocks, Options().set_engine(Engine::hashlife));
  changed.set({1 << 30, 4}, true);  // Outside the first tree.
  changed.set({5, 4}, true);
  changed.set({800, 1}, false);
  changed.set({-8, 9}, false);
  EXPECT_EQ(diff(blocks, changed.snapshot()).report(),
            "4 cells differ: 2 alive only in A, 2 only in B.\n"
            "  (800, 1) is alive only in A\n"
            "  (5, 4) is alive only in B\n"
            "  (1073741824, 4) is alive only in B\n"
            "  (-8, 9) is alive only in A\n");

  const Difference from_one = diff(Pattern(std::vector{kCorner}), blocks, 2);
  EXPECT_EQ(from_one.only_in_a(), 0U);
  EXPECT_EQ(from_one.only_in_b(), (std::uint64_t{1} << 56) - 1);
  EXPECT_EQ(from_one.first_cells().at(1).position, (Point{kCorner.x + 8, kCorner.y}));
}

TEST(Diff, RecognisesInversion) {
  const Pattern board = Pattern::soup(67, 5, 0.3);
  std::vector<std::uint8_t> cells = matrix_of(board);
  for (std::uint8_t& cell : cells) cell ^= 1U;
  const Pattern inverse(ConstCellView(cells.data(), 67, 5));
  EXPECT_EQ(diff(board, inverse).relation(), Relation::inversion);
  EXPECT_EQ(diff(Pattern(board.live_cells()), Pattern(inverse.live_cells())).relation(),
            Relation::inversion);
  cells[100] ^= 1U;
  EXPECT_EQ(diff(board, Pattern(ConstCellView(cells.data(), 67, 5))).relation(), Relation::none);
  EXPECT_EQ(diff({}, Pattern(draw({"OO", "OO"}))).relation(), Relation::none);
}

TEST(PatternEquality, IsOfTheCellsRuleTopologyAndGeneration) {
  const Pattern soup = Pattern::soup(70, 9, 0.5);
  const Pattern listed = Pattern(soup.live_cells()).set_topology(soup.topology());
  EXPECT_TRUE(soup == listed);
  EXPECT_TRUE(Pattern() == Pattern(std::vector<Point>()));
  EXPECT_TRUE(soup != Pattern::soup(70, 9, 0.5, 1));
  EXPECT_TRUE(soup != Pattern(listed).set_rule(Rule("B2/S")));
  EXPECT_TRUE(soup != Pattern(listed).set_topology(Topology(":T70,9")));
  EXPECT_TRUE(soup != Pattern(listed).set_generation(1));
}

}  // namespace
}  // namespace tilelife::test
