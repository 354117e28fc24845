#pragma once

// The comment with which a file holds its noise, and says that it had fixed cells. docs/noise.md
// describes it. It is a stored format.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/stored_rule.hpp"
#include "tilelife/io.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// The noise, the seed of the rule's chance, and the digests of the masks and the fields, as
/// `key=value`, each after a space. Empty if there are none.
std::string perturbation_fields(const Perturbation& perturbation, const Rule& rule);

/// The inverse, which lacks the masks and the fields. Errors: bad_input.
Perturbation parse_perturbation_fields(std::string_view fields);

/// The noise depends on the generation, and is of no use under another rule or grid. So the comment
/// also has those of them that the format lacks.
struct PerturbationComment {
  Perturbation perturbation;
  std::optional<std::uint64_t> generation;
  std::optional<Rule> rule;
  std::optional<Topology> topology;  ///< Comes with the rule.

  bool has_chance = false;  ///< Whether the seed counts even without noise.

  /// Nothing if the pattern has no perturbation or chance, or the format no place for it. An image
  /// always has it under a rule that is not a table, so that its greys are read as states.
  [[nodiscard]] static std::optional<PerturbationComment> of(const Pattern& pattern, Format format);

  /// The comment among those that `head`, the start of a file, has above its cells.
  /// Errors: bad_input if it is garbled; unsupported for a later version.
  [[nodiscard]] static std::optional<PerturbationComment> find(
      std::string_view head, Format format, const std::optional<StoredRule>& stored);

  /// With its line end, and any comment that stores its rule. It goes below the first line.
  [[nodiscard]] std::string line() const;

  /// Errors: bad_input if an image does not have the grid's size.
  void apply_to(Pattern& pattern) const;
};

}  // namespace tilelife::detail
