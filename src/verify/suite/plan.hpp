#pragma once

// Which boards a kernel gets, and on how many threads and ranks.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "verify/runners/user_kernel.hpp"
#include "verify/suite/suite.hpp"

namespace tilelife::detail::verifier {

struct Job {
  std::size_t board = 0;  ///< Its place among the cases.
  Team team;
  bool is_probed = false;  ///< It is also run with dead and with live margins.
};

/// Fits the cases to a program that always advances this many generations.
void fix_generations(std::vector<Case>& cases, std::uint64_t generations, const Settings& settings);

/// Errors: bad_input for ranks that the kernel does not take.
std::vector<Job> plan_jobs(const std::vector<Case>& cases, const UserKernel& kernel,
                           const Settings& settings);

}  // namespace tilelife::detail::verifier
