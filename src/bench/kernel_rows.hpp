#pragma once

#include "bench/study.hpp"

namespace tilelife::detail {

/// Checks and times the rows of users' kernels. A row that fails gets a fault and a complaint.
/// Errors: bad_input, before any row is begun, for a missing library or function.
void measure_kernel_rows(Study& study);

}  // namespace tilelife::detail
