#pragma once

#include "tilelife/options.hpp"

namespace tilelife::detail {

/// Small jobs take shortcuts: tiny arrays stay on the stack, a small board has few stored rows and
/// takes many passes at once, rules are not compiled, and a small quadtree gets no threads. The
/// verifier and the tests turn them off, to reach the general paths with boards that the reference
/// can check.
struct Shortcuts {
  [[nodiscard]] static Options turned_off(Options options);
  [[nodiscard]] static bool are_on(const Options& options) noexcept;
};

}  // namespace tilelife::detail
