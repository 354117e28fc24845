#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/function_ref.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// Errors: bad_input unless the name has from 1 to 64 letters, digits and underscores.
void check_field_name(std::string_view name);

/// Makes a diagram from the bottom up. It checks all that it is given, so readers of files need
/// not.
class DiagramBuilder {
 public:
  static constexpr std::size_t kMostBranches = 1 << 24;

  /// Errors: those of RuleShape::check.
  explicit DiagramBuilder(const RuleShape& shape);

  /// A node that asks the question, or just where all its answers lead.
  /// Errors: bad_input for a question that the shape cannot answer, or for branches that are out of
  /// order, leave answers out, or lead to neither a state nor a node; limit.
  Ref ask(const Question& question, std::span<const Branch> branches);
  Ref ask(const Question& question, FunctionRef<Ref(std::uint32_t answer)> next);

  /// The node that leaves a cell as it is.
  Ref keep_state();

  /// All the nodes so far, without a root.
  [[nodiscard]] const Diagram& built() const noexcept { return all_; }

  /// The rule, which is a table if it can be one.
  [[nodiscard]] Rule finish(Ref root, std::string notation = {}) const;

 private:
  [[nodiscard]] std::uint32_t number_of(const Question& question);
  void check(Ref ref) const;
  Ref copy_into(Diagram& to, Ref ref, std::vector<Ref>& nodes,
                std::vector<std::uint32_t>& questions) const;

  Diagram all_;  // Also the nodes that the root may not reach.
  std::vector<std::uint16_t> depths_;
  std::vector<std::uint32_t> answers_;  // For each question.
  std::map<Question, std::uint32_t> question_numbers_;
  std::unordered_multimap<std::size_t, Ref> nodes_by_hash_;
};

}  // namespace tilelife::detail
