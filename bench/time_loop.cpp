// A simulation's time loop. Each board's rows are judged against its `long_run` and its two copies.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "suite.hpp"

namespace tilelife::suite {
namespace {

class TimeLoop {
 public:
  TimeLoop(std::size_t side, unsigned threads) : side_(side), threads_(threads) {}

  void add_all() const {
    const std::uint64_t long_run = std::max<std::uint64_t>(384, (1U << 29) / (side_ * side_));
    add_work("long_run", long_run, [=](Universe& life) { life.step(long_run); });
    add_work("step_and_get", 1, [](Universe& life) {
      life.step();
      benchmark::DoNotOptimize(life.get({5, 7}));
    });
    add_work("step", 1, [](Universe& life) { life.step(); });
    add_work("step_and_population", 1, [](Universe& life) {
      life.step();
      benchmark::DoNotOptimize(life.population());
    });
    add_recording("record_population", false);
    add_recording("record_births", true);
    add_copy("copy_bitmap", side_ * side_ / 8);
    add_pair("distance",
             [](Universe& a, const Universe& b) { benchmark::DoNotOptimize(a.distance(b)); });
    add_pair("xor", [](Universe& a, const Universe& b) { a.combine(Operation::bit_xor, b); });
    add_work("copy_universe", 1, [](Universe& life) { benchmark::DoNotOptimize(life.copy()); });
    add_arrays<std::uint8_t>("uint8");
    if (side_ > 4096) return;
    add_arrays<int>("int32");
    add(name_of("accumulate"), [*this](benchmark::State& state) {
      constexpr std::uint64_t kGenerations = 1000;
      Universe life = soup();
      std::vector<int> counts(2 * side_ * side_);
      time_cells(state, cells() * kGenerations, [&] {
        life.accumulate(kGenerations, CellView(counts.data(), side_, side_),
                        CellView(&counts[side_ * side_], side_, side_));
      });
    });
    add_array_work<std::uint8_t>(
        "neighbours", [](Universe& life, CellView array) { life.count_neighbours({}, array); });
    add_array_work<int>("blocks_of_4", [](Universe& life, CellView array) {
      life.count_blocks(
          {}, 4, CellView(static_cast<int*>(array.data()), array.width() / 4, array.height() / 4));
    });
  }

 private:
  [[nodiscard]] Universe soup(std::uint64_t seed = 0) const {
    return Universe(
        Pattern::soup(side_, side_, 0.37, seed).set_topology({Boundary::torus, side_, side_}),
        Options().set_engine(Engine::packed).set_threads(threads_));
  }

  [[nodiscard]] std::string name_of(const std::string& work) const {
    return fmt::format("time_loop/threads:{}/{}/{}", threads_, side_, work);
  }

  [[nodiscard]] double cells() const { return static_cast<double>(side_ * side_); }

  void add_work(const std::string& name, std::uint64_t generations,
                const std::function<void(Universe&)>& work) const {
    add(name_of(name), [=, *this](benchmark::State& state) {
      Universe life = soup();
      time_cells(state, cells() * static_cast<double>(generations), [&] { work(life); });
    });
  }

  void add_recording(const std::string& name, bool with_births) const {
    constexpr std::size_t kGenerations = 32;
    add_work(name, kGenerations, [=](Universe& life) {
      std::vector<std::uint64_t> population(kGenerations + 1);
      std::vector<std::uint64_t> births(kGenerations + 1);
      life.record(kGenerations, 1,
                  {population.size(), population.data(), with_births ? births.data() : nullptr});
    });
  }

  void add_pair(const std::string& name, void (*work)(Universe&, const Universe&)) const {
    add(name_of(name), [=, *this](benchmark::State& state) {
      Universe first = soup();
      const Universe second = soup(1);
      time_cells(state, cells(), [&] { work(first, second); });
    });
  }

  void add_copy(const std::string& name, std::size_t bytes) const {
    add(name_of(name), [=, *this](benchmark::State& state) {
      const std::vector<char> from(bytes, 1);
      std::vector<char> to(bytes);
      time_cells(state, cells(), [&] {
        std::memcpy(to.data(), from.data(), bytes);
        benchmark::ClobberMemory();
      });
    });
  }

  template <class T>
  void add_array_work(const std::string& name, void (*work)(Universe&, CellView)) const {
    add(name_of(name), [=, *this](benchmark::State& state) {
      Universe life = soup();
      std::vector<T> elements(side_ * side_);
      const CellView array(elements.data(), side_, side_);
      life.read({}, array);
      time_cells(state, cells(), [&] { work(life, array); });
    });
  }

  template <class T>
  void add_arrays(const std::string& type) const {
    add_copy("copy_" + type, side_ * side_ * sizeof(T));
    add_array_work<T>("read_" + type, [](Universe& life, CellView array) { life.read({}, array); });
    add_array_work<T>("write_" + type,
                      [](Universe& life, CellView array) { life.write({}, array); });
  }

  std::size_t side_;
  unsigned threads_;
};

}  // namespace

void add_time_loop_benchmarks() {
  for (const unsigned threads : {1, 2}) {
    for (const std::size_t side : {100, 300, 1000, 2000, 4096, 16384})
      TimeLoop(side, threads).add_all();
  }
}

}  // namespace tilelife::suite
