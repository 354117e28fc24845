#include "cli/options/rule.hpp"

#include <algorithm>

#include "cli/options/engine_options.hpp"
#include "tilelife/io.hpp"

namespace tilelife::cli {
namespace {

bool is_file(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::exists(path, error) && !std::filesystem::is_directory(path, error);
}

/// A notation comes first, so that no stray file changes what `B3` means.
bool means_rule_file(const std::filesystem::path& path) {
  if (path.extension() == ".rule") return true;
  if (!is_file(path)) return false;
  try {
    [[maybe_unused]] const Rule notation(path.native());
    return false;
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

Option rule_path_option() {
  return {"--rule-path", "DIRS", "Where named rules are sought, before Golly's; split by colons"};
}

std::vector<std::filesystem::path> read_rule_path(const Arguments& arguments) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& list : arguments.all("--rule-path")) {
    for (std::size_t start = 0, end = 0; start < list.size(); start = end + 1) {
      end = std::min(list.find(':', start), list.size());
      if (end == start) continue;
      const std::filesystem::path& folder = folders.emplace_back(list.substr(start, end - start));
      if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
        refuse("--rule-path: {} is not a folder", escape_name(folder.native()));
      }
    }
  }
  return folders;
}

std::string_view without_grid(std::string_view rule_and_grid) {
  return is_file(rule_and_grid) ? rule_and_grid : rule_and_grid.substr(0, rule_and_grid.rfind(':'));
}

RuleAndGrid parse_rule_and_grid(std::string_view text, const Arguments& arguments) {
  const std::string_view name = without_grid(text);
  const FileOptions options = FileOptions()
                                  .set_max_memory(read_max_memory(arguments))
                                  .set_rule_path(read_rule_path(arguments));
  RuleAndGrid found{means_rule_file(name) ? load_rule(name, options) : find_rule(name, options)};
  if (name != text) found.grid = Topology(text.substr(name.size()));
  return found;
}

Rule parse_bare_rule(std::string_view text, const Arguments& arguments) {
  const RuleAndGrid given = parse_rule_and_grid(text, arguments);
  if (given.grid) refuse("this command takes no grid after the rule; use --size and --boundary");
  return given.rule;
}

std::optional<RuleAndGrid> read_rule(const Arguments& arguments) {
  return arguments.get("--rule",
                       [&](std::string_view text) { return parse_rule_and_grid(text, arguments); });
}

}  // namespace tilelife::cli
