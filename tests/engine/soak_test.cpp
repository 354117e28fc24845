// Universes, arrays and batches with every choice made at random, edited and stepped beside the
// reference. TILELIFE_SOAK=FIRST..LAST chooses the cases.
// TILELIFE_SOAK_ENGINE=gpu makes them all universes on that engine, which is otherwise left out.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "soak.hpp"

namespace tilelife::test {
namespace {

class SoakedUniverse : SoakChoices {
 public:
  SoakedUniverse(std::uint64_t number, bool on_gpu) : SoakChoices(number), on_gpu_(on_gpu) {}

  void run() {
    const Topology topology = any_topology();
    Options options = any_options(topology);
    Pattern start = any_start(topology);
    if (!on_gpu_ && one_in(3)) use_diagram(start, options);
    SCOPED_TRACE(describe(start, 0, options));
    Universe expected(start, Options().set_engine(Engine::reference).set_threads(1));
    Universe actual(start, options);
    const bool may_perturb =
        topology.is_bounded() && options.engine() != Engine::sparse && one_in(3);
    for (std::uint64_t actions = between(1, 8); actions != 0; --actions) {
      if (may_perturb && one_in(2)) perturb(expected, actual);
      edit(expected, actual);
      // The reference is slow on the plane, where most rules explode.
      const bool is_cheap = cells_ < (may_perturb ? 300 : 3000) &&
                            (topology.is_bounded() || expected.population() < 60);
      if (!topology.is_bounded() && expected.population() > (rule_.is_table() ? 1500 : 300)) break;
      const std::uint64_t generations = between(0, !rule_.is_table() ? 4 : is_cheap ? 40 : 9);
      ASSERT_NO_FATAL_FAILURE(advance(expected, actual, generations));
      if (one_in(3)) actual = actual.copy();
      ASSERT_NO_FATAL_FAILURE(compare_counts(expected, actual));
      const Point cell = any_cell();
      ASSERT_EQ(actual.get(cell), expected.get(cell)) << cell;
    }
    ASSERT_TRUE(same_cells(expected.snapshot(), actual.snapshot()));
    ASSERT_EQ(actual.distance(start), expected.distance(start));
    ASSERT_EQ(actual.population(), expected.population());
    ASSERT_EQ(actual.state_counts(), expected.state_counts());
    ASSERT_EQ(actual.bounds(), expected.bounds());
    ASSERT_EQ(actual.digest(), expected.digest());
  }

 private:
  Topology any_topology() {
    const std::uint64_t width = any_side(one_in(6) ? 1100 : 150);
    const std::uint64_t height = any_side(width > 150 ? 20 : 110);
    if (on_gpu_) return {one_in(2) ? Boundary::dead : Boundary::torus, width, height};
    const std::uint64_t shift = between(1, 40);
    return Topology(one_of<std::string>(
        {"", "", "", fmt::format(":P{},{}", width, height), fmt::format(":P{},{}", width, height),
         fmt::format(":T{},{}", width, height), fmt::format(":T{},{}", width, height),
         one_of<std::string>({fmt::format(":T{}+{},{}", width, shift, height),
                              fmt::format(":T{},{}-{}", width, height, shift)}),
         one_of<std::string>({fmt::format(":K{}*,{}", width, height),
                              fmt::format(":K{},{}*+1", width, height),
                              fmt::format(":C{},{}", width, height), fmt::format(":S{}", height)}),
         fmt::format(fmt::runtime(one_in(2) ? ":{}{},0" : ":{}0,{}"), one_in(2) ? 'P' : 'T',
                     height)}));
  }

  /// Each size of work-group costs a build for each rule, so all these shapes have twelve items.
  Options any_gpu_options() {
    const std::uint64_t columns = between(1, 4);
    Options options = Options().set_engine(Engine::gpu);
    if (!one_in(8)) options.set_tile_size(128 * columns, 16 * (12 / columns));
    return options.set_pass_depth(one_in(3) ? static_cast<unsigned>(between(1, 20)) : 0);
  }

  Options any_options(const Topology& topology) {
    if (on_gpu_) return any_gpu_options();
    std::vector engines{Engine::sparse, Engine::sparse, Engine::automatic};
    if (topology == Topology()) engines.insert(engines.end(), 3, Engine::hashlife);
    if (topology.is_bounded()) {
      engines.insert(engines.end(), {Engine::bytes, Engine::packed, Engine::packed});
    }
    const Engine engine = one_of(engines);
    return any_options_for(engine).set_in_place(topology.is_bounded() && engine != Engine::sparse &&
                                                one_in(3));
  }

  /// A soup over the whole board, or a patch of one, around which tiles can sleep.
  Pattern any_start(const Topology& topology) {
    const auto any_range = [&](std::uint64_t side, std::int64_t& first, std::uint64_t& length) {
      first = side != 0 ? 0 : static_cast<std::int64_t>(between(0, 200)) - 150;
      length = side != 0 ? side : 100;
    };
    any_range(topology.width(), area_.x, area_.width);
    any_range(topology.height(), area_.y, area_.height);
    cells_ = topology.width() * topology.height();
    Pattern start = Pattern().set_topology(topology);
    if (topology.is_bounded() && one_in(2)) start = soup_on(topology, random_());
    return start.set_rule(on_gpu_ && !one_in(5) ? Rule() : any_table())
        .set_generation(between(0, 3));
  }

  /// Changes the rule to one of states, chance or a wider radius, as far as the rest allows.
  void use_diagram(Pattern& start, Options& options) {
    const Topology topology = start.topology();
    const Size size{topology.width(), topology.height()};
    const bool is_twisted = topology.boundary() > Boundary::infinite ||
                            to_string(topology).find_first_of("+-") != std::string::npos;
    if (options.engine() == Engine::hashlife ||
        (is_twisted && options.engine() == Engine::sparse)) {
      options.set_engine(Engine::automatic);
    }
    const unsigned radius = is_twisted || cells_ > 4000 ? 1 : topology.is_bounded() ? 7 : 2;
    rule_ = any_diagram(radius, !topology.is_bounded() || options.engine() == Engine::sparse);
    if (topology.is_bounded()) {
      start = random_states(size, rule_, random_(), one_in(2) ? 1 : 0.1)
                  .set_topology(topology)
                  .set_generation(start.generation())
                  .set_perturbation(random_fields(size, rule_, random_()));
    }
    start.set_rule(rule_);
    const bool is_packed = options.engine() == Engine::packed;
    if (is_packed && Universe(start).engine() != Engine::packed)
      options.set_engine(Engine::automatic);
  }

  Point any_cell() {
    return {area_.x + static_cast<std::int64_t>(between(0, area_.width - 1)),
            area_.y + static_cast<std::int64_t>(between(0, area_.height - 1))};
  }

  /// In one call, in calls of one or two generations, recording or accumulating.
  void advance(Universe& expected, Universe& actual, std::uint64_t generations) {
    if (one_in(3)) {
      const std::uint64_t every = between(1, 3);
      ASSERT_EQ(recorded(actual, generations, every), recorded(expected, generations, every));
      return;
    }
    if (actual.topology().is_bounded() && one_in(5)) {
      const auto counted = [&](Universe& life) {
        std::vector<std::int16_t> counts(2 * cells_);
        life.accumulate(generations, CellView(counts.data(), area_.width, area_.height),
                        CellView(&counts[cells_], area_.width, area_.height));
        return counts;
      };
      ASSERT_EQ(counted(actual), counted(expected));
      return;
    }
    expected.step(generations);
    const std::uint64_t most = one_in(2) ? generations : between(1, 2);
    for (std::uint64_t left = generations, now = 0; left != 0; left -= now) {
      now = std::min(left, most);
      ASSERT_EQ(actual.step(now), now);
    }
  }

  Box any_box() {
    const Point cell = any_cell();
    return {
        cell.x, cell.y,
        between(1, std::min<std::uint64_t>(one_in(4) ? 70 : 9, area_.x + area_.width - cell.x)),
        between(1, std::min<std::uint64_t>(one_in(4) ? 30 : 7, area_.y + area_.height - cell.y))};
  }

  void compare_counts(const Universe& expected, const Universe& actual) {
    const Box box = any_box();
    const std::uint64_t side = between(0, 11);
    const auto counts = [&](const Universe& life) {
      std::vector<std::int16_t> numbers(box.width * box.height);
      const CellView out(numbers.data(), box.width, box.height);
      side < 4 ? life.count_neighbours({box.x, box.y}, out)
               : life.count_blocks({box.x, box.y}, side, out);
      return numbers;
    };
    ASSERT_EQ(counts(actual), counts(expected));
  }

  void perturb(Universe& expected, Universe& actual) {
    const Perturbation perturbation = any_perturbation_for(rule_, {area_.width, area_.height});
    expected.set_perturbation(perturbation);
    actual.set_perturbation(perturbation);
  }

  void edit(Universe& expected, Universe& actual) {
    if (expected.population() != 0 && one_in(2)) return;
    const auto [x, y, width, height] = any_box();
    const Point cell{x, y};
    const Pattern patch = rule_.is_table() ? Pattern::soup(width, height, 0.45, random_())
                                           : random_states({width, height}, rule_, random_(), 0.5);
    const std::vector<std::uint8_t> cells = matrix_of(patch);
    const std::uint64_t way = between(0, 5);
    auto operation = static_cast<Operation>(between(one_in(4) ? 0 : 1, 3));
    if (operation == Operation::bit_xor && rule_.states() > 2) operation = Operation::bit_and;
    std::vector<std::uint8_t> bytes(cells.size());
    const CellView bits = CellView::bits(bytes.data(), width, height,
                                         one_in(2) ? CellType::bit_big : CellType::bit_little);
    patch.read({}, bits);
    for (Universe* const universe : {&expected, &actual}) {
      if (way == 0) {
        universe->set(cell, (universe->get(cell) + 1) % rule_.states());
      } else if (way == 1) {
        universe->place(cell, patch);
      } else if (way == 2) {
        universe->combine(operation, patch, cell);
      } else if (way == 3) {
        universe->write(cell, bits);
      } else {
        universe->write(cell, ConstCellView(cells.data(), width, height));
      }
    }
  }

  bool on_gpu_;
  Rule rule_;  // Life stands for any table.
  Box area_;
  std::uint64_t cells_ = 0;
};

TEST(Soak, EveryCaseAgreesWithTheReference) {
  const char* const chosen = std::getenv("TILELIFE_SOAK");  // NOLINT(concurrency-mt-unsafe)
  const std::string range = chosen != nullptr ? chosen : "1..900";
  const char* const engine = std::getenv("TILELIFE_SOAK_ENGINE");  // NOLINT(concurrency-mt-unsafe)
  const bool on_gpu = engine != nullptr;
  if (on_gpu) {
    ASSERT_EQ(parse_engine(engine), Engine::gpu);
  }
  const std::uint64_t last = std::stoull(range.substr(range.rfind('.') + 1));
  for (std::uint64_t number = std::stoull(range); number <= last && !HasFailure(); ++number) {
    SCOPED_TRACE(fmt::format("TILELIFE_SOAK={}", number));
    if (on_gpu || number % 2 == 0) {
      SoakedUniverse(number, on_gpu).run();
    } else {
      number % 4 == 1 ? soak_an_array(number) : soak_a_batch(number);
    }
  }
}

}  // namespace
}  // namespace tilelife::test
