// verify and bench on whole programs, and on several kernels at once.

#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

class Programs : public testing::Test {
 protected:
  /// In the folder, which is also where temporary files go. There, `$life` is a correct program,
  /// and `$1` a correct library.
  [[nodiscard]] ProcessResult run(const std::string& arguments) const {
    return run_script(
        "cd '" + folder.path().string() +
            R"('; ln -sf "$0" tl; export TMPDIR=. life='./tl run - --threads 1'; "$0" )" +
            arguments,
        TILELIFE_EXAMPLE_LIBRARY);
  }

  /// On one board and one thread, which takes few processes.
  [[nodiscard]] nlohmann::json verdict(const std::string& arguments) const {
    return parsed(
        run("verify --json --no-shrink --threads 1 --random 0.4 --size 12x10 " + arguments));
  }

  [[nodiscard]] static nlohmann::json parsed(const ProcessResult& result) {
    EXPECT_FALSE(result.out.empty()) << result.err;
    return nlohmann::json::parse(result.out);
  }

  [[nodiscard]] static testing::AssertionResult reports(const nlohmann::json& verdict,
                                                        std::string_view words) {
    return testing::AssertionResult(verdict["report"].get<std::string>().find(words) !=
                                    std::string::npos)
           << verdict;
  }

  TempDir folder;
};

TEST_F(Programs, MayUseFilesAHeaderAndBlanks) {
  folder.write("mine.sh",
               R"sh(test "$(head -n 1 $1)" = "10 12" && sed -n 2p $1 | grep -q '^[01] [01] ' &&
    { head -n 1 $1; sed 1d $1 | $life -g $3; } >$2; echo done)sh");
  EXPECT_TRUE(reports(verdict("--exec 'sh mine.sh {input} {output} {generations}' -g 5 "
                              "--to spaced --header '{height} {width}'"),
                      "OK"));
  EXPECT_EQ(folder.names(), (Words{"mine.sh", "tl"}));
  EXPECT_TRUE(reports(verdict("--exec '$life; : {output}'"), "wrote no file at {output}"));
}

TEST_F(Programs, MayPrintMessagesAroundAnyFormat) {
  for (const std::string format : {"text", "spaced", "rle", "json", "cells"}) {
    const std::string command =
        "echo Size: 12 x 10; $life --to " + format + "; echo Elapsed: 0.12 s";
    EXPECT_TRUE(reports(verdict("--exec '" + command + "'"), "OK")) << format;
  }
  EXPECT_TRUE(reports(verdict("--exec 'echo 10 12; $life | tr 01 .X; echo 0.001'"), "OK"));
  EXPECT_TRUE(reports(verdict("--exec 'tee in; echo Result; $life <in'"), "OK"));
  EXPECT_EQ(verdict("--exec '$life | sed 1p; echo Elapsed: 0.12 s'")["fault"], "wrong_size");
}

TEST_F(Programs, OneWithAFixedCountIsJudgedAtThatCount) {
  EXPECT_TRUE(reports(verdict("--exec '$life -g 10' -g 10"), "exactly 10 generations"));
  EXPECT_TRUE(reports(verdict("--exec '$life' -g 10"), "up to 10 generations"));
  EXPECT_TRUE(reports(verdict("--exec '$life -g 10'"), "verify it with -g 10."));
  const nlohmann::json wrong = verdict("--exec '$life -g 3 --boundary torus' -g 3");
  EXPECT_EQ(wrong["generation"], 3);
  EXPECT_EQ(wrong["mistake"], "torus_edges");
}

TEST_F(Programs, OneThatCannotReadItsInputIsShownWhatItWasGiven) {
  const nlohmann::json deaf =
      verdict("--exec 'yes 000000000000 | head -n 10' --header 'my {width}'");
  EXPECT_TRUE(reports(deaf, "may expect another format"));
  EXPECT_TRUE(reports(deaf, "  | my 12\n"));
}

TEST_F(Programs, AnUnknownPlaceholderIsAnErrorButOtherBracesAreNot) {
  EXPECT_TRUE(failed_with(run("verify --exec 'a {generation}'"), 2, "placeholder '{generation}'"));
  EXPECT_TRUE(failed_with(run("bench --exec 'a {generations}' --header {rows}"), 2, "'{rows}'"));
  EXPECT_TRUE(failed_with(run("bench --exec cat"), 2, "needs {generations}"));
  EXPECT_TRUE(failed_with(run("bench --exec 'a {generations}' --ranks 1,2"), 2, "{ranks}"));
  EXPECT_TRUE(failed_with(run("bench --exec './absent {generations}' --size 8"), 2, "cannot run"));
  EXPECT_TRUE(reports(verdict("--exec '{ ${life}; }'"), "OK"));
}

TEST_F(Programs, GetLargeBoardsAndGridsOfRanks) {
  const nlohmann::json large = parsed(run(
      "verify --json --no-shrink -g 1 --exec 'test $(({width} * {height})) -lt 262144 && $life'"));
  EXPECT_EQ(large["fault"], "crash") << large;
  const nlohmann::json ranks = verdict("--exec 'test {ranks} != 4 && $life'");
  EXPECT_EQ(ranks["ranks"], 4);
  EXPECT_NE(ranks["repeat"].get<std::string>().find(" --ranks 4 "), std::string::npos);
  EXPECT_EQ(verdict("--exec 'test {ranks} != 4 && $life' --ranks 2,5")["rank_counts"].dump(),
            "[2,5]");
}

TEST_F(Programs, EachOfSeveralKernelsGetsAVerdict) {
  const std::string kernels =
      R"(--lib absent.so --lib "$1" --exec cat --exec ./absent --exec '$life')";
  const nlohmann::json verdicts = verdict(kernels);
  std::string faults;
  for (const nlohmann::json& one : verdicts) faults += one.value("fault", "ok") + ' ';
  EXPECT_EQ(faults, "unloadable ok wrong_cell unloadable ok ");
  EXPECT_EQ(verdicts[2]["kernel"], "cat");
  EXPECT_EQ(verdicts[1]["boards_left_out"], 0);
  EXPECT_EQ(verdicts[1]["largest_width"], 12);

  const ProcessResult table = run("verify --threads 1 --random 0.4 --size 5 " + kernels);
  EXPECT_EQ(table.status, 1);
  EXPECT_EQ(std::ranges::count(table.out, '\n'), 1 + 5) << table.out;
}

TEST_F(Programs, AStudyHasARowForEachKernelAndCountOfRanks) {
  // The sleep keeps the long run clear of the start-up, however busy the machine is.
  const std::string program =
      "echo {ranks} >>ranks; test {generations} = 7 && sleep 0.3; $life -g {generations}";
  const ProcessResult result =
      run("bench --json --weak --size 12x5 --ranks 1,2 -g 6 --repeats 1 --random 0.5 --seed 9 "
          "--max-memory 16M "
          R"(--lib absent.so --lib "$1" --exec ')" +
          program + "' --exec 'cat; : {generations}'");
  EXPECT_EQ(result.status, 1);
  std::string rows;
  const nlohmann::json study = parsed(result);
  for (const nlohmann::json& row : study["rows"]) {
    rows += row["ranks"].dump() + 'x' + row["threads"].dump() + ' ';
    const std::string name = row["engine"];
    if (name == "absent.so" || name.starts_with("cat")) {
      EXPECT_EQ(row["fault"], name == "absent.so" ? "unloadable" : "wrong_cell");
    } else if (row["fault"] != "unmeasurable") {
      const Pattern soup = Pattern::soup(12, row["height"], 0.5, 9);
      EXPECT_EQ(std::stoull(row["digest"].get<std::string>(), nullptr, 16),
                reference_future(soup, 6).digest());
    }
  }
  EXPECT_EQ(rows, "1x1 1x2 1x1 1x2 1x1 1x2 1x1 2x1 1x1 1x2 ");
  EXPECT_NE(read_file(folder / "ranks").find('2'), std::string::npos);
}

TEST_F(Programs, AnInterruptedStudyLeavesNoFiles) {
  const ProcessResult result =
      run("bench --size 8 --exec 'test -s {input} && : >begun; sleep 60; : {generations}' & "
          "until test -e begun; do sleep 0.01; done; kill -KILL $!; "
          "for i in $(seq 3000); do test -e tilelife-* || exit 0; sleep 0.01; done; exit 1");
  EXPECT_EQ(result.status, 0);
}

}  // namespace
}  // namespace tilelife::test
