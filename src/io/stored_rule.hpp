#pragma once

// The comment with which a file holds a rule that has no notation, so that it needs no other file.
// docs/formats.md describes it. It is a stored format.

#include <optional>
#include <string>
#include <string_view>

#include "io/text/scanner.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

/// What a file's header calls the rule: Rule::name() as one word.
std::string rule_label(const Rule& rule);

/// The grid that Golly makes of the one that a file states after this rule.
Topology golly_grid(std::string_view rule_text, const Topology& stated);

struct StoredRule {
  /// With its line ends. Empty if the rule's label and the grid say it all.
  [[nodiscard]] static std::string comment(const Rule& rule, const Topology& grid);

  /// The rule that `head`, the start of a file, stores. Errors: those of Rule.
  [[nodiscard]] static std::optional<StoredRule> find(std::string_view head);

  /// The same, looking as far ahead as the comment needs. Consumes nothing.
  [[nodiscard]] static std::optional<StoredRule> find(Scanner& in);

  std::string label;
  Rule rule;
};

/// The stored rule if it has this label, and otherwise Rule(label).
Rule labelled_rule(std::string_view label, const std::optional<StoredRule>& stored);

}  // namespace tilelife::detail
