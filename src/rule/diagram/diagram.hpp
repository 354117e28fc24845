#pragma once

// Any rule that is not a two-state table is a decision diagram. Each node asks one question about a
// cell, and each answer leads to another node or to the cell's next state. Even chance is a
// question: whether the cell's random number is below a threshold.

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// Probabilities are compared in fixed point, with this many binary digits.
inline constexpr int kNoiseDigits = 60;
inline constexpr std::uint64_t kCertain = std::uint64_t{1} << kNoiseDigits;

/// What the cells of a rule are, and which others they see.
struct RuleShape {
  /// Errors: bad_input unless each member is within its range.
  void check() const;

  /// The cell itself counts.
  [[nodiscard]] bool sees(int dx, int dy) const noexcept;

  /// The first and the last dx that it sees, for a dy within the radius.
  [[nodiscard]] std::array<int, 2> row(int dy) const noexcept;

  [[nodiscard]] std::uint32_t neighbours() const noexcept;

  friend bool operator==(const RuleShape&, const RuleShape&) = default;

  unsigned states = 2;
  Neighbourhood neighbourhood = Neighbourhood::moore;
  int radius = 1;
};

struct StateSet {
  void add(unsigned state) noexcept { words[state / 64] |= std::uint64_t{1} << state % 64; }
  [[nodiscard]] bool has(unsigned state) const noexcept {
    return (words[state / 64] >> state % 64 & 1) != 0;
  }
  [[nodiscard]] std::vector<unsigned> list() const;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(const StateSet&, const StateSet&) = default;

  std::array<std::uint64_t, Rule::kMaxStates / 64> words{};
};

/// A probability: a constant in units of 2^-60, plus the cell's value in each of some fields.
struct Threshold {
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(const Threshold&, const Threshold&) = default;

  std::uint64_t constant = 0;
  std::vector<std::string> fields;  ///< Sorted. A name may come more than once.
};

struct Question {
  /// The answer to the last four is 0 or 1.
  enum class Kind : std::uint8_t { cell, count, x_odd, y_odd, generation_odd, below };

  static Question about(int dx, int dy) { return {.kind = Kind::cell, .dx = dx, .dy = dy}; }
  static Question counting(const StateSet& states) {
    return {.kind = Kind::count, .states = states};
  }

  /// They are the numbers from 0 up to this one.
  [[nodiscard]] std::uint32_t answers(const RuleShape& shape) const noexcept;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(const Question&, const Question&) = default;

  Kind kind = Kind::cell;
  int dx = 0;  ///< Of the cell whose state is asked for.
  int dy = 0;
  StateSet states;      ///< Those of the neighbours that are counted.
  Threshold threshold;  ///< That the random number may be below.
};

/// A next state, or from kFirstNode on a node.
using Ref = std::uint32_t;
inline constexpr Ref kFirstNode = Rule::kMaxStates;

/// Where the answers lead that come after those of the branch before, up to `last`.
struct Branch {
  friend bool operator==(Branch, Branch) = default;

  std::uint32_t last;
  Ref next;
};

/// A plain value, which DiagramBuilder makes. Nodes come after those that they lead to, and equal
/// nodes are one.
class Diagram {
 public:
  /// No path has more questions, so a diagram can be walked by recursion.
  static constexpr std::size_t kMostDepth = 512;

  [[nodiscard]] const RuleShape& shape() const noexcept { return shape_; }
  [[nodiscard]] Ref root() const noexcept { return root_; }

  /// The nodes are those from kFirstNode up to this.
  [[nodiscard]] Ref end() const noexcept { return kFirstNode + static_cast<Ref>(nodes_.size()); }

  /// Each is asked by some node.
  [[nodiscard]] std::span<const Question> questions() const noexcept { return questions_; }
  [[nodiscard]] bool asks(Question::Kind kind) const noexcept;

  /// As an index of questions().
  [[nodiscard]] std::size_t question_of(Ref node) const noexcept {
    return nodes_[node - kFirstNode].question;
  }

  /// There are at least two, and no two in a row lead the same way.
  [[nodiscard]] std::span<const Branch> branches(Ref node) const noexcept {
    const Node& own = nodes_[node - kFirstNode];
    return {&branches_[own.first_branch], own.branches};
  }

  /// `answer(question)` describes a cell.
  template <class Answer>
  [[nodiscard]] unsigned next_state(const Answer& answer) const {
    Ref at = root_;
    while (at >= kFirstNode) {
      const auto given = static_cast<std::uint32_t>(answer(questions_[question_of(at)]));
      const Branch* branch = branches(at).data();
      while (branch->last < given) ++branch;
      at = branch->next;
    }
    return at;
  }

  /// Whether a cell with nothing but state 0 around it always stays in state 0.
  [[nodiscard]] bool keeps_space_empty() const;

  /// The labels below do not count.
  friend bool operator==(const Diagram& a, const Diagram& b) noexcept;

  std::string notation;                ///< Such as `345/2/4`, if it parses to this diagram.
  std::string name;                    ///< From a rule file. It is empty or is_rule_name().
  std::vector<std::uint32_t> colours;  ///< 0xRRGGBB for each state, or none.

 private:
  friend class DiagramBuilder;

  struct Node {
    friend bool operator==(Node, Node) = default;

    std::uint32_t question;
    std::uint32_t first_branch;
    std::uint32_t branches;
  };

  RuleShape shape_;
  std::vector<Question> questions_;
  std::vector<Node> nodes_;
  std::vector<Branch> branches_;
  Ref root_ = 0;
};

struct RuleAccess {
  using Table = std::array<std::uint64_t, 8>;

  [[nodiscard]] static Rule make(const Table& table) noexcept;
  [[nodiscard]] static Rule make(Diagram diagram);

  [[nodiscard]] static const Diagram* diagram(const Rule& rule) noexcept {
    return rule.diagram_.get();
  }
};

/// Null if the rule is a table.
inline const Diagram* diagram_of(const Rule& rule) noexcept { return RuleAccess::diagram(rule); }

/// The same rule under another name and colours. A table keeps neither.
Rule with_labels(const Rule& rule, std::string name, std::vector<std::uint32_t> colours);

}  // namespace tilelife::detail
