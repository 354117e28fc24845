#include "engine/noise.hpp"

#include <array>
#include <cmath>

#include "base/integers.hpp"
#include "base/split_mix.hpp"

namespace tilelife::detail {

// In fixed point, because compilers round a product of doubles differently.
std::array<std::uint64_t, 4> noise_thresholds(const Perturbation& perturbation) noexcept {
  constexpr std::uint64_t kOne = NoiseOdds::kOne;
  const auto fixed = [](double probability) {
    return static_cast<std::uint64_t>(std::ldexp(probability, NoiseOdds::kDigits));
  };
  const auto times = [](std::uint64_t a, std::uint64_t b) {
    return static_cast<std::uint64_t>(Uint128{a} * b >> NoiseOdds::kDigits);
  };
  const std::uint64_t update = fixed(perturbation.update_probability());
  const std::uint64_t flip = fixed(perturbation.flip_probability());
  std::array<std::uint64_t, 4> thresholds{
      0, kOne - update, kOne - times(fixed(perturbation.birth_probability()), update),
      times(kOne - fixed(perturbation.survival_probability()), update)};
  for (std::uint64_t& threshold : thresholds) {
    threshold = times(threshold, kOne - flip) + times(kOne - threshold, flip);
  }
  return thresholds;
}

NoiseOdds noise_odds(const Perturbation& perturbation) noexcept {
  return NoiseOdds(noise_thresholds(perturbation));
}

NoiseKeys noise_keys(std::uint64_t seed, std::uint64_t generation) noexcept {
  const std::uint64_t key = split_mix(split_mix(seed, 1), generation);  // Soups take output 0.
  const auto word = [key](std::uint64_t i) {
    return static_cast<std::uint32_t>(split_mix(key, i));
  };
  return {word(0), word(1), word(2)};
}

}  // namespace tilelife::detail
