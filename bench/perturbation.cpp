// Noise, fixed cells and batches on one thread. Each is judged against the `plain` row of its size,
// the batches against that of 1000, and `step_batch` against `copy`.

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

Options one_packed_thread() { return Options().set_engine(Engine::packed).set_threads(1); }

void add_perturbed(const std::string& name, std::uint64_t side, std::uint64_t generations,
                   const Perturbation& perturbation) {
  add(fmt::format("perturbation/{}/{}", side, name), [=](benchmark::State& state) {
    Universe life(Pattern::soup(side, side, 0.37).set_topology({Boundary::torus, side, side}),
                  one_packed_thread());
    life.set_perturbation(perturbation);
    time_cells(state, static_cast<double>(side * side * generations),
               [&] { life.step(generations); });
  });
}

void add_perturbed_board(std::uint64_t side) {
  add_perturbed("plain", side, 512, {});
  add_perturbed("update", side, 16, Perturbation().set_update_probability(0.9));
  add_perturbed("flip_rare", side, 16, Perturbation().set_flip_probability(1e-9));
  add_perturbed("flip_often", side, 16, Perturbation().set_flip_probability(0.3));
  add_perturbed("all_four", side, 16,
                Perturbation()
                    .set_birth_probability(0.9)
                    .set_survival_probability(0.8)
                    .set_update_probability(0.7)
                    .set_flip_probability(0.01));

  const Pattern dead = Pattern::soup(side, side, 0.05, 1);
  Universe alive(Pattern::soup(side, side, 0.01, 2));
  alive.combine(Operation::and_not, dead);
  add_perturbed("keep_dead", side, 128, Perturbation().set_keep_dead(dead));
  add_perturbed("keep_both", side, 128,
                Perturbation().set_keep_dead(dead).set_keep_alive(alive.snapshot()));
}

struct RandomBoards {
  RandomBoards(std::size_t count, std::size_t side)
      : cells(count * side * side),
        view{CellView(cells.data(), side, side), count, static_cast<std::ptrdiff_t>(side * side)} {
    Pattern::soup(side * side, count, 0.37).read({}, CellView(cells.data(), side * side, count));
  }

  std::vector<std::uint8_t> cells;
  BatchView view;
};

void add_batch(const std::string& name, std::size_t side, void (*prepare)(Batch& batch)) {
  add(fmt::format("batch/{}/{}", side, name), [=](benchmark::State& state) {
    constexpr std::size_t kBoards = 256;
    constexpr std::uint64_t kGenerations = 200;
    const RandomBoards boards(kBoards, side);
    Batch batch(kBoards, {side, side}, {}, Boundary::torus, one_packed_thread());
    prepare(batch);
    time_cells(state, static_cast<double>(boards.cells.size() * kGenerations), [&] {
      batch.write(0, boards.view);
      batch.step(kGenerations);
      batch.read(0, boards.view);
    });
  });
}

void add_many_arrays(const std::string& name, void (*work)(RandomBoards& in, RandomBoards& out)) {
  add("batch/100000/" + name, [=](benchmark::State& state) {
    RandomBoards in(100'000, 32);
    RandomBoards out(100'000, 32);
    time_cells(state, static_cast<double>(in.cells.size()), [&] { work(in, out); });
  });
}

}  // namespace

void add_perturbation_benchmarks() {
  for (const std::uint64_t side : {100, 300, 1000, 4096}) add_perturbed_board(side);
  for (const std::size_t side : {20, 32, 100}) {
    add_batch("life", side, [](Batch& /*batch*/) {});
    add_batch("own_rules", side, [](Batch& batch) {
      std::vector<Rule> rules(batch.count());
      for (std::size_t i = 0; i < rules.size(); i += 2) rules[i] = Rule("B36/S23");
      batch.set_rules(rules);
    });
    add_batch("update", side, [](Batch& batch) {
      batch.set_perturbation(Perturbation().set_update_probability(0.9));
    });
  }
  add_many_arrays("copy", [](RandomBoards& in, RandomBoards& out) {
    std::memcpy(out.cells.data(), in.cells.data(), in.cells.size());
    benchmark::ClobberMemory();
  });
  add_many_arrays("step_batch", [](RandomBoards& in, RandomBoards& out) {
    step_batch(in.view, out.view, 1, {}, Boundary::torus, one_packed_thread());
  });
}

}  // namespace tilelife::suite
