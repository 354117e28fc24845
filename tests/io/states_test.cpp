// Files of rules that are not tables.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include "io/formats.hpp"
#include "io/pickle.hpp"
#include "io/strings.hpp"
#include "support/diagram_rules.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "tilelife/tilelife.hpp"

namespace tilelife::test {
namespace {

using Values = std::vector<std::uint8_t>;

Rule ageing(unsigned states) {
  return {[states](const Rule::Cell& cell) { return (cell.state() + 1) % states; }, states};
}

Values values_of(const Pattern& board) {
  Values values(board.topology().width() * board.topology().height());
  board.read({}, CellView(values.data(), board.topology().width(), board.topology().height()));
  return values;
}

Values values_in(std::string_view bytes, unsigned states) {
  return values_of(load_string(bytes, FileOptions().set_rule(ageing(states))));
}

testing::AssertionResult refuses_states(std::string_view bytes, unsigned states,
                                        std::string_view cause) {
  return fails_with(ErrorKind::bad_input, cause, [&] { (void)values_in(bytes, states); });
}

Pattern stepped(const Pattern& start, std::uint64_t generations) {
  Universe life(start, Options().set_engine(Engine::reference));
  life.step(generations);
  return life.snapshot();
}

TEST(FilesOfStates, EachFormatKeepsThemOrRefuses) {
  std::mt19937_64 random(1);
  for (const unsigned states : {3U, 10U, 11U, 25U, 256U}) {
    for (const auto [width, height] : {Size{131, 40}, {1, 7}, {2, 5}, {3, 1}}) {
      const Rule rule = ageing(states);
      const Values values = diagrams::random_states(width * height, rule, random);
      const Pattern board(ConstCellView(values.data(), width, height), rule);
      for (const detail::FormatInfo& info : detail::all_formats()) {
        if (info.write == nullptr) continue;
        SCOPED_TRACE(fmt::format("{}, {} states, {}x{}", info.name, states, width, height));
        const auto saved = [&] { return save_string(board, info.format); };
        if (!can_hold(info.format, board)) {
          EXPECT_TRUE(
              fails_with(ErrorKind::bad_input, "json, text, csv, pgm, npy, rle, mc", saved));
          continue;
        }
        const bool names_rule = info.has_rule || info.image;
        const Pattern back =
            load_string(saved(), names_rule ? FileOptions() : FileOptions().set_rule(rule));
        EXPECT_EQ(values_of(back), values);
        EXPECT_EQ(back.rule(), rule);
      }
    }
  }
}

TEST(FilesOfStates, AreSpelledAsOtherProgramsSpellThem) {
  const Values values{0, 1, 1, 24, 25, 255};
  const Pattern board(ConstCellView(values.data(), 3, 2), ageing(256));
  EXPECT_EQ(save_string(board, Format::json), "[[0,1,1],[24,25,255]]\n");
  EXPECT_EQ(save_string(board, Format::text), "0 1 1\n24 25 255\n");
  EXPECT_TRUE(save_string(board, Format::rle)
                  .ends_with("rule = user-rule-with-256-states:P3,2\n.2A$XpAyO!\n"));
}

TEST(FilesOfStates, AreAllAliveToATable) {
  const Values values{0, 1, 2, 3};
  for (const Rule& rule : {ageing(4), Rule("345/2/4")}) {
    for (const Format format : {Format::rle, Format::mc, Format::pgm}) {
      const std::string file =
          save_string(Pattern(ConstCellView(values.data(), 4, 1), rule), format);
      EXPECT_EQ(values_of(load_string(file, FileOptions().set_rule(Rule()))), (Values{0, 1, 1, 1}));
    }
  }
}

TEST(FilesOfStates, MatricesAreReadAsPeopleSaveThem) {
  for (const char* const text :
       {"012\n221\n", "0,1,2\r\n2,2,1\r\n", "\357\273\2770;1,0;2\n2,00;2;1",
        "a,b,c\n0,1,2\n2,2,1\n", "# Forest\n0.0e+00 1.0e+00 2.0e+00\n2.0e+00 2.0e+00 1.0e+00\n",
        "[[0 1 2]\n [2 2 1]]", "\"0\",\"1\",\"2\"\n\"2\",\"2\",\"1\"", "P2 3 2 255 0 1 2 2 2 1",
        "2 \n"}) {
    const Values expected = text[0] == '2' ? Values{2} : Values{0, 1, 2, 2, 2, 1};
    for (const unsigned states : {3U, 16U}) EXPECT_EQ(values_in(text, states), expected) << text;
  }
  std::string warning;
  load_string("0,1,2,3\n1,1,1,0\n", FileOptions().set_rule(ageing(4)).set_warning_handler(
                                        [&](const std::string& message) { warning = message; }));
  EXPECT_NE(warning.find("numbers the columns"), std::string::npos);
  // Under two states, these would be a size or a list of coordinates.
  EXPECT_EQ(values_in("2 2\n0 1\n1 0\n2 2\n", 3), (Values{2, 2, 0, 1, 1, 0, 2, 2}));
  EXPECT_EQ(values_in("12,3\n0,15\n", 16), (Values{12, 3, 0, 15}));
}

TEST(FilesOfStates, AValueThatIsNoStateIsRefusedWithItsPlace) {
  EXPECT_TRUE(refuses_states("0,1\n2,3\n", 3, "line 2, column 3: the cell (1, 1) has the value 3"));
  EXPECT_TRUE(refuses_states("012\n032\n", 3, "line 2, column 2: the cell (1, 1) has the value 3"));
  EXPECT_TRUE(refuses_states("17,3\n0,1\n", 16, "the cell (0, 0) has the value 17"));
  EXPECT_TRUE(refuses_states("[[0,1.5]]", 3, "the cell (1, 0) has the value 1.5"));
  EXPECT_TRUE(refuses_states("[[0,-1]]", 3, "the value -1"));
  EXPECT_TRUE(refuses_states("0,nan\n0,1", 3, "the value nan"));
  EXPECT_TRUE(refuses_states("P5 1 1 255\n\xFF", 3, "the value 255"));
  EXPECT_TRUE(refuses_states("x = 3, y = 1\nABC!", 3, "line 2, column 3: a cell has state 3"));
  EXPECT_TRUE(refuses_states("[M2]\n1 0 0 3 0\n", 3, "line 2, column 1: a cell has state 3"));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "needs its rule", [] { load_string("0,1\n2,1"); }));
}

TEST(FilesOfStates, LargerThanLifeIsNotTakenForARuleWithABackground) {
  EXPECT_TRUE(fails_with(ErrorKind::unsupported, "is the rule B01/S78", [] {
    load_string("x = 1, y = 1, rule = R1,C0,M0,S7..8,B0..1,NM:T9,9\no!");
  }));
}

TEST(FilesOfStates, NumpyArraysOfEveryTypeHoldStatesAndFields) {
  const std::string python = "/usr/bin/python3";
  TILELIFE_NEED(has_program(python) && run_process({python, "-c", "import numpy"}).status == 0,
                "NumPy");
  const TempDir states;
  const TempDir fields;
  const ProcessResult result = run_process({python, "-c", R"(
import sys, numpy as np
a = np.arange(70 * 3).reshape(3, 70) % 128
for kind in "i1 u1 <i2 >u2 >i4 <i8 <f2 >f2 <f4 >f8".split():
    for order in "CF":
        np.save(sys.argv[1] + "/" + kind + order, a.astype(kind, order=order))
        if "f" in kind:
            np.save(sys.argv[2] + "/" + kind + order, (a / 128).astype(kind, order=order))
np.savetxt(sys.argv[2] + "/a.txt.gz", a / 128)
np.savetxt(sys.argv[2] + "/a.csv", a / 128, delimiter=",", fmt="%.7f")
open(sys.argv[2] + "/a.pgm", "wb").write(b"P5 70 3 128\n" + a.astype("u1").tobytes())
)",
                                            states.path(), fields.path()});
  ASSERT_EQ(result.status, 0) << result.err;
  Values values(210);
  std::vector<float> shares(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = i % 128;
    shares[i] = static_cast<float>(values[i]) / 128;
  }
  EXPECT_EQ(states.names().size() + fields.names().size(), 31);
  for (const std::string& name : states.names()) {
    EXPECT_EQ(values_in(read_file(states / name), 128), values) << name;
    EXPECT_TRUE(refuses_states(read_file(states / name), 3, "the cell (")) << name;
  }
  for (const std::string& name : fields.names()) {
    Perturbation loaded;
    load_field(fields / name, "food", loaded);
    EXPECT_EQ(loaded, Perturbation().set_field("food", ConstCellView(shares.data(), 70, 3)))
        << name;
  }
}

TEST(FilesOfStates, AFieldIsAMatrixOfProbabilities) {
  const TempDir dir;
  const auto field_in = [&](std::string_view text) {
    Perturbation loaded;
    load_field(dir.write("a", text), "food", loaded);
    return loaded;
  };
  const std::vector<float> bits{0, 1, 1, 1};
  for (const char* const text : {"P1 2 2 0111", "01\n11\n", "[[0,1],[1.0,1]]"}) {
    EXPECT_EQ(field_in(text), Perturbation().set_field("food", ConstCellView(bits.data(), 2, 2)));
  }
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "(1, 1) has the value 1.5",
                         [&] { field_in("0,0.5\n1,1.5\n"); }));
  EXPECT_EQ(field_in("a,b\n0.5,0.25\n0,1\n"), field_in("0.5,0.25\n0,1\n"));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "the value nan", [&] { field_in("NaN,0.5\n0,1"); }));
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "a matrix", [&] { field_in("x = 1, y = 1\no!"); }));
}

TEST(FilesOfStates, ASavedRunGoesOnExactly) {
  std::mt19937_64 random(2);
  const TempDir dir;
  for (const Rule& rule : diagrams::all()) {
    const Perturbation perturbation = diagrams::random_perturbation({70, 8}, rule, random);
    const Pattern start =
        diagrams::random_board(Topology(":T70,8"), rule, random).set_perturbation(perturbation);
    const Pattern half = stepped(start, 3);
    const Pattern end = stepped(start, 5);
    EXPECT_EQ(stepped(detail::deserialize(detail::serialize(half)), 2), end);
    for (const char* const name : {"a.rle", "a.mc", "a.pgm"}) {
      SCOPED_TRACE(rule.name() + " in " + name);
      save(half, dir / name);
      Pattern back = load(dir / name);
      const std::uint64_t seed = back.perturbation().noise_seed();
      EXPECT_EQ(stepped(back.set_perturbation(Perturbation(perturbation).set_noise_seed(seed)), 2),
                end);
      Checkpoint(dir / name, start).save(half);
      EXPECT_EQ(stepped(Checkpoint(dir / name, stepped(start, 0)).load(), 2), end);
    }
  }
}

TEST(FilesOfStates, ACheckpointNoticesAnotherRun) {
  std::mt19937_64 random(3);
  const TempDir dir;
  std::vector<float> soil(24, 0.5F);
  const auto with_soil = [&] { return Perturbation().set_field("soil", {soil.data(), 6, 4}); };
  const Pattern start = diagrams::random_board(Topology(":T6,4"), diagrams::forest(true), random)
                            .set_perturbation(with_soil());
  Checkpoint(dir / "a", start).save(stepped(start, 1));
  const auto is_refused = [&](const Pattern& other, std::string_view cause) {
    return fails_with(ErrorKind::bad_input, cause,
                      [&] { (void)Checkpoint(dir / "a", other).load(); });
  };
  EXPECT_TRUE(is_refused(Pattern(start).set_perturbation(with_soil().set_noise_seed(1)), "seed=1"));
  soil.back() += 1.0F / 65536;
  EXPECT_TRUE(is_refused(Pattern(start).set_perturbation(with_soil()), "and fields"));
  EXPECT_TRUE(is_refused(Pattern(start).set_perturbation({}).set_rule(diagrams::forest()),
                         "its rule is another user rule with 3 states"));

  std::string file = read_file(dir / "a");
  file.back() = file.back() == 1 ? 2 : 1;
  EXPECT_TRUE(fails_with(ErrorKind::bad_input, "digest", [&] { load_string(file); }));
}

TEST(FilesOfStates, AMacrocellFileIsNotExpanded) {
  std::string text = "[M2]\n1 1 2 0 2\n";
  for (int level = 2; level <= 30; ++level)
    text += fmt::format("{0} {1} {1} {1} {1}\n", level, level - 1);
  const Pattern huge = load_string(text, FileOptions().set_rule(diagrams::brain()));
  EXPECT_EQ(huge.population(), std::uint64_t{3} << 58);
  Values corner(4);
  load_string(save_string(huge, Format::mc)).read({0, 1}, CellView(corner.data(), 2, 2));
  EXPECT_EQ(corner, (Values{1, 2, 0, 2}));
}

TEST(FilesOfStates, AnImageKeepsTheLetterCaseOfItsRule) {
  const Pattern board = Pattern::soup(9, 9, 0.5)
                            .set_rule(Rule("MAPARYXfg"))
                            .set_perturbation(Perturbation().set_flip_probability(0.5));
  EXPECT_EQ(load_string(save_string(board, Format::pbm)), board);
}

}  // namespace
}  // namespace tilelife::test
