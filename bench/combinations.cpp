// Rules, perturbations, boundaries, ways to hold the cells and step lengths, in every combination.
// The counter `slowdown` is the time over that of the same model in a long run on a torus. Arrays
// are allowed the time of a read and a write for each call.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <vector>

#include "base/stopwatch.hpp"
#include "suite.hpp"
#include "support/diagram_rules.hpp"
#include "support/rules.hpp"

namespace tilelife::suite {
namespace {

using Steps = std::function<void(std::uint64_t generations)>;
using Lengths = std::vector<std::uint64_t>;

template <class T>
using Named = std::vector<std::pair<std::string, T>>;

Pattern model_of(const Rule& rule, std::string_view extra, Size size) {
  Perturbation perturbation = test::random_fields(size, rule, 1);
  if (extra == "noise") perturbation.set_update_probability(0.8);
  if (extra == "fixed") perturbation.set_keep_dead(Pattern::soup(size.width, size.height, 0.01));
  return test::random_states(size, rule, 1)
      .set_topology({Boundary::torus, size.width, size.height})
      .set_perturbation(perturbation);
}

Steps in_universe(const Pattern& model, const Options& options) {
  return [life = std::make_shared<Universe>(model, options)](auto count) { life->step(count); };
}

Steps with_edges(Boundary boundary, Pattern model, const Options& options) {
  const Topology torus = model.topology();
  return in_universe(model.set_topology({boundary, torus.width(), torus.height()}), options);
}

struct Bytes {
  explicit Bytes(const Pattern& model)
      : cells(model.topology().width() * model.topology().height()),
        view(cells.data(), model.topology().width(), model.topology().height()) {
    model.read({}, view);
  }

  std::vector<std::uint8_t> cells;
  CellView view;
};

Steps in_array(const Pattern& model, const Options& options) {
  const auto stepper = std::make_shared<Stepper>(model.rule(), Boundary::torus, options);
  stepper->set_perturbation(model.perturbation());
  return [stepper, array = std::make_shared<Bytes>(model)](auto count) {
    stepper->step_in_place(array->view, count);
  };
}

/// Small boards with about as many cells in all.
Steps in_batch(const Pattern& model, std::string_view extra, const Options& options) {
  const Size whole{model.topology().width(), model.topology().height()};
  const Size size{20 + whole.width % 30, 20 + whole.height % 30};
  const Pattern small = model_of(model.rule(), extra, size);
  const std::size_t count = whole.width * whole.height / (size.width * size.height);
  const auto batch = std::make_shared<Batch>(count, size, model.rule(), Boundary::torus,
                                             Options(options).set_engine(Engine::automatic));
  batch->write(0, {Bytes(small).view, count, 0});
  batch->set_perturbation(small.perturbation());
  return [batch](auto generations) { batch->step(generations); };
}

Steps held_as(std::string_view holder, const Pattern& model, std::string_view extra,
              Options options) {
  if (holder == "array") return in_array(model, options);
  if (holder == "batch") return in_batch(model, extra, options);
  if (holder == "in_place") return in_universe(model, options.set_in_place(true));
  return with_edges(parse_boundary(holder), model, options);
}

void time_combination(benchmark::State& state, const Steps& steps, const Lengths& lengths,
                      const Pattern& model, bool is_array, const Options& options) {
  const std::uint64_t generations = std::reduce(lengths.begin(), lengths.end());
  const Bytes array(model);
  Universe plain(model, options);
  double least = HUGE_VAL;
  double allowed = HUGE_VAL;
  while (state.KeepRunning()) {
    least = std::min(least, detail::seconds_for([&] { std::ranges::for_each(lengths, steps); }));
    allowed = std::min(allowed, detail::seconds_for([&] {
                         plain.step(generations);
                         for (std::size_t i = 0; is_array && i < lengths.size(); ++i) {
                           plain.read({}, array.view);
                           plain.write({}, array.view);
                         }
                       }));
  }
  state.counters["cells"] = static_cast<double>(generations * array.cells.size()) / least;
  state.counters["slowdown"] = least / allowed;
}

void add_model(const std::string& name, const Rule& rule, const char* extra, Size size) {
  for (const std::string_view holder :
       {"torus", "dead", "klein", "cross", "in_place", "array", "batch"}) {
    if (rule.radius() > 1 && (holder == "klein" || holder == "cross")) continue;
    for (const auto& calls :
         Named<Lengths>{{"single", Lengths(16, 1)}, {"mixed", {1, 7, 2, 19, 3}}, {"long", {64}}}) {
      const std::string whole = fmt::format("combination/{}/{}/{}/{}/{}x{}", name, extra, holder,
                                            calls.first, size.width, size.height);
      add(whole, [=](benchmark::State& state) {
        const Pattern model = model_of(rule, extra, size);
        // Left to itself, `auto` would skip the cells of a board that has settled.
        const Engine engine = Universe(model, Options().set_in_place(true)).engine();
        const Options options = Options().set_threads(1).set_engine(engine);
        time_combination(state, held_as(holder, model, extra, options), calls.second, model,
                         holder == "array", options);
        note_gap("The combinations that lose the most", whole, state.counters["slowdown"]);
      });
    }
  }
}

}  // namespace

void add_combination_benchmarks() {
  const Named<Rule> rules{{"life", Rule()},
                          {"high_life", Rule("B36/S23")},
                          {"isotropic", Rule("B2-a/S12")},
                          {"star_wars", Rule("345/2/4")},
                          {"parities", test::diagrams::checkered()},
                          {"forest", test::diagrams::forest()},
                          {"field", test::diagrams::forest(/*has_field=*/true)},
                          {"bosco", Rule("R5,C0,M1,S34..58,B34..45,NM")},
                          {"diamond", Rule("R4,C0,M1,S14..25,B14..19,NN")}};
  for (const Size size : {draw_sizes(1, 100, 300)[0], draw_sizes(1, 700, 1500)[0]}) {
    for (const auto& [name, rule] : rules) {
      add_model(name, rule, "plain", size);
      add_model(name, rule, "fixed", size);
      if (rule.is_table()) add_model(name, rule, "noise", size);
    }
  }
}

}  // namespace tilelife::suite
