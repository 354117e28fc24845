// Each notation against Golly's bgolly, state for state.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <random>
#include <sstream>

#include "rule/diagram/diagram.hpp"
#include "rule/rule_file.hpp"
#include "support/boards.hpp"
#include "support/process.hpp"

namespace tilelife::test {
namespace {

constexpr int kSide = 48;
using Board = std::vector<std::uint8_t>;

Board random_board(std::mt19937& random, unsigned states) {
  Board board(std::size_t{kSide} * kSide);
  for (std::uint8_t& cell : board) {
    cell = static_cast<std::uint8_t>(random() % (random() % 4 == 0 || states < 8 ? states : 2));
  }
  return board;
}

/// Chance rarely meets the transitions of a rule with many states, so each 3x3 block of this board
/// takes some path through the diagram.
Board board_of_paths(std::mt19937& random, const Rule& rule) {
  Board board = random_board(random, rule.states());
  const detail::Diagram* const diagram = detail::diagram_of(rule);
  for (int block = 0; diagram != nullptr && block < kSide * kSide / 9; ++block) {
    const int middle = (block / (kSide / 3) * 3 + 1) * kSide + block % (kSide / 3) * 3 + 1;
    for (detail::Ref at = diagram->root(); at >= detail::kFirstNode;) {
      const detail::Question& question = diagram->questions()[diagram->question_of(at)];
      if (question.kind != detail::Question::Kind::cell) break;
      const detail::Branch branch = diagram->branches(at)[random() % diagram->branches(at).size()];
      board[middle + question.dy * kSide + question.dx] = static_cast<std::uint8_t>(branch.last);
      at = branch.next;
    }
  }
  return board;
}

std::string rle_of(const Board& board, const std::string& rule) {
  std::string text = fmt::format("x = {0}, y = {0}, rule = {1}:T{0},{0}\n", kSide, rule);
  for (std::size_t i = 0; i < board.size(); ++i) {
    if (board[i] > 24) text += static_cast<char>('o' + (board[i] - 1) / 24);
    text += board[i] == 0 ? '.' : static_cast<char>('A' + (board[i] - 1) % 24);
    if ((i + 1) % kSide == 0) text += "$\n";
  }
  return text + "!\n";
}

/// The live cells by row and column, counted from the corner of their bounds as bgolly writes them.
using Listing = std::map<std::pair<int, int>, int>;

Listing listing_of(const Board& board) {
  int top = kSide;
  int left = kSide;
  for (int i = 0; i < kSide * kSide; ++i) {
    top = board[i] != 0 ? std::min(top, i / kSide) : top;
    left = board[i] != 0 ? std::min(left, i % kSide) : left;
  }
  Listing cells;
  for (int i = 0; i < kSide * kSide; ++i) {
    if (board[i] != 0) cells[{i / kSide - top, i % kSide - left}] = board[i];
  }
  return cells;
}

Listing listing_in_rle(const std::string& text) {
  Listing cells;
  std::pair<int, int> at;
  std::istringstream body(text.substr(text.find('\n')));
  for (char mark = 0; body >> std::ws && body.peek() != '!';) {
    int run = 1;
    if (std::isdigit(body.peek()) != 0) body >> run;
    body >> mark;
    int state = mark == 'o' ? 1 : 0;
    if (mark >= 'p') {
      state = 24 * (mark - 'o');
      body >> mark;
    }
    if (mark >= 'A' && mark <= 'X') state += mark - 'A' + 1;
    for (; run != 0; --run) {
      if (state != 0) cells[at] = state;
      at = mark == '$' ? std::pair(at.first + 1, 0) : std::pair(at.first, at.second + 1);
    }
  }
  return cells;
}

/// bgolly knows the rule as `text`, or finds a file of that name in `folder`.
void expect_as_in_bgolly(const Rule& rule, const std::string& algorithm, const std::string& text,
                         const Board& board, std::uint64_t generations,
                         const TempDir& folder = TempDir()) {
  const ProcessResult golly =
      run_process({"bgolly", "-a", algorithm, "-s", folder / "", "-m", std::to_string(generations),
                   "-o", folder / "out.rle", folder.write("in.rle", rle_of(board, text))});
  ASSERT_EQ(golly.status, 0) << text << ": " << golly.err;
  const Listing expected = listing_in_rle(read_file(folder / "out.rle"));
  const Pattern start = Pattern(ConstCellView(board.data(), kSide, kSide), rule)
                            .set_topology(Topology(fmt::format("T{}", kSide)));
  EXPECT_FALSE(expected.empty()) << text;
  EXPECT_TRUE(listing_of(matrix_of(reference_future(start, generations))) == expected) << text;
}

TEST(RulesInBgolly, Generations) {
  TILELIFE_NEED_PROGRAM("bgolly");
  std::mt19937 random(1);
  for (const std::string& text : std::vector<std::string>{
           "345/2/4", "/2/3", "B2/S345/4", "S23/B3/2", "012345/458/3", "2/13/21", "345/2/256",
           "13/2/5V", "34/2/4H", "2-a3ijk4/2ce3-q/5", "12_2-a_3", "1/2-3/3", "MAPIzx1Tg/3",
           "MAPIzx1Tg==/4", "MAPIzx1TgQw3rty8UioP4sdFg/3",
           std::string("MAPIzx1TgQw3rty8UioP4sdFgHjk7LzXcvB9nmqWe2RtyuI0opAs5dfGhJkl+ZxC/") +
               "vbN6mQa1zWs3xEd4cRf5vTgw/6"}) {
    const Rule rule(text);
    const Board board = random_board(random, rule.states());
    expect_as_in_bgolly(rule, "Generations", text, board, 3);
    expect_as_in_bgolly(rule, "Generations", rule.is_table() ? text : to_string(rule), board, 1);
  }
}

TEST(RulesInBgolly, LargerThanLife) {
  TILELIFE_NEED_PROGRAM("bgolly");
  std::mt19937 random(2);
  for (const std::string text :
       {"R5,C0,M1,S34..58,B34..45,NM", "5,34,55,34,58", "R2,C2,M0,S8..13,B9..12,NM",
        "R3,C4,M1,S5..9,B4..6,NN", "R3,C1,M0,S15..24,B16..20,NC", "R7,C40,M1,S60..177,B55..70,NC",
        "R1,C0,M1,S1..1,B1..1,NN", "R1,C3,M1,S3..4,B2..3,NC", "R2,C0,M1,S0..0,B0..12,NM",
        "R2,C3,M0,S0..24,B6..6,NM", "R2,C0,M1,S12..25,B25..25,NM"}) {
    const Rule rule(text);
    expect_as_in_bgolly(rule, "Larger than Life", text, random_board(random, rule.states()), 2);
  }
}

TEST(RulesInBgolly, Wolfram) {
  TILELIFE_NEED_PROGRAM("bgolly");
  std::mt19937 random(3);
  for (const std::string text : {"W30", "w110"}) {
    expect_as_in_bgolly(Rule(text), "HashLife", text, random_board(random, 2), 1);
  }
}

/// Its variables overlap, and some are bound, so the order of everything matters.
std::string random_table(std::mt19937& random, unsigned states, std::size_t neighbours) {
  const std::string names = "cadbfe";
  std::string text;
  for (const char name : names) {
    text += fmt::format("var {}={{{}", name, random() % states);
    for (auto more = 1 + random() % 3; more != 0; --more)
      text += fmt::format(",{}", random() % states);
    text += name == 'e' ? ",c}\n" : "}\n";
  }
  for (std::size_t i = 0; i <= neighbours; ++i) text += fmt::format("var any{}={{0,1,2}}\n", i);
  for (int row = 0; row < 14; ++row) {
    std::vector<std::string> entries;
    for (std::size_t i = 0; i <= neighbours; ++i) {
      const auto kind = random() % std::max<std::size_t>(3, neighbours - 2);
      entries.push_back(kind == 0   ? std::to_string(random() % states)
                        : kind <= 2 ? names.substr(random() % names.size(), 1)
                                    : fmt::format("any{}", i));
      text += entries.back() + ',';
    }
    text += (row % 2 == 0 ? entries[random() % entries.size()] : "1") + '\n';
  }
  return text;
}

TEST(RulesInBgolly, RandomTablesWithEverySymmetry) {
  TILELIFE_NEED_PROGRAM("bgolly");
  struct Layout {
    std::string name;
    std::size_t neighbours;
    std::string symmetries;
  };
  std::mt19937 random(4);
  for (const auto& [name, neighbours, symmetries] : std::vector<Layout>{
           {"vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"},
           {"Moore", 8,
            "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute"},
           {"hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"},
           {"oneDimensional", 2, "none reflect permute"}}) {
    std::istringstream words(symmetries);
    for (std::string symmetry; words >> symmetry;) {
      for (const unsigned states : {3U, 4U}) {
        if (states == 4 && neighbours == 8 && symmetry == "permute") continue;  // Slow in bgolly.
        const std::string file = fmt::format(
            "@RULE Random\n@TABLE\nn_states:{}\nneighborhood:{}\nsymmetries:{}\n{},0\n{}", states,
            name, symmetry, fmt::join(std::vector<int>(neighbours + 1), ","),
            random_table(random, states, neighbours));
        SCOPED_TRACE(file);
        const TempDir folder;
        folder.write("Random.rule", file);
        expect_as_in_bgolly(detail::parse_rule_file(file), "RuleLoader", "Random",
                            random_board(random, states), 2, folder);
      }
    }
  }
}

const std::filesystem::path kGollyRules =
    std::filesystem::path(TILELIFE_GOLLY_PATTERNS).parent_path() / "Rules";

TEST(RulesInBgolly, EveryInstalledRuleFile) {
  TILELIFE_NEED_PROGRAM("bgolly");
  TILELIFE_NEED(std::filesystem::exists(kGollyRules), "Golly's rules");
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(kGollyRules)) {
    if (file.path().extension() != ".rule") continue;
    ++files;
    std::mt19937 random(5);
    const std::string name = file.path().stem();
    const TempDir folder;
    const Rule rule =
        detail::parse_rule_file(read_file(folder.write(name + ".rule", read_file(file.path()))));
    expect_as_in_bgolly(rule, "RuleLoader", name, board_of_paths(random, rule), 1, folder);
    const Rule back(to_string(rule));
    EXPECT_TRUE(back == rule && back.name() == rule.name() && back.colours() == rule.colours())
        << name;
  }
  EXPECT_GE(files, 50);
}

TEST(GollysRuleFiles, EqualTheSameRuleInAnotherForm) {
  TILELIFE_NEED(std::filesystem::exists(kGollyRules), "Golly's rules");
  const auto text_of = [](const std::string& name) {
    return read_file(kGollyRules / (name + ".rule"));
  };
  for (const auto& [name, notation] : {std::pair{"Life", "B3/S23"},
                                       {"BriansBrain", "/2/3"},
                                       {"StarWars", "345/2/4"},
                                       {"Caterpillars", "124567/378/4"}}) {
    EXPECT_EQ(detail::parse_rule_file(text_of(name)), Rule(notation)) << name;
  }
  const Rule wire_world(
      [](const Rule::Cell& cell) {
        if (cell.state() != 3) return cell.state() == 0 ? 0 : cell.state() + 1;
        return cell.count(1) == 1 || cell.count(1) == 2 ? 1U : 3U;
      },
      4);
  EXPECT_EQ(detail::parse_rule_file(text_of("WireWorld")), wire_world);
}

}  // namespace
}  // namespace tilelife::test
