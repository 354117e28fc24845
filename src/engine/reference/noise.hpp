#pragma once

// The reference's noise, a cell at a time, straight from the definition in docs/noise.md.

#include <cstdint>

namespace tilelife::detail::reference {

struct Noise {
  double birth = 1;
  double survival = 1;
  double update = 1;
  double flip = 0;
  std::uint64_t seed = 0;
};

/// The cell's number, below 2^60, for the step that starts from `generation`.
std::uint64_t random_number(std::uint64_t seed, std::uint64_t generation, std::uint64_t x,
                            std::uint64_t y);

/// What becomes of a cell that was `old`, and that the rule would make `next`.
bool noisy_state(const Noise& noise, std::uint64_t generation, std::uint64_t x, std::uint64_t y,
                 bool old, bool next);

}  // namespace tilelife::detail::reference
