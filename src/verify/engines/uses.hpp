#pragma once

// The other ways to have an engine step a board, each of which reaches code that a universe's plain
// run does not.

#include <array>
#include <string_view>

#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

struct Use {
  std::string_view name;  ///< Follows the word "with".
  bool is_on_arrays;      ///< Those have no twisted edges.
  bool is_perturbed;
  Grid (*run)(const Trial& trial, const Perturbation& perturbation, const Options& options);

  [[nodiscard]] bool suits(const Trial& trial, const Options& options) const;

  /// Chosen by the number, if the use has one. It has any fields that the rule needs.
  [[nodiscard]] Perturbation perturbation(const Trial& trial, std::uint64_t number) const;
};

/// The first also gives the reference's answer to all of them.
extern const std::array<Use, 6> kUses;

}  // namespace tilelife::detail::verifier
