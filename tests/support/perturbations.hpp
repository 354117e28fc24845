#pragma once

// Perturbations for tests, and futures under them.

#include <array>
#include <cstdint>
#include <random>

#include "tilelife/perturbation.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::test {

/// Any mixture of the four probabilities, awkward values included.
inline Perturbation any_noise(std::mt19937_64& random) {
  const auto probability = [&](double otherwise) {
    const std::array choices{
        0.0, 1.0, 0.5, 0.75, 0.9, 1e-3, static_cast<double>(random()) / 0x1p64};
    return random() % 2 == 0 ? otherwise : choices[random() % choices.size()];
  };
  Perturbation noise;
  while (!noise.has_noise()) {
    noise.set_birth_probability(probability(1)).set_survival_probability(probability(1));
    noise.set_update_probability(probability(1)).set_flip_probability(probability(0));
  }
  return noise.set_noise_seed(random());
}

/// Noise, one or two masks, or both.
inline Perturbation any_perturbation(std::mt19937_64& random, Size board,
                                     bool may_be_noisy = true) {
  Perturbation perturbation =
      may_be_noisy && random() % 3 != 0 ? any_noise(random) : Perturbation();
  if (perturbation.has_noise() && random() % 2 == 0) return perturbation;
  const Pattern dead = Pattern::soup(board.width, board.height, 0.1, random());
  Universe alive(Pattern::soup(board.width, board.height, 0.05, random()),
                 Options().set_engine(Engine::reference));
  alive.combine(Operation::and_not, dead);
  const std::uint64_t masks = random() % 3;
  if (masks != 0) perturbation.set_keep_dead(dead);
  if (masks != 1) perturbation.set_keep_alive(alive.snapshot());
  return perturbation;
}

inline Pattern perturbed_future(const Pattern& start, const Perturbation& perturbation,
                                std::uint64_t generations,
                                const Options& options = Options().set_engine(Engine::reference)) {
  Universe life(start, options);
  life.set_perturbation(perturbation);
  life.step(generations);
  return life.snapshot();
}

}  // namespace tilelife::test
