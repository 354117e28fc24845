#include "io/format/mcell_rule.hpp"

#include <string>
#include <vector>

#include "io/format/matrix.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// Each digit is a number of live cells, among all nine, with which the middle one lives.
Rule parse_vote(std::string_view totals) {
  if (!consists_only_of(totals, "0123456789")) {
    fail(ErrorKind::bad_input, "a rule of Vote for Life is digits, unlike {}", quote(totals));
  }
  std::string birth;
  std::string survival;
  for (const char total : totals) {
    if (total != '9') birth += total;
    if (total != '0') survival += static_cast<char>(total - 1);
  }
  return Rule(fmt::format("B{}/S{}", birth, survival));
}

/// The neighbourhood (1 for Moore's, 2 for von Neumann's), whether a cell counts itself, and
/// whether all odd states count or only 1. Then each state has its next states for the counts 0
/// to 9. The zeros at the end are left out.
Rule parse_rules_table(std::string_view text) {
  constexpr std::size_t kSettings = 3;
  constexpr std::size_t kCounts = 10;
  std::vector<unsigned> numbers;
  for (const std::string_view field : fields_of(text)) {
    numbers.push_back(parse_number<unsigned>(field).value_or(Rule::kMaxStates));
  }
  if (numbers.size() < kSettings || numbers.size() > kSettings + kCounts * Rule::kMaxStates ||
      numbers[0] - 1 > 1 || numbers[1] > 1 || numbers[2] > 1 ||
      std::ranges::max(numbers) >= Rule::kMaxStates) {
    fail(ErrorKind::bad_input, "{} is not one of MCell's rules tables", quote(text));
  }
  std::vector<unsigned> next(numbers.begin() + kSettings, numbers.end());
  auto states = std::max(2U, static_cast<unsigned>(ceil_div(next.size(), kCounts)));
  for (const unsigned state : next) states = std::max(states, state + 1);
  next.resize(kCounts * states);
  std::vector<std::int64_t> firing{1};
  for (unsigned odd = 3; odd < states && numbers[2] == 1; odd += 2) firing.push_back(odd);
  const auto function = [&](const Rule::Cell& cell) {
    const bool counts_itself = numbers[1] == 1 && std::ranges::count(firing, cell.state()) != 0;
    const std::size_t row = kCounts * cell.state();
    return next[row + cell.count(firing) + unsigned{counts_itself}];
  };
  return {function, states, numbers[0] == 1 ? Neighbourhood::moore : Neighbourhood::von_neumann};
}

}  // namespace

RuleField parse_mcell_rule(std::string_view game, std::string_view text,
                           const FileSettings& settings) {
  const std::string folded = fold_spelling(game);
  if (folded.empty() || folded == "life" || folded == "generations" || folded == "largerthanlife") {
    return text.empty() ? RuleField::given(settings) : parse_rule_field(text, settings);
  }
  if (settings.rule) return RuleField::given(settings);
  if (folded == "voteforlife") return {.rule = parse_vote(text)};
  if (folded == "rulestable") return RuleField::of(parse_rules_table(text));
  try {
    return parse_rule_field(text, settings);  // Some only name a rule, such as WireWorld.
  } catch (const Error&) {
    fail(ErrorKind::unsupported,
         "the MCell game is {}, and tilelife runs only Life, Vote for Life, Generations, Larger "
         "than Life and Rules table",
         quote(game));
  }
}

}  // namespace tilelife::detail
