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
  batch.set_perturbations({trial.pattern().perturbation(), perturbation},
                          {0, perturbation.noise_seed()});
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

Perturbation Use::perturbation(const Trial& trial, std::uint64_t number) const {
  Perturbation chosen = trial.pattern().perturbation();
  if (!is_perturbed) return chosen;
  const Rule& rule = trial.world.rule;
  // One, two and four planes of noise, or none.
  const std::uint64_t noise = rule.is_table() ? number % 4 : 0;
  if (noise == 1) chosen.set_flip_probability(0.01);
  if (noise >= 2) chosen.set_birth_probability(0.9).set_survival_probability(0.8);
  if (noise == 3) chosen.set_update_probability(0.7).set_flip_probability(0.3);
  if (noise != 0 && number % 3 != 0) return chosen.set_noise_seed(number);
  const Grid fixed = in_random_states(soup(trial.board.size, 0.1, number), rule, number);
  const auto half = [&](std::int64_t parity) {
    const Grid mask = make_grid(fixed.size, [&](std::int64_t x, std::int64_t y) {
      return (x + y) % 2 == parity ? fixed.at(x, y) : 0;
    });
    return Pattern(mask.view(), rule);
  };
  return chosen.set_noise_seed(number).set_keep_dead(half(0)).set_keep_alive(half(1));
}

}  // namespace tilelife::detail::verifier
