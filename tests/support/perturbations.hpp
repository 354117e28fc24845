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
inline Perturbation any_perturbation(std::mt19937_64& random, Size board) {
  Perturbation perturbation = random() % 3 != 0 ? any_noise(random) : Perturbation();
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

/// The noise seed of a batch's board that was given none, from its definition in the manual.
inline std::uint64_t seed_of_board(std::uint64_t seed, std::uint64_t board) {
  const auto draw = [](std::uint64_t key, std::uint64_t index) {
    std::uint64_t z = key + (index + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  };
  return draw(draw(seed, 2), board);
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
