#include "verify/engines/uses.hpp"

#include <vector>

#include "engine/engine_table.hpp"
#include "tilelife/batch.hpp"
#include "tilelife/step.hpp"
#include "tilelife/universe.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail::verifier {
namespace {

template <bool kSingly>
Grid in_universe(const Trial& trial, const Perturbation& perturbation, const Options& options) {
  Universe universe(trial.pattern().set_perturbation(perturbation), options);
  while (universe.generation() < trial.generations) universe.step(kSingly ? 1 : trial.generations);
  Grid result(trial.board.size);
  universe.read({}, result.view());
  return result;
}

// The first generation is streamed, and the others are folded.
Grid in_array(const Trial& trial, const Perturbation& perturbation, const Options& options) {
  Stepper stepper(trial.world.rule, trial.world.edges.boundary(), options);
  stepper.set_perturbation(perturbation);
  Grid result = trial.board;
  stepper.step_in_place(result.view(), 1);
  stepper.step_in_place(result.view(), trial.generations - 1);
  return result;
}

// The board shares its vectors with one before it, under another rule and other noise if it can.
Grid in_batch(const Trial& trial, const Perturbation& perturbation, const Options& options) {
  Grid result = trial.board;
  const Size size{result.view().width(), result.view().height()};
  Batch batch(2, size, trial.world.rule, trial.world.edges.boundary(), options);
  if (trial.world.rule == Rule()) batch.set_rules({Rule("B36/S23"), Rule()});
  batch.set_perturbations({Perturbation(), perturbation}, {0, perturbation.noise_seed()});
  batch.write(0, {result.view(), 2, 0});
  batch.step(trial.generations);
  batch.read(1, {result.view(), 1, 0});
  return result;
}

}  // namespace

const std::array<Use, 6> kUses{{{"noise or fixed cells", false, true, in_universe<false>},
                                {"single steps", false, false, in_universe<true>},
                                {"an array", true, false, in_array},
                                {"an array under noise or fixed cells", true, true, in_array},
                                {"a batch", true, false, in_batch},
                                {"a batch under noise or fixed cells", true, true, in_batch}}};

bool Use::suits(const Trial& trial, const Options& options) const {
  const EngineInfo& engine = engine_info(options.engine());
  return engine.on_boards && trial.generations != 0 && !(is_perturbed && engine.skips_cells) &&
         (!is_on_arrays || (engine.has_packed_core && !is_twisted(trial.world.edges)));
}

Perturbation Use::perturbation(Shape size, std::uint64_t number) const {
  Perturbation chosen;
  if (!is_perturbed) return chosen;
  // One, two and four planes of noise, or none.
  if (number % 4 == 1) chosen.set_flip_probability(0.01);
  if (number % 4 >= 2) chosen.set_birth_probability(0.9).set_survival_probability(0.8);
  if (number % 4 == 3) chosen.set_update_probability(0.7).set_flip_probability(0.3);
  if (number % 4 != 0 && number % 3 != 0) return chosen.set_noise_seed(number);
  const Grid fixed = soup(size, 0.1, number);
  const auto half = [&](std::int64_t parity) {
    return Pattern(make_grid(size, [&](std::int64_t x, std::int64_t y) {
                     return (x + y) % 2 == parity && fixed.at(x, y) != 0;
                   }).view());
  };
  return chosen.set_noise_seed(number).set_keep_dead(half(0)).set_keep_alive(half(1));
}

}  // namespace tilelife::detail::verifier
