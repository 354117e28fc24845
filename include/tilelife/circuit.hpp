#pragma once

#include "tilelife/export.hpp"
#include "tilelife/rule.hpp"

namespace tilelife {

/// The bitwise gates for each cell in the circuit that a long run under this rule ends up with.
/// A gate has at most `gate_inputs` inputs: 2 with AVX2, and 3 with AVX-512. A gate that two cells
/// share counts as a half. Finding the circuit takes up to about half a second.
///
/// Errors: bad_input unless `gate_inputs` is 2 or 3.
TILELIFE_API double gates_per_cell(const Rule& rule, unsigned gate_inputs);

}  // namespace tilelife
