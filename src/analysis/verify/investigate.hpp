#pragma once

#include "analysis/verify/examiner.hpp"
#include "analysis/verify/suite.hpp"
#include "analysis/verify/verdict.hpp"

namespace tilelife::detail::verifier {

/// Follows up a failure on `origin`: whether it repeats, its first generation, its smallest board
/// and its likely cause.
Findings investigate(const Examiner& examiner, const Case& origin, Failure failure);

}  // namespace tilelife::detail::verifier
