// Noise and fixed cells on their way through snapshots, files and pickles.

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <string>

#include "io/pickle.hpp"
#include "io/strings.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/perturbations.hpp"
#include "support/temp_dir.hpp"
#include "tilelife/batch.hpp"
#include "tilelife/checkpoint.hpp"
#include "tilelife/step.hpp"

namespace tilelife::test {
namespace {

constexpr std::array kFormatsWithNoise{Format::rle, Format::mc, Format::life105, Format::pbm,
                                       Format::pgm};

Perturbation some_noise() {
  return Perturbation().set_birth_probability(0.1 + 0.2).set_flip_probability(1e-2).set_noise_seed(
      ~0ULL);
}

Pattern future_of(const Pattern& start, std::uint64_t generations) {
  Universe life(start);
  life.step(generations);
  return life.snapshot();
}

TEST(Noise, TravelsThroughSnapshotsAndFiles) {
  for (const char* const rule : {"B36/S23", "B01/S1"}) {
    const Pattern start = soup_on(Topology(":T70,9"), 1, Rule(rule));
    const Pattern halfway = perturbed_future(start, some_noise(), 5);
    const Pattern end = perturbed_future(start, some_noise(), 12);
    EXPECT_EQ(future_of(halfway, 7), end);
    EXPECT_NE(halfway, Pattern(halfway).set_perturbation({}));
    EXPECT_EQ(future_of(detail::deserialize(detail::serialize(halfway)), 7), end);
    const auto no_warnings =
        FileOptions().set_warning_handler([](const auto& text) { ADD_FAILURE() << text; });
    for (const Format format : kFormatsWithNoise) {
      EXPECT_EQ(future_of(load_string(save_string(halfway, format, no_warnings)), 7), end)
          << to_string(format);
    }
    const TempDir dir;
    Checkpoint(dir / "a", Pattern(start).set_perturbation(some_noise())).save(halfway);
    EXPECT_EQ(future_of(load(dir / "a"), 7), end);
  }
}

TEST(Noise, IsNamedWhereAFormatLosesIt) {
  std::string warning;
  save_string(Pattern::soup(4, 4, 0.5).set_perturbation(some_noise()), Format::csv,
              FileOptions().set_warning_handler([&](const auto& text) { warning = text; }));
  EXPECT_EQ(warning, "the format csv does not keep the noise; rle would");
}

TEST(Noise, IsReadFromACommentThatWasEditedOrRefused) {
  const std::string cells = "x = 1, y = 1, rule = B2/S:T4,4\no!\n";
  const std::string comment = "#C tilelife-perturbation version=1 update=0.5";
  EXPECT_EQ(load_string("Wow!\n#c  TILELIFE-PERTURBATION\tUPDATE=0.5 \r\n" + cells).perturbation(),
            Perturbation().set_update_probability(0.5));
  EXPECT_TRUE(load_string(cells + comment + '\n' + cells).perturbation().empty());
  const auto refuses = [](const std::string& text, const char* cause,
                          ErrorKind kind = ErrorKind::bad_input) {
    EXPECT_TRUE(fails_with(kind, cause, [&] { (void)load_string(text); }));
  };
  refuses(comment + " flop=1\n" + cells, "unknown field 'flop'");
  refuses(comment + " flip=0,1\n" + cells, "no number");
  refuses(comment + " flip=2\n" + cells, "from 0 to 1");
  refuses(comment + " version=2\n" + cells, "later release", ErrorKind::unsupported);
  refuses("P1\n" + comment + " rule=B3/S23:T4,4\n1 1\n0\n", "the board is 1x1");
}

TEST(FixedCells, AreAskedForBeforeTheirFileIsStepped) {
  const Pattern start = soup_on(Topology(":T70,9"), 1);
  const Pattern walls(std::vector<Point>{{3, 3}, {4, 3}});
  const Pattern lamps(std::vector<Point>{{65, 8}});
  const Perturbation both = Perturbation().set_keep_dead(walls).set_keep_alive(lamps);
  const Pattern halfway = perturbed_future(start, both, 5);
  const Pattern end = perturbed_future(start, both, 12);
  EXPECT_EQ(future_of(halfway, 7), end);
  EXPECT_EQ(future_of(detail::deserialize(detail::serialize(halfway)), 7), end);
  for (const Format format : kFormatsWithNoise) {
    // Converting the file must not free the cells.
    Universe life(load_string(save_string(load_string(save_string(halfway, format)), Format::rle)));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "keep-dead and keep-alive", [&] { life.step(); }));
    EXPECT_THROW(Universe(detail::deserialize(detail::serialize(life.snapshot()))).step(), Error);
    life.set_perturbation(life.perturbation().set_keep_dead(walls));
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "the keep-alive mask", [&] { life.step(); }));
    life.set_perturbation(life.perturbation().set_keep_alive(lamps));
    life.step(7);
    EXPECT_EQ(life.snapshot(), end) << to_string(format);
  }
}

TEST(FixedCells, MoveWithTheCellsAndSurviveAnotherRule) {
  const Perturbation lamp = Perturbation().set_keep_alive(Pattern(std::vector<Point>{{0, 1}}));
  Universe life(Pattern::soup(2, 2, 0).set_perturbation(lamp).centre_on(Topology(":P6,6")));
  life.set_rule(Rule("B/S"));
  life.set_generation(10);
  life.step();
  EXPECT_EQ(life.live_cells(), (std::vector<Point>{{2, 3}}));
  EXPECT_EQ(life.rule(), Rule("B/S"));
  EXPECT_EQ(life.generation(), 11U);
}

TEST(FixedCells, ArePlacedByOneRuleInEveryInterface) {
  constexpr std::size_t kWidth = 7;
  constexpr std::size_t kHeight = 5;
  const std::vector<std::pair<std::string, Point>> masks{
      {".......\n.......\n.......\n.......\n......#\n", {6, 4}},
      {"#..\n...\n...\n", {2, 1}},
      {"x = 1, y = 1\no!", {3, 2}},
      {"#CXRLE Pos=5,1\nx = 1, y = 1\no!", {5, 1}},
      {"#Life 1.06\n1 4\n", {1, 4}}};
  for (const auto& [text, cell] : masks) {
    SCOPED_TRACE(text);
    const Pattern mask = detail::deserialize(detail::serialize(load_string(text)));
    const Perturbation lamp = Perturbation().set_keep_alive(mask);
    EXPECT_EQ(perturbed_future(Pattern::soup(kWidth, kHeight, 0), lamp, 1).live_cells(),
              std::vector{cell});

    std::array<std::uint8_t, kWidth * kHeight> cells{};
    const CellView view(cells.data(), kWidth, kHeight);
    Stepper stepper;
    stepper.set_perturbation(lamp);
    stepper.step(view, view);
    EXPECT_EQ(Pattern(view).live_cells(), std::vector{cell});

    cells = {};
    Batch batch(1, {kWidth, kHeight});
    batch.set_perturbation(lamp);
    batch.step();
    batch.read(0, {view, 1});
    EXPECT_EQ(Pattern(view).live_cells(), std::vector{cell});
  }
}

TEST(Soups, TooLargeToVisitAreRefused) {
  const Pattern soup = Pattern::soup(1 << 30, 1 << 30, 0.4);
  const auto refuses = [](const std::function<void()>& action) {
    return fails_with(ErrorKind::limit, "the soup", action);
  };
  float density = 0;
  EXPECT_TRUE(refuses([&] { (void)soup.population(); }));
  EXPECT_TRUE(refuses([&] { (void)soup.bounds(); }));
  EXPECT_TRUE(refuses([&] { (void)soup.digest(); }));
  EXPECT_TRUE(refuses([&] { (void)soup.live_cells(); }));
  EXPECT_TRUE(refuses([&] { soup.densities({}, 30, CellView(&density, 1, 1)); }));
  EXPECT_TRUE(refuses([&] { Pattern(soup).set_topology(Topology(":T8,8")); }));
  EXPECT_TRUE(refuses([&] { (void)detail::serialize(soup); }));
  for (const Format format : {Format::rle, Format::mc, Format::life106, Format::pbm}) {
    EXPECT_TRUE(refuses([&] { save_string(soup, format); }));
  }
  soup.densities({}, 7, CellView(&density, 1, 1));
  EXPECT_NEAR(density, 0.4, 0.03);
}

TEST(Soups, CanBeAbandonedWhileTheyAreBuilt) {
  struct Abandoned {};
  const Pattern soup = Pattern::soup(8192, 4096, 0.5);
  for (const Engine engine :
       {Engine::automatic, Engine::packed, Engine::bytes, Engine::sparse, Engine::reference}) {
    EXPECT_THROW(
        Universe(soup, Options().set_engine(engine).set_threads(1), [] { throw Abandoned(); }),
        Abandoned)
        << to_string(engine);
  }
  int calls = 0;
  EXPECT_EQ(Universe(soup, Options().set_threads(1), [&] { ++calls; }).digest(), soup.digest());
  EXPECT_GT(calls, 0);
}

}  // namespace
}  // namespace tilelife::test
