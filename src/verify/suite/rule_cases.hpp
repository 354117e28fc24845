#pragma once

// Random cells seldom meet most of a large rule's cases, so the suite also draws them on purpose.

#include <cstdint>
#include <vector>

#include "rule/diagram/diagram.hpp"
#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// The ways through a diagram, each as a square of cells whose middle one takes that way.
class RuleCases {
 public:
  /// The rule is not a table.
  explicit RuleCases(const Rule& rule);

  /// A few for each way, unless the ways are too many. They are then sampled evenly.
  [[nodiscard]] std::int64_t count() const noexcept { return count_; }
  [[nodiscard]] std::int64_t fitting_on(Shape board) const noexcept {
    return (board.width / side()) * (board.height / side());
  }

  /// As many as fit side by side, from number `first` on.
  [[nodiscard]] Grid draw_board(Shape size, std::int64_t first) const;

 private:
  /// Counts of overlapping states are met only as far as a greedy choice of the cells allows.
  [[nodiscard]] Grid draw(std::int64_t number) const;

  [[nodiscard]] std::int64_t side() const noexcept { return 2 * diagram().shape().radius + 1; }
  [[nodiscard]] const Diagram& diagram() const noexcept { return *diagram_of(rule_); }

  Rule rule_;
  std::vector<double> ways_;  // From each state and node.
  std::int64_t count_;
};

}  // namespace tilelife::detail::verifier
