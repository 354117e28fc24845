#include "tilelife/checkpoint.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "io/pbm_header.hpp"
#include "io/strings.hpp"
#include "support/boards.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

testing::AssertionResult same_state(const Pattern& expected, const Pattern& actual) {
  if (expected.rule() != actual.rule() || expected.topology() != actual.topology() ||
      expected.generation() != actual.generation()) {
    return testing::AssertionFailure()
           << "got " << to_string(actual.rule()) << to_string(actual.topology()) << " at "
           << actual.generation();
  }
  return same_cells(expected, actual);
}

Pattern small_torus(const Rule& rule = {}) { return soup_on(Topology(":T16,5"), 1, rule); }

TEST(Checkpoint, KeepsTheWholeStateInTheFormatThatSuitsIt) {
  struct Case {
    Pattern start;
    std::string name;
    Format format;
  };
  const std::vector<Case> cases{
      {small_torus(), "a", Format::pbm},
      {small_torus(Rule("B03/S238")), "a.pbm.gz", Format::pbm},
      {small_torus(Rule("B03/S238")), "a.rle", Format::rle},
      {small_torus(Rule("B01/S1")), "b.rle", Format::rle},
      {Pattern(glider({-9, 4})), "plane.pbm", Format::rle},
      {small_torus(Rule("B01/S1")), "a.mc", Format::mc},
      {load_string("[M2]\n*$\n4 1 0 0 1\n"), "tree", Format::mc},
      {load_string("[M2]\n*$\n4 1 0 0 1\n"), "tree.rle", Format::rle},
      {Pattern(), "nothing.mc", Format::mc},
      {Pattern(), "nothing", Format::rle},
      {Pattern(kGlider).set_topology(Topology(":P1000000")), "sparse", Format::rle},
  };
  const TempDir dir;
  for (const auto& [start, name, format] : cases) {
    SCOPED_TRACE(name);
    const Pattern now = Pattern(start).set_generation(kMaxGeneration - 1);
    const Checkpoint checkpoint(dir / name, start);
    EXPECT_FALSE(checkpoint.exists());
    checkpoint.save(now);
    EXPECT_TRUE(checkpoint.exists());
    EXPECT_TRUE(same_state(now, checkpoint.load()));
    Format found = Format::automatic;
    EXPECT_TRUE(same_state(now, load(dir / name, FileOptions().set_inverted(true), &found)));
    EXPECT_EQ(found, format);
  }
  EXPECT_EQ(dir.names().size(), cases.size());
}

TEST(Checkpoint, NeverSpellsOutAnAstronomicalPattern) {
  std::string text = "[M2]\n**$**$\n";
  for (int level = 4; level <= 50; ++level)
    text += fmt::format("{0} {1} {1} {1} {1}\n", level, level - 3);
  const Pattern blocks = load_string(text);
  const TempDir dir;
  const Checkpoint checkpoint(dir / "a.rle", blocks);
  checkpoint.save(blocks);
  EXPECT_EQ(to_string(checkpoint.load().population()), "79228162514264337593543950336");  // 4^48
}

TEST(Checkpoint, YieldsToOptionsAsAnyInputDoes) {
  const TempDir dir;
  const Pattern now = small_torus(Rule("B36/S23")).set_generation(5);
  for (const std::string name : {"a.pbm", "a.rle", "a.mc"}) {
    Checkpoint(dir / name, now).save(now);
    const Pattern changed =
        load(dir / name, FileOptions().set_rule(Rule("B2/S")).set_boundary(Boundary::dead));
    EXPECT_TRUE(
        same_state(Pattern(now).set_rule(Rule("B2/S")).set_topology(Topology(":P16,5")), changed));
  }
}

TEST(Checkpoint, RefusesEveryCutAndNeverYieldsAnAlteredState) {
  const TempDir dir;
  const Pattern now = small_torus().set_generation(12);
  for (const std::string name : {"a.pbm", "a.rle", "a.mc"}) {
    const Checkpoint checkpoint(dir / name, small_torus());
    checkpoint.save(now);
    const std::string whole = read_file(dir / name);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      dir.write(name, whole.substr(0, i));
      EXPECT_THROW((void)checkpoint.load(), Error) << name << " cut to " << i;
      std::string altered = whole;
      altered[i] ^= 1;
      dir.write(name, altered);
      try {
        // Some bytes, such as those after `[M2]`, mean nothing.
        EXPECT_TRUE(same_state(now, checkpoint.load())) << altered;
        EXPECT_TRUE(name != "a.pbm" || whole[i] == '\n') << "byte " << i;
      } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with(dir / name));
      }
    }
    if (name == "a.rle") {
      dir.write(name, std::string(whole).insert(whole.find("\nx = ") + 5, "1"));
      EXPECT_THROW((void)checkpoint.load(), Error);
    }
    dir.write(name, whole + "o");
    EXPECT_THROW((void)checkpoint.load(), Error);
  }
}

TEST(Checkpoint, SaysWhyAFileIsNotThisRuns) {
  const TempDir dir;
  const std::string path = dir / "a";
  Checkpoint(path, small_torus()).save(small_torus().set_generation(9));
  const auto refuses = [&](const Pattern& start, std::string_view cause,
                           ErrorKind kind = ErrorKind::bad_input) {
    return fails_with(kind, cause, [&] { (void)Checkpoint(path, start).load(); });
  };
  EXPECT_TRUE(refuses(small_torus(Rule("B2/S")), "B3/S23:T16,5, not B2/S:T16,5"));
  EXPECT_TRUE(refuses(small_torus().set_topology(Topology(":P16,5")), "not B3/S23:P16,5"));
  EXPECT_TRUE(refuses(small_torus().set_generation(1), "generation 0, not 1"));
  EXPECT_TRUE(refuses(soup_on(Topology(":T16,5"), 2), "other cells"));

  std::string later = read_file(path);
  dir.write("a", later.replace(later.find("version=2"), 9, "version=4"));
  EXPECT_TRUE(refuses(small_torus(), "version 4", ErrorKind::unsupported));
  save(small_torus(), path, FileOptions().set_format(Format::pbm));
  EXPECT_TRUE(refuses(small_torus(), "not a checkpoint"));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "not a later state",
                         [&] { Checkpoint(path, small_torus()).save(Pattern()); }));
}

TEST(Checkpoint, NeedsAFileThatCanBeReplaced) {
  const TempDir dir;
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), 0600), 0);
  for (const std::string& path :
       {dir / "pipe", dir / "no/a", dir / ".", std::string("/dev/stdout")}) {
    EXPECT_TRUE(fails_with(ErrorKind::write_failed, "cannot write", [&] { Checkpoint(path, {}); }));
  }
}

TEST(Checkpoint, HasAPbmHeaderThatCanBeHandledWithoutTheCells) {
  const TempDir dir;
  // The first byte of the rows looks like white space.
  const Pattern start = Pattern({{2, 0}, {9, 1}}).set_topology(Topology(":T10,2"));
  const std::string rows("\x20\0\0\x40", 4);
  const detail::RunIdentity run{start.rule(), start.topology(), 0, start.digest()};
  Checkpoint(dir / "a", start).save(Pattern(start).set_generation(7));
  const std::string file = read_file(dir / "a");
  EXPECT_EQ(file, detail::format_pbm_header({10, 2, {{run, 7, start.digest()}}}) + rows);

  std::string_view rest = file;
  const detail::PbmHeader header = detail::cut_pbm_header(rest).value_or(detail::PbmHeader{});
  EXPECT_EQ(rest, rows);
  EXPECT_EQ(header.width, 10);
  EXPECT_EQ(header.checkpoint.value_or(detail::CheckpointHeader{}).generation, 7);
  EXPECT_NO_THROW(detail::require_same_run(header.checkpoint, run));
  rest = "P1 1 1 1";
  EXPECT_FALSE(detail::cut_pbm_header(rest));
}

}  // namespace
}  // namespace tilelife::test
