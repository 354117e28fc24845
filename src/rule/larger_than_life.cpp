// Rules that count the cells in state 1 over a wide neighbourhood.

#include <algorithm>
#include <set>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "rule/decay.hpp"
#include "rule/file/lines.hpp"
#include "rule/notations.hpp"
#include "rule/rule_file.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kShapeLetters = "MNHC";  // In the order of Neighbourhood.

/// With both ends.
struct Counts {
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(const Counts&, const Counts&) = default;

  std::int64_t first;
  std::int64_t last;
};

struct WideRule {
  RuleShape shape;
  bool counts_middle = false;
  std::array<std::vector<Counts>, 2> lists;  ///< For a cell in state 0, and in state 1.

  [[nodiscard]] std::string spell() const {
    const char letter = kShapeLetters[static_cast<std::size_t>(shape.neighbourhood)];
    const std::string head =
        fmt::format("R{},C{}", shape.radius, shape.states > 2 ? shape.states : 0);
    if (lists[0].size() == 1 && lists[1].size() == 1) {
      return fmt::format("{},M{:d},S{}..{},B{}..{},N{}", head, counts_middle, lists[1][0].first,
                         lists[1][0].last, lists[0][0].first, lists[0][0].last, letter);
    }
    return fmt::format("{}{},S{},B{},N{}", head, counts_middle ? ",M1" : "", spell(lists[1]),
                       spell(lists[0]), letter);
  }

  static std::string spell(const std::vector<Counts>& list) {
    std::string text;
    for (const auto [first, last] : list) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", first);
      if (last != first) text += fmt::format("-{}", last);
    }
    return text;
  }

  /// Where each count of neighbours leads a cell in state 0 or 1. The list must be sorted.
  [[nodiscard]] std::vector<Branch> branches(unsigned state) const {
    const std::int64_t most = shape.neighbours();
    const std::int64_t own = counts_middle ? state : 0;
    std::vector<Branch> made;
    auto extend = [&, reached = std::int64_t{-1}](std::int64_t last, Ref next) mutable {
      if (std::min(last, most) <= reached) return;
      reached = std::min(last, most);
      made.push_back({static_cast<std::uint32_t>(reached), next});
    };
    for (const auto [first, last] : lists[state]) {
      extend(first - own - 1, decayed(state, shape.states));
      extend(last - own, 1);
    }
    extend(most, decayed(state, shape.states));
    return made;
  }

  [[nodiscard]] Rule build() const {
    // A range of 1 is first made with two states, and so becomes a table.
    if (shape.radius == 1 && shape.states > 2) {
      WideRule plain = *this;
      plain.shape.states = 2;
      return generations_rule(plain.build(), shape.states);
    }
    DiagramBuilder builder(shape);
    const Ref root = ask_decaying(builder, shape.states, [&](unsigned state) {
      return builder.ask(counting_state_one(), branches(state));
    });
    return builder.finish(root, spell());
  }
};

bool starts_with_digit(std::string_view text) noexcept {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

class WideRuleParser {
 public:
  WideRuleParser(std::string_view text, std::string_view folded) : text_(text), rest_(folded) {}

  WideRule parse() {
    if (starts_with_digit(rest_)) {
      take_five_numbers();
    } else {
      take_parts();
    }
    const std::int64_t cells =
        std::int64_t{rule_.shape.neighbours()} + (rule_.counts_middle ? 1 : 0);
    for (std::vector<Counts>& list : rule_.lists) {
      std::ranges::sort(list);
      for (const auto [first, last] : list) {
        if (first > last) refuse(fmt::format("has the counts {}..{} backwards", first, last));
        if (last > cells) refuse(fmt::format("counts {} cells, but it sees {}", last, cells));
      }
    }
    return rule_;
  }

 private:
  [[noreturn]] void refuse(std::string_view problem) const {
    fail(ErrorKind::bad_input,
         "the Larger than Life rule {} {}; write it as in R5,C0,M1,S34..58,B34..45,NM",
         quote(text_), problem);
  }

  [[nodiscard]] unsigned number(std::string_view digits, std::string_view what, unsigned least = 0,
                                unsigned most = 1 << 30) const {
    const auto value = parse_number<unsigned>(digits);
    if (!value) refuse(fmt::format("has {} as its {}", quote(digits), what));
    if (*value < least || *value > most) {
      refuse(
          fmt::format("has {} as its {}, which must be from {} to {}", *value, what, least, most));
    }
    return *value;
  }

  void set_range(std::string_view digits) {
    rule_.shape.radius = static_cast<int>(number(digits, "range", 1, Rule::kMaxRadius));
  }

  /// Kellie Evans's notation: the range, and then the limits for birth and for survival.
  void take_five_numbers() {
    if (std::ranges::count(rest_, ',') != 4) refuse("does not have five numbers");
    set_range(cut_until(rest_, ","));
    rule_.counts_middle = true;
    for (std::vector<Counts>& list : rule_.lists) {
      list.push_back(
          {number(cut_until(rest_, ","), "count"), number(cut_until(rest_, ","), "count")});
    }
  }

  void take_parts() {
    std::string seen;
    while (!rest_.empty()) {
      const std::string_view part = cut_until(rest_, ",");
      if (part.empty()) refuse("has an empty part");
      if (starts_with_digit(part) && (seen.ends_with('s') || seen.ends_with('b'))) {
        add_counts(seen.back(), part);
        continue;
      }
      if (seen.find(part[0]) != std::string::npos) refuse(fmt::format("repeats {}", quote(part)));
      seen += part[0];
      take_part(part);
    }
    if (seen.find('s') == std::string::npos || seen.find('b') == std::string::npos) {
      refuse("lacks its S or its B");
    }
  }

  void take_part(std::string_view part) {
    const std::string_view value = part.substr(1);
    switch (part[0]) {
      case 'r': set_range(value); break;
      case 'c':
        rule_.shape.states = std::max(2U, number(value, "number of states", 0, Rule::kMaxStates));
        break;
      case 'm': rule_.counts_middle = number(value, "M", 0, 1) == 1; break;
      case 'n': set_neighbourhood(value); break;
      case 's':
      case 'b':
        if (!value.empty()) add_counts(part[0], value);
        break;
      default: refuse(fmt::format("has the unknown part {}", quote(part)));
    }
  }

  void set_neighbourhood(std::string_view letter) {
    const std::size_t index = fold_spelling(kShapeLetters).find(letter);
    if (letter.size() != 1 || index == std::string::npos) {
      fail(ErrorKind::unsupported,
           "the Larger than Life rule {} has a neighbourhood other than NM, NN, NC and NH",
           quote(text_));
    }
    rule_.shape.neighbourhood = static_cast<Neighbourhood>(index);
  }

  /// `3`, `3..5` or `3-5`.
  void add_counts(char list, std::string_view counts) {
    const std::size_t end = std::min(counts.find(".."), counts.find('-'));
    const unsigned first = number(counts.substr(0, end), "count");
    const unsigned last = end == std::string_view::npos
                              ? first
                              : number(counts.substr(end + (counts[end] == '-' ? 1 : 2)), "count");
    rule_.lists[list == 's' ? 1 : 0].push_back({first, last});
  }

  std::string_view text_;
  std::string_view rest_;
  WideRule rule_;
};

/// The counts of neighbours in state 1 at which some answer of the diagram changes, and the end.
/// Nothing if it asks for more than that count and the cell's own state.
std::optional<std::set<std::uint32_t>> steps_of_live_count(const Diagram& diagram) {
  const RuleShape& shape = diagram.shape();
  std::set<std::uint32_t> steps{shape.neighbours() + 1};
  for (Ref node = kFirstNode; node < diagram.end(); ++node) {
    const Question& question = diagram.questions()[diagram.question_of(node)];
    if (question == Question::about(0, 0)) continue;
    const bool live = question == counting_state_one();
    if (!live && (question.states.has(1) || question.states.list().size() != shape.states - 1)) {
      return std::nullopt;
    }
    for (const Branch branch : diagram.branches(node)) {
      steps.insert(live ? branch.last + 1 : shape.neighbours() - branch.last);
    }
  }
  steps.erase(0);
  return steps;
}

std::optional<WideRule> as_wide_rule(const Diagram& diagram) {
  const auto steps = steps_of_live_count(diagram);
  if (!steps || steps->size() == 1) return std::nullopt;
  WideRule wide{diagram.shape()};
  const std::uint32_t neighbours = wide.shape.neighbours();
  for (unsigned state = 0; state < wide.shape.states; ++state) {
    for (std::uint32_t first = 0; const std::uint32_t end : *steps) {
      const unsigned next = diagram.next_state([&](const Question& question) {
        if (question.kind == Question::Kind::cell) return state;
        return question.states.has(1) ? first : neighbours - first;
      });
      if (state < 2 && next == 1) {
        std::vector<Counts>& list = wide.lists[state];
        if (list.empty() || list.back().last + 1 != first) list.push_back({first, first});
        list.back().last = end - 1;
      } else if (next != decayed(state, wide.shape.states)) {
        return std::nullopt;
      }
      first = end;
    }
  }
  return wide;
}

}  // namespace

bool is_larger_than_life(std::string_view folded) noexcept {
  if (folded.starts_with('r') && starts_with_digit(folded.substr(1))) {
    return folded.find(',') != std::string_view::npos;
  }
  return starts_with_digit(folded) && std::ranges::count(folded, ',') > 1;
}

Rule parse_larger_than_life(std::string_view text) {
  return WideRuleParser(text, fold_spelling(text)).parse().build();
}

Rule in_known_notation(const Rule& rule) {
  std::optional<WideRule> wide = rule.is_table() ? std::nullopt : as_wide_rule(*diagram_of(rule));
  if (!wide) return rule;
  if (auto& [birth, survival] = wide->lists; birth.size() == 1 && survival.size() == 1) {
    wide->counts_middle = true;  // As most of the published rules do.
    survival[0] = {survival[0].first + 1, survival[0].last + 1};
  }
  return wide->build();
}

unsigned least_grid_side(std::string_view rule_text) {
  const std::string folded = fold_spelling(rule_text);
  if (!is_larger_than_life(folded)) return 0;
  std::string_view rest = std::string_view(folded).substr(folded[0] == 'r' ? 1 : 0);
  return 2 * std::min(parse_number<unsigned>(cut_until(rest, ",")).value_or(0), Rule::kMaxRadius);
}

}  // namespace tilelife::detail
