#pragma once

#include <array>
#include <span>
#include <vector>

#include "rule/diagram/builder.hpp"

namespace tilelife::detail {

struct Offset {
  int dx;
  int dy;
};

/// Makes the diagram of a table or a tree, which asks for the cell's own state, and then for its
/// neighbours in one order.
class OrderedBuilder {
 public:
  OrderedBuilder(const RuleShape& shape, std::span<const Offset> neighbours)
      : builder_(shape), neighbours_(neighbours) {}

  [[nodiscard]] unsigned states() const noexcept { return builder_.built().shape().states; }

  [[nodiscard]] std::span<const Offset> neighbours() const noexcept { return neighbours_; }

  /// `next` has an entry for each state of that cell.
  Ref ask(Offset cell, std::span<const Ref> next);

  /// `next` says where each state of the cell itself leads. Wherever only the numbers of neighbours
  /// in a few sets of states matter, the rule counts them, which makes a far smaller circuit.
  [[nodiscard]] Rule finish(std::vector<Ref> next);

  /// For a diagram that asks for the cell's own state last.
  [[nodiscard]] Rule finish_as_it_is(Ref root) const { return builder_.finish(root); }

 private:
  static constexpr std::size_t kMostCounts = 3;

  /// How many neighbours are in each counted set, as the digits of a number in base 9.
  using Tally = std::size_t;
  static constexpr std::array<Tally, kMostCounts + 1> kTallyUnits{1, 9, 81, 729};
  static constexpr Ref kNoRef = ~Ref{0};

  [[nodiscard]] std::vector<Ref> children(Ref node, Offset cell) const;
  [[nodiscard]] std::vector<Ref> results_by_tally(Ref node, std::span<const Tally> units) const;
  Ref ask_counts(std::span<const StateSet> sets, std::span<const Ref> results, std::size_t done,
                 Tally tally, std::size_t cells_left);
  Ref by_counting(Ref node);

  DiagramBuilder builder_;
  std::span<const Offset> neighbours_;
  std::vector<Branch> branches_;
};

}  // namespace tilelife::detail
