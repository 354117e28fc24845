#pragma once

#include <string_view>

#include "verify/checker.hpp"
#include "verify/suite/suite.hpp"
#include "verify/verdict.hpp"

namespace tilelife::detail::verifier {

/// The same fault after fewer generations, on a smaller board of an accepted size, with fewer live
/// cells. The effort is counted in runs and cells, not in time, so the result is repeatable.
Failure shrink(const Checker& checker, Failure failure);

struct Diagnosis {
  Mistake mistake = Mistake::none;
  std::string_view explanation;
};

/// The well-known mistake, if any, that gives exactly the subject's cells in both failures. On a
/// small board several agree by chance, so it also has to predict the answers for fresh soups.
Diagnosis diagnose(const Checker& checker, const Failure& found, const Failure& smallest);

/// Follows up a failure on `origin`: whether it repeats, its first generation, its smallest board
/// and its likely cause.
Findings investigate(const Checker& checker, const Case& origin, Failure failure);

}  // namespace tilelife::detail::verifier
