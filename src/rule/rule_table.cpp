#include "rule/rule_table.hpp"

#include <array>
#include <bit>

#include "rule/diagram/diagram.hpp"
#include "rule/totalistic.hpp"

namespace tilelife {
namespace detail {

namespace {

template <class NextState>
constexpr RuleAccess::Table tabulate(const NextState& next_state) {
  RuleAccess::Table table{};
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    table[cells / 64] |= std::uint64_t{next_state(cells)} << cells % 64;
  }
  return table;
}

}  // namespace

Rule make_rule(FunctionRef<bool(unsigned neighbourhood)> next_state) {
  return RuleAccess::make(tabulate(next_state));
}

bool sees_only(const Rule& rule, unsigned neighbours) noexcept {
  const unsigned seen = neighbours | around::kCentre;
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    if (rule.next_state(cells) != rule.next_state(cells & seen)) return false;
  }
  return true;
}

Rule transposed_rule(const Rule& rule) {
  return make_rule(
      [&](unsigned cells) { return rule.next_state(transposed_neighbourhood(cells)); });
}

Rule rule_over_background(const Rule& rule, std::uint64_t generation) {
  const unsigned background = has_live_background(rule, generation) ? around::kAll : 0;
  return make_rule([&](unsigned differing) {
    return rule.next_state(differing ^ background) != rule.next_state(background);
  });
}

std::optional<Totalistic> as_totalistic(const Rule& rule, unsigned neighbours) noexcept {
  if (neighbours == around::kMoore && rule == Rule()) return kLife;
  // Each count is read from one arrangement, and then held against all the others.
  Totalistic counts;
  for (unsigned cells = neighbours;; cells &= cells - 1) {
    if (rule.next_state(cells)) counts.birth |= 1U << std::popcount(cells);
    if (rule.next_state(cells | around::kCentre)) counts.survival |= 1U << std::popcount(cells);
    if (cells == 0) break;
  }
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    if (rule.next_state(cells) != counts.next_state(cells, neighbours)) return std::nullopt;
  }
  return counts;
}

namespace {

constexpr RuleAccess::Table kLifeTable =
    tabulate([](unsigned cells) { return kLife.next_state(cells, around::kMoore); });

}  // namespace
}  // namespace detail

Rule::Rule() noexcept : table_(detail::kLifeTable) {}

}  // namespace tilelife
