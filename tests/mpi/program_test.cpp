// tilelife-mpi under mpirun. A launch takes a good part of a second, so each test has few.

#include "cli/program.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <functional>
#include <sstream>
#include <thread>

#include "support/diagram_rules.hpp"
#include "tilelife/io.hpp"

namespace tilelife::test {
namespace {

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words on_ranks(int count, const Words& arguments) {
  return joined({TILELIFE_MPIEXEC, "-n", std::to_string(count), TILELIFE_MPI_PROGRAM}, arguments);
}

// It never settles, so a generation lost or repeated shows in the digest.
const Words kRestlessRun{"run", "--random", "0.4", "--rule", "B34/S34:T131,67", "--json"};

void expect_same_summary(const ProcessResult& actual, const Words& arguments) {
  const ProcessResult expected = run_tilelife(joined(arguments, {"--engine", "reference"}));
  ASSERT_EQ(expected.status, 0) << expected.err;
  ASSERT_EQ(actual.status, 0) << actual.err;
  for (const char* key :
       {"generation", "population", "bounding_box", "digest", "rule", "boundary"}) {
    EXPECT_EQ(json_field(actual, key), json_field(expected, key)) << key;
  }
}

TEST(MpiRun, GoesOnWithTheNoiseOfItsInput) {
  const TempDir dir;
  const Words noisy = joined(kRestlessRun, {"--update-probability", "0.9", "--noise-seed", "3"});
  ASSERT_EQ(run_process(on_ranks(2, joined(noisy, {"-g", "5", "-o", dir / "a.pbm"}))).status, 0);
  const ProcessResult rest = run_process(on_ranks(3, {"run", dir / "a.pbm", "-g", "9", "--json"}));
  expect_same_summary(rest, joined(noisy, {"-g", "14"}));
  EXPECT_EQ(json_field(rest, "noise_seed"), "3");
}

TEST(MpiRun, ResumesARuleFileWithChanceAndCountsItsStates) {
  const TempDir dir;
  save_rule(diagrams::forest(), dir / "forest.rule");
  const Words forest{
      "run",    "--random",          "0.4",          "--size", "131x67", "--boundary", "torus",
      "--rule", dir / "forest.rule", "--noise-seed", "4",      "--json"};
  const Words resumable = joined(forest, {"--checkpoint", dir / "run.ckpt"});
  ASSERT_EQ(run_process(on_ranks(2, joined(resumable, {"-g", "5"}))).status, 0);
  const ProcessResult rest = run_process(on_ranks(3, joined(resumable, {"-g", "14"})));
  expect_same_summary(rest, joined(forest, {"-g", "14"}));
  EXPECT_NE(rest.out.find("\"state_counts\":["), std::string::npos);
}

TEST(MpiRun, ABoardThatRestsForAGenerationIsNotStill) {
  const TempDir dir;
  const Rule every_other(
      [](const Rule::Cell& cell) -> Rule::Next {
        return cell.at(cell.generation_odd() ? -1 : 0, 0);
      },
      3);
  save(Pattern(std::vector<Point>{{0, 0}})
           .set_rule(every_other)
           .set_topology({Boundary::torus, 5, 4}),
       dir / "a.rle");
  const ProcessResult result =
      run_process(on_ranks(2, {"run", dir / "a.rle", "--until-periodic", "--json"}));
  EXPECT_EQ(json_field(result, "period"), "10");
}

// In the program, because a driver's threads and signal handlers should stay out of the other
// tests.
TEST(MpiRun, EachRankStepsItsBlockOnADevice) {
  if (json_field(run_tilelife({"info", "--json"}), "devices") == "[]") {
    GTEST_SKIP() << "there is no OpenCL device";
  }
  const TempDir dir;
  const std::string mask = dir / "mask.pbm";
  ASSERT_EQ(run_tilelife({"run", "--random", "0.05", "--seed", "3", "--size", "211x97", "-g", "0",
                          "-o", mask})
                .status,
            0);
  // The second column of blocks starts at x = 112, in the middle of a word of noise.
  const Words split{"--engine", "gpu", "--rank-columns", "2"};
  const Words soup{"run", "--random", "0.4", "--size", "211x97", "--rule", "B34/S34", "--json"};
  const Words noisy = joined(soup, {"--update-probability", "0.9", "--keep-alive", mask});
  const Words torus = joined(soup, {"--boundary", "torus"});
  for (const auto& [run, name] : {std::pair(noisy, "noisy.pbm"), std::pair(torus, "torus.rle")}) {
    const Words resumable = joined(joined(run, split), {"--checkpoint", dir / name});
    ASSERT_EQ(run_process(on_ranks(2, joined(resumable, {"-g", "5"}))).status, 0);
    const ProcessResult result = run_process(on_ranks(4, joined(resumable, {"-g", "45"})));
    expect_same_summary(result, joined(run, {"-g", "45"}));
    EXPECT_EQ(json_field(result, "engine"), "\"gpu\"");
    EXPECT_NE(result.out.find("\"device\":"), std::string::npos);
  }
  const ProcessResult refused =
      run_process(on_ranks(2, joined(joined(soup, split), {"--device", "99"})));
  EXPECT_EQ(refused.status, 2);
  EXPECT_NE(refused.err.find("no device 99"), std::string::npos) << refused.err;
}

TEST(MpiRun, PrintsOneSummaryAndWritesTheSameFileAsRun) {
  const TempDir dir;
  const Words run = joined(kRestlessRun, {"-g", "100"});
  const ProcessResult result = run_process(
      on_ranks(4, joined(run, {"--rank-columns", "2", "--halo-depth", "7", "-o", dir / "a.pbm"})));
  expect_same_summary(result, joined(run, {"-o", dir / "b.pbm"}));
  EXPECT_EQ(std::ranges::count(result.out, '\n'), 1);
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(json_field(result, "ranks"), "4");
  EXPECT_EQ(json_field(result, "halo_depth"), "7");
  EXPECT_EQ(read_file(dir / "a.pbm"), read_file(dir / "b.pbm"));
}

TEST(MpiRun, ResumesAPerturbedRunOfOneProcess) {
  const TempDir dir;
  const Words run = joined(kRestlessRun, {"--update-probability", "0.9", "--keep-alive",
                                          dir.write("a.rle", "x = 9, y = 1\n9o!")});
  const Words saving = joined(run, {"--checkpoint", dir / "run.ckpt"});
  ASSERT_EQ(run_tilelife(joined(saving, {"-g", "7"})).status, 0);
  const ProcessResult result = run_process(on_ranks(3, joined(saving, {"-g", "20"})));
  expect_same_summary(result, joined(run, {"-g", "20"}));
  EXPECT_NE(result.err.find("resuming from generation 7"), std::string::npos);
}

TEST(MpiRun, WritesTheSameTimeSeriesAsRun) {
  const TempDir dir;
  const auto run = [&](const std::string& name) {
    return joined(kRestlessRun, {"-g", "50", "--every", "15", "--stats", dir / (name + ".csv"),
                                 "--snapshots", dir / (name + ".pbm")});
  };
  expect_same_summary(run_process(on_ranks(3, run("split"))), run("whole"));
  const std::string rows = read_file(dir / "whole.csv");
  EXPECT_EQ(std::ranges::count(rows, '\n'), 6);  // A header, and generations 0, 15, 30, 45 and 50.
  EXPECT_EQ(read_file(dir / "split.csv"), rows);
  EXPECT_EQ(read_file(dir / "split-000045.pbm"), read_file(dir / "whole-000045.pbm"));
}

TEST(MpiRun, ReadsFilesWhoseNamesMpiWouldMistake) {
  const TempDir dir;
  // Open MPI has both its own MPI-IO and ROMIO, whose name has a version in it.
  for (const auto& [name, io] : {std::pair{"z", "ompio"}, {"10:30.pbm", "^ompio"}}) {
    const std::string path = dir.write(name, "P4 8 3 abc");
    const Words there{"env", "-C", dir / ".", std::string("OMPI_MCA_io=") + io};
    expect_same_summary(run_process(joined(there, on_ranks(1, {"run", name, "--json"}))),
                        {"run", path, "--json"});
  }
}

TEST(MpiRun, PipesABoardWithFewerRowsThanRanks) {
  const ProcessResult result =
      run_process(on_ranks(5, {"run", "-"}), "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]");
  EXPECT_EQ(result.out, "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n") << result.err;
}

TEST(MpiRun, FindsAPeriod) {
  const TempDir dir;
  const Words run{"run",
                  dir.write("glider.rle", "bo$2bo$3o!"),
                  "--size",
                  "8x6",
                  "--boundary",
                  "torus",
                  "--until-periodic",
                  "--json"};
  const ProcessResult result = run_process(on_ranks(2, run));
  EXPECT_EQ(json_field(result, "period"), "96") << result.err;  // Four times lcm(8, 6).
  EXPECT_EQ(json_field(result, "periodic_from"), "0");
  EXPECT_EQ(json_field(result, "generation"), "96");
}

TEST(MpiRun, SaysOnceWhatWentWrong) {
  const TempDir dir;
  const auto fails_once = [](const Words& arguments, int status, const std::string& cause) {
    const ProcessResult result = run_process(on_ranks(3, arguments));
    EXPECT_TRUE(failed_with(result, status, cause));
    EXPECT_EQ(result.err.find(cause), result.err.rfind(cause)) << result.err;
  };
  fails_once({"run", dir.write("short.pbm", "P4 8 3 ab")}, 2, "ends after 2 of its 3 rows");
  fails_once(joined(kRestlessRun, {"-o", dir / "absent/a.pbm"}), 3, "cannot write");
}

/// The generation in a checkpoint's header; 0 if there is no file yet.
std::uint64_t generation_in(const std::string& path) {
  if (!std::filesystem::exists(path)) return 0;
  const std::string text = read_file(path);
  return std::stoull(text.substr(text.find(" generation=") + 12));
}

/// Starts an endless run on three ranks, and signals the last of them once it is `under_way`.
ProcessResult signal_one_rank(
    const Words& run, int signal, const std::function<bool()>& under_way,
    const std::function<void()>& meanwhile = [] {}) {
  const TempDir notes;
  const Words victim{":",          "-n",
                     "1",          "sh",
                     "-c",         R"(echo $$ >"$0"; exec "$@")",
                     notes / "id", TILELIFE_MPI_PROGRAM};
  Process job(joined(on_ranks(2, run), joined(victim, run)));
  for (int tries = 0; tries < 60'000 && !under_way(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  meanwhile();
  kill(std::stoi(read_file(notes / "id")), signal);
  return job.wait();
}

/// The signal comes after a new checkpoint.
ProcessResult interrupt_one_rank(const TempDir& dir, const std::string& every, int signal) {
  const std::string path = dir / "run.ckpt";
  const std::uint64_t before = generation_in(path);
  const Words run =
      joined(kRestlessRun, {"-g", "1e15", "--checkpoint", path, "--checkpoint-every", every});
  const auto has_saved = [&] { return generation_in(path) != before; };
  return signal_one_rank(run, signal, has_saved, [&] {
    if (signal != SIGKILL) return;  // That run advances slowly, so the reference has less to do.
    EXPECT_TRUE(failed_with(run_tilelife(run), 2, "another run is writing"));
    EXPECT_TRUE(failed_with(run_process(on_ranks(2, run)), 2, "another run is writing"));
  });
}

TEST(MpiRun, ASignalStopsTheSearchForAPeriodWithEveryRowWritten) {
  const TempDir dir;
  const std::string path = dir / "rows.csv";
  const auto rows = [&] {
    return std::filesystem::exists(path) ? std::ranges::count(read_file(path), '\n') - 1 : 0;
  };
  const ProcessResult result =
      signal_one_rank(joined(kRestlessRun, {"--until-periodic", "--stats", path}), SIGTERM,
                      [&] { return rows() > 2; });
  EXPECT_TRUE(failed_with(result, 128 + SIGTERM,
                          "stopped at generation " + std::to_string(rows() - 1) + ";"));
}

TEST(MpiRun, CarriesOnAfterARankIsKilledOrStopped) {
  const TempDir dir;
  // Nearly all the time goes on writing checkpoints, which is where a kill can do harm.
  EXPECT_NE(interrupt_one_rank(dir, "1", SIGKILL).status, 0);
  EXPECT_TRUE(failed_with(interrupt_one_rank(dir, "50ms", SIGUSR1), 128 + SIGUSR1, "carries on"));
  const ProcessResult stopped = interrupt_one_rank(dir, "5ms", SIGTERM);
  const std::uint64_t saved = generation_in(dir / "run.ckpt");
  EXPECT_TRUE(
      failed_with(stopped, 128 + SIGTERM, "stopped at generation " + std::to_string(saved)));
  EXPECT_NE(stopped.err.find("resuming"), std::string::npos);
  EXPECT_EQ(dir.names(), Words{"run.ckpt"});

  const auto until = [&](std::uint64_t more) {
    return joined(kRestlessRun, {"-g", std::to_string(saved + more)});
  };
  const Words checkpoint{"--checkpoint", dir / "run.ckpt"};
  expect_same_summary(run_process(on_ranks(2, joined(until(10), checkpoint))), until(10));
  const ProcessResult alone = run_tilelife(joined(until(20), checkpoint));
  EXPECT_NE(alone.err.find("from generation " + std::to_string(saved + 10)), std::string::npos);
  expect_same_summary(alone, until(20));
}

TEST(MpiBench, HasTheColumnsOfBenchAndTheWait) {
  const Words study{"bench", "--size",       "70x50", "--threads", "1", "-g",
                    "9",     "--max-memory", "4M",    "--csv",     "-"};
  const std::string plain = run_tilelife(study).out;
  const ProcessResult result = run_process(on_ranks(3, study));
  ASSERT_EQ(result.status, 0) << result.err;  // So the rows agree on the cells.
  EXPECT_EQ(std::ranges::count(result.out, '\n'), 1 + 3);

  const std::string heading = ',' + result.out.substr(0, result.out.find('\n')) + ',';
  std::istringstream columns(plain.substr(0, plain.find('\n')) + ",ranks,halo_wait_share");
  for (std::string column; std::getline(columns, column, ',');) {
    EXPECT_NE(heading.find(',' + column + ','), std::string::npos) << column;
  }
}

}  // namespace
}  // namespace tilelife::test
