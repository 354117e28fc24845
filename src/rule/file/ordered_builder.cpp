#include "rule/file/ordered_builder.hpp"

#include <algorithm>
#include <utility>

namespace tilelife::detail {

Ref OrderedBuilder::ask(Offset cell, std::span<const Ref> next) {
  branches_.clear();
  for (std::uint32_t state = 0; state < next.size(); ++state) {
    if (state + 1 == next.size() || next[state + 1] != next[state]) {
      branches_.push_back({state, next[state]});
    }
  }
  return branches_.size() == 1 ? next[0]
                               : builder_.ask(Question::about(cell.dx, cell.dy), branches_);
}

std::vector<Ref> OrderedBuilder::children(Ref node, Offset cell) const {
  const Diagram& built = builder_.built();
  std::vector<Ref> next;
  if (node >= kFirstNode &&
      built.questions()[built.question_of(node)] == Question::about(cell.dx, cell.dy)) {
    for (const Branch branch : built.branches(node)) next.resize(branch.last + 1, branch.next);
  }
  next.resize(states(), node);
  return next;
}

// Nodes that compute the same are one. So the order of the neighbours does not matter just if every
// path with the same tally so far is at the same node. If it does matter, this gives nothing.
std::vector<Ref> OrderedBuilder::results_by_tally(Ref node, std::span<const Tally> units) const {
  std::vector<Ref> reached{node};
  const Tally largest = std::ranges::max(units);
  for (const Offset cell : neighbours_) {
    std::vector<Ref> further(reached.size() + largest, kNoRef);
    for (Tally tally = 0; tally < reached.size(); ++tally) {
      if (reached[tally] == kNoRef) continue;
      const std::vector<Ref> next = children(reached[tally], cell);
      for (std::size_t state = 0; state < next.size(); ++state) {
        const Ref before = std::exchange(further[tally + units[state]], next[state]);
        if (before != kNoRef && before != next[state]) return {};
      }
    }
    reached = std::move(further);
  }
  return reached;
}

Ref OrderedBuilder::ask_counts(std::span<const StateSet> sets, std::span<const Ref> results,
                               std::size_t done, Tally tally, std::size_t cells_left) {
  if (done == sets.size()) return results[tally];
  std::vector<Branch> branches;
  for (std::uint32_t count = 0; count <= cells_left; ++count) {
    branches.push_back({count, ask_counts(sets, results, done + 1,
                                          tally + count * kTallyUnits[done], cells_left - count)});
  }
  branches.back().last = static_cast<std::uint32_t>(neighbours_.size());  // These cannot be.
  return builder_.ask(Question::counting(sets[done]), branches);
}

Ref OrderedBuilder::by_counting(Ref node) {
  // States that the first neighbour does not tell apart form a set. That of state 0 is not counted.
  const std::vector<Ref> next = children(node, neighbours_[0]);
  std::vector<Ref> ways;
  std::vector<StateSet> sets;
  std::vector<Tally> units(next.size());
  for (unsigned state = 1; state < next.size(); ++state) {
    if (next[state] == next[0]) continue;
    const auto set = static_cast<std::size_t>(std::ranges::find(ways, next[state]) - ways.begin());
    if (set == kMostCounts) return node;
    if (set == ways.size()) {
      ways.push_back(next[state]);
      sets.emplace_back();
    }
    sets[set].add(state);
    units[state] = kTallyUnits[set];
  }
  if (sets.empty()) return node;
  const std::vector<Ref> results = results_by_tally(node, units);
  return results.empty() ? node : ask_counts(sets, results, 0, 0, neighbours_.size());
}

Rule OrderedBuilder::finish(std::vector<Ref> next) {
  if (neighbours_.size() == builder_.built().shape().neighbours()) {
    for (Ref& node : next) node = by_counting(node);
  }
  return builder_.finish(ask({0, 0}, next));
}

}  // namespace tilelife::detail
