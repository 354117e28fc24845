#include "tilelife/perturbation.hpp"

#include <memory>
#include <string_view>

#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "cells/pattern_state.hpp"
#include "cells/queries.hpp"

namespace tilelife {
namespace {

double checked_probability(double probability, std::string_view name) {
  if (probability >= 0 && probability <= 1) return probability + 0.0;  // Never -0.
  detail::fail(ErrorKind::bad_input, "the {} probability must be from 0 to 1, but is {}", name,
               probability);
}

bool has_live_cells(const Pattern& mask) {
  require_expandable(*detail::PatternAccess::state(mask).cells, detail::MemoryCap());
  return mask.bounds().has_value();
}

template <class Values>
Values values_or_defaults(const std::shared_ptr<const Values>& values) noexcept {
  return values ? *values : Values();
}

}  // namespace

struct Perturbation::Values {
  double birth = 1;
  double survival = 1;
  double update = 1;
  double flip = 0;
  std::uint64_t seed = 0;
  Pattern dead;
  Pattern alive;
  bool has_dead = false;
  bool has_alive = false;
};

Perturbation::Perturbation() noexcept = default;

Perturbation& Perturbation::set_birth_probability(double probability) {
  detail::edit(values_).birth = checked_probability(probability, "birth");
  return *this;
}

Perturbation& Perturbation::set_survival_probability(double probability) {
  detail::edit(values_).survival = checked_probability(probability, "survival");
  return *this;
}

Perturbation& Perturbation::set_update_probability(double probability) {
  detail::edit(values_).update = checked_probability(probability, "update");
  return *this;
}

Perturbation& Perturbation::set_flip_probability(double probability) {
  detail::edit(values_).flip = checked_probability(probability, "flip");
  return *this;
}

Perturbation& Perturbation::set_noise_seed(std::uint64_t seed) {
  detail::edit(values_).seed = seed;
  return *this;
}

Perturbation& Perturbation::set_keep_dead(const Pattern& mask) {
  const bool has_cells = has_live_cells(mask);
  Values& edited = detail::edit(values_);
  edited.dead = mask;
  edited.has_dead = has_cells;
  return *this;
}

Perturbation& Perturbation::set_keep_alive(const Pattern& mask) {
  const bool has_cells = has_live_cells(mask);
  Values& edited = detail::edit(values_);
  edited.alive = mask;
  edited.has_alive = has_cells;
  return *this;
}

double Perturbation::birth_probability() const noexcept {
  return values_or_defaults(values_).birth;
}
double Perturbation::survival_probability() const noexcept {
  return values_or_defaults(values_).survival;
}
double Perturbation::update_probability() const noexcept {
  return values_or_defaults(values_).update;
}
double Perturbation::flip_probability() const noexcept { return values_or_defaults(values_).flip; }
std::uint64_t Perturbation::noise_seed() const noexcept { return values_or_defaults(values_).seed; }
Pattern Perturbation::keep_dead() const noexcept { return values_or_defaults(values_).dead; }
Pattern Perturbation::keep_alive() const noexcept { return values_or_defaults(values_).alive; }

bool Perturbation::has_noise() const noexcept {
  return values_ && (values_->birth != 1 || values_->survival != 1 || values_->update != 1 ||
                     values_->flip != 0);
}

bool Perturbation::has_fixed_cells() const noexcept {
  return values_ && (values_->has_dead || values_->has_alive);
}

}  // namespace tilelife
