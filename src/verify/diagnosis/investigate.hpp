#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "verify/checker.hpp"
#include "verify/runners/runner.hpp"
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

/// Runs the trial with dead and with live margins. A kernel reads outside the board if it hits a
/// guard page, or if its answer follows the margins.
Answer probe_margins(Runner& runner, const Trial& trial, const Settings& settings);

/// For a program that cannot be told how far to go: whether it runs the caller's generations at
/// once, and not one at a time.
bool runs_whole_count(const Subject& subject, const std::vector<Case>& cases,
                      const Settings& settings);

/// How many generations the subject runs when it is asked for one, if that is more.
std::optional<std::uint64_t> find_fixed_count(const Checker& checker, const World& world);

/// Follows up a failure on `origin`: whether it repeats, its first generation, its smallest board
/// and its likely cause.
Findings investigate(const Checker& checker, const Case& origin, Failure failure);

}  // namespace tilelife::detail::verifier
