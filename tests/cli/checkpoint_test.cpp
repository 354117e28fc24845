// Runs that are killed, stopped or short of disk, through the real program.

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "cli/program.hpp"

namespace tilelife::test {
namespace {

// Under this rule a soup never settles, so a generation lost or repeated shows in the digest.
const Words kBoilingSoup{"--random", "0.4", "--rule", "B34/S34:T70,40"};

Words run_words(const Words& input, const Words& options) {
  Words words{TILELIFE_PROGRAM, "run", "--json"};
  words.insert(words.end(), input.begin(), input.end());
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::string reference_digest(const Words& input, const std::string& generations) {
  const ProcessResult result =
      run_process(run_words(input, {"-g", generations, "--engine", "reference"}));
  EXPECT_EQ(result.status, 0) << result.err;
  return json_field(result, "digest");
}

std::string contents_or_empty(const std::string& path) {
  return std::filesystem::exists(path) ? read_file(path) : "";
}

bool wait_for_change(const std::string& path, const std::string& before) {
  for (int tries = 0; tries < 300'000; ++tries) {
    if (contents_or_empty(path) != before) return true;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return false;
}

TEST(Checkpoints, ARunKilledAtRandomMomentsEndsAsOneLeftAlone) {
  const TempDir inputs;
  const Words pentomino{inputs.write("r.rle", "b2o$2o$bo!")};
  const Words as_quadtree{pentomino[0], "--engine", "hashlife"};
  std::mt19937 random(1);
  for (const Words& input : {kBoilingSoup, pentomino, as_quadtree}) {
    const TempDir dir;
    const std::string path = dir / "run.ckpt";
    const Words command =
        run_words(input, {"-g", "400", "--checkpoint", path, "-o", dir / "end.rle"});
    Words often = command;
    often.insert(often.end(), {"--checkpoint-every", "1"});
    int kills = 0;
    for (; kills < 10 && !std::filesystem::exists(dir / "end.rle"); ++kills) {
      const std::string before = contents_or_empty(path);
      if (before.find(" generation=400 ") != std::string::npos) break;
      Process process(often);
      // Most of the time then goes on writing checkpoints, which is where a kill can do harm.
      ASSERT_TRUE(wait_for_change(path, before)) << process.wait().err;
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 1500));
      kill(process.id(), SIGKILL);
      const ProcessResult result = process.wait();
      ASSERT_TRUE(result.status == -SIGKILL || result.status == 0) << result.err;
    }
    const ProcessResult result = run_process(command);
    EXPECT_NE(result.err.find("resuming from generation"), std::string::npos) << result.err;
    EXPECT_EQ(json_field(result, "generation"), "400");
    EXPECT_EQ(json_field(result, "digest"), reference_digest(input, "400")) << kills << " kills";
  }
}

TEST(Checkpoints, NeverGetAheadOfTheRows) {
  for (const std::string name : {"a.csv", "a.csv.gz"}) {
    const TempDir dir;
    const std::string command =
        "cd \"$1\" && \"$0\" run --random 0.4 --rule B34/S34:T16,16 -g 2000 --json --columns "
        "generation,births,digest --stats ";
    const std::string resumable = command + name + " --checkpoint run.ckpt --checkpoint-every 150";
    // A limit on the size of files stands in for a full disk.
    EXPECT_TRUE(failed_with(run_script("ulimit -f 8; " + resumable, dir / "."), 3, name));
    EXPECT_NE(run_script(resumable, dir / ".").err.find("resuming"), std::string::npos);
    run_script(command + "whole.csv", dir / ".");
    EXPECT_TRUE(run_process({"gzip", "-dcf", dir / name}).out == read_file(dir / "whole.csv"))
        << name;
  }
}

TEST(Checkpoints, NeverGetAheadOfTheSnapshots) {
  const TempDir dir;
  const Words command =
      run_words(kBoilingSoup, {"-g", "30", "--every", "10", "--snapshots", dir / "a.rle", "--stats",
                               dir / "a.csv", "--columns", "generation,births", "--checkpoint",
                               dir / "run.ckpt"});
  std::filesystem::create_directory(dir / "a-000020.rle");
  EXPECT_EQ(run_process(command).status, 3);
  std::filesystem::remove(dir / "a-000020.rle");
  EXPECT_EQ(run_process(command).status, 0);
  EXPECT_EQ(reference_digest({dir / "a-000020.rle"}, "0"), reference_digest(kBoilingSoup, "20"));
}

TEST(Checkpoints, ASnapshotThatASignalCutsShortIsWrittenOnResuming) {
  const TempDir dir;
  ASSERT_EQ(mkfifo((dir / "a-000001.pgm").c_str(), 0600), 0);
  const Words soup{"--random", "0.4", "--size", "2048"};
  const Words command = run_words(soup, {"-g", "2", "--every", "1", "--snapshots", dir / "a.pgm",
                                         "--checkpoint", dir / "run.ckpt"});
  Process process(command);
  // The pipe holds the program within the snapshot until the signal has been sent.
  std::ifstream pipe(dir / "a-000001.pgm");
  kill(process.id(), SIGINT);
  EXPECT_LT(pipe.ignore(1 << 30).gcount(), 2048 * 2048);
  EXPECT_TRUE(failed_with(process.wait(), 130, "stopped at generation 1"));
  std::filesystem::remove(dir / "a-000001.pgm");
  EXPECT_EQ(run_process(command).status, 0);
  EXPECT_EQ(json_field(run_tilelife({"run", dir / "a-000001.pgm", "-g", "0", "--json"}), "digest"),
            json_field(run_process(run_words(soup, {"-g", "1", "--engine", "bytes"})), "digest"));
}

TEST(Outputs, NeverReplaceWhatTheRunNeeds) {
  const TempDir dir;
  const std::string board = "x = 3, y = 1, rule = B3/S23:T8,8\n3o!";
  const std::string input = dir.write("a-000020.rle", board);
  const std::string mask = dir.write("m-000030.rle", "o!");
  const auto refuses = [&](const Words& options, std::string_view cause) {
    EXPECT_TRUE(failed_with(
        run_process(run_words({input, "-g", "30", "--keep-dead", mask}, options)), 2, cause));
    EXPECT_EQ(dir.names().size(), 2U);
  };
  refuses({"--every", "10", "--snapshots", dir / "a.rle"}, "generation 20");
  refuses({"--every", "7", "--snapshots", dir / "./m.rle"}, "generation 30");
  refuses({"--every", "10", "--snapshots", dir / "c.rle", "--checkpoint", dir / "c-000010.rle"},
          "--checkpoint");
  refuses({"-o", mask}, "the mask of --keep-dead");
  refuses({"-o", input, "--checkpoint", dir / "run.ckpt"}, "needs to resume");
  EXPECT_EQ(read_file(input) + read_file(mask), board + "o!");
  EXPECT_EQ(run_process(run_words({input}, {"-g", "30", "--every", "7", "--snapshots",
                                            dir / "a.rle", "-o", input}))
                .status,
            0);
}

TEST(Checkpoints, AQuadtreeIsSavedAsAMacrocellFileThatAnyEngineResumes) {
  const TempDir dir;
  const Words pentomino{dir.write("r.rle", "b2o$2o$bo!"), "--checkpoint", dir / "a"};
  const auto run_to = [&](const std::string& generations, const std::string& engine) {
    ProcessResult result =
        run_process(run_words(pentomino, {"-g", generations, "--engine", engine}));
    EXPECT_EQ(result.err.find("resuming") != std::string::npos, generations != "100") << result.err;
    return result;
  };
  run_to("100", "hashlife");
  EXPECT_TRUE(read_file(dir / "a").starts_with("[M2]"));
  EXPECT_EQ(json_field(run_to("200", "sparse"), "digest"), reference_digest({pentomino[0]}, "200"));
  // The R-pentomino settles into 116 cells, six gliders included.
  EXPECT_EQ(json_field(run_to("2^40", "hashlife"), "population"), "116");
  EXPECT_EQ(json_field(run_to("2^50", "auto"), "population"), "116");
}

TEST(Checkpoints, ASignalSavesOne) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU}) {
    std::signal(signal, SIG_DFL);  // The program would inherit what nohup has ignored.
    const TempDir dir;
    const std::string path = dir / "run.ckpt";
    Process process(run_words(kBoilingSoup, {"-g", "2^50", "--checkpoint", path, "--engine",
                                             "reference", "--checkpoint-every", "20ms"}));
    ASSERT_TRUE(wait_for_change(path, ""));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    kill(process.id(), signal);
    kill(process.id(), signal);  // As timeout(1) does.
    const ProcessResult stopped = process.wait();

    const ProcessResult saved = run_tilelife({"run", path, "-g", "0", "--json"});
    const std::string generation = json_field(saved, "generation");
    EXPECT_TRUE(failed_with(stopped, 128 + signal, "stopped at generation " + generation + ";"));
    EXPECT_EQ(json_field(saved, "digest"), reference_digest(kBoilingSoup, generation));
    EXPECT_EQ(json_field(saved, "rule"), R"("B34/S34")");
    EXPECT_EQ(json_field(saved, "boundary"), R"("torus")");
    EXPECT_NE(run_tilelife({"run", path}).err.find("does not keep"), std::string::npos);
  }
}

TEST(Checkpoints, OtherEnginesThreadsAndLengthsAreTheSameRun) {
  const TempDir dir;
  for (Words options : std::vector<Words>{
           {"-g", "0"},
           {"-g", "10", "--engine", "packed", "--in-place", "--checkpoint-every", "3"},
           {"-g", "10"},
           {"-g", "25", "--engine", "bytes", "--threads", "3"},
           {"-g", "40", "--verify", "--checkpoint-every", "0.001ms"}}) {
    options.insert(options.end(), {"--checkpoint", dir / "a"});
    const ProcessResult result = run_process(run_words(kBoilingSoup, options));
    EXPECT_EQ(json_field(result, "generation"), options[1]);
    EXPECT_EQ(json_field(result, "digest"), reference_digest(kBoilingSoup, options[1]));
  }
}

TEST(Checkpoints, ARefusedOneIsLeftAsItIs) {
  const TempDir dir;
  const std::string path = dir / "a.pbm";
  const auto run_with = [&](Words options) {
    options.insert(options.begin(), {"-g", "9", "--checkpoint", path});
    return run_process(run_words(kBoilingSoup, options));
  };
  ASSERT_EQ(run_with({}).status, 0);
  const std::string good = read_file(path);
  EXPECT_TRUE(failed_with(run_with({"--seed", "1"}), 2, "different run"));
  EXPECT_TRUE(failed_with(run_with({"-g", "8"}), 2, "larger -g"));
  EXPECT_TRUE(failed_with(run_with({"-o", dir / "./a.pbm"}), 2, "same file"));
  EXPECT_TRUE(failed_with(run_with({"--checkpoint-every", "0s"}), 2, "such as 30s"));
  EXPECT_TRUE(failed_with(run_tilelife({"run", path, "--checkpoint", path}), 2, "names the input"));
  EXPECT_TRUE(failed_with(run_tilelife({"run", path, "--checkpoint-every", "5"}), 2, "needs"));
  EXPECT_EQ(read_file(path), good);

  std::string altered = good;
  altered[good.size() - 20] ^= 0x40;
  for (const std::string& bad : {altered, good.substr(0, good.size() - 1), std::string()}) {
    dir.write("a.pbm", bad);
    EXPECT_TRUE(failed_with(run_with({}), 2, "a.pbm: "));
    EXPECT_EQ(read_file(path), bad);
  }
}

TEST(Checkpoints, AFullDiskLeavesTheLastOneWhole) {
  const TempDir dir;
  const std::string path = dir / "a";
  const std::string command = R"("$0" run --random 0.5 --size 512 --json --checkpoint "$1" -g )";
  ASSERT_EQ(run_script(command + "5", path).status, 0);
  const std::string good = read_file(path);
  EXPECT_TRUE(failed_with(run_script("ulimit -f 8;" + command + "9", path), 3, "cannot write"));
  EXPECT_EQ(read_file(path), good);
  EXPECT_EQ(dir.names().size(), 1);

  // If only the result cannot be written, the work is not lost.
  EXPECT_TRUE(failed_with(run_script(command + "9 >/dev/full", path), 3, "No space"));
  EXPECT_NE(run_script(command + "9", path).err.find("from generation 9"), std::string::npos);
}

TEST(Checkpoints, FollowALinkAndNoticeThatTheResultHasReplacedTheInput) {
  const TempDir dir;
  const std::string board = dir.write("board.txt", "000\n111\n000\n");
  std::filesystem::create_symlink("elsewhere", dir / "link");
  ASSERT_EQ(run_tilelife({"run", board, "-g", "2", "--checkpoint", dir / "link"}).status, 0);
  const Words longer{"run", board, "-g", "3", "--checkpoint", dir / "link"};
  dir.write("board.txt", run_tilelife(longer).out);
  EXPECT_EQ(read_file(board), "010\n010\n010\n");
  EXPECT_TRUE(failed_with(run_tilelife(longer), 2, "replaced its own input"));
  EXPECT_TRUE(std::filesystem::is_symlink(dir / "link"));
  EXPECT_NE(read_file(dir / "elsewhere").find(" generation=3 "), std::string::npos);
}

TEST(Checkpoints, ARunUnderNohupOutlivesAHangUp) {
  const TempDir dir;
  Words command = run_words(kBoilingSoup,
                            {"-g", "2^50", "--checkpoint", dir / "a", "--checkpoint-every", "5ms"});
  command.insert(command.begin(), "nohup");
  Process process(command);
  ASSERT_TRUE(wait_for_change(dir / "a", ""));
  kill(process.id(), SIGHUP);
  kill(process.id(), SIGTERM);
  EXPECT_EQ(process.wait().status, 128 + SIGTERM);
}

TEST(Checkpoints, ARunThatMeetsALimitSavesWhatItHas) {
  const TempDir inputs;
  // Under this rule a pattern grows at the speed of light, with no regularity.
  const Words growing{inputs.write("r.rle", "x = 3, y = 3, rule = B23/S23\nb2o$2o$bo!")};
  const Words leaving{inputs.write("g.rle", "#CXRLE Pos=4611686018427387800,0\nbo$2bo$3o!")};
  for (const char* const engine : {"auto", "sparse", "hashlife"}) {
    for (const Words& input : {growing, leaving}) {
      SCOPED_TRACE(input[0] + ' ' + engine);
      const TempDir dir;
      const ProcessResult ended =
          run_process(run_words(input, {"-g", "1e9", "--engine", engine, "--max-memory", "3M",
                                        "--checkpoint", dir / "a"}));
      EXPECT_TRUE(failed_with(ended, 2, input == growing ? "memory cap of 3 MiB" : "2^62"));
      EXPECT_EQ(ended.err.find("needs 3 MiB"), std::string::npos) << ended.err;
      const ProcessResult saved = run_tilelife({"run", dir / "a", "-g", "0", "--json"});
      const std::string generation = json_field(saved, "generation");
      EXPECT_TRUE(failed_with(ended, 2, "the checkpoint holds generation " + generation));
      ASSERT_GT(std::stoull(generation), 0U);
      const ProcessResult straight =
          run_process(run_words(input, {"-g", generation, "--engine", "sparse"}));
      EXPECT_EQ(json_field(saved, "digest"), json_field(straight, "digest"));
    }
  }
}

TEST(Locks, KeepASecondRunFromAFileUntilTheFirstHasEnded) {
  for (const std::string option : {"--checkpoint", "--stats"}) {
    const TempDir dir;
    std::filesystem::create_symlink("a", dir / "link");
    const std::string often = option == "--stats" ? "--every" : "--checkpoint-every";
    Process first(run_words(kBoilingSoup, {"-g", "2^50", option, dir / "a", often, "1000"}));
    ASSERT_TRUE(wait_for_change(dir / "a", ""));
    for (const char* const other : {"--checkpoint", "--stats"}) {
      EXPECT_TRUE(failed_with(run_process(run_words(kBoilingSoup, {other, dir / "link"})), 2,
                              "another run is writing"));
    }
    kill(first.id(), SIGKILL);
    EXPECT_EQ(first.wait().status, -SIGKILL);
    EXPECT_EQ(run_process(run_words(kBoilingSoup, {"--stats", dir / "a"})).status, 0);
    EXPECT_EQ(dir.names(), (Words{"a", "link"}));
  }
}

TEST(Stats, AreCompressedIfTheirNameSaysSoAlsoAcrossAKill) {
  const TempDir dir;
  const auto run_to = [&](const std::string& generations, const std::string& stats) {
    return run_words(kBoilingSoup,
                     {"-g", generations, "--stats", dir / stats, "--every", "50", "--checkpoint",
                      dir / (stats + ".ckpt"), "--checkpoint-every", "1000"});
  };
  Process killed(run_to("2^50", "s.csv.gz"));
  ASSERT_TRUE(wait_for_change(dir / "s.csv.gz.ckpt", ""));
  kill(killed.id(), SIGKILL);
  killed.wait();
  const ProcessResult saved = run_tilelife({"run", dir / "s.csv.gz.ckpt", "-g", "120", "--json"});
  for (const char* const stats : {"s.csv.gz", "s.csv"}) {
    ASSERT_EQ(run_process(run_to(json_field(saved, "generation"), stats)).status, 0);
  }
  const ProcessResult unpacked = run_process({"gzip", "-dc", dir / "s.csv.gz"});
  EXPECT_EQ(unpacked.status, 0) << unpacked.err;
  EXPECT_EQ(unpacked.out, read_file(dir / "s.csv"));

  ASSERT_EQ(run_tilelife({"bench", "--size", "64", "-g", "1", "--csv", dir / "b.csv.gz"}).status,
            0);
  EXPECT_TRUE(run_process({"gzip", "-dc", dir / "b.csv.gz"}).out.starts_with("engine,"));
}

TEST(Columns, ComeInTheOrderGivenWithTheChangesOfEachRowsOwnStep) {
  // The R-pentomino's first three steps, worked out by hand.
  const std::string pentomino = "b2o$2o$bo!";
  for (const char* const engine : {"reference", "sparse", "hashlife"}) {
    EXPECT_EQ(
        run_tilelife({"run", "-", "-g", "3", "--stats", "-", "--every", "2", "--engine", engine,
                      "--verify", "--columns", "births, Deaths,generation,population,width"},
                     pentomino)
            .out,
        "births,deaths,generation,population,width\n0,0,0,5,3\n3,2,2,7,4\n2,0,3,9,4\n");
  }
}

TEST(Columns, AResumedRunContinuesThemAndRefusesOthers) {
  const TempDir dir;
  const auto run_to = [&](const std::string& last, const std::string& name,
                          const std::string& columns) {
    return run_tilelife({"run", "--random", "0.4", "--rule", "B34/S34:T70,40", "-g", last,
                         "--every", "5", "--json", "--stats", dir / name, "--checkpoint",
                         dir / (name + ".ckpt"), "--columns", columns});
  };
  const std::string columns = "generation,births,deaths";
  ASSERT_EQ(run_to("22", "whole", columns).status, 0);
  for (const char* const last : {"10", "13", "22", "22"})
    ASSERT_EQ(run_to(last, "parts", columns).status, 0);
  EXPECT_TRUE(failed_with(run_to("30", "parts", "generation,digest"), 2,
                          "have the columns generation,births,deaths"));
  EXPECT_EQ(read_file(dir / "parts"), read_file(dir / "whole"));
  EXPECT_TRUE(failed_with(run_to("30", "other", "births"), 2, "must start with generation"));
}

TEST(Columns, ChangesAreCountedOnAHugeTreeAndWithinTheMemoryCap) {
  // The gun has 10^10 gliders by then, each of which gains and loses two cells in every step.
  const std::string gun =
      "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
      "11bo3bo$12b2o!";
  const auto last_births = [&](const std::string& generations, const std::string& engine) {
    const std::string rows =
        run_tilelife({"run", "-", "-g", generations, "--every", generations, "--stats", "-",
                      "--columns", "births", "--engine", engine},
                     gun)
            .out;
    return std::stoull(rows.substr(rows.find("\n0\n") + 3));
  };
  EXPECT_EQ(last_births("300000000300", "hashlife"),
            last_births("300", "reference") + 20'000'000'000);
  EXPECT_TRUE(failed_with(
      run_tilelife({"run", "--random", "0.5", "--size", "8192", "--in-place", "--max-memory", "13M",
                    "--threads", "1", "--stats", "-", "--columns", "births"}),
      2, "births and deaths are counted from"));
}

TEST(Stats, DoNotReplaceAMask) {
  const TempDir dir;
  const std::string mask = dir.write("mask.csv", "0,1\n0,0\n");
  EXPECT_TRUE(failed_with(
      run_tilelife({"run", "--random", "0.5", "--size", "2", "--keep-dead", mask, "--stats", mask}),
      2, "same file"));
  EXPECT_TRUE(
      failed_with(run_tilelife({"bench", "--baseline", mask, "--csv", mask}), 2, "also an input"));
  EXPECT_EQ(read_file(mask), "0,1\n0,0\n");
}

TEST(Columns, MistakesAreNamedAndLeaveTheOldFile) {
  const TempDir dir;
  const std::string path = dir.write("stats.csv", "old");
  const auto with = [&](const std::string& columns) {
    return run_tilelife({"run", "-", "--stats", path, "--columns", columns}, "3o!");
  };
  EXPECT_TRUE(failed_with(with("generation,birth"), 2, "unknown column 'birth'"));
  EXPECT_TRUE(failed_with(with(""), 2, "column"));
  EXPECT_TRUE(failed_with(with("bounds,x"), 2, "x is named twice"));
  EXPECT_TRUE(failed_with(run_tilelife({"run", "-", "--columns", "x"}, "3o!"), 2, "needs --stats"));
  EXPECT_EQ(read_file(path), "old");
}

}  // namespace
}  // namespace tilelife::test
