#pragma once

// The options for noise, fixed cells and fields.

#include "cli/options/command.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::cli {

OptionGroup perturbation_option_group();

/// Checks what can be checked before any input is read.
void check_perturbation_options(const Arguments& arguments);

/// `own`, which the input came with, as the options amend it. Each replaces only its own value.
Perturbation read_perturbation(const Arguments& arguments, const Perturbation& own,
                               const Rule& rule);

/// The input under that perturbation.
Pattern perturbed(Pattern input, const Arguments& arguments);

/// For a command that will step, before it changes any file.
/// Errors: bad_input, naming the options that help, if the perturbation lacks a mask or a field.
void require_masks_and_fields(const Perturbation& perturbation, const Rule& rule);

/// The files that --field names.
std::vector<std::string> field_files(const Arguments& arguments);

}  // namespace tilelife::cli
