#include "engine/reference/noise.hpp"

#include <bit>

namespace tilelife::detail::reference {
namespace {

constexpr std::uint64_t kCertain = std::uint64_t{1} << 60;

std::uint64_t draw(std::uint64_t key, std::uint64_t index) {
  std::uint64_t z = key + (index + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

/// It looks only at the low 32 bits.
std::uint32_t mix(std::uint64_t value) {
  auto z = static_cast<std::uint32_t>(value);
  z = (z ^ z >> 16) * 0x7FEB352D;
  z = (z ^ z >> 15) * 0x846CA68B;
  return z ^ z >> 16;
}

std::uint64_t scaled(double probability) {
  return static_cast<std::uint64_t>(probability * 0x1p60);
}

std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint64_t>(Wide{a} * b / kCertain);
}

/// The chance that the cell ends up other than the rule says.
std::uint64_t threshold(const Noise& noise, bool old, bool next) {
  const std::uint64_t update = scaled(noise.update);
  std::uint64_t error = 0;
  if (old && !next) error = kCertain - update;
  if (!old && next) error = kCertain - product(scaled(noise.birth), update);
  if (old && next) error = product(kCertain - scaled(noise.survival), update);
  const std::uint64_t flip = scaled(noise.flip);
  return product(error, kCertain - flip) + product(kCertain - error, flip);
}

}  // namespace

std::uint64_t random_number(std::uint64_t seed, std::uint64_t generation, std::uint64_t x,
                            std::uint64_t y) {
  const std::uint64_t key = draw(draw(seed, 1), generation);
  std::uint32_t b = mix(x / 32 + draw(key, 0));
  std::uint32_t c = mix(y + draw(key, 1) + b);
  std::uint32_t a = mix((b ^ draw(key, 2)) + c);
  c ^= a;

  std::uint64_t number = 0;
  for (int i = 0; i < 60; ++i) {
    number = number << 1 | (a >> x % 32 & 1);
    const std::uint32_t next_a = c * 0xC61D672B;
    c = std::rotl(c - b, 19);
    b = std::rotl(b - a, 8);
    a = next_a;
  }
  return number;
}

bool noisy_state(const Noise& noise, std::uint64_t generation, std::uint64_t x, std::uint64_t y,
                 bool old, bool next) {
  return next != (random_number(noise.seed, generation, x, y) < threshold(noise, old, next));
}

}  // namespace tilelife::detail::reference
