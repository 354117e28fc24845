#include "kernel/kernel_rule.hpp"

namespace tilelife::detail {
namespace {

/// The corners come last, so that a smaller neighbourhood is a shorter polynomial.
constexpr std::array kVariables{around::kWest,      around::kEast,      around::kSouth,
                                around::kNorthWest, around::kSouthEast, around::kNorthEast,
                                around::kSouthWest};

std::array<std::uint8_t, 128> polynomial_of(const Rule& rule) noexcept {
  std::array<std::uint8_t, 128> values{};
  for (unsigned i = 0; i < values.size(); ++i) {
    unsigned cells = 0;
    for (unsigned v = 0; v < kVariables.size(); ++v) cells |= (i >> v & 1U) * kVariables[v];
    unsigned bit = 1U << 4;
    for (const unsigned others :
         {0U, around::kCentre, around::kNorth, around::kCentre | around::kNorth}) {
      if (rule.next_state(cells | others)) values[i] |= static_cast<std::uint8_t>(bit);
      bit <<= 1;
    }
  }
  // The Moebius transform turns the values into coefficients.
  for (unsigned variable = 1; variable < values.size(); variable <<= 1) {
    for (unsigned i = 0; i < values.size(); ++i) {
      if ((i & variable) != 0) values[i] ^= values[i ^ variable];
    }
  }
  return values;
}

}  // namespace

void BitwiseRules::set(const Bits& bits, Totalistic rule) noexcept {
  const unsigned dead = count_polynomial(rule, false);
  const unsigned change = dead ^ count_polynomial(rule, true);
  for (std::size_t i = 0; i < kCountTerms; ++i) {
    for (std::size_t word = 0; word < bits.size(); ++word) {
      if_dead[i][word] |= bits[word] * (dead >> i & 1);
      change_if_alive[i][word] |= bits[word] * (change >> i & 1);
    }
  }
}

KernelRule::KernelRule(const Rule& rule) noexcept : kind(Kind::table) {
  if (const std::optional<Totalistic> totalistic = as_totalistic(rule, around::kMoore)) {
    counts = *totalistic;
    kind = counts == kLife ? Kind::life : Kind::totalistic;
    return;
  }
  coefficients = polynomial_of(rule);
  terms = sees_only(rule, around::kVonNeumann) ? 8 : sees_only(rule, around::kHexagonal) ? 32 : 128;
  for (unsigned cells = 0; cells <= around::kAll; ++cells) {
    if (rule.next_state(cells)) table[cells / 8] |= static_cast<std::uint8_t>(1U << cells % 8);
  }
}

}  // namespace tilelife::detail
