#pragma once

// The checks that come before any board of a caller's batch is touched.

#include "tilelife/batch.hpp"

namespace tilelife::detail {

/// Errors: those of check_view; bad_input if the stride overflows, or if boards that will be
/// written overlap each other.
void check_batch_view(const ConstBatchView& view, bool is_written);

/// Errors: also bad_input if the two differ in size, or overlap without being the same.
void check_batch_pair(const ConstBatchView& in, const BatchView& out);

}  // namespace tilelife::detail
