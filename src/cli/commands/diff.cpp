// tilelife diff: the cells of two files.

#include "tilelife/diff.hpp"

#include "cli/options/command.hpp"
#include "cli/options/input.hpp"
#include "cli/options/rule.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/console.hpp"
#include "cli/terminal/json_object.hpp"

namespace tilelife::cli {
namespace {

JsonObject summarise(const Difference& difference) {
  std::vector<JsonObject> cells;
  for (const auto& [position, alive_in_a, in_a, in_b] : difference.first_cells()) {
    JsonObject& cell = cells.emplace_back().add("x", position.x).add("y", position.y);
    cell.add("a", int{in_a}).add("b", int{in_b});
  }
  return JsonObject()
      .add("equal", difference.equal())
      .add("count", difference.count())
      .add("only_in_a", difference.only_in_a())
      .add("only_in_b", difference.only_in_b())
      .add("cells", cells)
      .add("relation", to_string(difference.relation()))
      .add_if(difference.relation() == Relation::shift, "shift", difference.shift());
}

/// Sizes are not compared, but two different ones are worth knowing about.
std::string size_note(const Topology& a, const Topology& b) {
  const bool same_size = a.width() == b.width() && a.height() == b.height();
  if (same_size || !a.is_bounded() || !b.is_bounded()) return {};
  return fmt::format("Note that A's board is {}x{} and B's is {}x{}.\n", a.width(), a.height(),
                     b.width(), b.height());
}

ExitStatus run_diff(const Arguments& arguments) {
  const std::optional<std::string> path_a = arguments.text("A");
  const std::optional<std::string> path_b = arguments.text("B");
  if (!path_a || !path_b) refuse("diff needs two files; see 'tilelife diff --help'");
  if (path_a == "-" && path_b == "-") refuse("only one of the files can be standard input");
  const std::uint64_t max_listed = arguments.get("--list", parse_count).value_or(10);

  const Pattern a = read_file(*path_a, arguments).pattern;
  const Pattern b = read_file(*path_b, arguments).pattern;
  const Difference difference = diff(a, b, max_listed);
  print(arguments.has("--json") ? summarise(difference).line()
                                : difference.report() + size_note(a.topology(), b.topology()));
  return difference.equal() ? kSuccess : kDifferent;
}

}  // namespace

Command diff_command() {
  const OptionGroup own{"Options",
                        {{"A", "", "A pattern in any format, or - for standard input"},
                         {"B", "", "Another"},
                         {"--rule", "R", "Read both under this rule, as matrices of states need"},
                         rule_path_option(),
                         {"--list", "N", "How many of the differing cells to list. Default: 10"},
                         {"--json", "", "Print the result as JSON"}}};
  return {.name = "diff",
          .summary = "Compare the cells of two files",
          .groups = {own},
          .examples = {"tilelife diff expected.rle mine.csv",
                       "tilelife run board.txt -g 100 | tilelife diff - mine.txt"},
          .run = run_diff};
}

}  // namespace tilelife::cli
