// The cases of the soak that step callers' arrays and batches.

#include <gtest/gtest.h>

#include "soak.hpp"

namespace tilelife::test {
namespace {

/// A board with dead edges or a torus, under a rule of any family.
class SoakedBoard : public SoakChoices {
 protected:
  SoakedBoard(std::uint64_t number, Size largest) : SoakChoices(number) {
    size_ = {any_side(largest.width), any_side(largest.height)};
    boundary_ = one_in(2) ? Boundary::dead : Boundary::torus;
    rule_ = one_in(2) ? any_table() : any_diagram(area() > 600 ? 2 : 7, false);
  }

  [[nodiscard]] std::size_t area() const { return size_.width * size_.height; }

  Pattern any_cells() {
    return random_states(size_, rule_, random_(), one_in(2) ? 1 : 0.3)
        .set_topology({boundary_, size_.width, size_.height});
  }

  Perturbation any_model() {
    return one_in(2) ? any_perturbation_for(rule_, size_) : random_fields(size_, rule_, random_());
  }

  static Universe reference_of(const Pattern& start) {
    return Universe(start, Options().set_engine(Engine::reference).set_threads(1));
  }

  Size size_;
  Boundary boundary_;
  Rule rule_;
};

class SoakedArray : SoakedBoard {
 public:
  explicit SoakedArray(std::uint64_t number) : SoakedBoard(number, {140, 30}) {}

  void run() {
    const Pattern start = any_cells().set_generation(between(0, 3)).set_perturbation(any_model());
    const bool is_block = one_in(3);
    const Options options = any_options_for(
        one_of<Engine>({Engine::automatic, is_block ? Engine::automatic : Engine::bytes}));
    SCOPED_TRACE(describe(start, 0, options));
    Universe expected = reference_of(start);
    Stepper stepper(rule_, is_block ? Boundary::dead : boundary_, options);
    stepper.set_generation(start.generation());
    stepper.set_perturbation(start.perturbation());
    for (std::uint64_t calls = between(1, 3); calls != 0 && !testing::Test::HasFailure(); --calls) {
      is_block ? step_block(stepper, expected) : step_board(stepper, expected);
      if (calls == 1 || !one_in(3)) continue;
      const Perturbation next = any_model();
      expected.set_perturbation(next);
      stepper.set_perturbation(next);
    }
  }

 private:
  /// It may have gaps, and run backwards or down the columns.
  CellView any_array(Size size) {
    const auto [type, bytes] = one_of<std::pair<CellType, std::ptrdiff_t>>(
        {{CellType::int8, 1},
         {CellType::int8, 1},
         {CellType::int16, 2},
         {CellType::int32, 4},
         {CellType::int64, 8},
         {CellType::float32, 4},
         {CellType::float64, 8},
         {one_in(2) ? CellType::bit_little : CellType::bit_big, rule_.states() == 2 ? 0 : 1}});
    const bool by_columns = bytes != 0 && one_in(3);
    const auto along = static_cast<std::ptrdiff_t>(by_columns ? size.height : size.width);
    const auto across = static_cast<std::ptrdiff_t>(by_columns ? size.width : size.height);
    const std::ptrdiff_t step = bytes == 0 ? 1 : one_in(5) ? 2 * bytes : bytes;
    std::ptrdiff_t line = along * step + static_cast<std::ptrdiff_t>(between(0, 3));
    std::uint8_t* first = memory_.emplace_back(line * across).data();
    if (one_in(5)) first += line * (across - 1), line = -line;
    return {first,       bytes == 1 ? CellType::int8 : type, size.width,
            size.height, by_columns ? line : step,           by_columns ? step : line};
  }

  void step_board(Stepper& stepper, Universe& expected) {
    const CellView in = any_array(size_);
    const CellView out = one_in(2) ? in : any_array(size_);
    expected.read({}, in);
    const std::uint64_t generations = one_in(2) ? 1 : between(0, 6);
    stepper.step(in, out, generations);
    expected.step(generations);
    ASSERT_TRUE(same_cells(expected.snapshot(), Pattern(out, rule_))) << generations;
  }

  /// The ghosts are cut from the board, so a side is a wall or has room for them.
  void step_block(Stepper& stepper, Universe& expected) {
    const std::uint64_t generations = between(1, 3);
    const std::uint64_t depth = generations * rule_.radius() + between(0, 1);
    if (std::min(size_.width, size_.height) <= 2 * depth) return;
    Ghosts ghosts(depth);
    const auto any_range = [&](std::uint64_t side, Side first, Side last) {
      ghosts.set_wall(first, boundary_ == Boundary::dead && one_in(2));
      ghosts.set_wall(last, boundary_ == Boundary::dead && one_in(2));
      const std::uint64_t begin = ghosts.is_wall(first) ? 0 : between(depth, side - depth - 1);
      const std::uint64_t end = ghosts.is_wall(last) ? side : between(begin + 1, side - depth);
      return std::pair(static_cast<std::int64_t>(begin), end - begin);
    };
    const auto [x, width] = any_range(size_.width, Side::left, Side::right);
    const auto [y, height] = any_range(size_.height, Side::top, Side::bottom);
    const auto margin = static_cast<std::int64_t>(depth);
    const Size framed{width + 2 * depth, height + 2 * depth};
    const CellView in = any_array(framed);
    const CellView out = any_array(framed);
    expected.snapshot().read({x - margin, y - margin}, in);

    stepper.set_position({x, y}, size_);
    for (const Region region :
         one_in(2) ? std::vector{Region::all} : std::vector{Region::interior, Region::rim}) {
      stepper.step(in, out, generations, ghosts, region);
    }
    expected.step(generations);
    std::vector<std::uint8_t> right(width * height);
    std::vector<std::uint8_t> actual(right.size());
    expected.read({x, y}, CellView(right.data(), width, height));
    Pattern(out, rule_).read({margin, margin}, CellView(actual.data(), width, height));
    ASSERT_EQ(actual, right) << width << "x" << height << " at " << Point{x, y};
  }

  std::vector<std::vector<std::uint8_t>> memory_;
};

/// It follows one board, since the reference would take long over them all.
class SoakedBatch : SoakedBoard {
 public:
  explicit SoakedBatch(std::uint64_t number) : SoakedBoard(number, {40, 24}) {}

  void run() {
    const std::size_t count = between(1, rule_.is_table() || one_in(8) ? 140 : 9);
    const std::size_t followed = between(0, count - 1);
    std::vector<std::uint8_t> cells(count * area());
    for (std::uint8_t& cell : cells) cell = static_cast<std::uint8_t>(random_() % rule_.states());
    const BatchView all{CellView(cells.data(), size_.width, size_.height), count,
                        static_cast<std::ptrdiff_t>(area())};
    const CellView own(&cells[followed * area()], size_.width, size_.height);

    const Options options = any_options_for(Engine::automatic);
    Batch batch(count, size_, rule_, boundary_, options);
    batch.write(0, all);
    if (rule_.is_table() && one_in(3)) {
      std::vector<Rule> rules(count);
      for (Rule& rule : rules) rule = any_counting_rule();
      batch.set_rules(rules);
      rule_ = rules[followed];
    }
    const Pattern start = Pattern(own, rule_)
                              .set_topology({boundary_, size_.width, size_.height})
                              .set_perturbation(perturb(batch, followed));
    SCOPED_TRACE(describe(start, 0, options) + fmt::format(", board {} of {}", followed, count));
    Universe alone = reference_of(start);
    for (int call = 0; call < 2; ++call) {
      const std::uint64_t generations = between(0, rule_.is_table() ? 6 : 3);
      batch.step(generations);
      alone.step(generations);
      if (rule_.states() == 2) flip(batch, followed, alone);
      if (one_in(4)) batch = batch.copy();
    }

    batch.read(0, all);
    ASSERT_TRUE(same_cells(alone.snapshot(), Pattern(own, rule_)));
    ASSERT_EQ(batch.distance({all.first, 1, 0})[followed],
              alone.distance(Pattern(all.first, rule_)));
    ASSERT_EQ(batch.populations()[followed], alone.population());
    const std::vector<std::uint64_t> counts = batch.state_counts();
    const std::uint64_t* const row = &counts[followed * rule_.states()];
    ASSERT_EQ(std::vector<Count>(row, row + rule_.states()), alone.state_counts());
  }

 private:
  /// Returns what the followed board has.
  Perturbation perturb(Batch& batch, std::size_t followed) {
    Perturbation own = any_model();
    std::vector<Perturbation> each(batch.count(), own);
    for (std::size_t i = one_in(2) ? 0 : each.size(); i < each.size(); ++i) {
      if (i == followed) continue;
      each[i] = rule_.is_table() ? any_noise(random_) : random_fields(size_, rule_, random_());
    }
    batch.set_perturbations(each);
    return own.set_noise_seed(seed_of_board(own.noise_seed(), followed));
  }

  void flip(Batch& batch, std::size_t followed, Universe& alone) {
    const auto board = static_cast<std::int64_t>(followed);
    const Point cell{static_cast<std::int64_t>(between(0, size_.width - 1)),
                     static_cast<std::int64_t>(between(0, size_.height - 1))};
    batch.flip(&board, &cell.x, &cell.y, 1);
    alone.set(cell, 1 - alone.get(cell));
  }
};

}  // namespace

void soak_an_array(std::uint64_t number) { SoakedArray(number).run(); }
void soak_a_batch(std::uint64_t number) { SoakedBatch(number).run(); }

}  // namespace tilelife::test
