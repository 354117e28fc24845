#include "io/stored_rule.hpp"

#include <algorithm>

#include "io/text/tokens.hpp"
#include "rule/rule_file.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kStoredRuleMark = "#C tilelife-rule ";
constexpr std::string_view kSpellingMark = "#C +";
constexpr std::size_t kStoredRuleStartsWithin = 1 << 16;

/// Leaves `head` at the line after the comment, and returns the comment's lines.
std::string_view cut_stored_rule(std::string_view& head) {
  const std::size_t start = head.substr(0, kStoredRuleStartsWithin).find(kStoredRuleMark);
  if (start == std::string_view::npos) return {};
  head.remove_prefix(start);
  const std::string_view comment = head;
  do {
    cut_line(head);
    head = trim_front(head);
  } while (head.starts_with(kSpellingMark));
  return comment.substr(0, comment.size() - head.size());
}

}  // namespace

std::string rule_label(const Rule& rule) {
  std::string label = rule.name();
  std::ranges::replace(label, ' ', '-');
  return label;
}

Topology golly_grid(std::string_view rule_text, const Topology& stated) {
  const std::uint64_t least = stated == Topology() ? 0 : least_grid_side(rule_text);
  if (stated.width() >= least && stated.height() >= least) return stated;
  return {stated.boundary(), std::max(stated.width(), least), std::max(stated.height(), least)};
}

std::string StoredRule::comment(const Rule& rule, const Topology& grid) {
  constexpr std::size_t kColumns = 70 - kSpellingMark.size();
  if (rule.is_table()) return {};
  const std::string label = rule_label(rule);
  const std::string spelling = to_string(rule);
  if (spelling == label && golly_grid(label, grid) == grid) return {};
  std::string lines = fmt::format("{}{}\n", kStoredRuleMark, label);
  for (std::size_t at = 0; at < spelling.size(); at += kColumns) {
    lines.append(kSpellingMark).append(spelling, at, kColumns).append("\n");
  }
  return lines;
}

std::optional<StoredRule> StoredRule::find(std::string_view head) {
  std::string_view lines = cut_stored_rule(head);
  if (lines.empty()) return std::nullopt;
  const std::string_view label = trim(cut_line(lines).substr(kStoredRuleMark.size() - 1));
  std::string spelling;
  while (cut_word(lines, "#c +")) spelling += cut_line(lines);
  return StoredRule{std::string(label), Rule(spelling)};
}

std::optional<StoredRule> StoredRule::find(Scanner& in) {
  for (std::size_t wanted = kStoredRuleStartsWithin;; wanted *= 2) {
    const std::string_view head = in.ahead(wanted);
    std::string_view rest = head;
    const bool may_go_on = !cut_stored_rule(rest).empty() && rest.size() < kSpellingMark.size();
    if (!may_go_on || head.size() < wanted || wanted > kMostRuleFileBytes) return find(head);
  }
}

Rule labelled_rule(std::string_view label, const std::optional<StoredRule>& stored) {
  return stored && stored->label == label ? stored->rule : Rule(label);
}

}  // namespace tilelife::detail
