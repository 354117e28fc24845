#include "cli/options/output.hpp"

#include <iostream>
#include <sstream>

#include "base/text.hpp"
#include "cli/options/perturbation.hpp"
#include "cli/options/rule.hpp"
#include "cli/terminal/console.hpp"
#include "platform/output_file.hpp"
#include "platform/program/terminal.hpp"

namespace tilelife::cli {
namespace {

bool is_rule_or_field(const std::string& path, const Arguments& arguments) {
  std::vector<std::string> files = field_files(arguments);
  for (const std::string& rule : arguments.all("--rule")) files.emplace_back(without_grid(rule));
  // A rule that is only named may be in any such file, and no output is a rule.
  const std::string extension =
      detail::fold_spelling(std::filesystem::path(path).extension().native());
  if (extension == ".rule" || extension == ".table" || extension == ".tree") files.push_back(path);
  std::error_code error;
  return std::ranges::any_of(files, [&](const std::string& file) {
    return std::filesystem::equivalent(path, file, error);
  });
}

/// The result may replace the input, but not what the same command would need again.
void require_spares_inputs(const std::string& path, const Arguments& arguments) {
  for (const char* const mask : {"--keep-dead", "--keep-alive"}) {
    if (!arguments.has(mask) || !is_same_file(path, *arguments.text(mask))) continue;
    refuse("-o would replace the mask of {}; name another file", mask);
  }
  if (is_rule_or_field(path, arguments)) {
    refuse("-o would replace the file of a rule or a field; name another file");
  }
  if (arguments.has("--checkpoint") && is_the_input(path, arguments)) {
    refuse("-o would replace the input, which the checkpoint needs to resume; name another file");
  }
}

}  // namespace

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  namespace fs = std::filesystem;
  std::error_code error;
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  return fs::equivalent(a, b, error) || (resolved(a) == resolved(b) && !error);
}

bool is_the_input(const std::string& path, const Arguments& arguments) {
  for (const char* const name : {"--keep-dead", "--keep-alive", "--baseline", "--lib", "--board"}) {
    for (const std::string& input : arguments.all(name)) {
      if (is_same_file(path, input)) return true;
    }
  }
  if (is_rule_or_field(path, arguments)) return true;
  const std::optional<std::string> input = arguments.text("FILE");
  if (input != "-") return input && is_same_file(path, *input);
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) && is_same_file(path, "/dev/stdin");
}

void require_writable(const std::string& path) {
  check_destination(path, FileOptions().set_format(Format::text));
}

Output::Output(const Arguments& arguments)
    : path_(arguments.text("--output")),
      named_(path_.has_value()),
      format_(arguments.get("--to", parse_format).value_or(Format::automatic)),
      options_(common_file_options(arguments)) {
  if (path_ == "-" && arguments.has("--json")) refuse("--json and -o - both want standard output");
  if (path_ == "-") path_.reset();
  if (path_) require_spares_inputs(*path_, arguments);
  FileOptions trial = FileOptions().set_format(format_);
  if (!path_) {
    std::ostringstream discarded;
    save(Pattern(), discarded, trial);  // Refuses a format that can only be read.
    if (would_garble_terminal(format_)) {
      refuse("the format {} is binary; use -o or redirect standard output", to_string(format_));
    }
    options_.set_name("standard output");
  } else if (format_ == Format::automatic && detail::OutputFile::is_stream(*path_) &&
             !std::filesystem::path(*path_).has_extension()) {
    check_destination(*path_, trial.set_format(Format::rle));
  } else {
    format_ = check_destination(*path_, trial);
  }
}

void Output::require_suits(const Rule& rule) const {
  const Pattern board = Pattern().set_rule(rule).set_topology(Topology(Boundary::dead, 1, 1));
  if (format_ == Format::automatic || rule.states() == 2 || can_hold(format_, board)) return;
  std::ostringstream discarded;
  save(board, discarded, FileOptions().set_format(format_));  // It refuses, and says why.
}

bool Output::would_garble_terminal(Format format) const {
  const bool binary = format == Format::pbm || format == Format::pgm || format == Format::npy;
  return binary && !path_ && is_terminal(StandardStream::output);
}

Format Output::format_for(const Pattern& pattern, Format input_format) const {
  if (format_ != Format::automatic) return format_;
  const bool suitable = input_format != Format::automatic && can_hold(input_format, pattern) &&
                        !would_garble_terminal(input_format);
  return suitable ? input_format : Format::rle;
}

bool Output::would_flood_terminal(const Pattern& pattern, const Input& input) const {
  if (named_ || !is_terminal(StandardStream::output)) return false;
  // Either comes to some tens of kilobytes.
  constexpr double kMostCells = 65536;
  constexpr std::uint64_t kMostLiveCells = 16384;
  const Format format = format_for(pattern, input.format);
  const Topology board = pattern.topology();
  const auto is_huge = [](std::uint64_t width, std::uint64_t height) {
    return static_cast<double>(width) * static_cast<double>(height) > kMostCells;
  };
  if (is_matrix(format) && board.is_bounded()) return is_huge(board.width(), board.height());
  if (!is_matrix(format) && format != Format::cells) return pattern.population() > kMostLiveCells;
  const Box bounds = pattern.bounds().value_or(Box{});
  return is_huge(bounds.width, bounds.height);
}

FileOptions Output::options_for(const Pattern& pattern, const Input& input) const {
  const Format format = format_for(pattern, input.format);
  FileOptions options = options_;
  options.set_format(format);
  // All that this can lose is what the user has just typed: the generations, rule and boundary.
  // But a file that has lost its perturbation would later be stepped as plain cells.
  const bool loses_model =
      path_ && (!pattern.perturbation().empty() || pattern.rule().has_chance());
  if (input.only_cells && !loses_model && is_matrix(format) && can_hold(format, pattern)) {
    options.set_warning_handler([](const std::string& message) {
      if (message.find("does not keep") == std::string::npos) warn(message);
    });
  }
  return options;
}

void Output::write(const Pattern& pattern, const Input& input) const {
  const FileOptions options = options_for(pattern, input);
  if (path_) {
    save(pattern, *path_, options);
  } else if (std::error_code error; std::filesystem::is_regular_file("/dev/stdout", error)) {
    save(pattern, "/dev/stdout", options);  // By its name, so that the room on its disk is checked.
  } else {
    save(pattern, std::cout, options);
  }
}

}  // namespace tilelife::cli
