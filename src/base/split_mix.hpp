#pragma once

#include <cstdint>

namespace tilelife::detail {

/// Output number `index`, from 0, of the SplitMix64 generator seeded with `key`.
constexpr std::uint64_t split_mix(std::uint64_t key, std::uint64_t index) noexcept {
  std::uint64_t z = key + (index + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

}  // namespace tilelife::detail
