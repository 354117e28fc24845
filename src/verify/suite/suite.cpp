#include "verify/suite/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <random>
#include <tuple>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "verify/suite/rule_cases.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Where words, vectors, GPU blocks and bands of rows end.
constexpr std::array<std::int64_t, 7> kSeams{8, 16, 32, 64, 128, 256, 512};

constexpr double kLivelyDensity = 0.4;

constexpr std::int64_t kSmallestLargeBoard = 1 << 17;

/// About a second of the reference.
constexpr std::int64_t kMostWork = 40'000'000;

/// A glider heading down and right crosses a line just ahead of it within this many generations.
constexpr std::uint64_t kCrossingTime = 20;

/// Adds as much as fits of the rows, in which `O` is alive, with their top left at `corner`.
void add_object(Grid& grid, Point corner, std::initializer_list<std::string_view> rows) {
  std::int64_t y = corner.y;
  for (const std::string_view row : rows) {
    for (std::int64_t i = 0; i < std::ssize(row); ++i) {
      const std::int64_t x = corner.x + i;
      const bool fits = x >= 0 && x < grid.size.width && y >= 0 && y < grid.size.height;
      if (fits && row[static_cast<std::size_t>(i)] == 'O') grid.at(x, y) = 1;
    }
    ++y;
  }
}

/// It heads down and right from the 3x3 cells at `corner`.
void add_glider(Grid& grid, Point corner) { add_object(grid, corner, {".O.", "..O", "OOO"}); }

/// Oscillators of Life with the periods 2, 14 and 15. A count of generations that has been cut off
/// or has overflowed shows on them, unless it is out by a multiple of 210.
Grid oscillators(Shape size) {
  Grid grid(size);
  add_object(grid, {5, 5}, {"OOOOOOOOOO"});
  add_object(grid, {2, 13}, {".O.....O.", "O.O...O.O", "O..O.O..O", "..O...O..", "..OO.OO.."});
  add_object(grid, {15, 15}, {"OOO"});
  return grid;
}

Grid mirrored(const Grid& grid, bool across, bool down) {
  const Shape size = grid.size;
  return make_grid(size, [&](std::int64_t x, std::int64_t y) {
    return grid.at(across ? size.width - 1 - x : x, down ? size.height - 1 - y : y);
  });
}

/// Four tiles meet at the top left of `corner`. One cell is born, and a generation later so is its
/// diagonal neighbour, in a tile that has been still. No other tile changes meanwhile.
///
///     O O | . . .
///     O 1 | . . .
///     ----+------
///     . . | 2 O .
///     . . | O . O
///     . . | . O .
Grid waking(Shape size, Point corner, bool leftwards, bool upwards) {
  Grid grid(size);
  const Point seen{leftwards ? size.width - corner.x : corner.x,
                   upwards ? size.height - corner.y : corner.y};
  add_object(grid, {seen.x - 2, seen.y - 2}, {"OO...", "O....", "...O.", "..O.O", "...O."});
  return mirrored(grid, leftwards, upwards);
}

Point middle_of(Shape size) { return {size.width / 2, size.height / 2}; }

/// The furthest corner of tiles whose sides are powers of two.
Point last_binary_corner(Shape size) {
  const auto last = [](std::int64_t side) {
    return static_cast<std::int64_t>(
        std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(side - 3, 1))));
  };
  return {last(size.width), last(size.height)};
}

/// A glider before each seam between columns or rows, heading away from the origin or towards it.
Grid gliders_at_seams(Shape size, bool between_columns, bool homewards) {
  Grid grid(size);
  for (const std::int64_t seam : kSeams) {
    const std::int64_t side = between_columns ? size.width : size.height;
    const std::int64_t start = (homewards ? side - seam : seam) - 4;
    add_glider(grid, between_columns ? Point{start, 1} : Point{1, start});
  }
  return mirrored(grid, homewards, homewards);
}

class Suite {
 public:
  Suite(const Settings& settings, const World& world, Breadth breadth)
      : settings_(settings),
        world_(world),
        sizes_(settings.sizes_in(world)),
        most_updates_((breadth == Breadth::brief ? 200'000 : 4'000'000) / world.cost()),
        random_(settings.seed) {
    // An ordinary board opens: on a tiny one, most faults look alike.
    add_soup({12, 9});
    add_odd_sizes();
    add_sizes_around_seams(1);
    world.rule.is_table() ? add_neighbourhoods() : add_rule_cases();
    add_edges_and_corners();
    add_gliders();
    add_densities();
    add_runs();
    if (breadth != Breadth::wide && world.rule.is_table()) add_wakings();
    if (breadth == Breadth::thorough) add_many_more();
    if (breadth != Breadth::wide) add_large_boards();
    if (breadth == Breadth::wide && !sizes_.square) add_strip_widths();
    add_longest_run();
    std::ranges::stable_sort(cases_.begin() + 1, cases_.end(), {}, &Case::updates);
  }

  [[nodiscard]] std::vector<Case> cases() && { return std::move(cases_); }

 private:
  using Draw = std::function<Grid(Shape)>;

  [[nodiscard]] Draw with_all_states(Draw draw) {
    if (world_.rule.states() == 2) return draw;
    return [draw = std::move(draw), rule = world_.rule, seed = random_()](Shape size) {
      return in_random_states(draw(size), rule, seed);
    };
  }

  /// `draw` tells only which cells are alive.
  void add(std::string name, Shape wanted, std::uint64_t generations, Draw draw) {
    add_states(std::move(name), wanted, generations, with_all_states(std::move(draw)));
  }

  void add_states(std::string name, Shape wanted, std::uint64_t generations, Draw draw) {
    const Shape size = sizes_.fit(wanted);
    require_room(size);
    // Size limits can turn small boards into large ones, and many boards into the same.
    const auto affordable = static_cast<std::uint64_t>(most_updates_ / size.area());
    generations = std::min(generations, std::max<std::uint64_t>(affordable, 3));
    if (settings_.generations != 0) generations = std::min(generations, settings_.generations);
    const std::int64_t alike = copies_[{name, size, generations}]++;
    if (alike * size.area() > most_updates_ / 16) return;
    // The reference looks at every neighbour, of which a cell may have a million.
    const bool is_too_slow =
        world_.rule.radius() > 1 && Int128{size.area()} * generations > kMostWork / world_.cost();
    if (is_too_slow && !cases_.empty()) return;
    cases_.push_back({std::move(name), world_, size, generations, std::move(draw)});
  }

  void add_soup(Shape wanted, std::uint64_t generations = 1, double density = kLivelyDensity) {
    add(fmt::format("a soup of density {}", density), wanted, generations,
        [density, seed = random_()](Shape size) { return soup(size, density, seed); });
  }

  void add_full(Shape wanted) {
    add("a full board", wanted, 1, [](Shape size) { return Grid(size, 1); });
  }

  void add_odd_sizes() {
    for (const Shape size : {Shape{1, 1}, {5, 4}, {65, 9}}) {
      add("an empty board", size, 1, [](Shape fitted) { return Grid(fitted); });
      add_full(size);
    }
    for (const Shape size : {Shape{1, 2}, {2, 1}, {1, 3}, {3, 1}, {2, 2}, {3, 3}, {64, 8}}) {
      add_full(size);
    }
    for (const Shape size : {Shape{1, 67}, {67, 1}, {2, 29}, {29, 2}}) add_soup(size, 1, 0.6);
    for (const Shape size : {Shape{5, 7}, {13, 11}, {31, 37}, {101, 3}, {3, 101}, {16, 16}}) {
      add_soup(size);
    }
    for (const Shape size : sizes_.listed) {
      for (const std::uint64_t generations : {1, 2, 3}) add_soup(size, generations);
    }
  }

  /// The other side is long enough that a bug in one line of cells is all but sure to show.
  void add_sizes_around_seams(std::uint64_t generations) {
    for (const std::int64_t seam : kSeams) {
      for (const std::int64_t side : {seam - 1, seam, seam + 1}) {
        add_soup({side, 30}, generations);
        add_soup({30, side}, generations);
      }
    }
    for (const std::int64_t height : {12, 24, 100}) add_soup({30, height}, generations);
  }

  /// Each is a 3x3 block, and small boards take them in turns.
  void add_neighbourhoods() {
    constexpr std::int64_t kCount = 512;
    const Shape fitted = sizes_.fit({96, 48});
    require_room(fitted);
    const std::int64_t across = fitted.width / 3;
    const std::int64_t per_board = across * (fitted.height / 3);
    for (std::int64_t first = 0; per_board != 0 && first < kCount; first += per_board) {
      add(fmt::format("the neighbourhoods {} to {}", first,
                      std::min(first + per_board, kCount) - 1),
          fitted, 1, [=](Shape size) {
            return make_grid(size, [=](std::int64_t x, std::int64_t y) {
              return (first + y / 3 * across + x / 3) >> (y % 3 * 3 + x % 3) & 1;
            });
          });
    }
  }

  /// The same for a rule that is not a table.
  void add_rule_cases() {
    const auto cases = std::make_shared<const RuleCases>(world_.rule);
    const Shape fitted = sizes_.fit({192, 96});
    require_room(fitted);
    const std::int64_t per_board = cases->fitting_on(fitted);
    for (std::int64_t first = 0; per_board != 0 && first < cases->count(); first += per_board) {
      add_states(fmt::format("the rule's cases from number {} on", first), fitted, 1,
                 [=](Shape size) { return cases->draw_board(size, first); });
    }
  }

  void add_edges_and_corners() {
    // A corner sees 2x2 cells, so these are all that it can see within dead edges.
    for (unsigned bits = 1; bits < 16; ++bits) {
      add(fmt::format("corner pattern {}", bits), {7, 6}, 1, [bits](Shape size) {
        return make_grid(size, [&](std::int64_t x, std::int64_t y) {
          const std::int64_t in_x = std::min(x, size.width - 1 - x);
          const std::int64_t in_y = std::min(y, size.height - 1 - y);
          return in_x < 2 && in_y < 2 && (bits >> (2 * in_y + in_x) & 1U) != 0;
        });
      });
    }
    constexpr std::array<std::string_view, 4> kEdges{"left", "top", "right", "bottom"};
    for (std::size_t edge = 0; edge < kEdges.size(); ++edge) {
      add(fmt::format("a live {} edge", kEdges[edge]), {9, 7}, 1, [edge](Shape size) {
        return make_grid(size, [&](std::int64_t x, std::int64_t y) {
          return std::array{x == 0, y == 0, x == size.width - 1, y == size.height - 1}[edge];
        });
      });
    }
  }

  void add_gliders() {
    for (const bool back : {false, true}) {
      const std::string_view way = back ? "backwards" : "forwards";
      add(fmt::format("gliders crossing columns {}", way), {520, 10}, kCrossingTime,
          [back](Shape size) { return gliders_at_seams(size, true, back); });
      add(fmt::format("gliders crossing rows {}", way), {10, 264}, kCrossingTime,
          [back](Shape size) { return gliders_at_seams(size, false, back); });
      for (const bool up : {false, true}) {
        add(fmt::format("a glider leaving at the {} {}", up ? "top" : "bottom",
                        back ? "left" : "right"),
            {9, 8}, kCrossingTime, [back, up](Shape size) {
              Grid grid(size);
              add_glider(grid, {size.width - 4, size.height - 4});
              return mirrored(grid, back, up);
            });
      }
    }
  }

  void add_densities() {
    for (const double density : {0.05, 0.2, 0.5, 0.7, 0.95}) add_soup({40, 30}, 1, density);
  }

  void add_runs() {
    for (const std::uint64_t generations : {2, 3, 4, 5, 8, 9, 16, 17}) {
      add_soup({19, 14}, generations);
    }
    add_soup({70, 40}, 3);
    add_soup({131, 67}, 2);
    add_soup({32, 24}, 100);
    add_soup({24, 20}, 257);
  }

  /// For kernels that skip unchanged tiles. Most other likely sides divide 96, 100 or 120.
  void add_wakings() {
    const auto add_four = [&](Shape wanted, std::string_view place, Point (*corner_of)(Shape)) {
      for (const bool left : {false, true}) {
        for (const bool up : {false, true}) {
          add(fmt::format("a birth {} that wakes the tile to its {} {}", place,
                          up ? "top" : "bottom", left ? "left" : "right"),
              wanted, 2, [=](Shape size) { return waking(size, corner_of(size), left, up); });
        }
      }
    };
    add_four({520, 264}, "at a seam", last_binary_corner);
    for (const std::int64_t side : {192, 200, 240})
      add_four({side, side}, "in the middle", middle_of);
  }

  /// The caller's count is run in full, however far it lies beyond the other runs.
  void add_longest_run() {
    const std::uint64_t longest = std::ranges::max(cases_, {}, &Case::generations).generations;
    if (settings_.generations <= longest || world_.rule != settings_.rule.value_or(Rule())) return;
    const bool is_life = world_.rule == Rule();
    cases_.push_back({is_life ? "three oscillators" : "a soup", world_, sizes_.fit({20, 21}),
                      settings_.generations,
                      with_all_states([is_life, seed = random_()](Shape size) {
                        return is_life ? oscillators(size) : soup(size, kLivelyDensity, seed);
                      })});
  }

  void add_many_more() {
    for (const std::uint64_t generations : {2, 5}) add_sizes_around_seams(generations);
    const auto up_to = [&](std::uint64_t most) { return 1 + random_() % most; };
    for (std::int64_t side = 1; side <= 72; ++side) {
      add_soup({side, static_cast<std::int64_t>(up_to(40))}, up_to(3));
      add_soup({static_cast<std::int64_t>(up_to(40)), side}, up_to(3));
    }
    add_soup({523, 269}, 3);
    add_soup({130, 70}, 65);
    add_soup({48, 40}, 1000);
  }

  /// Kernels often go parallel only above some size, such as 2^18, 2^20 or 2^22 cells. The second
  /// generation shows a stale halo, and the strips have a side that overflows 16 bits.
  void add_large_boards() {
    add_large({613, 449}, 3);
    add_large({1024, 1024}, 2);
    if (!sizes_.square) {
      add_large({66'001, 17}, 1);
      add_large({17, 66'001}, 1);
    }
    add_large({2309, 2207}, 2);
  }

  void add_large(Shape wanted, std::uint64_t generations) {
    // If the limits hold one side back, the other makes up for it.
    const std::int64_t cells = wanted.area();
    Shape size = sizes_.fit(wanted);
    if (!sizes_.square) {
      size = sizes_.fit({ceil_div(cells, size.height), size.height});
      size = sizes_.fit({size.width, ceil_div(cells, size.width)});
    }
    const Int128 area = Int128{size.width} * size.height;
    const auto has_size = [&](const Case& entry) { return entry.size == size; };
    if (area < kSmallestLargeBoard || area / 2 > cells || std::ranges::any_of(cases_, has_size)) {
      return;
    }
    add_soup(size, generations);
    cases_.back().is_large |= cases_.back().size == size;
  }

  void add_strip_widths() {
    for (const std::int64_t seam : {512, 1024, 2048, 4096}) {
      for (const std::int64_t width : {seam - 1, seam, seam + 1}) add_soup({width, 11}, 7);
    }
    add_soup({8300, 19}, 6);
    add_soup({700, 45}, 40);
  }

  const Settings& settings_;
  World world_;
  SizeLimits sizes_;
  std::int64_t most_updates_;  // In one run.
  std::mt19937_64 random_;     // The standard fixes its output, unlike that of the distributions.
  std::map<std::tuple<std::string, Shape, std::uint64_t>, std::int64_t> copies_;
  std::vector<Case> cases_;
};

Case own_case(const Settings& settings, std::size_t index) {
  const Pattern& board = settings.boards[index];
  const Topology topology = board.topology();
  const Shape size = checked_size(topology.width(), topology.height());
  require_room(size);
  if (settings.sizes.fit(size) != size) {
    fail(ErrorKind::bad_input, "the {}x{} board is outside the size limits given", size.width,
         size.height);
  }
  const World world = settings.world({board.rule(), topology});
  return {settings.boards.size() == 1 ? "your board" : fmt::format("your board {}", index + 1),
          world, size, std::max<std::uint64_t>(settings.generations, 1),
          [cells = in_random_states(board, world.rule, settings.seed)](Shape whole) {
            return Grid(cells, whole);
          }};
}

}  // namespace

std::vector<Case> make_cases(const Settings& settings, const World& world, Breadth breadth) {
  if (settings.boards.empty()) return Suite(settings, world, breadth).cases();
  std::vector<Case> cases;
  for (std::size_t i = 0; i < settings.boards.size(); ++i) cases.push_back(own_case(settings, i));
  return cases;
}

}  // namespace tilelife::detail::verifier
