// The memory that the real program takes to read a file, or to refuse it.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "cli/program.hpp"

namespace tilelife::test {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool kMemoryIsTheProgramsOwn = false;
#else
constexpr bool kMemoryIsTheProgramsOwn = true;
#endif

struct Conversion {
  ProcessResult result;
  std::int64_t peak_bytes = 0;
};

/// Through time(1), because a direct child's peak would start from this process's.
Conversion convert(const std::string& path, const std::string& cap) {
  const TempDir dir;
  const ProcessResult result =
      run_process({"time", "-qf", "%M", "-o", dir / "peak", TILELIFE_PROGRAM, "run", path, "-g",
                   "0", "--max-memory", cap, "--to", "rle", "-o", "/dev/null"});
  return {result, std::stoll(read_file(dir / "peak")) * 1024};
}

std::string npy_header(std::string_view order, std::string_view shape) {
  const std::string dict =
      fmt::format("{{'descr': '|u1', 'fortran_order': {}, 'shape': {}}}", order, shape);
  return fmt::format("\x93NUMPY\1{0}{1}{0}{2}", '\0', static_cast<char>(dict.size()), dict);
}

TEST(FileLimits, ASmallFileIsRefusedInLittleMemory) {
  TILELIFE_NEED_PROGRAM("time");
  const TempDir dir;
  // A gzip file may have many members.
  std::string rows;
  for (int i = 0; i < 1 << 19; ++i) rows += "o$";
  const std::string member = run_process({"gzip"}, rows).out;
  std::string bomb = run_process({"gzip"}, "x = 1, y = 1\n").out;
  for (int i = 0; i < 200; ++i) bomb += member;

  struct Refusal {
    std::string bytes;
    std::string cap;
    std::string cause;
  };
  const std::vector<Refusal> refusals{
      {"P4 2000000000 2000000000\n", "100M", "memory cap"},
      {npy_header("False", "(99999999, 99999999)"), "100M", "memory cap"},
      {"x = 1, y = 1, rule = B0/S8:T2000000000\no!", "100M", "memory cap"},
      {"x = 1, y = 1\n4611686018427387905o!", "100M", "2^62"},
      {"x = 1, y = 1\n4611686018427387904o!", "100M", "memory cap"},
      {std::string(1 << 20, '['), "100M", "column 3"},
      {"[M2]\n*$\n4 1 0 0 3\n5 2 0 0 0\n", "100M", "not defined"},
      {bomb, "100M", "memory cap"},
      // These boards fit the cap, but nothing should be spent on cells that never come.
      {"P1 60000 60000\n1", "1G", "ends early"},
      {"P5 60000 60000 255\n\1", "1G", "ends early"},
      {npy_header("True", "(2000, 2000000)") + std::string(4000, '\1'), "1G", "ends early"},
  };
  for (const auto& [bytes, cap, cause] : refusals) {
    SCOPED_TRACE(bytes.substr(0, 60));
    const auto [result, peak_bytes] = convert(dir.write("small", bytes), cap);
    EXPECT_TRUE(failed_with(result, 2, cause));
    EXPECT_TRUE(!kMemoryIsTheProgramsOwn || peak_bytes < 24 << 20) << peak_bytes;
  }
}

TEST(FileLimits, TenTimesTheCellsTakeMemoryInProportion) {
  if (!kMemoryIsTheProgramsOwn) GTEST_SKIP() << "AddressSanitizer's own memory would count";
  TILELIFE_NEED_PROGRAM("time");
  const TempDir dir;
  for (const std::string format :
       {"json", "text", "csv", "pbm", "pgm", "npy", "rle", "cells", "life105", "life106", "mc"}) {
    const auto peak_for = [&](const std::string& size) {
      run_tilelife(
          {"run", "--random", "0.3", "--size", size, "-g", "0", "--to", format, "-o", dir / "a"});
      const auto [result, peak_bytes] = convert(dir / "a", "1G");
      EXPECT_EQ(result.status, 0) << result.err;
      return peak_bytes;
    };
    // Less for each further cell than the wordier formats spend on its text. A soup is the worst
    // case for a quadtree.
    const int bits = format == "mc" ? 24 : 6;
    EXPECT_LT(peak_for("2000x4000") - peak_for("2000x400"), 2000 * 3600 / 8 * bits) << format;
  }
}

}  // namespace
}  // namespace tilelife::test
