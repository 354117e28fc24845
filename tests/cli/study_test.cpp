// run --until-periodic, time series and soups.

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "cli/program.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

constexpr std::string_view kGliderRle = "bo$2bo$3o!";
constexpr std::string_view kDiehardRle = "6bo$2o$bo3b3o!";

/// `period displacement periodic_from generation`.
std::string cycle_in(const ProcessResult& result) {
  const std::size_t at = result.out.find("\"period\":");
  if (at == std::string::npos) return result.out + result.err;
  const std::size_t from = result.out.find(':', result.out.find("displacement")) + 1;
  return fmt::format("{} {} {} {}", json_field(result, "period"),
                     result.out.substr(from, result.out.find(",\"", from) - from),
                     json_field(result, "periodic_from"), json_field(result, "generation"));
}

ProcessResult run_until_periodic(std::string_view rle, Words more = {}) {
  more.insert(more.begin(), {"run", "-", "--until-periodic", "--json"});
  return run_tilelife(more, rle);
}

/// What --stats should hold for these generations, by the reference engine.
std::string stats_by_reference(std::string_view rle,
                               const std::vector<std::uint64_t>& generations) {
  std::istringstream in{std::string(rle)};
  const Pattern start = load(in);
  std::string csv = "generation,population,x,y,width,height,digest\n";
  for (const std::uint64_t generation : generations) {
    const Pattern cells = reference_future(start, generation);
    const std::optional<Box> box = cells.bounds();
    csv += fmt::format(
        "{},{},{},{:016x}\n", generation, to_string(cells.population()),
        box ? fmt::format("{},{},{},{}", box->x, box->y, box->width, box->height) : ",,0,0",
        cells.digest());
  }
  return csv;
}

TEST(UntilPeriodic, ReportsTheCycleAndEndsWhereItCloses) {
  EXPECT_EQ(cycle_in(run_until_periodic(kGliderRle)), "4 [1,1] 0 4");
  EXPECT_EQ(cycle_in(run_until_periodic(kGliderRle, {"--size", "8x6", "--boundary", "torus"})),
            "96 [0,0] 0 96");
  EXPECT_EQ(cycle_in(run_until_periodic(kDiehardRle)), "1 [0,0] 130 131");
  EXPECT_EQ(cycle_in(run_until_periodic(kDiehardRle, {"-g", "130"})), "null null null 130");
  EXPECT_EQ(cycle_in(run_until_periodic(kDiehardRle, {"--verify"})), "1 [0,0] 130 131");
}

TEST(UntilPeriodic, WithoutJsonRemarksUnlessQuiet) {
  const ProcessResult told = run_tilelife({"run", "-", "--until-periodic"}, kDiehardRle);
  EXPECT_EQ(told.err, "tilelife: empty from generation 130\n");
  const ProcessResult quiet = run_tilelife({"run", "-", "--until-periodic", "-q"}, kDiehardRle);
  EXPECT_EQ(quiet.err, "");
  EXPECT_EQ(quiet.out, run_tilelife({"run", "-", "-g", "131"}, kDiehardRle).out);
}

TEST(UntilPeriodic, ACheckpointBeforeOrInTheCycleChangesNothing) {
  const Words torus{"--size", "8x6", "--boundary", "torus"};
  for (const auto& [rle, board, pause, expected] :
       {std::tuple(kDiehardRle, Words(), "60", "1 [0,0] 130 131"),
        std::tuple(kDiehardRle, Words(), "150", "1 [0,0] 130 131"),
        std::tuple(kGliderRle, torus, "150", "96 [0,0] 0 96")}) {
    const TempDir folder;
    Words options = board;
    options.insert(options.end(), {"--checkpoint", folder / "run.ckpt"});
    Words first = options;
    first.insert(first.begin(), {"run", "-", "-g", pause});
    ASSERT_EQ(run_tilelife(first, rle).status, 0);
    options.insert(options.end(), {"-g", "200"});
    EXPECT_EQ(cycle_in(run_until_periodic(rle, options)), expected) << pause;
  }
}

TEST(TimeSeries, HoldsTheFirstEveryNthAndTheLast) {
  const TempDir folder;
  const ProcessResult result = run_tilelife({"run", "-", "-g", "140", "--every", "60", "--stats",
                                             "-", "--snapshots", folder / "a.b.rle.gz"},
                                            kDiehardRle);
  EXPECT_EQ(result.out, stats_by_reference(kDiehardRle, {0, 60, 120, 140}));
  ASSERT_EQ(folder.names(), (Words{"a.b-000000.rle.gz", "a.b-000060.rle.gz", "a.b-000120.rle.gz",
                                   "a.b-000140.rle.gz"}));
  EXPECT_TRUE(same_cells(reference_future(load(folder / "a.b-000000.rle.gz"), 120),
                         load(folder / "a.b-000120.rle.gz")));
}

TEST(TimeSeries, SharesStandardOutputUnderAnyName) {
  const std::string rows = stats_by_reference(kGliderRle, {0, 1});
  const Words command{"run", "-", "--stats", "/dev/stdout", "--json"};
  EXPECT_EQ(run_tilelife(command, kGliderRle).out.substr(0, rows.size() + 1), rows + '{');
}

TEST(TimeSeries, EndsWithTheCycle) {
  const TempDir folder;
  run_until_periodic(kDiehardRle, {"--every", "50", "--stats", folder / "s.csv"});
  EXPECT_EQ(read_file(folder / "s.csv"), stats_by_reference(kDiehardRle, {0, 50, 100, 131}));
}

TEST(TimeSeries, CarriesOnFromACheckpoint) {
  const TempDir folder;
  for (const char* const generations : {"25", "30", "45", "45"}) {
    run_tilelife({"run", "-", "-g", generations, "--every", "10", "--stats", folder / "s.csv",
                  "--checkpoint", folder / "run.ckpt"},
                 kDiehardRle);
  }
  EXPECT_EQ(read_file(folder / "s.csv"), stats_by_reference(kDiehardRle, {0, 10, 20, 30, 40, 45}));
}

TEST(TimeSeries, RefusesBeforeTheRunAndLosesNoFile) {
  const TempDir folder;
  const std::string input = folder.write("in.csv", "1,1,1\n");
  const auto run = [&](Words options) {
    options.insert(options.begin(), {"run", input, "-g", "1e15"});
    return run_tilelife(options);
  };
  EXPECT_TRUE(failed_with(run({"--every", "5"}), 2, "needs --stats or --snapshots"));
  EXPECT_TRUE(failed_with(run({"--every", "0", "--stats", "-"}), 2, "--every"));
  EXPECT_TRUE(failed_with(run({"--stats", input}), 2, "the same file"));
  EXPECT_TRUE(failed_with(run({"--stats", "-", "--json"}), 2, "standard output"));
  EXPECT_TRUE(failed_with(run({"--stats", folder / "no/s.csv"}), 3, "no/s.csv"));
  EXPECT_TRUE(failed_with(run({"--every", "9", "--snapshots", folder / "no/s.rle"}), 3, "no/s-"));
  const std::string old = folder.write("old.csv", "old");
  EXPECT_TRUE(failed_with(run({"--stats", old, "--rule", "nonsense"}), 2, "nonsense"));
  EXPECT_EQ(read_file(old) + read_file(input), "old1,1,1\n");
}

TEST(Soups, RowsAreTheSameOnAnyThreadsAndReplay) {
  const Words board{"--size", "16x12", "--boundary", "torus", "--random", "0.4", "-g", "150"};
  const auto run = [&](Words words) {
    words.insert(words.end(), board.begin(), board.end());
    return run_tilelife(words);
  };
  std::string expected = "seed,periodic_from,period,population,dx,dy,status\n";
  std::vector<std::uint64_t> lifetimes;
  for (int seed = 5; seed <= 20; ++seed) {
    const ProcessResult replay = run({"run", "--seed", std::to_string(seed), "--until-periodic",
                                      "--engine", "reference", "--json"});
    const std::string from = json_field(replay, "periodic_from");
    const std::string population = json_field(replay, "population");
    expected += from == "null" ? fmt::format("{},,,{},,,limit\n", seed, population)
                               : fmt::format("{},{},{},{},0,0,periodic\n", seed, from,
                                             json_field(replay, "period"), population);
    if (from != "null") lifetimes.push_back(std::stoull(from));
  }
  ASSERT_TRUE(!lifetimes.empty() && lifetimes.size() < 16) << expected;
  EXPECT_EQ(run({"soups", "--seeds", "5..20", "--threads", "1"}).out, expected);

  const TempDir folder;
  const ProcessResult summary =
      run({"soups", "--seeds", "5..20", "--threads", "5", "--csv", folder / "s.csv", "--json"});
  EXPECT_EQ(read_file(folder / "s.csv"), expected);
  std::ranges::sort(lifetimes);
  const std::size_t count = lifetimes.size();
  EXPECT_EQ(json_field(summary, "at_limit"), std::to_string(16 - count));
  EXPECT_EQ(json_field(summary, "longest"), std::to_string(lifetimes.back()));
  EXPECT_EQ(2 * std::stod(json_field(summary, "median")),
            lifetimes[(count - 1) / 2] + lifetimes[count / 2]);
}

TEST(Soups, OnThePlaneTheySettleAndAreCounted) {
  // A full square of 2 cells a side is a block, and one of 3 becomes a traffic light.
  const auto run = [](const char* side, Words words) {
    words.insert(words.begin(), {"soups", "--size", side, "--random", "1", "--boundary", "infinite",
                                 "--seeds", "4..6", "--census"});
    return run_tilelife(words);
  };
  EXPECT_EQ(run("2", {}).out,
            "seed,periodic_from,period,population,dx,dy,status,settled_from\n"
            "4,0,1,4,0,0,periodic,0\n5,0,1,4,0,0,periodic,0\n6,0,1,4,0,0,periodic,0\n");
  const ProcessResult summary = run("3", {"--json"});
  EXPECT_NE(summary.out.find(R"("census":{"xp2_7":12})"), std::string::npos) << summary.out;
  EXPECT_EQ(json_field(summary, "settled"), "3");
  EXPECT_EQ(json_field(run("3", {"--json", "-g", "2"}), "settled"), "0");
  EXPECT_NE(run("3", {}).err.find("4.0000  xp2_7"), std::string::npos);
  EXPECT_TRUE(failed_with(run_tilelife({"soups", "--size", "8", "--census"}), 2, "infinite plane"));
}

TEST(Soups, RefusesBeforeTheFirstSoup) {
  const TempDir folder;
  const std::string old = folder.write("old.csv", "old");
  EXPECT_TRUE(failed_with(run_tilelife({"soups", "--csv", old}), 2, "needs --size"));
  EXPECT_TRUE(failed_with(run_tilelife({"soups", "--size", "8", "--seeds", "9..1"}), 2, "empty"));
  EXPECT_TRUE(failed_with(run_tilelife({"soups", "--size", "8", "--seeds", "9"}), 2, "0..999"));
  EXPECT_TRUE(failed_with(run_tilelife({"soups", "--size", "2^30", "--csv", old}), 2, "memory"));
  EXPECT_TRUE(
      failed_with(run_tilelife({"soups", "--size", "8", "--csv", folder / "no/s"}), 3, "no/s"));
  EXPECT_EQ(read_file(old), "old");
}

}  // namespace
}  // namespace tilelife::test
