// Counting for each cell over time, and arrays that lie by columns, against plain loops.

#include <gtest/gtest.h>

#include <atomic>
#include <random>

#include "support/boards.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

template <class T>
void expect_accumulation(const Pattern& start, std::uint64_t generations, const Options& options) {
  const std::size_t width = start.topology().width();
  const std::size_t height = start.topology().height();
  std::vector<T> expected_alive(width * height, 3);
  std::vector<T> expected_flips(width * height, 5);  // By columns.
  Universe reference(start, Options().set_engine(Engine::reference));
  for (std::vector<std::uint8_t> before = matrix_of(reference.snapshot());
       reference.generation() < generations;) {
    reference.step();
    const std::vector<std::uint8_t> now = matrix_of(reference.snapshot());
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (now[i] != 0) ++expected_alive[i];
      if (now[i] != before[i]) ++expected_flips[i % width * height + i / width];
    }
    before = now;
  }

  std::vector<T> alive(width * height, 3);
  std::vector<T> flips(width * height, 5);
  Universe life(start, options);
  const CellView by_columns(flips.data(), width, height,
                            static_cast<std::ptrdiff_t>(height * sizeof(T)), sizeof(T));
  EXPECT_EQ(life.accumulate(generations, CellView(alive.data(), width, height), by_columns),
            generations);
  EXPECT_EQ(alive, expected_alive) << describe(start, generations, options);
  EXPECT_EQ(flips, expected_flips) << describe(start, generations, options);
  EXPECT_EQ(life.digest(), reference.digest());
}

TEST(Accumulating, CountsEveryChangeOfState) {
  std::mt19937_64 random(2);
  for (const Rule& rule : {diagrams::brain(), diagrams::lopsided(17), diagrams::forest()}) {
    const Pattern start = diagrams::random_board({Boundary::torus, 71, 23}, rule, random);
    for (const Engine engine : {Engine::packed, Engine::bytes})
      expect_accumulation<std::int16_t>(start, 11, Options().set_engine(engine));
  }
}

TEST(Accumulating, CountsEachCellsLifeAndChangesOnEveryEngine) {
  std::mt19937_64 random(1);
  const std::vector<std::string> isas = available_isas();
  std::size_t round = 0;
  for (const std::uint64_t generations : {0, 1, 2, 3, 7, 64, 100, 127, 128, 129, 300, 4400}) {
    for (const Engine engine : {Engine::automatic, Engine::packed, Engine::bytes, Engine::sparse}) {
      const Size size{1 + random() % 90, 1 + random() % (generations > 300 ? 8 : 30)};
      Pattern start = soup_on({Boundary::torus, size.width, size.height}, ++round);
      if (engine != Engine::sparse && round % 3 == 0)
        start.set_perturbation(any_perturbation(random, size));
      const Options options = Options()
                                  .set_engine(engine)
                                  .set_isa(isas[round % isas.size()])
                                  .set_in_place(engine == Engine::packed && round % 8 == 2);
      round % 5 < 2 ? expect_accumulation<double>(start, generations, options)
                    : expect_accumulation<std::int16_t>(start, generations, options);
    }
  }
}

TEST(Accumulating, RefusesWhatCannotHoldTheCountsAndChangesNothing) {
  Universe life(soup_on({Boundary::torus, 8, 6}, 1));
  std::vector<std::int8_t> counts(48);
  counts[47] = 100;
  const std::vector<std::int8_t> before = counts;
  const CellView view(counts.data(), 8, 6);
  const auto refuses = [&](std::string_view cause, std::uint64_t generations, CellView occupancy,
                           std::optional<CellView> flips = {}) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause,
                           [&] { life.accumulate(generations, occupancy, flips); }));
  };
  refuses("use a wider type", 28, view);
  refuses("use a wider type", 1, CellView::bits(counts.data(), 8, 6));
  refuses("occupancy is 6x8", 1, CellView(counts.data(), 6, 8));
  refuses("overlap", 1, view, view);
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "bounded board",
                         [&] { Universe(Pattern(glider())).accumulate(1, view); }));
  const std::atomic<bool> stop = true;
  EXPECT_EQ(life.accumulate(27, view, {}, &stop), 0U);
  EXPECT_EQ(life.generation(), 0U);
  EXPECT_EQ(counts, before);
}

template <class T>
void expect_copies_of_elements(std::mt19937_64& random, const std::string& isa, bool by_columns) {
  const std::size_t width = 1 + random() % (random() % 2 == 0 ? 70 : 600);
  const std::size_t height = 1 + random() % (width > 70 ? 70 : 600);
  std::vector<T> elements(width * height);
  std::vector<Point> live;
  const auto index = [&](std::size_t x, std::size_t y) {
    return by_columns ? x * height + y : y * width + x;
  };
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (random() % 3 != 0) continue;
    elements[index(i % width, i / width)] = 1;
    live.push_back({std::int64_t(i % width), std::int64_t(i / width)});
  }
  const auto view_of = [&](std::vector<T>& cells) {
    return CellView(cells.data(), width, height, std::ptrdiff_t(index(1, 0) * sizeof(T)),
                    std::ptrdiff_t(index(0, 1) * sizeof(T)));
  };
  Universe life(Pattern().set_topology({Boundary::dead, width + 3, height + 2}),
                Options().set_engine(Engine::packed).set_isa(isa));
  life.write({}, view_of(elements));
  EXPECT_EQ(life.live_cells(), live);
  EXPECT_EQ(Pattern(view_of(elements)).live_cells(), live);
  std::vector<T> from_universe(elements.size(), 9);
  std::vector<T> from_pattern = from_universe;
  life.read({}, view_of(from_universe));
  Pattern(live).read({}, view_of(from_pattern));
  EXPECT_EQ(from_universe, elements);
  EXPECT_EQ(from_pattern, elements);
}

TEST(Coupling, ArraysOfEveryTypeAreCopiedByRowsAndByColumns) {
  std::mt19937_64 random(1);
  for (const std::string& isa : available_isas()) {
    for (int round = 0; round < 6; ++round) {
      expect_copies_of_elements<std::uint8_t>(random, isa, round % 2 == 0);
      expect_copies_of_elements<std::int16_t>(random, isa, round % 2 == 0);
      expect_copies_of_elements<float>(random, isa, round % 2 == 0);
      expect_copies_of_elements<std::int64_t>(random, isa, round % 2 == 0);
    }
  }
}

TEST(Coupling, BlocksAndNeighboursMatchPlainLoopsWithEveryInstructionSet) {
  constexpr std::size_t kWidth = 1203;
  constexpr std::size_t kHeight = 141;
  const Pattern start =
      Pattern::soup(kWidth, kHeight, 0.9).set_topology({Boundary::torus, kWidth, kHeight});
  const std::vector<std::uint8_t> cells = matrix_of(start);
  const auto sum = [&](std::size_t left, std::size_t top, std::size_t side) {
    int total = 0;
    for (std::size_t i = 0; i < side * side; ++i) {
      total += cells[(top + i / side) % kHeight * kWidth + (left + i % side) % kWidth];
    }
    return total;
  };
  for (const std::size_t side : {0, 1, 2, 3, 4, 5, 7, 8, 11, 15, 16, 17, 64, 65}) {
    // Side 0 stands for the neighbours.
    const std::size_t across = kWidth / std::max<std::size_t>(side, 1);
    std::vector<int> expected(across * (kHeight / std::max<std::size_t>(side, 1)));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i] = side != 0
                        ? sum(i % across * side, i / across * side, side)
                        : sum(i % kWidth + kWidth - 1, i / kWidth + kHeight - 1, 3) - cells[i];
    }
    for (const std::string& isa : available_isas()) {
      const Universe life(start, Options().set_engine(Engine::packed).set_isa(isa));
      std::vector<int> counts(expected.size(), -1);
      const CellView out(counts.data(), across, counts.size() / across);
      side != 0 ? life.count_blocks({}, side, out) : life.count_neighbours({}, out);
      ASSERT_EQ(counts, expected) << isa << ", side " << side;
    }
  }
}

}  // namespace
}  // namespace tilelife::test
