#pragma once

// Timing a row of one of tilelife's engines in this process.

#include "bench/study.hpp"

namespace tilelife::detail {

/// Chooses the row's runs, and takes its digests and what the engine chose.
void prepare_engine_row(const Study& study, MeasuredRow& row);

/// Each timing has a universe of its own, so that only one board is in memory at a time.
void add_engine_timing(const Study& study, MeasuredRow& row);

}  // namespace tilelife::detail
