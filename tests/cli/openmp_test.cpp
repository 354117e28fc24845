// verify and bench on the kernels of openmp_kernels.cpp.

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "cli/program.hpp"
#include "support/boards.hpp"

namespace tilelife::test {
namespace {

using JsonValue = nlohmann::json;

class OpenMp : public testing::Test {
 protected:
  void SetUp() override {
    if (library.empty()) GTEST_SKIP() << "the compiler has no OpenMP";
  }

  /// In the folder, where the environment would give the kernel one thread.
  [[nodiscard]] ProcessResult run(const std::string& command) const {
    return run_script("cd '" + folder.path().string() + "'; OMP_NUM_THREADS=1 " + command, library);
  }

  [[nodiscard]] JsonValue verify(const std::string& options) const {
    return JsonValue::parse(run(R"("$0" verify --json --lib "$1" )" + options).out);
  }

  [[nodiscard]] ProcessResult bench(const std::string& options) const {
    return run(R"("$0" bench --json --repeats 2 --max-memory 16M --lib "$1" )" + options);
  }

  /// The fault that the command at the end of a warning finds.
  [[nodiscard]] JsonValue follow_up(const std::string& warning) const {
    constexpr std::string_view kLead = "To find the fault: ";
    const std::string command = warning.substr(warning.find(kLead) + kLead.size());
    return JsonValue::parse(run(command + " --json").out)["fault"];
  }

  [[nodiscard]] static bool has(const JsonValue& text, std::string_view words) {
    return text.get<std::string>().find(words) != std::string::npos;
  }

  TempDir folder;
  std::string library = TILELIFE_OPENMP_KERNELS;
};

TEST_F(OpenMp, CorrectKernelsPassOnEveryCountInBothLayouts) {
  const std::string report = run(R"("$0" verify --lib "$1" --max-size 70x9 -g 3)").out;
  EXPECT_TRUE(report.starts_with("OK") && has(report, "on 1, 2, 3, 4, 6, 7, 9 and 36 threads"))
      << report;
  EXPECT_EQ(verify("--function on_bits --layout bits --max-size 130x5 -g 2 --threads 2")["ok"],
            true);
}

TEST_F(OpenMp, FindsAHaloBugThatOnlyLargeBoardsHave) {
  const JsonValue verdict = verify("--function no_halo_when_large --threads 3");
  ASSERT_EQ(verdict["fault"], "wrong_cell") << verdict;
  const int height = verdict["height"];
  EXPECT_GE(verdict["width"].get<int>() * height, 262144);
  const int y = verdict["y"];
  EXPECT_TRUE(y == height / 3 - 1 || y == height / 3 || y == 2 * height / 3 - 1 ||
              y == 2 * height / 3);
  EXPECT_LE(load(folder / verdict["board"].get<std::string>()).population(), 9U);
}

TEST_F(OpenMp, FindsDroppedRowsAndRepeatsThemOnTheSameCount) {
  const JsonValue verdict = verify("--function drops_remainder --max-size 20 -g 2");
  EXPECT_EQ(verdict["fault"], "unwritten_cell");
  EXPECT_EQ(verdict["threads"], 2);
  EXPECT_TRUE(has(verdict["report"], "given 2 threads. It passed that board on 1 thread."));
  EXPECT_TRUE(has(verdict["repeat"], " --threads 2 "));
  EXPECT_EQ(run(verdict["repeat"]).status, 1);
  EXPECT_EQ(verify("--function drops_remainder --max-size 20 -g 2 --threads 1")["ok"], true);
  EXPECT_EQ(verify("--function drops_remainder --size 9x6 --threads 3,5,2")["threads"], 5);
}

TEST_F(OpenMp, NamesAReadOfTheRowsBeyondTheBoardEvenIfItIsDiscarded) {
  const JsonValue above = verify("--function counts_rows_beyond");
  EXPECT_EQ(above["fault"], "stray_read");
  EXPECT_TRUE(has(above["report"], "from in[-1] in row -1")) << above;
  const JsonValue below = verify("--function discards_the_row_below");
  EXPECT_EQ(below["fault"], "stray_read");
  EXPECT_TRUE(has(below["report"], "in row " + below["height"].dump() + ";")) << below;
  EXPECT_EQ(run(below["repeat"]).status, 1);
}

TEST_F(OpenMp, CallablesGetEachCountHereAndInAForkOfAProcessThatHasUsedOpenMp) {
  void* const handle = dlopen(library.c_str(), RTLD_NOW);
  using Function =
      void(const std::uint8_t*, std::uint8_t*, std::size_t, std::size_t, std::uint64_t);
  const auto function = [&](const char* name) {
    return reinterpret_cast<Function*>(dlsym(handle, name));
  };
  const auto max_threads = reinterpret_cast<int (*)()>(dlsym(handle, "omp_get_max_threads"));
  const int before = max_threads();
  auto options = VerifyOptions().add_size(9, 7).set_shrinking(false);
  auto one_board = VerifyOptions().add_board(Pattern::soup(9, 7, 0.4)).set_threads({1, 3});
  for (const bool isolated : {false, true}) {
    EXPECT_TRUE(tilelife::verify(function("life_step"), one_board.set_isolated(isolated)));
    const Verdict verdict =
        tilelife::verify(function("drops_remainder"), options.set_isolated(isolated));
    EXPECT_EQ(verdict.fault(), Fault::unwritten_cell) << verdict;
    EXPECT_EQ(verdict.threads(), 2U);
    EXPECT_EQ(max_threads(), before);
  }
  EXPECT_TRUE(verify_library(library, "life_step", one_board));
}

TEST_F(OpenMp, BenchAddsARowForEachFunctionSizeAndCount) {
  const ProcessResult result = bench(
      "--function life_step,on_bits --layout bytes,bits --size 70x50,33 --threads 1,3 -g 6 --plot "
      "a.svg");
  ASSERT_EQ(result.status, 0) << result.err;
  const JsonValue study = JsonValue::parse(result.out);
  EXPECT_EQ(study["boundary"], "dead");
  std::string rows;
  for (const JsonValue& row : study["rows"]) {
    rows += row["engine"].get<std::string>() + row["threads"].dump() + ' ';
    const Pattern soup = soup_on({Boundary::dead, row["width"], row["height"]}, 0);
    EXPECT_EQ(std::stoull(row["digest"].get<std::string>(), nullptr, 16),
              reference_future(soup, 6).digest());
  }
  const std::string each_size = "packed1 packed3 life_step1 life_step3 on_bits1 on_bits3 ";
  EXPECT_EQ(rows, each_size + each_size);
  EXPECT_TRUE(has(read_file(folder / "a.svg"), ">on_bits<"));
}

TEST_F(OpenMp, BenchLosesOnlyTheRowsThatFailAndGivesTheCommandThatFindsEachFault) {
  std::filesystem::copy_file(library, folder / "it's $mine.so");
  library = "it's $mine.so";
  const ProcessResult result = bench(
      "--function drops_remainder,crashes_on_two_threads,hangs_on_two_threads "
      "--size 20x9 --threads 1,2,3 -g 2 --timeout 2");
  EXPECT_EQ(result.status, 1);
  const JsonValue study = JsonValue::parse(result.out);
  JsonValue faults;
  for (const JsonValue& row : study["rows"]) {
    faults.push_back(row["fault"]);
    EXPECT_EQ(row["seconds"].is_null(), !row["fault"].is_null());
  }
  EXPECT_EQ(faults, JsonValue::parse(R"([null, null, null, null, "wrong_cell", null,
                                    null, "crash", null, null, "timeout", null])"));
  EXPECT_EQ(follow_up(study["warnings"][0]), "wrong_cell");
  EXPECT_EQ(follow_up(study["warnings"][1]), "crash");
  EXPECT_TRUE(has(result.err, "SIGSEGV") && has(result.err, "hangs"));
}

TEST_F(OpenMp, ALibraryMayKeepTheBoardInAFormOfItsOwn) {
  EXPECT_EQ(verify("--function kept --max-size 40x9 -g 3 --threads 2")["ok"], true);
  EXPECT_EQ(verify("--function kept_step --size 9 --boundary torus")["mistake"], "dead_edges");
  const JsonValue row = JsonValue::parse(
      bench("--function kept --size 70x50 --threads 1 -g 6 --step 4").out)["rows"][1];
  EXPECT_TRUE(row["bandwidth_share"].is_null());
  EXPECT_EQ(std::stoull(row["digest"].get<std::string>(), nullptr, 16),
            reference_future(soup_on({Boundary::dead, 70, 50}, 0), 6).digest());
}

TEST_F(OpenMp, BenchRecordsTheSettingsAndHoldsAStudyToItsBaseline) {
  const std::string study = "--size 64 --threads 1 -g 6";
  JsonValue first = JsonValue::parse(bench(study).out);
  EXPECT_EQ(first["openmp"]["OMP_NUM_THREADS"], "1");
  EXPECT_EQ(first["nodes"], 1);
  EXPECT_TRUE(first["build_flags"].is_string() && first["mpi_library"].is_null());
  for (const double rate : {1e-3, 1e25}) {  // Beyond any machine, and any noise.
    first["rows"][1]["cell_updates_per_second"] = rate;
    first["rows"][0]["cell_updates_per_second"] = 1e-3;
    folder.write("old.json", first.dump());
    const ProcessResult result = bench(study + " --baseline old.json --fail-below 0.9");
    EXPECT_EQ(result.status, rate > 1 ? 1 : 0);
    EXPECT_EQ(has(result.err, "too slow: on 64x64, life_step"), rate > 1);
  }
  EXPECT_TRUE(failed_with(bench("--fail-below 0.9"), 2, "needs --baseline"));
}

TEST_F(OpenMp, BenchRefusesAMissingLibraryOrFunction) {
  EXPECT_TRUE(
      failed_with(bench("--size 8 --function life_step,absent"), 2, "no function 'absent'"));
  EXPECT_TRUE(failed_with(run(R"("$0" bench --size 8 --lib absent.so)"), 2, "absent.so"));
  EXPECT_TRUE(failed_with(bench("--function on_bits,on_bits"), 2, "two kernels"));
  EXPECT_TRUE(failed_with(bench("--function a,b,c --layout bits,bytes"), 2, "one for each"));
}

}  // namespace
}  // namespace tilelife::test
