// Rules with many states, chance or a wide radius, each as a share of Life's speed in the same run.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "base/stopwatch.hpp"
#include "suite.hpp"
#include "support/rules.hpp"

namespace tilelife::suite {
namespace {

using Cell = Rule::Cell;
using Next = Rule::Next;

Next wire_world(const Cell& cell) {
  if (cell.state() != 3) return cell.state() == 0 ? 0 : cell.state() + 1;
  return cell.count(1) == 1 || cell.count(1) == 2 ? 1 : 3;
}

Next greenberg_hastings(const Cell& cell) {
  return cell.state() != 0 || cell.count(1) != 0 ? (cell.state() + 1) % 8 : 0;
}

Next cyclic(const Cell& cell) {
  const unsigned next = (cell.state() + 1) % 16;
  return cell.count(next) != 0 ? next : cell.state();
}

Next forest_fire(const Cell& cell) {
  if (cell.state() == 0) return {{1, 0.01}};
  if (cell.state() == 2) return 0;
  return cell.count(2) != 0 ? Next(2) : Next{{2, 1e-5}};
}

Next epidemic(const Cell& cell) {
  if (cell.state() == 0) return {{1, 1 - std::pow(1 - 0.06, cell.count(1))}};
  return cell.state() == 1 ? Next{{2, 0.1}} : Next(2);
}

Next ising(const Cell& cell) {
  if ((cell.x_odd() != cell.y_odd()) != cell.generation_odd()) return cell.state();
  return {
      {1 - cell.state(), std::min(1.0, std::exp((8 - 4.0 * cell.count(cell.state())) / 2.269))}};
}

Next life_on_food(const Cell& cell) {
  if (cell.state() == 1) return cell.count(1) == 2 || cell.count(1) == 3;
  return cell.count(1) == 3 ? Next{{1, cell.field("food")}} : Next(0);
}

/// The least time that `action` takes, of several tries that take turns with Life's.
void time_beside_life(benchmark::State& state, Size size, const Options& options, double cells,
                      const std::function<void()>& action) {
  constexpr std::uint64_t kGenerations = 256;
  Universe life(Pattern::soup(size.width, size.height, 0.37)
                    .set_topology({Boundary::torus, size.width, size.height}),
                Options(options).set_engine(Engine::packed));
  double least = HUGE_VAL;
  double least_of_life = HUGE_VAL;
  while (state.KeepRunning()) {
    const detail::Stopwatch own;
    action();
    least = std::min(least, own.seconds());
    const detail::Stopwatch of_life;
    life.step(kGenerations);
    least_of_life = std::min(least_of_life, of_life.seconds());
  }
  state.counters["cells"] = cells / least;
  state.counters["percent_of_life"] = 100 * cells / least * least_of_life /
                                      static_cast<double>(kGenerations * size.width * size.height);
}

Universe torus_under(const Rule& rule, Size size, const Options& options) {
  return Universe(test::random_states(size, rule, 1)
                      .set_topology({Boundary::torus, size.width, size.height})
                      .set_perturbation(test::random_fields(size, rule, 1)),
                  options);
}

void add_rule(const std::string& name, const std::function<Rule()>& rule, Size size,
              const Options& options) {
  add(fmt::format("diagram/{}/{}x{}/{}", name, size.width, size.height, options.isa()),
      [=](benchmark::State& state) {
        constexpr std::uint64_t kGenerations = 64;
        Universe board = torus_under(rule(), size, options);
        time_beside_life(state, size, options,
                         static_cast<double>(kGenerations * size.width * size.height),
                         [&] { board.step(kGenerations); });
      });
}

/// What a user would write without the library.
void step_on_food(const std::vector<std::uint8_t>& now, std::vector<std::uint8_t>& next,
                  const std::vector<float>& food, std::size_t width, std::uint32_t key) {
  for (std::size_t i = width + 1; i + width + 1 < now.size(); ++i) {
    const int count = now[i - width - 1] + now[i - width] + now[i - width + 1] + now[i - 1] +
                      now[i + 1] + now[i + width - 1] + now[i + width] + now[i + width + 1];
    key ^= key << 13, key ^= key >> 17, key ^= key << 5;
    const bool is_fed = static_cast<float>(key >> 8) * 0x1p-24F < food[i];
    next[i] = static_cast<std::uint8_t>((int{count == 3} & (now[i] | int{is_fed})) |
                                        (int{count == 2} & now[i]));
  }
}

void add_changing_field(Size size, const Options& options) {
  for (const bool is_plain_loop : {false, true}) {
    add(fmt::format("diagram/new_field{}/{}x{}/{}", is_plain_loop ? "_in_plain_loop" : "",
                    size.width, size.height, options.isa()),
        [=](benchmark::State& state) {
          Universe board = torus_under(Rule(life_on_food, 2), size, options);
          const std::vector<float> food(size.width * size.height, 0.9F);
          std::vector<std::uint8_t> now(food.size());
          std::vector<std::uint8_t> next(food.size());
          board.read({}, CellView(now.data(), size.width, size.height));
          time_beside_life(state, size, options, static_cast<double>(food.size()), [&] {
            if (is_plain_loop) return step_on_food(now, next, food, size.width, 1), now.swap(next);
            board.set_field("food", ConstCellView(food.data(), size.width, size.height));
            board.step();
          });
        });
  }
}

void add_soup_on_plane(const Options& options) {
  add(fmt::format("diagram/brain_on_plane/1024x1024/{}", options.isa()),
      [=](benchmark::State& state) {
        const Pattern soup =
            Pattern::soup(1024, 1024, 0.37).set_rule(Rule("/2/3")).set_topology({});
        time_beside_life(state, {1024, 1024}, options, 200.0 * 1024 * 1024,
                         [&] { Universe(soup, options).step(200); });
      });
}

}  // namespace

void add_diagram_benchmarks() {
  const auto spelled = [](const char* text) { return [=] { return Rule(text); }; };
  const auto traced = [](Next (*function)(const Cell&), unsigned states,
                         Neighbourhood around = Neighbourhood::moore) {
    return [=] { return Rule(function, states, around); };
  };
  const std::vector<std::pair<std::string, std::function<Rule()>>> rules{
      {"brain", spelled("/2/3")},
      {"wire_world", traced(wire_world, 4)},
      {"star_wars", spelled("345/2/4")},
      {"greenberg_hastings", traced(greenberg_hastings, 8)},
      {"cyclic", traced(cyclic, 16)},
      {"forest_fire", traced(forest_fire, 3, Neighbourhood::von_neumann)},
      {"epidemic", traced(epidemic, 3)},
      {"ising", traced(ising, 2, Neighbourhood::von_neumann)},
      {"field", traced(life_on_food, 2)},
      {"bosco", spelled("R5,C0,M1,S34..58,B34..45,NM")},
      {"range_10", spelled("R10,C0,M1,S123..212,B123..170,NM")},
      {"range_50", spelled("R50,C0,M1,S2900..5000,B2900..4000,NM")},
      {"circle_10", spelled("R10,C0,M1,S100..170,B100..135,NC")}};
  for (const std::string& isa : available_isas()) {
    const Options options = Options().set_isa(isa).set_threads(1);
    std::vector<Size> sizes = draw_sizes(3, 100, 4000);
    sizes.insert(sizes.begin(), {1000, 1000});
    for (const Size size : sizes) {
      for (const auto& [name, rule] : rules) add_rule(name, rule, size, options);
      add_changing_field(size, options);
    }
    add_soup_on_plane(options);
  }
}

}  // namespace tilelife::suite
