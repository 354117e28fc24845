#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

#include "tilelife/export.hpp"

namespace tilelife {

namespace detail {
struct RuleAccess;
}  // namespace detail

/// A two-state rule: the next state of a cell as a function of its 3x3 neighbourhood.
/// A plain value that never allocates.
class TILELIFE_API Rule {
 public:
  /// Conway's Life, B3/S23.
  Rule() noexcept;

  /// Parses any of Golly's two-state rules, in which letter case and spaces are free:
  ///
  /// - counts of neighbours: `B36/S23`, `b36s23`, `S23/B36`, `23/36` (survival first), `B2`, `Life`
  /// - the same over four neighbours or six: `B2/S013V`, `B2/S34H`
  /// - isotropic rules in Hensel's letters: `B2-a/S12`
  /// - `MAP` and the table itself in base64, whose letter case does matter
  ///
  /// Errors: bad_input for text that is no rule; unsupported, naming the family, for other rules.
  explicit Rule(std::string_view text);

  /// The next state for a neighbourhood whose nine bits are, from bit 8 down to bit 0,
  /// NW N NE  W centre E  SW S SE. Higher bits are ignored.
  [[nodiscard]] bool next_state(unsigned neighbourhood) const noexcept {
    return ((table_[neighbourhood / 64 % 8] >> (neighbourhood % 64)) & 1U) != 0;
  }

  /// Rules are equal when they compute the same, however they were spelled.
  friend bool operator==(const Rule& a, const Rule& b) noexcept { return a.table_ == b.table_; }
  friend bool operator!=(const Rule& a, const Rule& b) noexcept { return !(a == b); }

 private:
  friend struct detail::RuleAccess;
  std::array<std::uint64_t, 8> table_{};
};

/// The canonical spelling: the first of the notations above that can say it, such as `B36/S23`.
TILELIFE_API std::string to_string(const Rule& rule);

TILELIFE_API std::ostream& operator<<(std::ostream& out, const Rule& rule);

}  // namespace tilelife
