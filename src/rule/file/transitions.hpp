#pragma once

// Turns a list of transitions, of which the first that matches decides, into a diagram.
//
// A pattern is the sets of states that a transition wants of the cells which have not been asked
// about yet. A node of the diagram stands for the list of the patterns that can still match, each
// with its result. An answer drops the patterns that it does not fit, and shortens the others:
//
//      {1}   {0,2} -> 3                  {0,2} -> 3
//      {2}   any   -> 1     answer 1     any   -> 0
//      any   any   -> 0
//
// Equal lists are one node, so the work follows the size of the diagram, and not the number of
// neighbourhoods. If the neighbours may come in any order, an answer takes any set that fits out of
// a pattern, so no permutation is ever listed.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "rule/file/ordered_builder.hpp"

namespace tilelife::detail {

/// The caps on the time and the memory that a table may take. Errors: limit.
class TableEffort {
 public:
  void work(std::size_t steps) {
    if ((steps_ += steps) > kMostSteps) refuse();
  }
  void keep(std::size_t bytes) {
    if ((bytes_ += bytes) > kMostBytes) refuse();
  }

 private:
  static constexpr std::size_t kMostSteps = 1 << 28;
  static constexpr std::size_t kMostBytes = 256 << 20;

  [[noreturn]] void refuse() const;

  std::size_t steps_ = 0;
  std::size_t bytes_ = 0;
};

class Transitions {
 public:
  /// The number of a set of states.
  using Set = std::uint32_t;

  /// What add() keeps. Its caller pays that, and so can refuse a flood before it starts.
  static constexpr std::size_t kBytesOfRow = 16;

  Transitions(OrderedBuilder& builder, bool in_any_order, TableEffort& effort);

  Set number_of(const StateSet& states);

  /// `neighbours` has a set for each of the builder's. It may be reordered.
  void add(Set own, std::span<Set> neighbours, unsigned result);

  /// A cell that no transition matches keeps its state.
  [[nodiscard]] Rule finish();

 private:
  /// An index of links_. 0 is the pattern of no cells.
  using Pattern = std::uint32_t;

  /// A pattern's first set, and the rest of it.
  struct Link {
    Set first = 0;
    Pattern rest = 0;
  };

  /// Each entry is 256 times a pattern plus its result. A string, so that it has a hash.
  using List = std::u32string;

  Pattern link(Set first, Pattern rest);
  [[nodiscard]] std::span<const Link> choices(Pattern pattern) const;
  void list_choices(Pattern pattern);
  bool append(List& list, Pattern pattern, unsigned result);
  [[nodiscard]] List after(const List& list, unsigned state);
  [[nodiscard]] std::vector<StateSet> states_told_apart(const List& list);
  Ref node_of(List list, std::size_t cell);

  OrderedBuilder& builder_;
  std::span<const Offset> cells_;
  bool in_any_order_;
  TableEffort& effort_;

  std::vector<StateSet> sets_;  // Set 0 has every state.
  std::map<StateSet, Set> set_numbers_;
  std::vector<std::uint64_t> set_ranks_;  // Smaller sets come first.

  std::vector<Link> links_;
  std::unordered_map<std::uint64_t, Pattern> patterns_;
  std::vector<std::vector<Link>> choices_;  // In any order: each set, and the pattern without it.

  // Which sets and patterns the present loop has met.
  std::uint32_t visit_ = 0;
  std::vector<std::uint32_t> set_visits_;
  std::vector<std::uint32_t> pattern_visits_;

  std::vector<std::pair<Set, char32_t>> rows_;  // The cell's own states, and an entry of a list.
  std::unordered_map<List, Ref> nodes_;
};

}  // namespace tilelife::detail
