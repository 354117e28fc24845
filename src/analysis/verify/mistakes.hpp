#pragma once

#include <string_view>

#include "analysis/verify/examiner.hpp"

namespace tilelife::detail::verifier {

struct Diagnosis {
  Mistake mistake = Mistake::none;
  std::string_view explanation;
};

/// The well-known mistake, if any, that gives exactly the subject's cells in both failures. On a
/// small board several agree by chance, so it also has to predict the answers for fresh soups.
Diagnosis diagnose(const Examiner& examiner, const Failure& found, const Failure& smallest);

}  // namespace tilelife::detail::verifier
