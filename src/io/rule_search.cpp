#include "io/rule_search.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "io/files.hpp"
#include "io/text/tokens.hpp"
#include "platform/output_file.hpp"
#include "rule/rule_file.hpp"

namespace tilelife {
namespace detail {
namespace {

namespace fs = std::filesystem;

using Folders = std::vector<fs::path>;

Folders golly_rule_folders() { return {"/usr/local/share/golly/Rules", "/usr/share/golly/Rules"}; }

/// Golly ignores the letter case on Windows and macOS, so patterns from there may differ in it.
std::optional<fs::path> rule_file_in(const fs::path& folder, std::string_view name) {
  const std::string wanted = fmt::format("{}.rule", name);
  std::error_code error;
  if (fs::is_regular_file(folder / wanted, error)) return folder / wanted;
  const std::string folded = fold_spelling(wanted);
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    if (fold_spelling(path.filename().native()) == folded && entry->is_regular_file(error)) {
      found = std::min(path, found.value_or(path));
    }
  }
  return found;
}

std::optional<Rule> find_rule_in(const Folders& folders, std::string_view name,
                                 const FileSettings& settings) {
  for (const fs::path& folder : folders) {
    if (const std::optional<fs::path> file = rule_file_in(folder, name)) {
      return load_rule_file(*file, {.name = *file, .cap = settings.cap});
    }
  }
  return std::nullopt;
}

/// A link may have come in one archive with the pattern, so it is trusted no more than the name.
void require_within(const fs::path& folder, const fs::path& file) {
  std::error_code error;
  if (!fs::is_symlink(file, error)) return;
  const fs::path inside = fs::relative(file, folder, error);
  if (!error && !inside.empty() && *inside.begin() != "..") return;
  fail(ErrorKind::bad_input,
       "{} is a link that leaves the pattern's folder; to use it, give it as the rule (--rule)",
       escape_name(file.native()));
}

}  // namespace

std::optional<Rule> find_users_rule(std::string_view name, const FileSettings& settings) {
  if (!may_name_rule_file(name)) return std::nullopt;
  if (const auto file = settings.folder ? rule_file_in(*settings.folder, name) : std::nullopt) {
    require_within(*settings.folder, *file);
    return load_rule_file(*file, {.name = *file, .cap = settings.cap});
  }
  return find_rule_in(settings.rule_path, name, settings);
}

Rule seek_rule(std::string_view text, const FileSettings& settings) {
  text = trim(text);
  if (!may_name_rule_file(text)) return Rule(text);
  if (const auto rule = find_users_rule(text, settings)) return *rule;
  if (const auto rule = find_rule_in(golly_rule_folders(), text, settings)) return *rule;
  try {
    return Rule(text);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    fail(error.kind(), "{}; there is no {}.rule {}in the rule path or in an installed Golly",
         error.what(), text, settings.folder ? "beside the pattern, " : "");
  }
}

}  // namespace detail

Rule find_rule(std::string_view text, const FileOptions& options) {
  return detail::seek_rule(text, detail::FileSettings::of(options));
}

Rule load_rule(const std::filesystem::path& path, const FileOptions& options) {
  return detail::load_rule_file(path, detail::FileSettings::of(options, path));
}

void save_rule(const Rule& rule, const std::filesystem::path& path) {
  detail::FileSettings{.name = path}.naming_file([&] {
    detail::OutputFile file(path);
    file.write(detail::spell_rule_file(rule));
    file.commit();
  });
}

}  // namespace tilelife
