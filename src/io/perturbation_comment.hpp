#pragma once

// The comment with which a file holds its noise, and says that it had fixed cells. docs/noise.md
// describes it. It is a stored format.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tilelife/io.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// The noise and the masks' digests as `key=value`, each after a space. Empty if there are none.
std::string perturbation_fields(const Perturbation& perturbation);

/// The inverse, which lacks the masks. Errors: bad_input.
Perturbation parse_perturbation_fields(std::string_view fields);

/// The noise depends on the generation, and is of no use under another rule or grid. So the comment
/// also has those of them that the format lacks.
struct PerturbationComment {
  Perturbation perturbation;
  std::optional<std::uint64_t> generation;
  std::optional<Rule> rule;
  std::optional<Topology> topology;  ///< Comes with the rule.

  /// Nothing if the pattern has no perturbation, or the format no place for it.
  [[nodiscard]] static std::optional<PerturbationComment> of(const Pattern& pattern, Format format);

  /// The comment among those that `head`, the start of a file, has above its cells.
  /// Errors: bad_input if it is garbled; unsupported for a later version.
  [[nodiscard]] static std::optional<PerturbationComment> find(std::string_view head,
                                                               Format format);

  /// With its line end. It goes below the file's first line.
  [[nodiscard]] std::string line() const;

  /// Errors: bad_input if an image does not have the grid's size.
  void apply_to(Pattern& pattern) const;
};

}  // namespace tilelife::detail
