#include "cli/commands/verdict_report.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>

#include "base/shell_word.hpp"
#include "cli/options/engine_options.hpp"
#include "cli/terminal/console.hpp"

namespace tilelife::cli {
namespace {

using detail::shell_word;

bool holds(const std::filesystem::path& path, const std::string& contents) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) != contents.size()) return false;
  std::ifstream file(path, std::ios::binary);
  return std::equal(contents.begin(), contents.end(), std::istreambuf_iterator<char>(file),
                    std::istreambuf_iterator<char>());
}

/// A file that already holds the same board is used again, so repeating a failure leaves no litter.
std::optional<std::string> save_board(const Pattern& board, const std::filesystem::path& folder) {
  std::ostringstream rle;
  save(board, rle);
  const std::string contents = std::move(rle).str();
  for (int number = 1;; ++number) {
    const std::string path = folder / fmt::format("tilelife-failure-{}.rle", number);
    if (holds(path, contents)) return path;
    std::FILE* const file = std::fopen(path.c_str(), "wx");  // `x` refuses a name that is taken.
    if (file == nullptr && errno == EEXIST) continue;
    const bool written = file != nullptr && std::fputs(contents.c_str(), file) >= 0;
    if (file != nullptr && std::fclose(file) == 0 && written) return path;
    warn(fmt::format("cannot save the board as {}: {}; choose a folder with --save-dir",
                     escape_name(path), std::generic_category().message(errno)));
    if (file != nullptr) std::remove(path.c_str());
    return std::nullopt;
  }
}

/// The saved file carries the rule and the boundary.
std::string repeat_command(const Verdict& verdict, const std::string& path,
                           const Arguments& arguments) {
  const Topology board = verdict.board().topology();
  const bool from_run = arguments.has("--verify");
  std::string command = shell_word(program_invocation_name);
  command += board.is_bounded() ? " verify" : " run --verify";
  for (const std::string name :
       {"--exec", "--lib", "--function", "--layout", "--to", "--header", "--timeout", "--min-size",
        "--max-size", "--size-multiple", "--save-dir", "--rule-path"}) {
    const std::optional<std::string> value = from_run ? std::nullopt : arguments.text(name);
    if (value) command += fmt::format(" {} {}", name, shell_word(*value));
  }
  if (arguments.has("--square")) command += " --square";
  if (arguments.has("--size") && !from_run) {
    command += fmt::format(" --size {}x{}", board.width(), board.height());
  }
  if (verdict.threads() != 0) command += fmt::format(" --threads {}", verdict.threads());
  if (verdict.ranks() != 0) command += fmt::format(" --ranks {}", verdict.ranks());
  if (const std::optional<Options> options = verdict.engine_options()) {
    command += engine_flags(*options);
  }
  command += fmt::format(" {}{} -g {}", board.is_bounded() ? "--board " : "", shell_word(path),
                         verdict.generations());
  if (!board.is_bounded()) return command;
  if (verdict.fault() == Fault::nondeterministic || arguments.has("--repeats")) {
    command += " --repeats " + shell_word(arguments.text("--repeats").value_or("100"));
  }
  return from_run ? command : command + " --no-shrink";
}

}  // namespace

VerdictReport::VerdictReport(Verdict verdict, const Arguments& arguments)
    : verdict_(std::move(verdict)) {
  if (verdict_.ok() || verdict_.fault() == Fault::unloadable) return;
  path_ = save_board(verdict_.board(), arguments.text("--save-dir").value_or(""));
  if (path_) repeat_ = repeat_command(verdict_, *path_, arguments);
}

std::string VerdictReport::text() const {
  if (!path_) return verdict_.report();
  return fmt::format("{}The board is saved as {}. To repeat the failure:\n\n  {}\n",
                     verdict_.report(), escape_name(*path_), repeat_);
}

std::string VerdictReport::summary() const {
  if (const std::optional<Coverage> covered = verdict_.coverage()) {
    return fmt::format("boards: {}, up to {}x{}; generations: {}{}", covered->boards,
                       covered->largest_board.width, covered->largest_board.height,
                       covered->max_generations,
                       covered->boards_left_out == 0
                           ? ""
                           : fmt::format("; too slow for {} more", covered->boards_left_out));
  }
  const std::string report = verdict_.report();
  const std::size_t start = report.find(": ") + 2;  // After the heading.
  std::string line = report.substr(start, report.find('\n') - start);
  if (verdict_.mistake() != Mistake::none)
    line += fmt::format(" Mistake: {}.", to_string(verdict_.mistake()));
  return path_ ? fmt::format("{} Board: {}", line, escape_name(*path_)) : line;
}

JsonObject VerdictReport::json_of_pass() const {
  JsonObject json = JsonObject().add("ok", true).add("runs", verdict_.runs_passed());
  if (const std::optional<Coverage> covered = verdict_.coverage()) {
    json.add("boards", covered->boards)
        .add("boards_left_out", covered->boards_left_out)
        .add("largest_width", covered->largest_board.width)
        .add("largest_height", covered->largest_board.height)
        .add("max_generations", covered->max_generations)
        .add("thread_counts", covered->thread_counts)
        .add("rank_counts", covered->rank_counts);
  }
  return json.add("report", verdict_.report());
}

JsonObject VerdictReport::json() const {
  if (verdict_.ok()) return json_of_pass();
  if (verdict_.fault() == Fault::unloadable) {
    return JsonObject()
        .add("ok", false)
        .add("fault", to_string(verdict_.fault()))
        .add("report", verdict_.report());
  }
  const Pattern board = verdict_.board();
  const Topology topology = board.topology();
  const std::optional<Point> cell = verdict_.cell();
  return JsonObject()
      .add("ok", false)
      .add("fault", to_string(verdict_.fault()))
      .add_if(topology.is_bounded(), "width", topology.width())
      .add_if(topology.is_bounded(), "height", topology.height())
      .add("generation", board.generation() + verdict_.generations())
      .add_if(cell.has_value(), "x", cell.value_or(Point{}).x)
      .add_if(cell.has_value(), "y", cell.value_or(Point{}).y)
      .add("expected", verdict_.expected())
      .add("actual", verdict_.actual())
      .add_if(verdict_.mistake() != Mistake::none, "mistake", to_string(verdict_.mistake()))
      .add("rule", board.rule().name())
      .add("boundary", to_string(topology.boundary()))
      .add_if(verdict_.threads() != 0, "threads", verdict_.threads())
      .add_if(verdict_.ranks() != 0, "ranks", verdict_.ranks())
      .add("board", path_)
      .add_if(path_.has_value(), "repeat", repeat_)
      .add("report", verdict_.report());
}

}  // namespace tilelife::cli
