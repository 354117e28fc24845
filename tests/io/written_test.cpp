// The files in tests/data/written, which every later release must open whole.

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "io/formats.hpp"
#include "io/pickle.hpp"
#include "io/strings.hpp"
#include "support/perturbations.hpp"
#include "support/temp_dir.hpp"
#include "tilelife/checkpoint.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::test {
namespace {

const std::filesystem::path kWritten = TILELIFE_TEST_DATA "/written";

/// A glider and a block on a 70x9 board, from which `shift` is added to each coordinate.
std::vector<Point> written_cells(Point shift = {}) {
  std::vector<Point> cells{{4, 1},  {5, 2},  {3, 3},  {4, 3}, {5, 3},
                           {63, 6}, {64, 6}, {63, 7}, {64, 7}};
  for (Point& cell : cells) cell = {cell.x + shift.x, cell.y + shift.y};
  return cells;
}

TEST(WrittenFiles, OpenWithAllThatTheirFormatHolds) {
  struct Fixture {
    std::string name;
    Format format;
    std::string rule_and_grid;
    std::uint64_t generation = 0;
    Point shift;
  };
  const std::string matrix = "B3/S23:P70,9";
  const std::string whole = "B36/S23:T70,9";
  const std::vector<Fixture> fixtures{
      {"board.json", Format::json, matrix},
      {"board.txt", Format::text, matrix},
      {"board.csv", Format::csv, matrix},
      {"board.spaced", Format::spaced, matrix},
      {"board.pbm", Format::pbm, matrix},
      {"board.pgm", Format::pgm, matrix},
      {"board.npy", Format::npy, matrix},
      {"board.rle", Format::rle, whole, 5'000'000'000},
      {"board.rle.gz", Format::rle, whole, 5'000'000'000},
      {"board.mc", Format::mc, whole, 5'000'000'000},
      {"board.lif", Format::life105, whole},
      {"board.life106", Format::life106, "B3/S23", 0, {-35, -4}},
      {"board.cells", Format::cells, "B3/S23", 0, {-3, -1}},
      {"checkpoint.pbm", Format::pbm, whole, 5'000'000'004},
      {"checkpoint.rle", Format::rle, whole, 5'000'000'004},
      {"checkpoint.mc", Format::mc, whole, 5'000'000'004},
  };
  std::set<Format> formats;
  for (const Fixture& fixture : fixtures) {
    SCOPED_TRACE(fixture.name);
    Format found = Format::automatic;
    const Pattern pattern =
        load(kWritten / fixture.name,
             // Its content alone is that of a text file.
             FileOptions().set_format(fixture.format == Format::spaced ? Format::spaced : found),
             &found);
    std::vector<Point> cells = written_cells(fixture.shift);
    if (fixture.name.starts_with("checkpoint")) {  // The glider has moved on.
      for (Point& cell : std::span(cells).first(5)) cell = {cell.x + 1, cell.y + 1};
    }
    EXPECT_EQ(found, fixture.format);
    EXPECT_EQ(pattern.live_cells(), cells);
    EXPECT_EQ(to_string(pattern.rule()) + to_string(pattern.topology()), fixture.rule_and_grid);
    EXPECT_EQ(pattern.generation(), fixture.generation);
    formats.insert(found);
  }
  for (const detail::FormatInfo& info : detail::all_formats()) {
    EXPECT_EQ(formats.contains(info.format), info.write != nullptr) << info.name;
  }
}

TEST(WrittenFiles, CheckpointsStillResumeTheirRun) {
  const TempDir dir;
  const Pattern start = Pattern(written_cells())
                            .set_rule(Rule("B36/S23"))
                            .set_topology(Topology(":T70,9"))
                            .set_generation(5'000'000'000);
  for (const char* const name : {"checkpoint.pbm", "checkpoint.rle", "checkpoint.mc"}) {
    const Checkpoint checkpoint(dir.write(name, read_file(kWritten / name)), start);
    EXPECT_EQ(checkpoint.load().generation(), 5'000'000'004) << name;
  }
}

TEST(WrittenFiles, APerturbedCheckpointStillResumesItsRun) {
  const TempDir dir;
  const Pattern start = load(kWritten / "board.rle");
  const Perturbation perturbation =
      Perturbation().set_update_probability(0.9).set_noise_seed(7).set_keep_alive(
          Pattern(std::vector<Point>{{35, 4}}));
  const Checkpoint checkpoint(dir.write("a", read_file(kWritten / "perturbed_checkpoint.rle")),
                              Pattern(start).set_perturbation(perturbation));
  EXPECT_EQ(checkpoint.load(), perturbed_future(start, perturbation, 4));
}

TEST(WrittenFiles, KeepTheirNoiseAndKnowOfTheirFixedCells) {
  const Pattern mask(std::vector<Point>{{35, 4}});
  Perturbation perturbation = Perturbation().set_update_probability(0.9).set_noise_seed(7);
  const Pattern expected =
      perturbed_future(load(kWritten / "board.rle"), perturbation.set_keep_alive(mask), 4);
  for (const char* const name : {"perturbed_checkpoint.rle", "perturbed.rle", "perturbed.mc",
                                 "perturbed.lif", "perturbed.pbm", "perturbed.pgm"}) {
    Pattern pattern = load(kWritten / name);
    EXPECT_TRUE(pattern.perturbation().lacks_keep_alive()) << name;
    EXPECT_EQ(pattern.set_perturbation(pattern.perturbation().set_keep_alive(mask)), expected)
        << name;
  }
  EXPECT_EQ(detail::deserialize(read_file(kWritten / "perturbed.serialized")), expected);
}

TEST(WrittenFiles, KeepTheirStatesAndTheirRule) {
  const std::vector<int> states{0, 1, 2, 1, 1, 1, 0, 2};
  const std::vector<float> soil{0.5F, 0.25F, 0, 1, 1, 0.75F, 0.5F, 0.5F};
  const Rule rule = load(kWritten / "states.rle").rule();
  EXPECT_EQ(rule.fields(), std::vector<std::string>{"soil"});
  const Pattern cells(ConstCellView(states.data(), 4, 2), rule);
  for (const char* const name : {"states.csv", "states.txt", "states.json", "states.npy"}) {
    EXPECT_EQ(load(kWritten / name, FileOptions().set_rule(rule)), cells) << name;
  }
  Perturbation perturbation = Perturbation().set_noise_seed(7);
  Pattern start = Pattern(cells).set_topology(Topology(":T4,2")).set_perturbation(perturbation);
  for (const char* const name : {"states.rle", "states.mc", "states.pgm"}) {
    EXPECT_EQ(load(kWritten / name), start) << name;
  }
  start.set_perturbation(perturbation.set_field("soil", {soil.data(), 4, 2}));
  EXPECT_EQ(detail::deserialize(read_file(kWritten / "states.serialized")), start);

  Universe life(start, Options().set_engine(Engine::reference));
  life.step(4);
  const TempDir dir;
  const Checkpoint checkpoint(dir.write("a", read_file(kWritten / "states_checkpoint.pgm")), start);
  EXPECT_EQ(checkpoint.load(), life.snapshot());
}

}  // namespace
}  // namespace tilelife::test
