#pragma once

// The options for noise and fixed cells.

#include "cli/options/command.hpp"
#include "tilelife/perturbation.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::cli {

OptionGroup perturbation_option_group();

/// The noise, which can be checked before any input is read.
Perturbation read_noise(const Arguments& arguments);

/// `noise` with the fixed cells. A mask that has no size of its own is centred on the board.
Perturbation with_fixed_cells(Perturbation noise, const Arguments& arguments,
                              const Topology& board);

}  // namespace tilelife::cli
