#pragma once

// The options for noise and fixed cells.

#include "cli/options/command.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::cli {

OptionGroup perturbation_option_group();

/// Checks what can be checked before any input is read.
void check_perturbation_options(const Arguments& arguments);

/// `own`, which the input came with, as the options amend it. Each replaces only its own value.
Perturbation read_perturbation(const Arguments& arguments, const Perturbation& own);

/// The input under that perturbation.
Pattern perturbed(Pattern input, const Arguments& arguments);

/// For a command that will step, before it changes any file.
/// Errors: bad_input, naming the options that help, if the perturbation lacks a mask.
void require_masks(const Perturbation& perturbation);

}  // namespace tilelife::cli
