// Batches, against the reference on each board alone.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"

namespace tilelife::test {
namespace {

/// Soups, one after another. With `gap`, each row is followed by that many elements of 7.
template <class T>
struct Boards {
  Boards(std::size_t count, Size size, std::uint64_t seed, std::size_t gap = 0)
      : cells(count * size.height * (size.width + gap), 7) {
    const auto row = static_cast<std::ptrdiff_t>((size.width + gap) * sizeof(T));
    view = {CellView(cells.data(), size.width, size.height, sizeof(T), row), count,
            row * static_cast<std::ptrdiff_t>(size.height)};
    Pattern::soup(size.width, size.height * count, 0.4, seed)
        .read({}, CellView(cells.data(), size.width, size.height * count, sizeof(T), row));
  }

  [[nodiscard]] Pattern board(std::size_t i, Boundary boundary, const Rule& rule = {}) const {
    const CellView& first = view.first;
    return Pattern(ConstCellView(cells.data() + i * cells.size() / view.count, first.width(),
                                 first.height(), first.x_stride(), first.y_stride()))
        .set_topology({boundary, first.width(), first.height()})
        .set_rule(rule);
  }

  std::vector<T> cells;
  BatchView view;
};

Size any_board_size(std::mt19937_64& random) {
  const std::vector<std::uint64_t> widths{1, 2, 3, 6, 7, 8, 20, 32, 33, 70};
  const std::vector<std::uint64_t> heights{1, 2, 3, 5, 8, 35};
  return {widths[random() % widths.size()], heights[random() % heights.size()]};
}

TEST(StepBatch, AnySizeRuleAndLayoutMatchesTheReference) {
  std::mt19937_64 random(1);
  const std::vector<std::string> isas = available_isas();
  const std::vector<Rule> rules{Rule(), Rule("B36/S23"), Rule("B013/S012"), random_map(1)};
  for (std::size_t trial = 0; trial < 60; ++trial) {
    const Size size = any_board_size(random);
    const std::size_t count = 1 + random() % 140;
    const std::uint64_t generations = random() % 4;
    const Boundary boundary = random() % 2 == 0 ? Boundary::dead : Boundary::torus;
    const Rule& rule = rules[random() % rules.size()];
    Options options = random() % 4 == 0 ? without_shortcuts() : Options();
    options.set_isa(isas[trial % isas.size()]);
    const Boards<std::uint8_t> in(count, size, trial, random() % 2);
    const Boards<float> out(count, size, 0, random() % 2);
    const Boards<std::uint8_t> same(count, size, trial);
    step_batch(in.view, out.view, generations, rule, boundary, options);
    step_batch(same.view, same.view, generations, rule, boundary, options);
    for (std::size_t i = 0; i < count; ++i) {
      const auto expected = matrix_of(reference_future(in.board(i, boundary, rule), generations));
      ASSERT_EQ(matrix_of(out.board(i, boundary)), expected) << trial << ' ' << i;
      ASSERT_EQ(matrix_of(same.board(i, boundary)), expected) << trial << ' ' << i;
    }
    EXPECT_EQ(static_cast<std::size_t>(std::ranges::count(out.cells, 7)),
              out.cells.size() - count * size.width * size.height);
  }
}

TEST(Batch, EachBoardHasItsOwnRuleAndNoise) {
  std::mt19937_64 random(2);
  const std::vector<std::string> isas = available_isas();
  for (std::size_t trial = 0; trial < 24; ++trial) {
    const Size size = any_board_size(random);
    const std::size_t count = 2 + random() % 80;
    const Boundary boundary = random() % 2 == 0 ? Boundary::dead : Boundary::torus;
    const Perturbation perturbation = trial < 4 ? Perturbation() : any_perturbation(random, size);
    std::vector<Rule> rules(count);
    std::vector<std::uint64_t> seeds(random() % 2 == 0 ? count : 0);
    if (trial % 3 != 2) {
      for (Rule& rule : rules) rule = rule_from_bits(static_cast<unsigned>(random() % (1U << 18)));
    }
    for (std::uint64_t& seed : seeds) seed = random();

    const Boards<std::uint8_t> start(count, size, trial);
    Batch batch(count, size, {}, boundary, Options().set_isa(isas[trial % isas.size()]));
    batch.set_rules(rules);
    batch.set_perturbation(perturbation, seeds);
    batch.set_generation(5);
    // In two parts, of which the second must leave the first alone.
    const std::size_t cut = 1 + random() % (count - 1);
    batch.write(0, {start.view.first, cut, start.view.stride});
    batch.write(
        cut, {ConstCellView(&start.cells[cut * size.width * size.height], size.width, size.height),
              count - cut, start.view.stride});
    const std::vector<std::uint64_t> table = batch.record(3, 2);
    ASSERT_EQ(table.size(), 2 * count);
    EXPECT_EQ(batch.generation(), 8U);
    const Boards<std::int16_t> end(count, size, 0, 1);
    batch.read(0, end.view);

    for (std::size_t i = 0; i < count; ++i) {
      Universe alone(start.board(i, boundary, rules[i]).set_generation(5),
                     Options().set_engine(Engine::reference));
      alone.set_perturbation(Perturbation(perturbation)
                                 .set_noise_seed(seeds.empty()
                                                     ? seed_of_board(perturbation.noise_seed(), i)
                                                     : seeds[i]));
      ASSERT_EQ(table[i], alone.population()) << trial << ' ' << i;
      alone.step(2);
      ASSERT_EQ(table[count + i], alone.population()) << trial << ' ' << i;
      alone.step();
      ASSERT_EQ(matrix_of(end.board(i, boundary)), matrix_of(alone.snapshot()))
          << trial << ' ' << i;
    }
  }
}

TEST(Batch, BoardsAreFlippedComparedAndCopiedWithTheirOwnNoise) {
  std::mt19937_64 random(1);
  const std::vector<std::string> isas = available_isas();
  for (std::size_t trial = 0; trial < 30; ++trial) {
    const Size size = any_board_size(random);
    const std::size_t count = 1 + random() % (trial % 10 == 0 ? 700 : 70);
    Boards<std::uint8_t> boards(count, size, trial);
    const Boards<int> targets(trial % 2 == 0 ? 1 : count, size, trial + 100);
    std::vector<Perturbation> each(count);
    std::vector<Universe> alone;
    for (std::size_t i = 0; i < count; ++i) {
      if (random() % 4 != 0) each[i] = any_perturbation(random, size);
      const Perturbation seeded =
          Perturbation(each[i]).set_noise_seed(seed_of_board(each[i].noise_seed(), i));
      alone.emplace_back(boards.board(i, Boundary::torus).set_perturbation(seeded),
                         Options().set_engine(Engine::reference));
    }
    Batch original(count, size, {}, Boundary::torus, Options().set_isa(isas[trial % isas.size()]));
    original.write(0, boards.view);
    original.set_perturbations(each);
    original.step(2);

    std::array<std::vector<std::int64_t>, 3> flips;
    for (Universe& life : alone) life.step(2);
    for (std::size_t i = 0; i < 2 * count; ++i) {
      const Point cell{std::int64_t(random() % size.width), std::int64_t(random() % size.height)};
      Universe& life = alone[flips[0].emplace_back(random() % count)];
      life.set(cell, !life.get(cell));
      flips[1].push_back(cell.x);
      flips[2].push_back(cell.y);
    }
    original.flip(flips[0].data(), flips[1].data(), flips[2].data(), 2 * count);
    Batch batch = original.copy();
    original.step(5);
    batch.step(3);

    const std::vector<std::uint64_t> distances = batch.distance(targets.view);
    batch.read(0, boards.view);
    for (std::size_t i = 0; i < count; ++i) {
      alone[i].step(3);
      ASSERT_TRUE(same_cells(alone[i].snapshot(), boards.board(i, Boundary::torus)))
          << trial << ' ' << i;
      ASSERT_EQ(distances[i],
                alone[i].distance(targets.board(i % targets.view.count, Boundary::torus)));
      ASSERT_TRUE(batch.perturbation(i) == alone[i].perturbation());
    }
  }
}

TEST(Batch, NeighbouringSeedsShareNoBoard) {
  std::set<std::uint64_t> seeds;
  Batch batch(100, {4, 4});
  for (const std::uint64_t seed : {0, 1, 2}) {
    batch.set_perturbation(Perturbation().set_flip_probability(0.5).set_noise_seed(seed));
    for (std::size_t i = 0; i < batch.count(); ++i)
      seeds.insert(batch.perturbation(i).noise_seed());
  }
  EXPECT_EQ(seeds.size(), 300U);
}

TEST(Batch, BadRequestsAreRefusedUntouched) {
  const Boards<std::uint8_t> boards(20, {4, 4}, 1);
  const std::vector<std::uint8_t> before = boards.cells;
  const CellView first = boards.view.first;
  const auto refuses = [](std::string_view cause, const std::function<void()>& action) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, cause, action));
  };
  refuses("the output is 19 of", [&] { step_batch(boards.view, {first, 19, 16}); });
  refuses("overlap", [&] { step_batch(boards.view, {first, 20, 8}); });
  refuses("each other's memory", [&] { step_batch({first, 10, 16}, {first, 10, 32}); });
  EXPECT_EQ(boards.cells, before);

  Batch batch(20, {4, 4});
  refuses("not within the batch of 20", [&] { batch.write(1, boards.view); });
  refuses("are 4x4", [&] { batch.read(0, Boards<int>(1, {4, 5}, 0).view); });
  refuses("there are 1 rules", [&] { batch.set_rules({Rule()}); });
  refuses("there are 2 noise seeds", [&] { batch.set_perturbation({}, {1, 2}); });
  refuses("there are 1 perturbations", [&] { batch.set_perturbations({Perturbation()}); });
  refuses("there are 2 targets", [&] { (void)batch.distance({first, 2, 16}); });
  refuses("no board 20", [&] { (void)batch.rule(20); });
  const std::array<std::int64_t, 2> good{0, 3};
  const std::array<std::int64_t, 2> bad{0, -1};
  refuses("of board -1", [&] { batch.flip(bad.data(), good.data(), good.data(), 2); });
  refuses("no cell (3, -1)", [&] { batch.flip(good.data(), good.data(), bad.data(), 2); });
  EXPECT_EQ(batch.populations(), std::vector<std::uint64_t>(20));
  std::vector<Rule> rules(20);
  rules[3] = Rule("B2-a/S12");
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "board 3 has", [&] { batch.set_rules(rules); }));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "a batch", [] {
    Batch(~std::size_t{0}, {~std::uint64_t{0}, ~std::uint64_t{0}});
  }));
  const std::atomic<bool> stop = true;
  EXPECT_EQ(batch.step(5, &stop), 0U);
}

}  // namespace
}  // namespace tilelife::test
