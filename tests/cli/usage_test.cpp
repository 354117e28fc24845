// Options, output, exit statuses and signals, through the real program.

#include <gtest/gtest.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "cli/program.hpp"
#include "tilelife/machine.hpp"

namespace tilelife::test {
namespace {

constexpr std::string_view kBoard = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n";
constexpr std::string_view kNextBoard = "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n";
constexpr std::string_view kGlider = "x = 3, y = 3\nbo$2bo$3o!\n";

/// `tilelife run -` on `input`.
ProcessResult run_on(std::string_view input, Words options = {}) {
  options.insert(options.begin(), {"run", "-"});
  return run_tilelife(options, input);
}

TEST(Run, AnswersInTheInputsFormatAndSaysNothingElse) {
  const ProcessResult result = run_on(kBoard);
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, kNextBoard);
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(run_on("0,1,0\n0,1,0\n0,1,0\n").out, "0,0,0\n1,1,1\n0,0,0\n");
  EXPECT_EQ(run_on(kBoard, {"--to", "text"}).out, "000\n101\n011\n010\n");
  EXPECT_EQ(run_on(kGlider, {"-g", "4"}).out,
            "#CXRLE Pos=1,1 Gen=4\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

TEST(Run, FallsBackToRle) {
  EXPECT_EQ(run_on("111", {"--boundary", "infinite"}).out,
            "#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
  EXPECT_EQ(run_tilelife({"run", "--random", "100%", "--size", "4x2", "-g", "0"}).out,
            "#CXRLE Pos=-2,-1\nx = 4, y = 2, rule = B3/S23:P4,2\n4o$4o!\n");
}

TEST(Run, WarnsOfALossOnStandardError) {
  const ProcessResult result = run_on(kGlider, {"-g", "4", "--to", "text"});
  EXPECT_EQ(result.out, "010\n001\n111\n");
  EXPECT_NE(result.err.find("position (1, 1)"), std::string::npos) << result.err;
}

TEST(Run, CentresOnABoardAndTakesAGridFromTheRule) {
  const std::string centred = "00000000\n00000000\n00001000\n00000100\n00011100\n00000000\n";
  EXPECT_EQ(run_on(kGlider, {"--size", "8x6", "-g", "0", "--to", "text"}).out, centred);
  // A glider moves one cell in four generations, so it is home after 4 * lcm(8, 6).
  EXPECT_EQ(run_on(kGlider, {"--rule", "B3/S23:T8,6", "-g", "96", "--to", "text"}).out, centred);
}

TEST(Run, ReadsCountsExactly) {
  for (const auto& [text, count] : std::vector<std::pair<std::string, std::string>>{
           {"1_000", "1000"}, {"1e3", "1000"}, {"2.50e2", "250"}, {"2^10", "1024"}, {"0", "0"}}) {
    EXPECT_EQ(json_field(run_on("1", {"-g", text, "--json"}), "generation"), count);
  }
  // A double cannot tell these seeds apart.
  const auto soup = [](const std::string& seed) {
    return run_tilelife({"run", "--random", "0.5", "--size", "16", "--seed", seed}).out;
  };
  EXPECT_EQ(soup("3^39"), soup("4052555153018976267"));
  EXPECT_NE(soup("3^39"), soup("4052555153018976268"));
}

TEST(Run, Summarises) {
  const ProcessResult result = run_on(kBoard, {"--json", "--rule", "23/3", "--engine", "packed",
                                               "--isa", "scalar", "--threads", "1"});
  const std::string digest = json_field(result, "digest");
  EXPECT_EQ(digest.size(), 18);
  EXPECT_EQ(digest.find_first_not_of("\"0123456789abcdef"), std::string::npos);
  EXPECT_EQ(
      result.out,
      R"({"generation":1,"population":5,"bounding_box":{"x":0,"y":1,"width":3,"height":3},)"
      R"("digest":)" +
          digest +
          R"(,"rule":"B3/S23","boundary":"dead","engine":"packed","isa":"scalar","threads":1,)"
          R"("seconds":)" +
          json_field(result, "seconds") + R"(,"cell_updates_per_second":)" +
          json_field(result, "cell_updates_per_second") + R"(,"noise":null,"fixed_cells":false)" +
          ",\"circuit\":\"life\",\"verified\":false}\n");
  EXPECT_NEAR(std::stod(json_field(result, "cell_updates_per_second")) *
                  std::stod(json_field(result, "seconds")),
              12, 1e-6);
  EXPECT_EQ(json_field(run_on(kGlider, {"--json"}), "cell_updates_per_second"), "null");
  EXPECT_EQ(json_field(run_on(kBoard, {"--json", "-g", "0"}), "cell_updates_per_second"), "null");
}

TEST(Run, EngineOptionsDoNotChangeTheResult) {
  const auto digest = [](Words options) {
    options.insert(options.begin(), {"run", "--random", "0.4", "--size", "700x300", "--boundary",
                                     "torus", "-g", "9", "--json"});
    const ProcessResult result = run_tilelife(options);
    EXPECT_EQ(result.err, "");
    return json_field(result, "digest");
  };
  const std::string expected = digest({"--engine", "reference"});
  EXPECT_EQ(digest({"--engine", "bytes", "--threads", "3"}), expected);
  EXPECT_EQ(digest({"--in-place", "--max-memory", "1.5GiB"}), expected);
  EXPECT_EQ(digest({"--threads", "8", "--tile-size", "256x16", "--pass-depth", "3", "--pin"}),
            expected);
}

TEST(Run, RefusesBadInputAndLeavesTheOutputAlone) {
  struct Refusal {
    std::string_view input;
    Words options;
    std::string_view cause;
  };
  const std::vector<Refusal> refusals{
      {"010\n01\n", {}, "standard input: line 2, column 3: ragged"},
      {"0 1\n2 0\n", {}, "line 2, column 1: a cell is 0 or 1, not '2'"},
      {"Dear diary\n", {}, "line 1, column 1: 'Dear diary' is not a pattern"},
      {kBoard, {"--size", "1e9", "--engine", "packed"}, "memory cap"},
      {kBoard,
       {"--size", "8192", "--engine", "packed", "--max-memory", "1M"},
       "memory cap of 1 MiB"},
      {kBoard, {"--frobnicate"}, "unknown option '--frobnicate'"},
      {kBoard, {"--thread=2"}, "did you mean '--threads'?"},
      {kBoard, {"--engine", "pakced"}, "did you mean 'packed'?"},
      {kBoard, {"second.rle"}, "'second.rle'"},
      {kBoard, {"--rule", "Nowhere"}, "--rule: unknown rule 'Nowhere'"},
      {kBoard, {"--isa", "mmx"}, "'mmx'"},
      {kBoard, {"--engine", "steam"}, "'steam'"},
      {kBoard, {"--size", "2"}, "does not fit"},
      {kBoard, {"--size", "0x5"}, "'0x5'"},
      {kBoard, {"--size", "9", "--rule", "B3/S23:T8"}, "contradicts"},
      {kBoard, {"--threads", "0"}, "--threads"},
      {kBoard, {"--max-memory", "lots"}, "'lots'"},
      {kBoard, {"--from", "rle"}, "line 1, column 1"},
      {kBoard, {"--to", "mcell"}, "not written"},
      {kBoard, {"--random", "0.5"}, "not both"},
      {kBoard, {"--random", "1.5"}, "density"},
      {kBoard, {"--seed", "1"}, "needs --random"},
      {kBoard, {"-g", "-1"}, "'-1'"},
      {kBoard, {"-g", "1.25e1"}, "whole number"},
      {kBoard, {"-g", "2^63"}, "2^62"},
      {kBoard, {"-g", "2^64"}, "too large"},
      {kBoard, {"-g", "\x1B[2J"}, "'\\x1b[2J'"},
      {kGlider, {"--boundary", "torus"}, "needs a board size"},
      {kGlider, {"--engine", "packed"}, "packed"},
  };
  const TempDir dir;
  const std::string output = dir.write("out.rle", "old");
  for (auto [input, options, cause] : refusals) {
    options.insert(options.end(), {"-o", output});
    EXPECT_TRUE(failed_with(run_on(input, options), 2, cause));
  }
  EXPECT_EQ(read_file(output), "old");
  EXPECT_EQ(dir.names().size(), 1);
}

TEST(Run, TakesLittleMoreMemoryThanItsCopiesOfTheBoard) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer's own memory would count";
#endif
  Words command{"run", "--random", "0.5", "--size", "65536", "-g", "3", "--threads", "2", "--json"};
  const auto bits_per_cell = [](const ProcessResult& result) {
    EXPECT_EQ(result.status, 0) << result.err;
    return static_cast<double>(result.peak_memory) * 8 / 0x1p32;
  };
  const ProcessResult two_copies = run_tilelife(command);
  command.emplace_back("--in-place");
  const ProcessResult in_place = run_tilelife(command);
  EXPECT_LT(bits_per_cell(two_copies), 2.2);
  EXPECT_LT(bits_per_cell(in_place), 1.2);
  EXPECT_EQ(json_field(in_place, "digest"), json_field(two_copies, "digest"));
}

TEST(Run, UsesFewerThreadsThanWouldExhaustTheAddressSpace) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under ulimit -v";
#endif
  const ProcessResult result = run_script(
      R"(ulimit -v 1000000 && "$0" run --random 0.5 --size 8192 -g 100 --threads 64 --json)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(json_field(result, "threads"), "3");
}

TEST(Run, RefusesAnEndlessStream) {
  for (const std::string line : {"0 0", "#C", "o$", ""}) {
    EXPECT_TRUE(failed_with(run_script(R"(yes "$1" | "$0" run - --max-memory 4M)", line), 2,
                            line.empty() ? "empty" : "memory cap"));
  }
}

TEST(Run, ChecksTheOutputBeforeAnythingElse) {
  const TempDir dir;
  EXPECT_TRUE(failed_with(run_on("junk", {"-o", dir / "a.doc"}), 2, "unknown extension"));
  EXPECT_TRUE(failed_with(run_on("junk", {"-o", dir / "a.PNG"}), 2, "tilelife render"));
  EXPECT_TRUE(failed_with(run_on("junk", {"-o", dir / "no/a.rle"}), 3, "cannot write"));
  EXPECT_TRUE(failed_with(run_on("junk", {"-o", "", "--to", "rle"}), 3, "path is empty"));
}

TEST(Run, MayOverwriteItsInput) {
  const TempDir dir;
  const std::string path = dir.write("board.json", kBoard);
  EXPECT_EQ(json_field(run_tilelife({"run", path, "-o", path, "--json"}), "population"), "5");
  EXPECT_EQ(read_file(path), kNextBoard);
}

TEST(Run, AppendsThroughDevStdout) {
  const TempDir dir;
  const std::string log = dir.write("log", "before\n");
  EXPECT_EQ(run_script(R"(echo 111 | "$0" run - -o /dev/stdout >> "$1")", log).status, 0);
  EXPECT_EQ(read_file(log), "before\n010\n");
  const std::string through_links = R"(ln -s /dev/stdout "$1-link"
    for name in "$1-link" /proc/self/fd/1; do echo 111 | "$0" run - -o "$name" >> "$1"; done)";
  EXPECT_EQ(run_script(through_links, log).err, "");
  EXPECT_EQ(read_file(log), "before\n010\n010\n010\n");
}

TEST(Run, ReportsAFailedWriteAndKeepsTheOldFile) {
  for (const std::string command : {"run - ", "run - --json", "info", "--help"}) {
    EXPECT_TRUE(failed_with(run_script(R"(echo 1 | "$0" $1 > /dev/full)", command), 3, "No space"));
  }
  const TempDir dir;
  const std::string output = dir.write("out.rle", "old");
  EXPECT_TRUE(
      failed_with(run_script(R"(ulimit -f 8; "$0" run --random 0.5 --size 999 -o "$1")", output), 3,
                  "cannot write"));
  EXPECT_EQ(read_file(output), "old");
  EXPECT_EQ(dir.names().size(), 1);
}

/// Waits until the process has used a tenth of a second of processor time, far more than it needs
/// to start.
void wait_until_busy(pid_t id) {
  clockid_t clock{};
  ASSERT_EQ(clock_getcpuclockid(id, &clock), 0);
  timespec used{};
  for (int tries = 0; used.tv_sec == 0 && used.tv_nsec < 100'000'000; ++tries) {
    ASSERT_LT(tries, 6000) << "the process is not working";
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ASSERT_EQ(clock_gettime(clock, &used), 0);
  }
}

TEST(Run, StopsOnASignalAndWritesNothing) {
  const TempDir dir;
  const std::string output = dir.write("out.rle", "old");
  for (const int signal : {SIGINT, SIGTERM}) {
    Process process({TILELIFE_PROGRAM, "run", "--random", "0.5", "--size", "512", "--engine",
                     "packed", "-g", "2^50", "-o", output, "--json"});
    wait_until_busy(process.id());
    kill(process.id(), signal);
    EXPECT_TRUE(failed_with(process.wait(), 128 + signal, ""));
  }
  EXPECT_EQ(read_file(output), "old");
  EXPECT_EQ(dir.names().size(), 1);
}

TEST(Info, DescribesThisMachine) {
  const ProcessResult json = run_tilelife({"info", "--json"});
  EXPECT_EQ(json_field(json, "threads"), std::to_string(available_threads()));
  EXPECT_NE(json.out.find(R"("isas":[")" + available_isas().front()), std::string::npos);
  EXPECT_NE(run_tilelife({"info"}).out.find(processor_name()), std::string::npos);
}

TEST(Info, CountsTheGatesOfARule) {
  // The parity of five cells.
  const ProcessResult json = run_tilelife({"info", "--rule", "b13s024v:T64", "--json"});
  EXPECT_EQ(json_field(json, "rule"), "\"B13/S024V\"");
  EXPECT_EQ(std::stod(json_field(json, "three_input_gates")), 2);
  EXPECT_NE(run_tilelife({"info", "--rule", "Life"}).out.find("16 with two inputs, or 7.5"),
            std::string::npos);
  EXPECT_EQ(run_tilelife({"info", "--rule", "B9"}).status, 2);
}

TEST(Program, HelpHasAUsageLineEachHeadingOnceAndIndentedExamples) {
  for (const std::string command : {"run", "render", "diff", "info", "bench"}) {
    const std::string help = run_tilelife({command, "--help"}).out;
    EXPECT_NE(help.find("\nUsage: tilelife " + command + " [OPTIONS]"), std::string::npos) << help;
    EXPECT_NE(help.find("\nOptions:\n  -h,--help  "), std::string::npos) << help;
    EXPECT_EQ(help.find("Options:"), help.rfind("Options:")) << help;
    EXPECT_EQ(help.find("OPTIONS:"), std::string::npos) << help;
    EXPECT_NE(help.find("\nExamples:\n  "), std::string::npos) << help;
  }
}

TEST(Program, ExplainsItself) {
  EXPECT_EQ(run_tilelife({"--version"}).out, "tilelife " + version() + "\n");
  EXPECT_NE(run_tilelife({"--help"}).out.find("Examples:"), std::string::npos);
  EXPECT_EQ(run_tilelife({"help", "run"}).out, run_tilelife({"run", "--help"}).out);
  EXPECT_NE(run_tilelife({"run", "--help"}).out.find("tilelife run acorn.rle"), std::string::npos);
  EXPECT_TRUE(failed_with(run_tilelife({}), 2, "Usage"));
  EXPECT_TRUE(failed_with(run_tilelife({"soup"}), 2, "did you mean 'soups'?"));
  EXPECT_TRUE(failed_with(run_tilelife({"walk"}), 2, "unknown command 'walk'"));
  EXPECT_TRUE(failed_with(run_tilelife({"run"}), 2, "no input"));
  EXPECT_TRUE(failed_with(run_tilelife({"run", "-", "-g"}), 2, "--generations"));
}

TEST(Program, IsToldWhichSymbolIsAlive) {
  EXPECT_TRUE(failed_with(run_tilelife({"run", "-"}, "qzq\nzzz\n"), 2, "--alive CHARS"));
  EXPECT_EQ(run_tilelife({"run", "-", "--alive", "z", "-g", "0"}, "qzq\nzzz\n").out, ".O\nOOO\n");
}

}  // namespace
}  // namespace tilelife::test
