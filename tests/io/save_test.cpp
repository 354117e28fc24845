#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <sys/stat.h>
#include <stdexcept>

#include <string>
#include <vector>

#include "io/strings.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

const std::string kGliderRle = "#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

Pattern any_board() {
  const auto width = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, 200));
  const auto height = *rc::gen::inRange<std::uint64_t>(1, 12);
  const double density = *rc::gen::element(0.0, 0.02, 0.5, 0.98, 1.0);
  return Pattern::soup(width, height, density, *rc::gen::arbitrary<std::uint64_t>());
}

/// A few clusters, anywhere up to the very edges of the plane.
Pattern any_scattering() {
  std::vector<Point> cells;
  const auto corner = rc::gen::element<std::int64_t>(-kMaxCoordinate, -70, 3, kMaxCoordinate - 99);
  const auto offset = rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, 100));
  for (int count = *rc::gen::inRange(0, 60); count > 0; --count) {
    cells.push_back({*corner + *offset, *corner + *offset / 10 * 11});
  }
  return Pattern(cells);
}

Pattern round_trip(const Pattern& pattern, Format format) {
  FileOptions options;
  options.set_compressed(*rc::gen::arbitrary<bool>()).set_inverted(*rc::gen::arbitrary<bool>());
  return load_string(save_string(pattern, format, options), options);
}

TEST(RoundTrip, MatricesKeepTheBoard) {
  EXPECT_TRUE(rc::check([] {
    const Pattern board = any_board();
    for (const Format format :
         {Format::json, Format::text, Format::csv, Format::pbm, Format::pgm, Format::npy}) {
      const Pattern back = round_trip(board, format);
      RC_ASSERT(back.live_cells() == board.live_cells());
      RC_ASSERT(back.topology() == board.topology());
    }
  }));
}

TEST(RoundTrip, PatternFormatsKeepTheRuleAndTheGrid) {
  EXPECT_TRUE(rc::check([] {
    Pattern board = any_board();
    const Topology size = board.topology();
    const Boundary boundary =
        *rc::gen::element(Boundary::dead, Boundary::torus, Boundary::klein, Boundary::cross);
    board.set_topology({boundary, size.width(), size.height()})
        .set_rule(Rule(*rc::gen::element("B3/S23"s, "B2/S"s, "B01/S1"s, "B03/S238"s, "B2/S34H"s,
                                         "B1/S4V"s, "B2-a/S12i"s, "MAPA/S+fg"s)))
        .set_generation(*rc::gen::inRange<std::uint64_t>(0, kMaxGeneration));
    for (const Format format : {Format::life105, Format::rle, Format::mc}) {
      const Pattern back = round_trip(board, format);
      RC_ASSERT(back.live_cells() == board.live_cells());
      RC_ASSERT(back.topology() == board.topology());
      RC_ASSERT(back.rule() == board.rule());
      RC_ASSERT(back.generation() == (format == Format::life105 ? 0 : board.generation()));
    }
  }));
}

TEST(RoundTrip, PositionsSurviveAcrossThePlane) {
  EXPECT_TRUE(rc::check([] {
    const Pattern pattern = any_scattering();
    for (const Format format : {Format::rle, Format::life105, Format::life106, Format::mc}) {
      RC_ASSERT(round_trip(pattern, format).live_cells() == pattern.live_cells());
    }
  }));
}

TEST(RoundTrip, PlaintextKeepsTheShape) {
  EXPECT_TRUE(rc::check([] {
    const Pattern board = any_board();
    const Box box = board.bounds().value_or(Box{});
    std::vector<Point> shape = board.live_cells();
    for (Point& cell : shape) cell = {cell.x - box.x, cell.y - box.y};
    RC_ASSERT(round_trip(board, Format::cells).live_cells() == shape);
  }));
}

TEST(Save, WritesTheUsualSpellings) {
  const Pattern glider(kGlider);
  EXPECT_EQ(save_string(glider, Format::rle), kGliderRle);
  EXPECT_EQ(save_string(glider, Format::json), "[[0,1,0],[0,0,1],[1,1,1]]\n");
  EXPECT_EQ(save_string(glider, Format::text), "010\n001\n111\n");
  EXPECT_EQ(save_string(glider, Format::csv), "0,1,0\n0,0,1\n1,1,1\n");
  EXPECT_EQ(save_string(glider, Format::pbm), "P4\n3 3\n\x40\x20\xE0");
  EXPECT_EQ(save_string(glider, Format::cells), ".O\n..O\nOOO\n");
  EXPECT_EQ(save_string(glider, Format::life105), "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***\n");
  EXPECT_EQ(save_string({}, Format::rle), "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n");
  const std::string from_numpy = read_file(TILELIFE_TEST_DATA "/cases/npy_uint8.npy");
  EXPECT_EQ(save_string(load_string(from_numpy), Format::npy), from_numpy);
}

TEST(Save, KeepsRleLinesShortAndItemsWhole) {
  std::istringstream lines(save_string(Pattern::soup(3000, 20, 0.05), Format::rle));
  std::string line;
  std::getline(std::getline(lines, line), line);
  while (std::getline(lines, line)) {
    ASSERT_LE(line.size(), 70);
    ASSERT_NE(std::string_view("bo$!").find(line.back()), std::string_view::npos) << line;
  }
}

TEST(Save, WarnsOfWhatAFormatLoses) {
  const auto warnings = [](const Pattern& pattern, Format format) {
    std::string all;
    save_string(pattern, format,
                FileOptions().set_warning_handler([&](const std::string& text) { all += text; }));
    return all;
  };
  const Pattern rich = load_string("#CXRLE Gen=7\nx = 1, y = 1, rule = B36/S23:T4,6\no!");
  EXPECT_EQ(warnings(rich, Format::rle), "");
  EXPECT_EQ(warnings(load_string("[[0,1]]"), Format::csv), "");
  EXPECT_NE(warnings(rich, Format::life106).find("the origin"), std::string::npos);
  EXPECT_EQ(warnings(rich, Format::cells),
            "the format cells does not keep the position (2, 3) or the generation 7 or the rule "
            "B36/S23 or the boundary torus; rle would");
}

TEST(SaveFile, ChoosesTheFormatByExtension) {
  const TempDir dir;
  EXPECT_EQ(check_destination(dir / "a.JSON"), Format::json);
  EXPECT_EQ(check_destination(dir / "a.pbm.gz"), Format::pbm);
  EXPECT_EQ(check_destination(dir / "a.rle", FileOptions().set_format(Format::csv)), Format::csv);
  EXPECT_TRUE(
      fails_with(ErrorKind::bad_input, "'.doc'", [&] { check_destination(dir / "a.doc"); }));
  EXPECT_TRUE(fails_with(ErrorKind::write_failed, "No such file",
                         [&] { check_destination(dir / "missing/a.rle"); }));
  EXPECT_TRUE(dir.names().empty());

  save(Pattern(kGlider), dir / "a.rle.gz");
  EXPECT_EQ(run_process({"gzip", "-dc", dir / "a.rle.gz"}).out, kGliderRle);
}

TEST(SaveFile, ReplacesTheTargetOfALinkAndKeepsItsPermissions) {
  const TempDir dir;
  const auto permissions = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(dir.write("target", "old"), permissions);
  fs::create_symlink("target", dir / "link.rle");
  save(Pattern(kGlider), dir / "link.rle");
  EXPECT_TRUE(fs::is_symlink(dir / "link.rle"));
  EXPECT_EQ(read_file(dir / "target"), kGliderRle);
  EXPECT_EQ(fs::status(dir / "target").permissions(), permissions);
  EXPECT_EQ(dir.names(), (std::vector{"link.rle"s, "target"s}));
}

TEST(SaveFile, WritesIntoAPipe) {
  const TempDir dir;
  const std::string pipe = dir / "pipe.rle";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_EQ(check_destination(pipe), Format::rle);  // Opening it would block: nobody reads yet.
  Process reader({"cat", pipe});
  save(Pattern(kGlider), pipe);
  EXPECT_EQ(reader.wait().out, kGliderRle);
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST(SaveFile, RefusesAnAbsurdMatrixAndLeavesTheOldFile) {
  const TempDir dir;
  const Pattern far_apart({{-kMaxCoordinate, 0}, {kMaxCoordinate, 1'000'000}});
  for (const char* const name : {"a.json", "a.cells"}) {
    const std::string path = dir.write(name, "old");
    EXPECT_TRUE(fails_with(ErrorKind::limit, "use rle", [&] { save(far_apart, path); }));
    EXPECT_EQ(read_file(path), "old");
  }
  EXPECT_EQ(dir.names().size(), 2);
}

TEST(Save, RefusesAMatrixThatCannotFitOnTheDiskAndWarnsOfAnEmptyOne) {
  const TempDir dir;
  const Pattern two_cells(std::vector<Point>{{0, 0}, {99'999'999, 99'999'999}});
  std::string warnings;
  FileOptions options;
  options.set_max_memory(std::uint64_t{1} << 60);
  options.set_warning_handler([&](const std::string& message) { warnings += message; });
  EXPECT_TRUE(fails_with(ErrorKind::write_failed, "would take 17.76 PiB, but the disk has",
                         [&] { save(two_cells, dir / "a.csv", options); }));
  EXPECT_NE(warnings.find("nearly all are dead; rle"), std::string::npos) << warnings;
  EXPECT_TRUE(dir.names().empty());
}

TEST(Save, EndsAtAnExceptionFromItsProgressAndLeavesTheOldFile) {
  const TempDir dir;
  const std::string path = dir.write("a.txt", "1\n");
  int calls = 0;
  const FileOptions options = FileOptions().set_progress([&] {
    if (++calls % 3 == 0) throw std::logic_error("enough");
  });
  const Pattern soup = Pattern::soup(2000, 2000, 0.5);
  EXPECT_THROW(save(soup, path, options), std::logic_error);
  EXPECT_EQ(read_file(path), "1\n");
  save(soup, path);
  EXPECT_THROW((void)load(path, options), std::logic_error);
}

}  // namespace
}  // namespace tilelife::test
