#pragma once

#include "analysis/verify/examiner.hpp"

namespace tilelife::detail::verifier {

/// The same fault after fewer generations, on a smaller board of an accepted size, with fewer live
/// cells. The effort is counted in runs and cells, not in time, so the result is repeatable.
Failure shrink(const Examiner& examiner, Failure failure);

}  // namespace tilelife::detail::verifier
