#pragma once

#include <optional>

#include "rule/circuit.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {

/// The diagram as a circuit for a folded board, and so with x and y exchanged. Its extras are the
/// diagram's ExtraPlanes. There is none if walking the diagram would be quicker, or if the rule
/// looks beyond the 3x3 cells in another way than by counting.
std::optional<Circuit> lower_to_circuit(const Diagram& diagram, Arity arity);

}  // namespace tilelife::detail
