#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

struct Answered {
  Question question;
  std::uint32_t answer = 0;
};

/// The neighbourhoods that agree with some answers. Answers restrict each other: with six
/// neighbours in one state, at most two are in another. A rule's function must not be asked about
/// cells that cannot exist, since it may rightly fail on them.
class Possibilities {
 public:
  /// There must be such a neighbourhood. Each step of a search takes one from `budget`.
  Possibilities(const RuleShape& shape, std::span<const Answered> given, std::int64_t& budget);

  /// Those that a question which has not been answered can still have, in order.
  /// Errors: limit if the budget runs out.
  [[nodiscard]] std::vector<std::uint32_t> answers_to(const Question& question);

  /// One of the neighbourhoods, and what else was asked, as lines for a message.
  [[nodiscard]] std::string describe();

 private:
  /// States that no count tells apart, and how many of the unknown neighbours have them.
  struct Group {
    std::vector<unsigned> states;
    std::vector<std::size_t> sums;  ///< Those that it is part of.
    std::int64_t cells = 0;
  };

  /// Some groups' cells must add up to `left`.
  struct Sum {
    std::int64_t left;
    std::size_t last_group = 0;
  };

  /// Calls `take` for each way to share the cells among the groups, until it returns false.
  template <class Take>
  bool search(std::size_t group, const Take& take);

  [[nodiscard]] std::vector<std::uint32_t> counts_of(const StateSet& states);
  [[nodiscard]] std::string draw();

  const RuleShape& shape_;
  std::span<const Answered> given_;
  std::int64_t& budget_;
  std::vector<unsigned> known_neighbours_;
  std::vector<Group> groups_;
  std::vector<Sum> sums_;
};

}  // namespace tilelife::detail
