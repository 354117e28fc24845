#pragma once

// Comparing a study with the JSON of an earlier one.

#include <filesystem>
#include <string>
#include <vector>

#include "bench/results.hpp"

namespace tilelife::detail {

/// `study` has its settings and its rows, which need not be measured yet.
/// Errors: bad_input if the file is missing or damaged, or shares no row with the study.
Baseline read_baseline(const std::filesystem::path& path, const BenchResults& study);

/// The part of that which reads the file's text. Errors: bad_input if it is damaged.
Baseline parse_baseline(const std::string& text, const BenchResults& study);

/// The baseline's row for the same kernel, rule, board and threads, or null. The instruction set,
/// the tile size and the pass depth must agree too, wherever either study has several.
const MeasuredRow* find_counterpart(const Baseline& baseline, const std::vector<MeasuredRow>& rows,
                                    const MeasuredRow& row);

/// Fills in the rows' ratios, and adds to the baseline's caveats.
void compare_with_baseline(Baseline& baseline, std::vector<MeasuredRow>& rows, double other_load);

}  // namespace tilelife::detail
