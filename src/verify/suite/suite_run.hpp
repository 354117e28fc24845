#pragma once

#include "verify/runners/user_kernel.hpp"
#include "verify/settings.hpp"

namespace tilelife::detail::verifier {

/// Takes a user's kernel through the suite, or the caller's boards, at several thread counts.
Verdict run_suite(const UserKernel& kernel, const Settings& settings);

}  // namespace tilelife::detail::verifier
