// Noise and fixed cells through the real program.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>

#include "cli/program.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::test {
namespace {

ProcessResult run_on_soup(const Words& options) {
  Words words{"run", "--random", "0.4", "--rule", "B3/S23:T70,40", "--json"};
  words.insert(words.end(), options.begin(), options.end());
  return run_tilelife(words);
}

TEST(PerturbedRun, IsVerifiedResumedAndKnownByItsPerturbation) {
  const TempDir dir;
  const Pattern dead = Pattern::soup(70, 40, 0.1, 5);
  save(dead, dir / "dead.pbm");
  const Words flags{"--birth-probability",
                    "0.9",
                    "--survival-probability",
                    "95%",
                    "--update-probability",
                    "0.8",
                    "--flip-probability",
                    "1e-3",
                    "--noise-seed",
                    "4",
                    "--keep-dead",
                    dir / "dead.pbm"};
  const auto run = [&](const Words& more) {
    Words words = flags;
    words.insert(words.end(), more.begin(), more.end());
    return run_on_soup(words);
  };
  Universe expected(Pattern::soup(70, 40, 0.4).set_topology(Topology(":T70,40")),
                    Options().set_engine(Engine::reference));
  expected.set_perturbation(Perturbation()
                                .set_birth_probability(0.9)
                                .set_survival_probability(0.95)
                                .set_update_probability(0.8)
                                .set_flip_probability(1e-3)
                                .set_noise_seed(4)
                                .set_keep_dead(dead));
  expected.step(30);
  const std::string digest = fmt::format("\"{:016x}\"", expected.digest());

  const ProcessResult verified = run({"-g", "30", "--verify"});
  EXPECT_EQ(json_field(verified, "digest"), digest);
  EXPECT_EQ(json_field(verified, "verified"), "true");

  const std::string file = dir / "run.ckpt";
  EXPECT_EQ(run({"-g", "11", "--checkpoint", file}).status, 0);
  EXPECT_TRUE(failed_with(run({"-g", "30", "--checkpoint", file, "--noise-seed", "5"}), 2,
                          "its noise and fixed cells are birth=0.9 survival=0.95"));
  save(Pattern::soup(70, 40, 0.1, 6), dir / "other.pbm");
  EXPECT_TRUE(failed_with(run({"-g", "30", "--checkpoint", file, "--keep-dead", dir / "other.pbm"}),
                          2, "different run"));
  EXPECT_TRUE(failed_with(run_on_soup({"-g", "30", "--checkpoint", file}), 2, "run's are none"));
  const ProcessResult resumed = run({"-g", "30", "--checkpoint", file, "--engine", "bytes"});
  EXPECT_NE(resumed.err.find("resuming from generation 11"), std::string::npos);
  EXPECT_EQ(json_field(resumed, "digest"), digest);
}

TEST(PerturbedRun, GoesOnFromAnyFileThatItWrote) {
  const TempDir dir;
  const Words noise{"--update-probability", "0.8", "--noise-seed", "4"};
  const auto noisy = [&](Words more) {
    more.insert(more.end(), noise.begin(), noise.end());
    return run_on_soup(more);
  };
  const ProcessResult whole = noisy({"-g", "30", "--engine", "reference"});
  EXPECT_EQ(json_field(whole, "noise"),
            R"({"birth_probability":1.0,"survival_probability":1.0,"update_probability":0.8,)"
            R"("flip_probability":0.0,"noise_seed":4})");
  noisy({"-g", "11", "-o", dir / "a.pbm", "--checkpoint", dir / "a.ckpt"});
  run_tilelife({"run", dir / "a.pbm", "-g", "0", "-o", dir / "a.rle"});
  for (const char* const name : {"a.pbm", "a.ckpt", "a.rle"}) {
    const ProcessResult rest = run_tilelife({"run", dir / name, "-g", "19", "--json"});
    EXPECT_EQ(json_field(rest, "digest"), json_field(whole, "digest")) << name;
    EXPECT_EQ(json_field(rest, "noise"), json_field(whole, "noise")) << name;
  }
  const ProcessResult reseeded =
      run_tilelife({"run", dir / "a.rle", "--json", "--noise-seed", "5"});
  EXPECT_EQ(json_field(reseeded, "noise_seed"), "5");
  EXPECT_EQ(json_field(reseeded, "update_probability"), "0.8");
  EXPECT_EQ(json_field(run_tilelife({"run", dir / "a.rle", "--json", "--no-noise"}), "noise"),
            "null");
  EXPECT_TRUE(
      failed_with(run_tilelife({"run", dir / "a.rle", "--until-periodic"}), 2, "--no-noise"));
}

TEST(PerturbedRun, IsNotContinuedWithoutItsFixedCellsUnlessTheUserSaysSo) {
  const TempDir dir;
  const std::string mask = dir.write("mask.txt", "##.#\n");
  const std::string file = dir / "a.rle";
  run_on_soup({"-g", "5", "--keep-alive", mask, "-o", file});
  EXPECT_TRUE(failed_with(run_tilelife({"run", file, "--stats", dir / "a.csv"}), 2,
                          "--keep-alive, or free them with --no-fixed-cells"));
  EXPECT_FALSE(std::filesystem::exists(dir / "a.csv"));
  EXPECT_TRUE(failed_with(run_tilelife({"render", file, "-o", dir / "a.gif"}), 2, "--keep-alive"));
  EXPECT_NE(run_on_soup({"--keep-alive", mask, "-o", dir / "b.csv"}).err.find("cells were fixed"),
            std::string::npos);
  const ProcessResult rest = run_tilelife({"run", file, "-g", "7", "--json", "--keep-alive", mask});
  EXPECT_EQ(json_field(rest, "digest"),
            json_field(run_on_soup({"-g", "12", "--keep-alive", mask, "--engine", "reference"}),
                       "digest"));
  EXPECT_EQ(json_field(rest, "fixed_cells"), "true");
  EXPECT_EQ(json_field(run_tilelife({"run", file, "--json", "--no-fixed-cells"}), "fixed_cells"),
            "false");
}

TEST(PerturbedRun, AMaskWithNoPositionIsCentredAndHoldsInTheFirstGeneration) {
  const TempDir dir;
  const ProcessResult result =
      run_tilelife({"run", "-", "-g", "0", "--keep-alive", dir.write("a.rle", "x = 1, y = 1\no!")},
                   "[[1,0,0],[0,0,0],[0,0,0]]");
  EXPECT_EQ(result.out, "[[1,0,0],[0,1,0],[0,0,0]]\n") << result.err;
}

TEST(PerturbedRun, FindsAPeriodWithFixedCells) {
  const TempDir dir;
  // The blinker's lower cell cannot be born, and the two that are left die together.
  const std::string blinker = dir.write("a.json", "[[0,0,0],[1,1,1],[0,0,0]]");
  const std::string mask = dir.write("b.json", "[[0,0,0],[0,0,0],[0,1,0]]");
  const ProcessResult run =
      run_tilelife({"run", blinker, "--keep-dead", mask, "--until-periodic", "--json"});
  EXPECT_EQ(json_field(run, "period"), "1");
  EXPECT_EQ(json_field(run, "periodic_from"), "2");
}

TEST(PerturbedRun, BadFlagsAreRefused) {
  const TempDir dir;
  const std::string mask = dir.write("a.json", "[[1,0],[0,0]]");
  const std::string dot = dir.write("a.rle", "x = 1, y = 1\no!");
  const auto refuses = [](const Words& options, std::string_view cause) {
    EXPECT_TRUE(failed_with(run_on_soup(options), 2, cause));
  };
  refuses({"--flip-probability", "1.5"}, "--flip-probability: '1.5' is not a probability");
  refuses({"--noise-seed", "1"}, "needs a probability");
  refuses({"--flip-probability", "0.1", "--until-periodic"}, "cannot be used with noise");
  refuses({"--flip-probability", "0.1", "--engine", "sparse"}, "cannot honour noise");
  refuses({"--keep-dead", mask}, "mask is 2x2, but the board is 70x40");
  refuses({"--keep-dead", dot, "--keep-alive", dot}, "is in both");
  EXPECT_TRUE(failed_with(run_tilelife({"run", dot, "--flip-probability", "0.1"}), 2,
                          "noise needs a bounded board"));
}

}  // namespace
}  // namespace tilelife::test
