#pragma once

#include "verify/runners/subjects.hpp"

namespace tilelife::detail::verifier {

/// Takes a user's kernel through the suite, or the caller's boards, at several thread counts.
Verdict run_suite(const Subjects& subjects, const Settings& settings);

}  // namespace tilelife::detail::verifier
