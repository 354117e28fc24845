#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <string>
#include <vector>

#include "io/strings.hpp"
#include "io/text/decoder.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

using namespace std::string_literals;
using Cells = std::vector<Point>;

struct Sample {
  Format format;
  std::string bytes;
};

const std::vector<Sample> kTextGliders{
    {Format::json, "[[0,1,0],\n [0,0,1],\n [1,1,1]]\n"},
    {Format::json, "Input: board = [ [false, true, 0.0] , [0,0,1e0], [1,1,1,], ]"},
    {Format::text, "010\n001\n111\n"},
    {Format::text, "# saved by NumPy\n0.0e+00 1.0e+00 0\n\n0\t0\t1 \n1 1 1"},
    {Format::csv, "0;1;0;\nFalse, \"0\", TRUE\n1,1,1,,\n;;;\n"},
    {Format::csv, "sep=;\n0,0;1,0;0,0\n0;0;1,00\n1,0;1,0;1,0\n"},
    {Format::json, "// A glider\n[[0,1,0],[0,0,1],[1,1,1]]"},
    {Format::json, "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]\n"},
    {Format::json, "my_grid = np.array([[0, 1, 0],\n [0, 0, 1], [1, 1, 1]], dtype=uint8)\n"},
    {Format::text, "#Glider\n0 | 1 | 0 |\n0|0|1\n1|1|1"},
    {Format::text, "3 3\n0 1 0\n0 0 1\n1 1 1\n"},
    {Format::csv, ",,\n\"V1\",\"V2\",\"V3\"\n0,1,0\n0,0,1\n1,1,1\n"},
    {Format::csv, "\"\";\"\"\n\"0\";\"1\";\"0\";\"\"\n0;0;1\n1;1;1"},
    {Format::cells, ".#.\n..#\n###\n"},
    {Format::cells, "-X-\n--X\nXXX\n"},
    {Format::cells, ". * .\n. . *\n* * *\n"},
    {Format::cells, " *\n  *\n***\n"},
    {Format::text, "3\n3\n010\n001\n111\n"},
    {Format::text, "3 3\n_@_\n__@\n@@@\n"},
    {Format::json, "{\"name\": \"a [[glider]]\", \"cells\": [[0,1,0],[0,0,1],[1,1,1]]}"},
    {Format::cells, ".█.\n..█\n███\n"},
    {Format::cells, "□ ■ □\n□ □ ■\n■ ■ ■\n"},
    {Format::cells, " █\n  █\n███\n"},
    {Format::dblife, "! \"main\" (cells 5)\n1k1h@!\n.O\n2.O\n3O\n"},
    {Format::life105, "#Life 1.05b\n#N\n1 0\n2 1\n0 2\n1 2\n2 2\n"},
    {Format::cells, "  .o.\n  ..o\n  ooo\n"},
    {Format::mc, "[M2] (golly 3.3)\n#R b3/s23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n"},
    {Format::pbm, "P1\n# glider\n3 3\n0100\n01 111\n"},
    {Format::pgm, "P2 3 3 9\n0 9 0\n0 0 1\n2 3 4\n"},
    {Format::rle, "Glider [c/4]\n#N name\nX = 3, Y = 3, Rule = Life\nBO$2\nb o$\n#C\n3O!\nobo!"},
    {Format::rle, "x=1,y=1\n.A$2.x$3A"},
    {Format::rle, "bo$2bo$3o!\nx = 1, y = 1\no!"},
    {Format::cells, "!Name: Glider\n.O\n..*\nOOO\n"},
    {Format::life105, "#Life 1.05\n#N\n#P 0 2\n***\n#P 1 0\n*\n\n.*\n"},
    {Format::life105, "#Life 1.05\n.o\n..O\no*O\n"},
    {Format::life106, "#Life 1.06\n2 2\n1 0\n0 2\n2 1\n1 2\n1 0\n"},
    {Format::mcell, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2.\n#L A$3A\n"},
};

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string changed;
  for (const char& c : text) changed += c == '\n' ? line_end : std::string_view(&c, 1);
  return changed;
}

/// The low and the high byte of each character, of which UTF-8 spells each in one byte or three.
std::vector<std::array<char, 2>> code_points(std::string_view text) {
  std::vector<std::array<char, 2>> points;
  for (std::size_t i = 0; i < text.size(); ++i) {
    int point = text[i] & 0xFF;
    if (point >= 0xE0) {
      point = (point & 0x0F) << 12 | (text[i + 1] & 0x3F) << 6 | (text[i + 2] & 0x3F);
      i += 2;
    }
    points.push_back({static_cast<char>(point), static_cast<char>(point >> 8)});
  }
  return points;
}

std::string utf16(std::string_view text, bool big_endian) {
  std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const auto [low, high] : code_points(text)) {
    wide += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return wide;
}

std::string utf32(std::string_view text) {
  std::string wide = "\xFF\xFE\0\0"s;
  for (const auto [low, high] : code_points(text)) wide += {low, high, '\0', '\0'};
  return wide;
}

std::string gzip(std::string_view bytes) { return run_process({"gzip", "-c"}, bytes).out; }

std::string npy(std::string_view type, std::string_view rest_of_header, std::string_view data) {
  const std::string header = "{'descr': '"s.append(type).append("', ").append(rest_of_header);
  return ("\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header).append(data);
}

testing::AssertionResult is_refused(ErrorKind kind, std::string_view bytes, std::string_view cause,
                                    const FileOptions& options = {}) {
  return fails_with(kind, cause, [&] { (void)load_string(bytes, options); }) << " for " << bytes;
}

TEST(Load, ReadsEveryTextFormatHoweverItWasSaved) {
  for (const auto& [format, text] : kTextGliders) {
    for (const std::string& bytes :
         {text, "\xEF\xBB\xBF" + text, with_line_ends(text, "\r\n"), with_line_ends(text, "\r"),
          utf16(text, true), utf16(with_line_ends(text, "\r\n"), false), "\n \n" + text + "\n\n",
          "[CODE]" + text + "[/code]", "```text\n" + text + "\n```\n", gzip(text), utf32(text),
          text + '\x1A', "Glider\n" + text,
          "P2 and P4 ships, 1970\n\n# A comment\nPlaneur \xC3\xA9lu;;\n" + text,
          gzip(text.substr(0, 5)) + gzip(text.substr(5))}) {
      SCOPED_TRACE(bytes);
      Format detected = Format::automatic;
      EXPECT_EQ(load_string(bytes, {}, &detected).live_cells(), kGlider);
      EXPECT_EQ(detected, format);
      EXPECT_EQ(load_string(bytes, FileOptions().set_format(format)).live_cells(), kGlider);
    }
  }
}

TEST(Load, RefusesBrokenUtf16) {
  const std::string start = utf16("x = 3, y = 3\nbo$2bo$", false);
  const std::string lone_surrogate("\x00\xDC", 2);
  const std::string rest = utf16("3o!\n", false).substr(2);
  const std::array broken{start + lone_surrogate + rest, start + "3"};
  EXPECT_EQ(load_string(start + rest).live_cells(), kGlider);
  for (const std::string& bytes : broken) {
    EXPECT_TRUE(fails_with(ErrorKind::bad_input, "UTF-16", [&] { (void)load_string(bytes); }));
  }
}

TEST(Load, DecodesByTheByteOrderMarkAlone) {
  const std::string text = "voil\u00E0 \u201Cq\u201D ```\r\n";  // The second byte of the a is 0xA0.
  std::string_view rest = text;
  detail::Scanner bytes(detail::consuming(rest));
  EXPECT_EQ(detail::Scanner(detail::decode_text(bytes)).ahead(100), text);
  EXPECT_TRUE(is_refused(ErrorKind::bad_input, utf16("010\n001\n", false).substr(2), "as UTF-8"));
}

TEST(Load, RefusesEveryCutOfAnRleFileThatItsHeaderGivesAway) {
  const std::string text = "x = 3, y = 3\n2o$obo$o";
  for (std::size_t length = text.find('\n'); length < text.size(); ++length) {
    EXPECT_THROW((void)load_string(text.substr(0, length)), Error) << length;
  }
  EXPECT_EQ(load_string(text).population(), 5U);
  EXPECT_EQ(load_string(text + '$').population(), 5U);
  EXPECT_TRUE(is_refused(ErrorKind::bad_input, "x = 3, y = 2\no$2o", "cut short"));
  EXPECT_EQ(load_string("x = 3, y = 3\no!").population(), 1U);
}

TEST(Load, SaysWhatItSkipped) {
  const auto warnings = [](std::string_view text) {
    std::string all;
    (void)load_string(
        text, FileOptions().set_warning_handler([&](const std::string& line) { all += line; }));
    return all;
  };
  EXPECT_EQ(warnings("Generation 10\n011\n110\n"), "skipped the title 'Generation 10'");
  EXPECT_EQ(warnings("Glider\n[[0,1]]"), "");
  EXPECT_EQ(warnings("x = 3, y = 3\nbo$2bo$3o"), "");
}

TEST(Load, IsNotMisledByWhatLooksLikeAnotherFormat) {
  EXPECT_EQ(load_string("oo\noo\n").bounds(), (Box{0, 0, 2, 2}));
  EXPECT_EQ(load_string("# mine\n#life 1.06\n0 1\n1 1\n").live_cells(), (Cells{{0, 1}, {1, 1}}));
  EXPECT_EQ(load_string("#Life 1.06\n\u22123;\u200B4\n").live_cells(), (Cells{{-3, 4}}));
  EXPECT_EQ(load_string("#Life 1.06\n#R 23/36\n0 0\n").rule(), Rule("B36/S23"));
  EXPECT_EQ(load_string("P4 oscillator\nx = 1; y = 1\no!").live_cells(), (Cells{{0, 0}}));
  EXPECT_EQ(load_string("10x2\n0000000001\n0000000000").live_cells(), (Cells{{9, 0}}));
}

TEST(Load, ReadsBinaryFormats) {
  const std::string by_row = "'fortran_order': False, 'shape': (1, 3)}";
  for (const std::string& bytes :
       {"P4 3 1#comment\n\xBF"s, "P5 3 1 256\n\1\0\0\0\0\1"s, npy("|b1", by_row, "\1\0\1"s),
        npy("|b1", by_row, "\xFF\0\xFF"s), npy(">i2", by_row, "\0\1\0\0\0\1"s),
        npy("<f2", by_row, "\0\x3C\0\x80\0\x3C"s),
        npy(">f4", by_row, "\x3F\x80\0\0\0\0\0\0\x3F\x80\0\0"s)}) {
    EXPECT_EQ(load_string(bytes).live_cells(), (Cells{{0, 0}, {2, 0}})) << bytes;
  }
  EXPECT_EQ(load_string("P4 3 1\n\xBF", FileOptions().set_inverted(true)).live_cells(),
            (Cells{{1, 0}}));
}

TEST(Load, ReadsRunsAroundTheLengthOfAWord) {
  for (const std::uint64_t gap : {0, 1, 63, 64, 65}) {
    for (std::uint64_t run = 1; run < 130; ++run) {
      const Pattern row =
          load_string("x = 1, y = 1\n" + std::string(gap, 'b') + std::to_string(run).append("o!"));
      EXPECT_EQ(row.population(), run);
      EXPECT_EQ(row.bounds(), (Box{static_cast<std::int64_t>(gap), 0, run, 1}));
    }
  }
}

TEST(Load, CountsLinesAcrossItsBuffers) {
  std::string text = "x = 1, y = 1\r\n";
  for (int i = 0; i < 400'000; ++i) text += "o$\r\n";
  EXPECT_EQ(load_string(text).bounds(), (Box{0, 0, 1, 400'000}));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "line 400002, column 2",
                         [&] { (void)load_string(text + "o?"); }));
}

TEST(Load, PlacesPatternsAsTheirFilesSay) {
  const auto cell_of = [](std::string_view text) { return load_string(text).live_cells().at(0); };
  EXPECT_EQ(cell_of("#P -3 4\nx = 1, y = 1\no!"), (Point{-3, 4}));
  EXPECT_EQ(cell_of("#R -3 4\nx = 1, y = 1\no!"), (Point{-3, 4}));
  EXPECT_EQ(cell_of("#C\n#CXRLE Pos=-5,1\nx = 1, y = 1, rule = B3/S23:T11,8\no!"), (Point{0, 5}));
  EXPECT_EQ(cell_of("x = 3, y = 2, rule = B3/S23:P8,7\no!"), (Point{3, 2}));
  EXPECT_EQ(cell_of("x = 9, y = 2, rule = B3/S23:P8,7\no!"), (Point{0, 0}));
  EXPECT_EQ(cell_of("#Life 1.05\n#R 23/3:T10,6\n#P -1 -1\n*"), (Point{4, 2}));
  EXPECT_EQ(cell_of("#MCell\n#BOARD 10x7\n#L 3A"), (Point{4, 3}));
  EXPECT_EQ(cell_of("#MCell\n#BOARD 9x8\n#L 3A"), (Point{3, 4}));
  EXPECT_EQ(load_string("#MCell\n#BOARD 10x7\n#WRAP 1\n#L A").topology(), Topology(":T10,7"));
  EXPECT_EQ(load_string("#r 23/36\nx = 1, y = 1\no!").rule(), Rule("B36/S23"));
}

TEST(Load, TranslatesTheBackgroundOfB0OnABoard) {
  const Cells listed{{0, 0}};
  const Cells others{{1, 0}, {2, 0}};
  const auto cells_of = [](const std::string& generation, const std::string& rule) {
    return load_string("#CXRLE Gen=" + generation + "\nx = 3, y = 1, rule = " + rule + "\no!")
        .live_cells();
  };
  EXPECT_EQ(cells_of("0", "B0/S8:T3,1"), others);
  EXPECT_EQ(cells_of("0", "B0/S:T3,1"), listed);
  EXPECT_EQ(cells_of("1", "B0/S:T3,1"), others);
  EXPECT_EQ(cells_of("1", "B0/S8"), listed);

  std::string warnings;
  FileOptions options;
  options.set_rule(Rule("B0/S8")).set_size(3, 1);
  options.set_warning_handler([&](const std::string& message) { warnings += message; });
  EXPECT_EQ(load_string("100", options).live_cells(), listed);
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(load_string("x = 3, y = 1\no!", options).live_cells(), others);
  EXPECT_NE(warnings.find("Golly"), std::string::npos);
}

TEST(Load, LetsOptionsReplaceTheRuleAndKeepTheGrid) {
  const Pattern pattern =
      load_string("x = 1, y = 1, rule = Mystery:T4,4\no!", FileOptions().set_rule(Rule("B2/S")));
  EXPECT_EQ(pattern.rule(), Rule("B2/S"));
  EXPECT_EQ(pattern.topology(), Topology(":T4,4"));
}

TEST(Load, NamesTheCauseAndThePlaceOfBadInput) {
  const std::string shape = "'fortran_order': False, 'shape': (1, 2)}";
  const std::vector<std::pair<std::string, std::string>> refusals{
      {" \n", "empty"},
      {"\nhello world", "line 2, column 1: 'hello world' is not a pattern"},
      {"\x1B[2J", "'\\x1b[2J'"},
      {"#C nothing else\n", "ends early"},
      {"!Stop\n", "ends early"},
      {"[]", "empty"},
      {"[[]]", "empty"},
      {"[[0,1],\n [1]]", "line 2, column 3: ragged"},
      {"[[0,1],\n [1,2]]", "line 2, column 5: a cell is 0 or 1, not '2'"},
      {"[[0,1],[1,0]", "ends early"},
      {"[[0,1 1]]", "expected ',' or ']'"},
      {"[[0 1],[1 0]]", "line 1, column 7"},
      {"[[0 1 ... 1]]", "not '...'"},
      {"array([[0]], [[1]])", "line 1, column 14"},
      {"Total\n100\n", "'Total' is not a pattern"},
      {"The end\n***\n", "'The end' is not a pattern"},
      {"100$", "line 1, column 4"},
      {"nan,1\n0,1\n1,0\n", "line 1, column 1: a cell is 0 or 1, not 'nan'"},
      {"nan,nan\n0,1\n1,0\n", "'nan,nan' is not a pattern"},
      {"about 0,1,0\n0,0,1\n1,1,1\n", "not 'about'"},
      {"about 010\n001\n111\n", "is not a pattern"},
      {"x110\n0110\n0000\n", "'x110' is not a pattern"},
      {"Rule B36/S23\nbo$2bo$3o!", "is not a pattern"},
      {"#CXRLE Pos=5,5\nGlider\nbo$2bo$3o!", "line 2, column 1"},
      {"Glider\n010\n001\nThe end\n", "line 4, column 1"},
      {",0,1,2\n0,1,1,1\n", "no header or index"},
      {"3 3\n010\n001\n", "3 by 3, but 2 rows of 3"},
      {" O\n..O\nOOO\n", "line 2, column 1: the rows are not indented alike"},
      {"#Life 1.05\n *\n***\n", "line 3, column 1: the rows are not indented alike"},
      {"P4\r\n8 2\r\n\x01\x20", "CRLF"},
      {"P4 8 1\n\x01#", "nothing after"},
      {"P5 2 1 3\n\1\4", "pixel (1, 0)"},
      {"P5 2 1 300\n\1\1\1", "ends early"},
      {npy("|u1", "'fortran_order': True, 'shape': (2, 2)}", "\1\2\1\1"), "item [1, 0]"},
      {"[[01]]", "not '01'"},
      {"[[1]] [[1]]", "nothing after"},
      {std::string(100'000, '['), "line 1, column 3"},
      {"010\n012\n", "line 2, column 3: a cell is 0 or 1, not '2'"},
      {"01 10\n", "line 1, column 4"},
      {"0,1,1\n1,,0,1\n", "line 2, column 4: the cell before this one is blank"},
      {"#N/A,1\n0,1\n", "line 1, column 1: a cell is 0 or 1, not '#N/A'"},
      {"0,1;1,0\n", "not '0,1'"},
      {"##.\n.O.\n", "line 1, column 1"},
      {"0 0.5\n", "not '0.5'"},
      {"0 1e-999\n", "not '1e-999'"},
      {"x = 2, y = 1\n2o$3", "ends early"},
      {"x = 2, y = 1\n", "ends early"},
      {"x = 2\n2o!", "invalid RLE header"},
      {"x = 2, y = 1\nopA!", "line 2, column 2: 'pA' is a state of a multi-state rule"},
      {"x = 2, y = 1\noC!", "line 2, column 2"},
      {"bob\nboy\n", "line 2, column 3"},
      {"#CXRLE Pos=1\nx = 1, y = 1\no!", "Pos=X,Y"},
      {"#CXRLE Gen=1e3\nx = 1, y = 1\no!", "Gen=N"},
      {"x = 0, y = 0, rule = B3/S23:T4,4\n99999999999o!", "does not fit its 4x4 grid"},
      {".O\n.O.x\n", "line 2, column 4"},
      {"#Life 1.06\n1 2 3\n", "line 2, column 1"},
      {"#MCell\n#L A\nA\n", "line 3, column 1"},
      {"P1 2 1\n011", "nothing after"},
      {"P2 1 1 3\n4", "maximum of 3"},
      {npy("|u1", shape, "\1\2"), "item [0, 1]"},
      {npy("|u1", shape, "\1"), "ends early"},
      {npy("<c8", shape, ""), "'<c8'"},
      {"\x7F"
       "ELF\2\1\1\0\0"s,
       "binary data of an unknown kind"},
      {"\0\1\0\0\0\1\1\1\1"s, "binary data of an unknown kind"},
      {"5 5 100\n010\n001\n", "'5 5 100' is neither the board's size nor a row"},
      {"100\n0 1 0\n0 0 1\n", "'100' is neither"},
      {"3\n3\n50\n010\n001\n111\n", "'50' is neither"},
      {"7\n.#.\n..#\n###\n", "'7' is neither"},
      {"#Life 1.05\n#P 3 3\n1 1\n", "coordinates follow #P"},
      {"!\n2O\n2O3\n", "line 3, column 4"},
      {"\xFF\xFE[", "mid-character"},
  };
  for (const auto& [bytes, cause] : refusals) {
    EXPECT_TRUE(is_refused(ErrorKind::bad_input, bytes, cause));
  }
  EXPECT_TRUE(is_refused(ErrorKind::bad_input, " P4 8 2\n\r\n\n", "binary",
                         FileOptions().set_format(Format::pbm)));
  EXPECT_TRUE(is_refused(ErrorKind::unsupported, "PK\3\4", "zip archive"));
  EXPECT_TRUE(is_refused(ErrorKind::unsupported, "P6 1 1 255\nrgb", "colour image"));
  EXPECT_TRUE(is_refused(ErrorKind::unsupported, "#MCell\n#GAME Margolus", "'Margolus'"));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "/no/such.rle: cannot read: No such file",
                         [] { (void)load("/no/such.rle"); }));
}

TEST(Load, ChecksGzipToItsEndThoughTheReaderStopsEarly) {
  std::string bytes = gzip("x = 1, y = 1\no!" + std::string(3 << 20, ' '));
  EXPECT_EQ(load_string(bytes + "\r\n").population(), 1U);
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "follows", [&] { (void)load_string(bytes + "o"); }));
  bytes[bytes.size() - 6] ^= 1;  // In the checksum.
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "damaged", [&] { (void)load_string(bytes); }));
}

TEST(Load, HoldsGzipToTheCapWhereverItsBulkLies) {
  const FileOptions capped = FileOptions().set_max_memory(4 << 20);
  // This hardly shrinks, so it outlasts the look ahead.
  const std::string noise = gzip("o!" + save_string(Pattern::soup(4096, 3000, 0.5), Format::pbm));
  const std::string start = gzip("x = 1, y = 1\n") + noise;
  EXPECT_EQ(load_string(start, capped).live_cells(), (Cells{{0, 0}}));
  EXPECT_TRUE(fails_with(ErrorKind::limit, "unpacked data", [&] {
    (void)load_string(start + gzip(std::string(3 << 20, ' ')), capped);
  }));
}

TEST(Load, RefusesWhatIsPastALimit) {
  const FileOptions capped = FileOptions().set_max_memory(2 << 20);
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"x = 1, y = 1\n4611686018427387905b!", "2^62"},
      {"x = 1, y = 1\n4611686018427387904$$o!", "2^62"},
      {"x = 1, y = 1\n4611686018427387904o!", "memory cap"},
      {"#CXRLE Gen=99999999999999999999\nx = 1, y = 1\no!", "2^62"},
      {"#Life 1.06\n0 -4611686018427387905", "2^62"},
      {"x = 1, y = 1, rule = B0/S8:T2000000000\no!", "memory cap"},
      {"P4 2000000000 2000000000\n", "memory cap"},
      {npy("|u1", "'fortran_order': False, 'shape': (99999999, 99999999)}", ""), "memory cap"},
      {gzip(std::string(3 << 20, '#')), "memory cap"},
      {gzip(gzip(gzip(gzip(gzip("1"))))), "nested"},
  };
  for (const auto& [bytes, cause] : refusals) {
    EXPECT_TRUE(is_refused(ErrorKind::limit, bytes, cause, capped));
  }
}

TEST(Load, DamagedFilesGiveAValidPatternOrAnError) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, char>>& edits) {
    for (auto [format, bytes] : kTextGliders) {
      for (std::size_t i = 0; i < std::min<std::size_t>(edits.size(), 2); ++i) {
        bytes[edits[i].first % bytes.size()] = edits[i].second;
      }
      try {
        const Pattern pattern = load_string(bytes, FileOptions().set_max_memory(1 << 20));
        RC_ASSERT(load_string(save_string(pattern, Format::rle)).digest() == pattern.digest());
      } catch (const Error& error) {
        RC_ASSERT(std::string_view(error.what()).starts_with("line "));
      }
    }
  }));
}

}  // namespace
}  // namespace tilelife::test
