#include "rule/rule_file.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "rule/diagram/diagram.hpp"
#include "rule/file/sections.hpp"
#include "rule/notations.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kLongestRuleName = 200;

bool fits_rule_name(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         std::string_view("_-+.()'").find(c) != std::string_view::npos;
}

/// A name is only a label, so a strange one is mended and not refused.
std::string mended_rule_name(std::string_view text) {
  std::string name(text.substr(0, kLongestRuleName));
  std::ranges::replace_if(
      name, [](char c) { return !fits_rule_name(c); }, '_');
  if (name.starts_with('.')) name[0] = '_';
  return name;
}

using Channels = std::array<unsigned, 3>;

std::uint32_t packed_colour(const Channels& rgb) { return rgb[0] << 16 | rgb[1] << 8 | rgb[2]; }

void shade_live_states(std::vector<std::uint32_t>& colours, const Channels& from,
                       const Channels& to) {
  const auto steps = static_cast<unsigned>(std::max<std::size_t>(colours.size() - 2, 1));
  for (unsigned step = 0; step + 1 < colours.size(); ++step) {
    Channels rgb{};
    for (std::size_t i = 0; i < rgb.size(); ++i) {
      rgb[i] = (from[i] * (steps - step) + to[i] * step + steps / 2) / steps;
    }
    colours[step + 1] = packed_colour(rgb);
  }
}

/// As in Golly, a line that sets no colour is ignored, and so is the text after the numbers.
void read_colours(RuleLines& lines, std::vector<std::uint32_t>& colours) {
  constexpr int kMostLines = 1 << 16;
  for (int read = 0; auto line = lines.next(); ++read) {
    if (read == kMostLines) fail(ErrorKind::limit, "@COLORS has more than {} lines", kMostLines);
    std::vector<unsigned> n;
    while (n.size() < 6) {
      const auto number = parse_number<unsigned>(cut_until(*line, " \t,"));
      if (!number) break;
      n.push_back(n.empty() ? *number : std::min(*number, 255U));
    }
    if (n.size() == 6) {
      shade_live_states(colours, {std::min(n[0], 255U), n[1], n[2]}, {n[3], n[4], n[5]});
    } else if (n.size() >= 4 && n[0] < colours.size()) {
      colours[n[0]] = packed_colour({n[1], n[2], n[3]});
    }
  }
}

/// The states that a file leaves out look as they do in Golly.
std::vector<std::uint32_t> default_colours(unsigned states) {
  std::vector<std::uint32_t> colours(states, 0x303030);
  shade_live_states(colours, {255, 0, 0}, {255, 255, 0});
  return colours;
}

Rule read_spelling(RuleLines& lines) {
  std::string spelling;
  while (const auto line = lines.next()) spelling += *line;
  return Rule(spelling);
}

using SectionReader = Rule (*)(RuleLines&);

SectionReader reader_of_section(std::string_view folded) {
  if (folded == "@tilelife") return read_spelling;
  if (folded == "@table") return read_rule_table;
  return folded == "@tree" ? read_rule_tree : nullptr;
}

/// Of a `.table` or `.tree` file, which has no headings and starts with a setting.
SectionReader reader_of_bare_file(RuleLines lines) {
  std::string_view first = lines.next().value_or("");
  const std::string key = fold_spelling(cut_until(first, ":="));
  if (key == "n_states" || key == "neighborhood") return read_rule_table;
  return key.starts_with("num_") ? read_rule_tree : nullptr;
}

Rule read_sections(RuleLines& lines) {
  std::optional<std::string_view> name;
  std::optional<RuleLines> colour_lines;
  std::optional<Rule> rule;
  while (auto heading = lines.next_heading()) {
    const std::string title = fold_spelling(cut_until(*heading, " \t#"));
    if (title == "@rule" && !name) name = cut_until(*heading);
    if ((title == "@colors" || title == "@colours") && !colour_lines) colour_lines = lines;
    if (const SectionReader read = reader_of_section(title); read != nullptr && !rule) {
      rule = lines.blame([&] { return read(lines); });
    }
  }
  // A file may do no more than colour a rule that has a notation.
  if (!rule && name) rule = find_rule_in_notation(*name);
  if (!rule) fail(ErrorKind::bad_input, "the rule file has no @TABLE, @TREE or @TILELIFE section");
  const Diagram* const diagram = diagram_of(*rule);
  if (diagram == nullptr) return *rule;
  std::vector<std::uint32_t> colours = diagram->colours;
  if (colour_lines) {
    if (colours.empty()) colours = default_colours(rule->states());
    colour_lines->blame([&] { read_colours(*colour_lines, colours); });
  }
  return with_labels(*rule, name.value_or("").empty() ? diagram->name : mended_rule_name(*name),
                     std::move(colours));
}

}  // namespace

Rule parse_rule_file(std::string_view text) {
  if (text.size() > kMostRuleFileBytes) {
    fail(ErrorKind::limit, "the rule file is longer than {}", describe_bytes(kMostRuleFileBytes));
  }
  if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text.starts_with(kMark)) {
    text.remove_prefix(kMark.size());
  }
  RuleLines lines(text);
  const SectionReader read = reader_of_bare_file(lines);
  return read == nullptr ? read_sections(lines) : lines.blame([&] { return read(lines); });
}

std::string spell_rule_file(const Rule& rule) {
  constexpr std::size_t kColumns = 76;
  const Diagram* const diagram = diagram_of(rule);
  std::string text = "@RULE";
  if (diagram != nullptr && !diagram->name.empty()) text += ' ' + diagram->name;
  text += "\n\n@TILELIFE\n";
  const std::string spelling = to_string(rule);
  for (std::size_t at = 0; at < spelling.size(); at += kColumns) {
    text += spelling.substr(at, kColumns) + '\n';
  }
  return text;
}

bool is_rule_name(std::string_view text) noexcept {
  return !text.empty() && text.size() <= kLongestRuleName && text[0] != '.' &&
         std::ranges::all_of(text, fits_rule_name);
}

bool may_name_rule_file(std::string_view text) {
  // Golly too takes Life for its notation, although it has a file of that name.
  return is_rule_name(text) && fold_spelling(text) != "life" && !find_rule_in_notation(text);
}

}  // namespace tilelife::detail
