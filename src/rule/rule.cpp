// How rules are spelled.

#include "tilelife/rule.hpp"

#include <algorithm>
#include <bit>
#include <ostream>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rule/diagram/diagram.hpp"
#include "rule/diagram/spelling.hpp"
#include "rule/notations.hpp"
#include "rule/totalistic.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr std::string_view kRuleExample = "write a rule as in B3/S23, B2-a/S12 or B2/S34H";

struct NeighbourSet {
  unsigned cells;
  std::string_view suffix;
  std::string_view name;
};

constexpr std::array<NeighbourSet, 3> kNeighbourSets{{{around::kMoore, "", "Moore"},
                                                      {around::kVonNeumann, "V", "von Neumann"},
                                                      {around::kHexagonal, "H", "hexagonal"}}};

/// A birth or survival list. For each count, a bit for each of its letters that is listed; a count
/// without letters has just bit 0.
using CountList = std::array<unsigned, 9>;

struct CountRule {
  CountList birth{};
  CountList survival{};

  [[nodiscard]] Rule over(unsigned neighbours) const {
    return make_rule([&](unsigned cells) {
      const CountList& list = (cells & around::kCentre) != 0 ? survival : birth;
      const unsigned seen = cells & neighbours;
      return (list[std::popcount(seen)] >> hensel::letter_index(seen) & 1U) != 0;
    });
  }
};

unsigned every_letter(int count) {
  return (1U << std::max<std::size_t>(1, hensel::letters_of(count).size())) - 1;
}

bool is_decimal(char c) { return c >= '0' && c <= '9'; }

/// Reads a rule of counts, with or without Hensel's letters.
class CountRuleParser {
 public:
  CountRuleParser(std::string_view text, std::string_view folded) : text_(text), rest_(folded) {
    if (rest_.ends_with('v') || rest_.ends_with('h')) {
      neighbours_ = kNeighbourSets[rest_.ends_with('v') ? 1 : 2];
      rest_.remove_suffix(1);
    }
  }

  Rule parse() {
    const bool birth_first = take('b');
    const bool labelled = birth_first || take('s');
    const CountList first = take_list();
    const bool separated = take('/') || take('_');
    if (!labelled && !separated) refuse_unknown();  // A bare number could be either list.
    take(birth_first ? 's' : 'b');
    const CountList second = take_list();
    if (!rest_.empty()) refuse_unknown();
    return (birth_first ? CountRule{first, second} : CountRule{second, first})
        .over(neighbours_.cells);
  }

 private:
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  CountList take_list() {
    CountList list{};
    while (!rest_.empty() && is_decimal(rest_[0])) {
      const int count = rest_[0] - '0';
      rest_.remove_prefix(1);
      if (count > std::popcount(neighbours_.cells)) {
        fail(ErrorKind::bad_input, "rule {} counts {} neighbours, but the {} neighbourhood has {}",
             quote(text_), count, neighbours_.name, std::popcount(neighbours_.cells));
      }
      const bool excluding = take('-');
      const unsigned letters = take_letters(count);
      if (excluding && letters == 0) {
        fail(ErrorKind::bad_input, "rule {} has no letters after {}-", quote(text_), count);
      }
      list[count] |= excluding || letters == 0 ? every_letter(count) & ~letters : letters;
    }
    return list;
  }

  unsigned take_letters(int count) {
    const std::string_view known = hensel::letters_of(count);
    unsigned letters = 0;
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      const char letter = rest_[0];
      if (letter < 'a' || letter > 'z' || letter == 'b' || letter == 's') break;
      if (neighbours_.cells != around::kMoore) {
        fail(ErrorKind::unsupported,
             "{} is a non-totalistic {} rule, which tilelife runs only if it is written as a MAP",
             quote(text_), neighbours_.name);
      }
      if (known.find(letter) == std::string_view::npos) {
        fail(ErrorKind::bad_input, "rule {} has the letter {} after the count {}, which takes {}",
             quote(text_), letter, count, known.empty() ? "none" : known);
      }
      letters |= 1U << known.find(letter);
    }
    return letters;
  }

  [[noreturn]] void refuse_unknown() const {
    fail(ErrorKind::bad_input,
         "unknown rule {} (rule tables and other multi-state rules are not supported); {}",
         quote(text_), kRuleExample);
  }

  std::string_view text_;
  std::string_view rest_;
  NeighbourSet neighbours_ = kNeighbourSets[0];
};

/// The family of a rule that has more states or a wider neighbourhood, or nothing.
std::string_view foreign_family(std::string_view folded) {
  const bool numbered = folded.size() > 1 && is_decimal(folded[1]);
  if (numbered && folded[0] == 'r') return "Larger than Life";
  if ((numbered && folded[0] == 'g') || std::ranges::count(folded, '/') == 2) return "Generations";
  if (folded.ends_with("history")) return "seven-state History";
  if (folded.ends_with("super")) return "26-state Super";
  return {};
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
    fail(ErrorKind::unsupported, "{} is a {} rule, which tilelife does not run; {}", quote(text),
         family, kRuleExample);
  }
  return CountRuleParser(text, folded).parse();
}

std::string spell_counts(unsigned counts) {
  std::string digits;
  for (char digit = '0'; counts != 0; ++digit, counts >>= 1) {
    if ((counts & 1U) != 0) digits += digit;
  }
  return digits;
}

std::string spell_list(const CountList& list) {
  std::string text;
  for (int count = 0; count <= 8; ++count) {
    if (list[count] == 0) continue;
    text += static_cast<char>('0' + count);
    if (list[count] == every_letter(count)) continue;
    std::string kept;
    std::string excluded = "-";
    const std::string_view letters = hensel::letters_of(count);
    for (std::size_t i = 0; i < letters.size(); ++i) {
      ((list[count] >> i & 1U) != 0 ? kept : excluded) += letters[i];
    }
    text += excluded.size() < kept.size() ? excluded : kept;
  }
  return text;
}

std::optional<CountRule> as_isotropic(const Rule& rule) {
  CountRule lists;
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    if (!rule.next_state(cells)) continue;
    CountList& list = (cells & around::kCentre) != 0 ? lists.survival : lists.birth;
    list[std::popcount(cells & around::kMoore)] |= 1U << hensel::letter_index(cells);
  }
  return lists.over(around::kMoore) == rule ? std::optional(lists) : std::nullopt;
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
  for (const detail::NeighbourSet& neighbours : detail::kNeighbourSets) {
    if (const auto counts = detail::as_totalistic(rule, neighbours.cells)) {
      return fmt::format("B{}/S{}{}", detail::spell_counts(counts->birth),
                         detail::spell_counts(counts->survival), neighbours.suffix);
    }
  }
  if (const auto lists = detail::as_isotropic(rule)) {
    return fmt::format("B{}/S{}", detail::spell_list(lists->birth),
                       detail::spell_list(lists->survival));
  }
  return detail::spell_map_rule(rule);
}

std::ostream& operator<<(std::ostream& out, const Rule& rule) { return out << to_string(rule); }

}  // namespace tilelife
