// Rules that are made from functions.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>

#include "base/split_mix.hpp"
#include "rule/diagram/diagram.hpp"
#include "support/errors.hpp"

namespace tilelife::test {
namespace {

using Cell = Rule::Cell;
using detail::Question;

/// A real neighbourhood, which answers as a Cell does.
struct RealCell {
  [[nodiscard]] unsigned state() const { return at(0, 0); }
  [[nodiscard]] unsigned at(int dx, int dy) const { return cells[dy + 2][dx + 2]; }
  [[nodiscard]] unsigned count(const std::vector<std::int64_t>& states) const {
    unsigned total = 0;
    for (int i = 0; i < 25; ++i) {
      if (i != 12 && sees(i % 5 - 2, i / 5 - 2)) {
        total += std::ranges::count(states, cells[i / 5][i % 5]) != 0 ? 1 : 0;
      }
    }
    return total;
  }
  [[nodiscard]] bool x_odd() const { return (parities & 1) != 0; }
  [[nodiscard]] bool y_odd() const { return (parities & 2) != 0; }
  [[nodiscard]] bool generation_odd() const { return (parities & 4) != 0; }

  [[nodiscard]] bool sees(int dx, int dy) const {
    const int r = shape.radius;
    if (std::max(std::abs(dx), std::abs(dy)) > r) return false;
    switch (shape.neighbourhood) {
      case Neighbourhood::von_neumann: return std::abs(dx) + std::abs(dy) <= r;
      case Neighbourhood::hexagonal: return std::abs(dx - dy) <= r;
      case Neighbourhood::circular: return std::hypot(dx, dy) < r + 0.5;
      default: return true;
    }
  }

  /// `chance` is the cell's random number, and every field is 0.25 here.
  [[nodiscard]] unsigned next_under(const Rule& rule, double chance = 0) const {
    if (rule.is_table()) {
      unsigned bits = 0;
      for (int i = 0; i < 9; ++i) bits = 2 * bits + at(i % 3 - 1, i / 3 - 1);
      return rule.next_state(bits) ? 1 : 0;
    }
    return detail::diagram_of(rule)->next_state([&](const Question& question) -> unsigned {
      const std::vector<unsigned> states = question.states.list();
      const auto& [constant, fields] = question.threshold;
      switch (question.kind) {
        case Question::Kind::cell: return at(question.dx, question.dy);
        case Question::Kind::count: return count({states.begin(), states.end()});
        case Question::Kind::x_odd: return x_odd();
        case Question::Kind::y_odd: return y_odd();
        case Question::Kind::generation_odd: return generation_odd();
        default:
          return chance < std::ldexp(static_cast<double>(constant), -60) +
                              0.25 * static_cast<double>(fields.size());
      }
    });
  }

  detail::RuleShape shape;
  std::array<std::array<unsigned, 5>, 5> cells{};
  std::uint64_t parities = 0;
};

/// Each question depends on the seed and on the answers so far, and so does the result.
template <class AnyCell>
unsigned wander(const AnyCell& cell, const RealCell& frame, std::uint64_t seed) {
  const unsigned states = frame.shape.states;
  for (int asked = 0; asked < 3; ++asked) {
    const auto draw = [&](std::uint64_t i, std::uint64_t end) {
      return static_cast<int>(detail::split_mix(seed, i) % end);
    };
    const int dx = draw(0, 5) - 2;
    const int dy = draw(1, 3) - 1;
    unsigned answer = 0;
    switch (draw(2, 9)) {
      case 0: answer = cell.x_odd() != cell.y_odd() || cell.generation_odd(); break;
      case 1: answer = cell.state(); break;
      case 2:
      case 3:
      case 4: answer = frame.sees(dx, dy) ? cell.at(dx, dy) : cell.at(0, dy); break;
      default: answer = cell.count(std::vector<std::int64_t>{draw(3, states), draw(4, states)});
    }
    seed = detail::split_mix(seed, 8 + answer);
  }
  return static_cast<unsigned>(seed % states);
}

TEST(RuleFunction, TheRuleGivesWhatTheFunctionGives) {
  std::mt19937_64 random(1);
  for (unsigned seed = 0; seed < 96; ++seed) {
    RealCell real{{2 + seed / 8 % 4, static_cast<Neighbourhood>(seed % 4),
                   static_cast<int>(1 + seed / 4 % 2)}};
    const Rule rule([&](const Cell& cell) { return wander(cell, real, seed); }, real.shape.states,
                    real.shape.neighbourhood, real.shape.radius);
    const Rule back(to_string(rule));
    EXPECT_EQ(back, rule);
    for (int trial = 0; trial < 400; ++trial) {
      const auto usual = random() % real.shape.states;  // So that extreme counts come up.
      for (int i = 0; i < 25; ++i) {
        real.cells[i / 5][i % 5] =
            static_cast<unsigned>(random() % 8 < trial % 8U ? usual : random() % real.shape.states);
      }
      real.parities = random();
      ASSERT_EQ(real.next_under(rule), wander(real, real, seed)) << seed;
    }
  }
}

TEST(RuleFunction, StatesTakeTheirSharesInOrderAndTheRestKeepsTheState) {
  const Rule rule(
      [](const Cell& cell) -> Rule::Next {
        return {{3, 0.1}, {0, 0.2}, {4, 0.0}, {2, cell.field("food")}};
      },
      5);
  EXPECT_TRUE(rule.has_chance());
  EXPECT_EQ(rule.fields(), std::vector<std::string>{"food"});
  RealCell real{{5}};
  real.cells[2][2] = 1;
  for (const auto& [chance, state] : {std::pair{0.0, 0},
                                      {0.199, 0},
                                      {0.201, 2},
                                      {0.449, 2},
                                      {0.451, 3},
                                      {0.549, 3},
                                      {0.551, 1}}) {
    EXPECT_EQ(real.next_under(rule, chance), state) << chance;
  }
  EXPECT_FALSE(Rule(
                   [](const Cell&) -> Rule::Next {
                     return {{1, 0.0}, {2, 1.0}};
                   },
                   3)
                   .has_chance());
}

TEST(RuleFunction, OneThatEqualsAKnownRuleIsThatRule) {
  EXPECT_EQ(
      Rule([](const Cell& c) { return c.count(0) == 5 || (c.state() && c.count(1) == 2); }, 2),
      Rule());
  EXPECT_EQ(Rule([](const Cell& c) { return c.count(1) % 2; }, 2, Neighbourhood::hexagonal),
            Rule("B135/S135H"));
  EXPECT_EQ(Rule([](const Cell& c) { return c.at(0, -1); }, 2), Rule("MAPAAD//w"));
  const auto brain = [](const Cell& cell) {
    const unsigned others = cell.count(0, 2);
    if (cell.state() == 0) return others == 6 ? 1U : 0U;
    return (cell.state() + 1) % 3;
  };
  EXPECT_EQ(to_string(Rule(brain, 3)), "/2/3");
  const auto bosco = [](const Cell& cell) {
    const unsigned around = cell.count(1);
    const unsigned all = around + cell.state();
    return all >= 34 && all <= (cell.state() == 1 ? 58 : 45);
  };
  EXPECT_EQ(Rule(bosco, 2, Neighbourhood::moore, 5), Rule("5,34,45,34,58"));
  EXPECT_EQ(Rule(bosco, 2, Neighbourhood::moore, 5).name(), "R5,C0,M1,S34..58,B34..45,NM");
}

TEST(RuleFunction, MayCountOverTheLargestRadius) {
  const auto majority = [](const Cell& cell) { return cell.state() + cell.count(1) > 250'500; };
  EXPECT_EQ(Rule(majority, 2, Neighbourhood::von_neumann, 500),
            Rule("R500,C0,M1,S250501..501001,B250501..501001,NN"));
}

TEST(RuleFunction, IsNeverAskedAboutCellsThatCannotExist) {
  const auto strict = [](const Cell& cell) {
    const unsigned north = cell.at(0, -1);
    const unsigned ones = cell.count(1);
    const unsigned low = cell.count(0, 1);
    const unsigned twos = cell.count(2);
    if (ones > low || low + twos != 4 || (north == 2 && twos == 0) ||
        (cell.at(1, 0) == 1 && ones == 0)) {
      throw std::logic_error("impossible");
    }
    return twos % 3;
  };
  EXPECT_EQ(Rule(strict, 3, Neighbourhood::von_neumann).states(), 3);
}

TEST(RuleFunction, AnErrorShowsTheNeighbourhood) {
  const auto refuses = [](const char* cause, const Rule::Function& bad) {
    const auto make = [&] {
      Rule([&](const Cell& c) { return c.state() == 1 && c.count(2) == 3 ? bad(c) : 0; }, 3,
           Neighbourhood::von_neumann);
    };
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, make));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "state = 1, count(2) = 3", make));
  };
  refuses("failed with \"oops\"", [](const Cell&) -> int { throw std::runtime_error("oops"); });
  refuses(".   2   .\n      2   1   2\n      .   0   .", [](const Cell&) { return 3; });
  refuses("returns the state -1", [](const Cell&) { return -1; });
  refuses("counts the state 3", [](const Cell& c) { return c.count(3); });
  refuses("cell (1, 1)", [](const Cell& c) { return c.at(1, 1); });
  refuses("add up to 1.25", [](const Cell&) -> Rule::Next { return {{0, 0.5}, {2, 0.75}}; });
  refuses("state 2 twice", [](const Cell&) -> Rule::Next { return {{2, 0.5}, {2, 0.25}}; });
  refuses("probability -0.5", [](const Cell&) -> Rule::Next { return {{2, -0.5}}; });
  refuses("probability nan", [](const Cell&) -> Rule::Next { return {{2, std::nan("")}}; });
  refuses("field's name", [](const Cell& c) -> Rule::Next { return {{2, c.field("a b")}}; });
  int calls = 0;
  refuses("does not always do the same", [&](const Cell&) { return ++calls % 50 == 0; });
  refuses("does not always do the same",
          [&](const Cell& c) { return ++calls % 3 == 0 ? c.x_odd() : c.y_odd(); });
  refuses("cell (5, 0)", [](const Cell& c) {
    try {
      return c.at(5, 0);
    } catch (const Error&) {
      return 0U;
    }
  });
}

TEST(RuleFunction, ItsOwnExceptionIsNested) {
  try {
    (void)Rule([](const Cell&) -> int { throw std::range_error("mine"); }, 2);
    FAIL();
  } catch (const Error& error) {
    EXPECT_THROW(std::rethrow_if_nested(error), std::range_error);
  }
}

TEST(RuleFunction, HasLimits) {
  const auto sum_of_row = [](const Cell& c) {
    return (c.at(-1, 0) + c.state() + c.at(1, 0)) % 256;
  };
  EXPECT_TRUE(fails_with(ErrorKind::limit, "cases apart", [&] { Rule(sum_of_row, 256); }));
  const auto first_live = [](const Cell& cell) {
    for (int dx = -40; dx <= 40; ++dx) {
      if (cell.at(dx, 0) != 0) return 1;
    }
    return 0;
  };
  EXPECT_TRUE(fails_with(ErrorKind::limit, "more than 64 different questions",
                         [&] { Rule(first_live, 2, Neighbourhood::moore, 40); }));
  for (const unsigned states : {0U, 1U, 257U}) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "2 to 256", [&] { Rule(first_live, states); }));
  }
  for (const unsigned radius : {0U, 501U, std::numeric_limits<unsigned>::max()}) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "1 to 500",
                           [&] { Rule(first_live, 2, Neighbourhood::moore, radius); }));
  }
}

}  // namespace
}  // namespace tilelife::test
