// Each public operation on cells, for each type and layout of array, on sizes that are drawn from
// the seed. The counter `copies` is its time over that of copying the bytes that it must touch.

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "base/stopwatch.hpp"
#include "suite.hpp"

namespace tilelife::suite {
namespace {

double seconds_to_copy(std::size_t bytes) {
  const std::vector<char> from(bytes, 1);
  std::vector<char> to(bytes);
  const std::size_t repeats = 1 + (std::size_t{1} << 22) / bytes;
  double least = 1;
  for (int round = 0; round < 5; ++round) {
    least = std::min(least, detail::seconds_for([&] {
                       for (std::size_t i = 0; i < repeats; ++i) {
                         std::memcpy(to.data(), from.data(), bytes);
                         benchmark::ClobberMemory();
                       }
                     }));
  }
  return least / static_cast<double>(repeats);
}

struct Layout {
  std::string name;
  CellType type;
  std::size_t bits;
  std::size_t spacing = 1;  ///< In elements.
  bool by_columns = false;
};

/// All that the operations work on.
class Scene {
 public:
  Scene(Size size, const Layout& layout)
      : size_(size),
        layout_(layout),
        life(soup(0), options),
        twin(soup(1), options),
        array(view_of(first_)),
        other(view_of(second_)) {
    life.read({}, array);
  }

  [[nodiscard]] Pattern soup(std::uint64_t seed) const {
    return Pattern::soup(size_.width, size_.height, 0.37, seed)
        .set_topology({Boundary::torus, size_.width, size_.height});
  }

  /// The array, cut into boards of 20 rows.
  [[nodiscard]] BatchView stack() const {
    return {{array.data(), array.type(), size_.width, 20, array.x_stride(), array.y_stride()},
            size_.height / 20,
            20 * array.y_stride()};
  }

  Batch& batch() {
    if (!batch_)
      batch_.emplace(stack().count, Size{size_.width, 20}, Rule(), Boundary::torus, options);
    return *batch_;
  }

 private:
  CellView view_of(std::vector<std::uint64_t>& words) const {
    words.resize((size_.width * layout_.bits * layout_.spacing / 64 + 1) * size_.height);
    if (layout_.bits == 1)
      return CellView::bits(words.data(), size_.width, size_.height, layout_.type);
    const auto near = static_cast<std::ptrdiff_t>(layout_.bits / 8 * layout_.spacing);
    const auto far =
        near * static_cast<std::ptrdiff_t>(layout_.by_columns ? size_.height : size_.width);
    return {words.data(),
            layout_.type,
            size_.width,
            size_.height,
            layout_.by_columns ? far : near,
            layout_.by_columns ? near : far};
  }

  Size size_;
  Layout layout_;
  std::vector<std::uint64_t> first_;
  std::vector<std::uint64_t> second_;
  std::optional<Batch> batch_;

 public:
  Options options = Options().set_threads(1).set_engine(Engine::packed);
  Universe life;
  Universe twin;
  Pattern snapshot = twin.snapshot();
  Stepper stepper{{}, Boundary::torus, Options().set_threads(1)};
  CellView array;
  CellView other;
};

struct Work {
  const char* name;
  void (*run)(Scene& scene);
  std::size_t least_bits = 1;  ///< In an element.
};

template <class T>
void keep(const T& result) {
  benchmark::DoNotOptimize(result);
}

const std::vector<Work> kOnBoards{
    {"step", [](Scene& s) { s.life.step(); }},
    {"population", [](Scene& s) { keep(s.life.population()); }},
    {"bounds", [](Scene& s) { keep(s.life.bounds()); }},
    {"digest", [](Scene& s) { keep(s.life.digest()); }},
    {"distance", [](Scene& s) { keep(s.life.distance(s.twin)); }},
    {"distance_to_snapshot", [](Scene& s) { keep(s.life.distance(s.snapshot)); }},
    {"combine", [](Scene& s) { s.life.combine(Operation::bit_xor, s.snapshot); }},
    {"copy_and_step", [](Scene& s) { s.life.copy().step(); }},
    {"pattern_population", [](Scene& s) { keep(s.snapshot.population()); }},
    {"batch_step", [](Scene& s) { s.batch().step(); }},
    {"batch_populations", [](Scene& s) { keep(s.batch().populations()); }},
    {"batch_copy", [](Scene& s) { keep(s.batch().copy()); }}};

const std::vector<Work> kOnArrays{
    {"read", [](Scene& s) { s.life.read({}, s.array); }},
    {"write", [](Scene& s) { s.life.write({}, s.array); }},
    {"pattern_read", [](Scene& s) { s.snapshot.read({}, s.array); }},
    {"distance", [](Scene& s) { keep(s.life.distance(Pattern(s.array))); }},
    {"new_mask",
     [](Scene& s) { s.life.set_perturbation(Perturbation().set_keep_dead(Pattern(s.array))); }},
    {"stepper", [](Scene& s) { s.stepper.step(s.array, s.other); }},
    {"stepper_in_place", [](Scene& s) { s.stepper.step_in_place(s.array); }},
    {"stepper_two", [](Scene& s) { s.stepper.step(s.array, s.other, 2); }},
    {"step_in_place", [](Scene& s) { step_in_place(s.array); }},
    {"batch_read", [](Scene& s) { s.batch().read(0, s.stack()); }},
    {"batch_write", [](Scene& s) { s.batch().write(0, s.stack()); }},
    {"batch_distance", [](Scene& s) { keep(s.batch().distance(s.stack())); }},
    {"count_neighbours", [](Scene& s) { s.life.count_neighbours({}, s.array); }, 8},
    {"count_blocks",
     [](Scene& s) {
       s.life.count_blocks({}, 4,
                           {s.array.data(), s.array.type(), s.array.width() / 4,
                            s.array.height() / 4, s.array.x_stride(), s.array.y_stride()});
     },
     8},
    {"accumulate", [](Scene& s) { s.life.accumulate(1, s.other); }, 32}};

void add_operation(const Work& work, Size size, const Layout& layout) {
  const std::string name =
      fmt::format("operation/{}/{}/{}x{}", work.name, layout.name, size.width, size.height);
  add(name, [=](benchmark::State& state) {
    Scene scene(size, layout);
    work.run(scene);
    const double seconds = detail::seconds_for([&] {
      while (state.KeepRunning()) work.run(scene);
    });
    state.counters["copies"] =
        seconds / static_cast<double>(state.iterations()) /
        seconds_to_copy(size.width * size.height * layout.bits * layout.spacing / 8);
    note_gap("The operations that are furthest from a copy", name, state.counters["copies"]);
  });
}

}  // namespace

void add_operation_benchmarks() {
  std::vector<Layout> layouts{{"bits", CellType::bit_little, 1},
                              {"big_bits", CellType::bit_big, 1}};
  for (const Layout& type : {Layout{"int8", CellType::int8, 8},
                             {"int16", CellType::int16, 16},
                             {"int32", CellType::int32, 32},
                             {"int64", CellType::int64, 64},
                             {"float", CellType::float32, 32},
                             {"double", CellType::float64, 64}}) {
    layouts.push_back(type);
    layouts.push_back({type.name + "_by_columns", type.type, type.bits, 1, true});
    layouts.push_back({type.name + "_spaced", type.type, type.bits, 2});
  }
  for (const Size size : {draw_sizes(1, 60, 200)[0], draw_sizes(1, 700, 1500)[0]}) {
    for (const Work& work : kOnBoards)
      add_operation(work, size, {"board", CellType::bit_little, 1});
    for (const Layout& layout : layouts) {
      for (const Work& work : kOnArrays) {
        // Boards that are written must not interleave by columns.
        const bool is_stack = layout.by_columns && std::string_view(work.name).starts_with("batch");
        if (layout.bits >= work.least_bits && !is_stack) add_operation(work, size, layout);
      }
    }
  }
}

}  // namespace tilelife::suite
