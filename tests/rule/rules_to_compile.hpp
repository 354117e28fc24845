#pragma once

#include <array>
#include <bit>
#include <random>
#include <vector>

#include "rule/rule_table.hpp"
#include "support/boards.hpp"

namespace tilelife::test {

/// Rules whose circuits have next to no gates, and then `count` random ones of every family.
inline std::vector<Rule> rules_to_compile(unsigned count) {
  using detail::make_rule;
  namespace around = detail::around;
  std::vector<Rule> rules{
      make_rule([](unsigned /*cells*/) { return false; }),
      make_rule([](unsigned /*cells*/) { return true; }),
      make_rule([](unsigned cells) { return (cells & around::kCentre) != 0; }),
      make_rule([](unsigned cells) { return (cells & around::kNorthEast) != 0; }),
      make_rule([](unsigned cells) { return (cells & around::kSouthEast) == 0; }),
      make_rule([](unsigned cells) { return std::popcount(cells >> 6) % 2 == 1; }),
      make_rule([](unsigned cells) { return std::popcount(cells) % 2 == 0; })};
  std::mt19937 random(1);
  for (unsigned i = 0; i < count; ++i) {
    const Rule counting = rule_from_bits(static_cast<unsigned>(random()) % (1U << 18));
    const auto exception = static_cast<unsigned>(random()) & around::kAll;
    const Rule nearly_counting = make_rule(
        [&](unsigned cells) { return counting.next_state(cells) != (cells == exception); });
    rules.push_back(std::array{counting, nearly_counting, random_map(i, 6), random_map(i, 22),
                               random_map(i)}[i % 5]);
  }
  return rules;
}

}  // namespace tilelife::test
