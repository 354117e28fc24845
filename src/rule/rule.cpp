// Which notation a rule is read from, and written in.

#include "tilelife/rule.hpp"

#include <ostream>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rule/diagram/diagram.hpp"
#include "rule/diagram/spelling.hpp"
#include "rule/notations.hpp"
#include "rule/rule_table.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr std::string_view kRuleExample =
    "write a rule as in B3/S23, B2-a/S12, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM";

/// Of a rule that Golly has built in and tilelife has not, or nothing.
std::string_view foreign_family(std::string_view folded) {
  if (folded.ends_with("history")) return "seven-state History";
  if (folded.ends_with("super")) return "26-state Super";
  if (folded == "jvn29" || folded == "nobili32" || folded == "hutton32") return "built-in JvN";
  return {};
}

/// Golly draws the history of an elementary automaton downwards: the three cells above decide a
/// birth, and nothing dies.
Rule wolfram_rule(std::uint64_t number, std::string_view text) {
  if (number > 254 || number % 2 != 0) {
    fail(ErrorKind::bad_input, "Wolfram's rule {} needs an even number from 0 to 254", quote(text));
  }
  return make_rule([&](unsigned cells) {
    return (cells & around::kCentre) != 0 || (number >> (cells >> 6) & 1U) != 0;
  });
}

Rule parse_rule(std::string_view text) {
  const std::string folded = fold_spelling(text);
  if (folded.empty()) fail(ErrorKind::bad_input, "the rule is empty; {}", kRuleExample);
  if (folded.find(':') != std::string::npos) {
    fail(ErrorKind::bad_input, "rule {} has a grid suffix, which belongs to the topology",
         quote(text));
  }
  if (is_diagram_spelling(folded)) return parse_diagram(text);
  if (const auto spelling = spelling_of_named_rule(text)) return parse_rule(*spelling);
  if (folded.starts_with("map")) return parse_map_rule(text);
  if (const std::string_view family = foreign_family(folded); !family.empty()) {
    fail(ErrorKind::unsupported, "{} is a {} rule, which tilelife runs only from a rule file",
         quote(text), family);
  }
  if (is_larger_than_life(folded)) return parse_larger_than_life(text);
  if (const auto number = parse_number<std::uint64_t>(std::string_view(folded).substr(1));
      number && folded[0] == 'w') {
    return wolfram_rule(*number, text);
  }
  return parse_count_rule(text);
}

}  // namespace

std::string without_spaces(std::string_view text) {
  std::string compact(text);
  std::erase_if(compact, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
  return compact;
}

std::optional<Rule> find_rule_in_notation(std::string_view text) {
  if (spelling_of_named_rule(text)) return std::nullopt;
  try {
    return parse_rule(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void refuse_unknown_rule(std::string_view text) {
  fail(ErrorKind::bad_input, "unknown rule {}; a rule table needs its .rule file, or else {}",
       quote(text), kRuleExample);
}

}  // namespace detail

Rule::Rule(std::string_view text) : Rule(detail::parse_rule(text)) {}

std::string Rule::name() const {
  if (!diagram_) return to_string(*this);
  if (!diagram_->name.empty()) return diagram_->name;
  if (!diagram_->notation.empty()) return diagram_->notation;
  return fmt::format("user rule with {} states", states());
}

std::string to_string(const Rule& rule) {
  if (const detail::Diagram* const diagram = detail::diagram_of(rule)) {
    const bool is_plain = diagram->name.empty() && diagram->colours.empty();
    return is_plain && !diagram->notation.empty() ? diagram->notation
                                                  : detail::spell_diagram(*diagram);
  }
  if (const auto lists = detail::spell_count_rule(rule)) {
    return fmt::format("B{}/S{}{}", lists->birth, lists->survival, lists->suffix);
  }
  return detail::spell_map_rule(rule);
}

std::ostream& operator<<(std::ostream& out, const Rule& rule) { return out << to_string(rule); }

}  // namespace tilelife
