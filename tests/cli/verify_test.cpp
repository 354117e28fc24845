// verify, diff and run --verify, through the real program.

#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "cli/program.hpp"
#include "tilelife/io.hpp"

namespace tilelife::test {
namespace {

using namespace std::chrono_literals;

/// The program under test doubles as a kernel.
const std::string kLife = "'" TILELIFE_PROGRAM "' run - --threads 1";

testing::AssertionResult says(const ProcessResult& result, int status, std::string_view words) {
  return testing::AssertionResult(result.status == status &&
                                  result.out.find(words) != std::string::npos)
         << "the status was " << result.status << ": " << result.out << result.err;
}

template <class Condition>
bool eventually(const Condition& holds) {
  for (int tries = 0; tries < 6000 && !holds(); ++tries) std::this_thread::sleep_for(10ms);
  return holds();
}

class VerifyCommand : public testing::Test {
 protected:
  [[nodiscard]] Words command_line(Words options) const {
    options.insert(options.begin(), {TILELIFE_PROGRAM, "verify", "--save-dir", folder.path()});
    return options;
  }

  [[nodiscard]] ProcessResult verify(Words options) const {
    return run_process(command_line(std::move(options)));
  }

  /// On one board and without shrinking, which takes few processes.
  [[nodiscard]] ProcessResult try_once(const std::string& command, Words options = {}) const {
    options.insert(options.end(), {"--exec", command, "--board", board, "--no-shrink"});
    return verify(options);
  }

  /// Starts two sleepers, one of which leaves the process group, and waits until they are running.
  /// The program is run again, so it must not trust a file that its last run left.
  [[nodiscard]] std::string start_sleepers() const {
    return "cd '" + folder.path().string() +
           "'; rm -f b; sleep 600 & echo $! >a; setsid sh -c 'echo $$ >b; exec sleep 600' & "
           "until [ -s b ]; do sleep 0.01; done; : >ready; ";
  }

  [[nodiscard]] bool sleepers_are_gone() const {
    const auto is_gone = [&](const char* name) {
      return kill(std::stoi(read_file(folder / name)), 0) != 0;
    };
    return is_gone("a") && is_gone("b");
  }

  TempDir folder;
  std::string board = folder.write("board.txt", "01000\n00100\n11100\n00000\n");
};

TEST_F(VerifyCommand, AloneChecksEveryEngine) {
  const ProcessResult result = verify({"--max-size", "96x48", "-g", "2", "--isa", "scalar"});
  for (const char* words : {"bytes, hashlife, packed, sparse", "1, 2, 3, ", "in place, two copies",
                            "dead, klein, sphere, torus", "a MAP rule"}) {
    EXPECT_TRUE(says(result, 0, words));
  }
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(json_field(verify({"--board", board, "--json"}), "ok"), "true");
}

TEST_F(VerifyCommand, CorrectProgramsPass) {
  EXPECT_TRUE(says(try_once(kLife + " -g {generations}", {"-g", "7"}), 0, "OK"));
  EXPECT_TRUE(says(try_once(kLife, {"-g", "3"}), 0, "OK"));
  EXPECT_TRUE(says(try_once("test {width}x{height} = 5x4 && echo hi >&2 && " + kLife), 0, "OK"));
  EXPECT_TRUE(says(
      try_once(kLife + " --rule B2/S --boundary torus", {"--rule", "B2/S", "--boundary", "torus"}),
      0, "B2/S, torus"));
  for (const std::string format : {"json", "npy", "rle"}) {
    EXPECT_TRUE(says(try_once(kLife + " --from " += format, {"--to", format}), 0, "OK"));
  }
  EXPECT_TRUE(says(try_once(R"(echo 'x = 3, y = 4'; echo '$obo$b2o$bo!')"), 0, "OK"));
  EXPECT_EQ(folder.names(), Words{"board.txt"});
}

TEST_F(VerifyCommand, ThePythonExamplePassesUntilItUpdatesInPlace) {
  TILELIFE_NEED_PROGRAM("python3");
  // A version manager's wrapper takes far longer to start than the interpreter behind it.
  const std::string python =
      run_process({"python3", "-c", "import sys; print(sys.executable, end='')"}).out;
  const std::string script = "'" + python + "' -S '" TILELIFE_EXAMPLES "/life.py' {generations}";
  EXPECT_TRUE(says(verify({"--exec", script, "--max-size", "96x48", "-g", "3"}), 0, "OK"));
  EXPECT_TRUE(says(verify({"--exec", script + " --in-place"}), 1, "in place without a copy"));
}

TEST_F(VerifyCommand, AProgramGetsEachThreadCountInItsCommandAndItsEnvironment) {
  const std::string fails_on_7 = "test {threads}.$OMP_NUM_THREADS != 7.7 && " + kLife;
  EXPECT_TRUE(says(try_once(fails_on_7), 1, "passed that board on 1, 2 and 3 threads"));
  EXPECT_TRUE(says(try_once(fails_on_7, {"--threads", "2,8"}), 0, "on 2 and 8 threads"));
  EXPECT_TRUE(says(verify({"--exec", fails_on_7, "--size", "3"}), 1, " --threads 7 "));
}

TEST_F(VerifyCommand, JsonGivesTheCell) {
  // The glider's next generation, 00000 10100 01100 01000, but for one cell.
  const ProcessResult result = try_once(R"(printf '00000\n10100\n01101\n01000\n')", {"--json"});
  EXPECT_TRUE(says(result, 1,
                   R"({"ok":false,"fault":"wrong_cell","width":5,"height":4,"generation":1,)"
                   R"("x":4,"y":2,"expected":0,"actual":1,"mistake":null,)"));
}

TEST_F(VerifyCommand, ThePrintedCommandRepeatsTheFailureAndNoFileIsOverwritten) {
  const std::string mine = folder.write("tilelife-failure-1.rle", "precious");
  const ProcessResult first =
      verify({"--exec", ": \"it's\" '$HOME' *; " + kLife + " --rule B36/S23 -g {generations}",
              "--rule", "B36/S23", "--boundary", "torus", "--size", "6x5"});
  ASSERT_TRUE(says(first, 1, "should wrap round"));
  const ProcessResult again = run_script(first.out.substr(first.out.rfind("\n\n")));
  EXPECT_TRUE(says(again, 1, first.out.substr(0, first.out.find("Shrunk from"))));
  EXPECT_EQ(read_file(mine), "precious");
  EXPECT_EQ(folder.names(),
            (Words{"board.txt", "tilelife-failure-1.rle", "tilelife-failure-2.rle"}));
}

TEST_F(VerifyCommand, NamesEachWayOfMisbehaving) {
  const auto expect_fault = [&](const std::string& command, const std::string& fault,
                                std::string_view words) {
    const ProcessResult result = try_once(command, {"--json"});
    EXPECT_TRUE(says(result, 1, words));
    EXPECT_EQ(json_field(result, "fault"), '"' + fault + '"') << command;
  };
  expect_fault("kill -SEGV $$", "crash", "SIGSEGV");
  expect_fault(kLife + "; echo 'out of range' >&2; exit 3", "crash", "| out of range");
  expect_fault("true", "junk", "printed nothing");
  expect_fault("echo hello", "junk", "| hello");
  expect_fault("yes 0101", "flood", "flooded its output");
  expect_fault("yes >&2", "flood", "MiB of messages");
  expect_fault(kLife + " | sed 1d", "wrong_size", "5x3 instead of 5x4");
  expect_fault("echo 'x = 6, y = 1'; echo '6o!'", "wrong_size", "beyond the board");
  expect_fault("cd '" + folder.path().string() + "'; if rm odd; then cat; else : >odd; " + kLife +
                   " -g 2; fi",
               "nondeterministic", "--repeats 100");

  const ProcessResult garbled = try_once(R"(printf '\033[2J\377'; printf '\033[1m' >&2)");
  EXPECT_TRUE(says(garbled, 1, R"(| \x1b[2J\xff)"));
  EXPECT_EQ(garbled.out.find('\x1B'), std::string::npos);
}

TEST_F(VerifyCommand, ATransposedBoardIsNamedThoughItsSizeIsWrong) {
  const ProcessResult result =
      try_once(kLife + R"( | awk '{ for (x = 1; x <= length; x++) c[x] = c[x] substr($0, x, 1) })"
                       R"( END { for (x = 1; x in c; x++) print c[x] }')");
  EXPECT_TRUE(says(result, 1, "4x5 instead of 5x4"));
  EXPECT_TRUE(says(result, 1, "transposed"));
}

TEST_F(VerifyCommand, AProgramThatEndsLeavesNoProcess) {
  EXPECT_TRUE(says(try_once(start_sleepers() + kLife), 0, "OK"));
  EXPECT_TRUE(sleepers_are_gone());
}

TEST_F(VerifyCommand, AProgramThatHangsLeavesNoProcess) {
  const std::string hang = "trap '' TERM; " + start_sleepers() + "wait";
  EXPECT_TRUE(says(try_once(hang, {"--timeout", "2"}), 1, "Timeout: the kernel hangs"));
  EXPECT_TRUE(sleepers_are_gone());
}

TEST_F(VerifyCommand, AnInterruptOrAKillLeavesNoProcess) {
  for (const int signal : {SIGINT, SIGKILL}) {
    std::filesystem::remove(folder / "ready");
    Process process(command_line({"--exec", start_sleepers() + "wait", "--timeout", "600"}));
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "ready"); }));
    ASSERT_FALSE(sleepers_are_gone());
    kill(process.id(), signal);
    EXPECT_EQ(process.wait().status, signal == SIGINT ? 130 : -SIGKILL);
    EXPECT_TRUE(signal == SIGINT ? sleepers_are_gone()
                                 : eventually([&] { return sleepers_are_gone(); }));
  }
}

TEST_F(VerifyCommand, CallsAFunctionInASharedLibrary) {
  const Words library{"--lib", TILELIFE_EXAMPLE_LIBRARY, "--max-size", "20", "-g", "3"};
  const auto with = [&](Words more) {
    more.insert(more.end(), library.begin(), library.end());
    return verify(more);
  };
  EXPECT_TRUE(says(with({}), 0, "OK"));
  EXPECT_TRUE(says(with({"--boundary", "torus"}), 1, "should wrap round"));
  EXPECT_TRUE(says(with({"--function", "abort"}), 1, "SIGABRT"));  // From the C library, behind it.
  EXPECT_TRUE(says(with({"--function", "pause", "--timeout", "0.1"}), 1, "Timeout"));
  EXPECT_TRUE(failed_with(with({"--function", "absent"}), 2, "no function 'absent'"));
}

TEST_F(VerifyCommand, TakesAFolderOfBoards) {
  folder.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!\n");
  EXPECT_TRUE(failed_with(verify({"--exec", kLife, "--board", folder.path()}), 2, "--size"));
  EXPECT_TRUE(says(verify({"--exec", kLife, "--board", folder.path(), "--size", "8x6"}), 0,
                   "2 boards of 8x6"));
  EXPECT_TRUE(
      says(try_once(kLife, {"--board", folder / "glider.rle", "--size", "8x6", "--threads", "1"}),
           0, "2 boards"));
}

TEST_F(VerifyCommand, RefusesBadUsage) {
  EXPECT_TRUE(failed_with(verify({"--exec", folder / "absent"}), 2, "cannot run"));
  EXPECT_TRUE(failed_with(verify({"--exec", " "}), 2, "empty"));
  EXPECT_TRUE(failed_with(verify({"--lib", board}), 2, "cannot load"));
  EXPECT_TRUE(failed_with(verify({"--lib", "x", "--header", "5"}), 2, "needs --exec"));
  EXPECT_TRUE(failed_with(verify({"--exec", "cat", "--isa", "scalar"}), 2, "own engines"));
  EXPECT_TRUE(failed_with(verify({"--exec", "cat", "--threads", "1,0"}), 2, "--threads"));
  EXPECT_TRUE(failed_with(verify({"--exec", "cat", "--layout", "bits"}), 2, "needs --lib"));
  EXPECT_TRUE(failed_with(verify({"--lib", "x", "--layout", "words"}), 2, "bytes nor bits"));
  EXPECT_TRUE(failed_with(verify({"--lib", "x", "--function", "a", "--function", "b"}), 2, "once"));
  EXPECT_TRUE(failed_with(verify({"--random", "0.5"}), 2, "needs --size"));
  EXPECT_TRUE(failed_with(verify({"--exec", "cat", "--timeout", "soon"}), 2, "--timeout"));
  EXPECT_TRUE(failed_with(verify({"--boundary", "infinite"}), 2, "bounded"));
  EXPECT_TRUE(failed_with(verify({"--min-size", "9", "--max-size", "8"}), 2, "no board"));
}

TEST(RunVerified, GivesTheSameResult) {
  Words run{"run", "--random", "0.4",    "--size",      "600x40",
            "-g",  "40",       "--json", "--tile-size", "64x8"};
  const ProcessResult plain = run_tilelife(run);
  run.emplace_back("--verify");
  const ProcessResult verified = run_tilelife(run);
  EXPECT_TRUE(says(plain, 0, R"("verified":false)"));
  EXPECT_TRUE(says(verified, 0, R"("verified":true)"));
  EXPECT_EQ(json_field(verified, "digest"), json_field(plain, "digest"));
}

TEST(DiffCommand, ComparesFilesOfAnyFormats) {
  const TempDir folder;
  const std::string glider = folder.write("glider.rle", "x = 3, y = 3\nbo$2bo$3o!\n");
  EXPECT_TRUE(says(run_tilelife({"diff", glider, "-"}, "[[0,1,0],[0,0,1],[1,1,1]]"), 0, "Equal"));
  EXPECT_TRUE(
      says(run_tilelife({"diff", glider, "-"}, "0010\n0001\n0111\n"), 1, "moved by (1, 0)"));
  EXPECT_TRUE(says(run_tilelife({"diff", "-", glider, "--json"}, "010\n001\n110\n"), 1,
                   R"({"equal":false,"count":1,"only_in_a":0,"only_in_b":1,)"
                   R"("cells":[{"x":2,"y":2,"a":0,"b":1}],"relation":"none","shift":null})"));
  EXPECT_TRUE(failed_with(run_tilelife({"diff", glider}), 2, "two files"));
  EXPECT_TRUE(failed_with(run_tilelife({"diff", glider, folder / "absent"}), 2, "absent"));
}

TEST_F(VerifyCommand, TakesARuleFileAndRepeatsAFailureWithoutIt) {
  const Rule next_state([](const Rule::Cell& cell) -> Rule::Next { return (cell.state() + 1) % 3; },
                        3);
  save_rule(next_state, folder / "next.rule");
  const auto check = [&](const std::string& command) {
    return verify({"--rule", folder / "next.rule", "--random", "0.7", "--size", "9x5", "--threads",
                   "1", "--exec", command});
  };
  EXPECT_TRUE(says(check("tr 012 120"), 0, "(user rule with 3 states, dead edges)"));
  const ProcessResult wrong = check("tr 012 110");
  EXPECT_TRUE(says(wrong, 1, "should be in state 2, but is in state 1"));
  std::filesystem::remove(folder / "next.rule");
  EXPECT_TRUE(
      says(run_script(wrong.out.substr(wrong.out.rfind("\n  "))), 1, "should be in state 2"));
}

}  // namespace
}  // namespace tilelife::test
