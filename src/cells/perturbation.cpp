#include "tilelife/perturbation.hpp"

#include <algorithm>
#include <memory>
#include <string_view>
#include <tuple>

#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "cells/fixed_cells.hpp"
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
  // Most masks have a cell in their first rows, which saves measuring all of them.
  const detail::CellSet& cells = *detail::PatternAccess::state(mask).cells;
  if (cells.is_soup() || cells.as_quadtree() != nullptr)
    require_expandable(cells, detail::MemoryCap());
  detail::Rect top = cells.extent();
  top.bottom = std::min(top.bottom, top.top + 2);
  return (cells.as_quadtree() == nullptr && !live_bounds(cells, top).empty()) || mask.bounds();
}

template <class Values>
const Values& values_or_defaults(const std::shared_ptr<const Values>& values) noexcept {
  static const Values defaults;
  return values ? *values : defaults;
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
  detail::MaskDigests lacking;
  detail::Fields fields;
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
  edited.dead = Pattern(mask).set_perturbation({});  // Or snapshots could form a chain.
  edited.lacking.dead = 0;
  edited.has_dead = has_cells;
  return *this;
}

Perturbation& Perturbation::set_keep_alive(const Pattern& mask) {
  const bool has_cells = has_live_cells(mask);
  Values& edited = detail::edit(values_);
  edited.alive = Pattern(mask).set_perturbation({});
  edited.lacking.alive = 0;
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

bool Perturbation::lacks_keep_dead() const noexcept {
  return values_ && values_->lacking.dead != 0;
}
bool Perturbation::lacks_keep_alive() const noexcept {
  return values_ && values_->lacking.alive != 0;
}

bool Perturbation::empty() const noexcept {
  return !values_ || (!has_noise() && !has_fixed_cells() && !lacks_keep_dead() &&
                      !lacks_keep_alive() && values_->fields.empty());
}

std::vector<std::string> Perturbation::fields() const {
  std::vector<std::string> names;
  for (const auto& [name, field] : values_or_defaults(values_).fields) names.push_back(name);
  return names;
}

Size Perturbation::field_size(std::string_view name) const {
  return detail::PerturbationAccess::field(*this, name)->size();
}

bool operator==(const Perturbation& a, const Perturbation& b) {
  const auto noise = [](const Perturbation& of) {
    return std::tuple(of.birth_probability(), of.survival_probability(), of.update_probability(),
                      of.flip_probability(), of.has_noise() ? of.noise_seed() : 0);
  };
  const auto are_equal = [](const auto& one, const auto& other) {
    return one.first == other.first && *one.second == *other.second;
  };
  return noise(a) == noise(b) &&
         std::ranges::equal(detail::PerturbationAccess::fields(a),
                            detail::PerturbationAccess::fields(b), are_equal) &&
         a.lacks_keep_dead() == b.lacks_keep_dead() &&
         a.lacks_keep_alive() == b.lacks_keep_alive() &&
         detail::PerturbationAccess::digests(a) == detail::PerturbationAccess::digests(b);
}

detail::MaskDigests detail::PerturbationAccess::digests(const Perturbation& perturbation) {
  const Perturbation::Values& values = values_or_defaults(perturbation.values_);
  return {.dead = values.has_dead ? values.dead.digest() : values.lacking.dead,
          .alive = values.has_alive ? values.alive.digest() : values.lacking.alive};
}

const detail::Fields& detail::PerturbationAccess::fields(
    const Perturbation& perturbation) noexcept {
  return values_or_defaults(perturbation.values_).fields;
}

detail::Fields& detail::PerturbationAccess::edit_fields(Perturbation& perturbation) {
  return edit(perturbation.values_).fields;
}

const std::shared_ptr<const detail::Field>& detail::PerturbationAccess::field(
    const Perturbation& perturbation, std::string_view name) {
  const auto found = fields(perturbation).find(name);
  if (found != fields(perturbation).end()) return found->second;
  fail(ErrorKind::bad_input, "the field {} is missing; give it as an array of the board's size",
       quote(name));
}

Perturbation detail::PerturbationAccess::lacking(Perturbation noise, MaskDigests masks) {
  edit(noise.values_).lacking = masks;
  return noise;
}

Perturbation detail::PerturbationAccess::with_each_mask(Perturbation perturbation,
                                                        MaskChange change) {
  const auto values = values_or_defaults(perturbation.values_);
  if (values.has_dead) perturbation.set_keep_dead(change(values.dead, "keep-dead"));
  if (values.has_alive) perturbation.set_keep_alive(change(values.alive, "keep-alive"));
  return perturbation;
}

}  // namespace tilelife
