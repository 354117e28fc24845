#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tilelife/export.hpp"
#include "tilelife/pattern.hpp"

namespace tilelife {

namespace detail {
struct PerturbationAccess;
}  // namespace detail

/// Noise and fixed cells, which change a bounded board's cells after the rule has been applied.
/// Unlike Options, they affect the result. docs/noise.md has the exact definition.
///
/// The probabilities act in the order of their setters, and fixed cells override them. A
/// cell's random number depends on (seed, generation, x, y) alone, in every release.
///
/// Setters chain, and copies are cheap. Const members may be called from any number of threads.
class TILELIFE_API Perturbation {
 public:
  /// A perturbation that changes nothing.
  Perturbation() noexcept;

  // Errors, for these four: bad_input for a probability outside [0, 1].

  /// The chance that a birth, or a survival, happens when the rule calls for it. Default: 1.
  Perturbation& set_birth_probability(double probability);
  Perturbation& set_survival_probability(double probability);

  /// The chance that a cell takes its new state, and does not keep its old one. Default: 1.
  Perturbation& set_update_probability(double probability);

  /// The chance that a cell is then inverted. Default: 0.
  Perturbation& set_flip_probability(double probability);

  /// Default: 0. A rule's chance has this seed too. It is independent of a soup with the same seed.
  Perturbation& set_noise_seed(std::uint64_t seed);

  /// The live cells of `mask` are held dead, or in the states that they have in the mask. An empty
  /// Pattern frees them again.
  ///
  /// A bounded mask must have the board's size. A mask whose file gives no position, such as a
  /// drawing, is centred on the board. The cells of any other stay at their coordinates, which must
  /// lie on the board. No cell may be in both masks. Whatever takes the perturbation checks this.
  Perturbation& set_keep_dead(const Pattern& mask);
  Perturbation& set_keep_alive(const Pattern& mask);

  /// Supplies Rule::Cell::field(name), as a copy of an array of the board's size. Each number is
  /// rounded to a multiple of 2^-16. An empty view removes the field.
  /// Errors: bad_input for an invalid name, an array of bits, or a number outside [0, 1].
  Perturbation& set_field(std::string_view name, ConstCellView probabilities);

  [[nodiscard]] double birth_probability() const noexcept;
  [[nodiscard]] double survival_probability() const noexcept;
  [[nodiscard]] double update_probability() const noexcept;
  [[nodiscard]] double flip_probability() const noexcept;
  [[nodiscard]] std::uint64_t noise_seed() const noexcept;
  [[nodiscard]] Pattern keep_dead() const noexcept;
  [[nodiscard]] Pattern keep_alive() const noexcept;

  /// The names of the fields, in alphabetical order.
  [[nodiscard]] std::vector<std::string> fields() const;

  /// Errors, for these two: bad_input if there is no such field, or unless `out` holds floats and
  /// has the field's size.
  [[nodiscard]] Size field_size(std::string_view name) const;
  void read_field(std::string_view name, CellView out) const;

  /// Whether a probability differs from its default.
  [[nodiscard]] bool has_noise() const noexcept;

  /// Whether a mask has a live cell.
  [[nodiscard]] bool has_fixed_cells() const noexcept;

  /// A file records that its run had a mask, but not the mask's cells. These say so until the mask
  /// is set again, if only to an empty Pattern. Until then, nothing steps under the perturbation.
  [[nodiscard]] bool lacks_keep_dead() const noexcept;
  [[nodiscard]] bool lacks_keep_alive() const noexcept;

  /// Whether it has no noise, no fixed cells and no fields, and lacks no mask.
  [[nodiscard]] bool empty() const noexcept;

 private:
  friend struct detail::PerturbationAccess;
  struct Values;
  std::shared_ptr<const Values> values_;
};

/// Whether they have the same noise, fixed cells and fields. A seed counts only with noise.
TILELIFE_API bool operator==(const Perturbation& a, const Perturbation& b);
inline bool operator!=(const Perturbation& a, const Perturbation& b) { return !(a == b); }

}  // namespace tilelife
