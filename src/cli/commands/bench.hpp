#pragma once

// The steps of `bench`, which tilelife and tilelife-mpi share.

#include <functional>
#include <vector>

#include "cli/options/command.hpp"
#include "tilelife/bench.hpp"

namespace tilelife::cli {

/// All but those for a user's kernel.
std::vector<OptionGroup> study_option_groups();

BenchOptions read_study(const Arguments& arguments);

/// Checks --csv, --plot and --json before the study, so that it is not lost to a typo.
void check_study_output(const Arguments& arguments);

/// Calls `study` under a progress line.
BenchReport run_study(BenchOptions options,
                      const std::function<BenchReport(const BenchOptions&)>& study);

void write_study_output(const Arguments& arguments, const BenchReport& results);

}  // namespace tilelife::cli
