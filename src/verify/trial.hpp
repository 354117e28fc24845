#pragma once

// The verifier's vocabulary: a Trial is put to a Subject, which gives an Answer.

#include <atomic>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/function_ref.hpp"
#include "tilelife/verify.hpp"

namespace tilelife::detail::verifier {

/// A Size in the form that loops want.
struct Shape {
  std::int64_t width = 0;
  std::int64_t height = 0;

  /// Only for sizes that require_room() has passed.
  [[nodiscard]] std::int64_t area() const noexcept { return width * height; }

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's own.
  friend auto operator<=>(const Shape&, const Shape&) = default;
};

/// Errors: those of Topology.
Shape checked_size(std::uint64_t width, std::uint64_t height);

/// Errors: limit if the copies that verifying makes of such a board would pass the memory cap.
void require_room(Shape size);

/// A cell of an answer that the kernel did not write, unless the rule has that state too.
inline constexpr std::uint8_t kUnwritten = 0xFF;

inline bool is_unwritten(std::uint8_t cell, const Rule& rule) noexcept {
  return cell == kUnwritten && cell >= rule.states();
}

/// A board of one byte a cell, in reading order.
struct Grid {
  Grid() = default;
  explicit Grid(Shape extents, std::uint8_t state = 0)
      : size(extents), cells(static_cast<std::size_t>(extents.area()), state) {}

  /// The rectangle of `pattern` whose top-left cell is `origin`.
  Grid(const Pattern& pattern, Shape extents, Point origin = {});

  [[nodiscard]] std::uint8_t& at(std::int64_t x, std::int64_t y) {
    return cells[static_cast<std::size_t>(y * size.width + x)];
  }
  [[nodiscard]] std::uint8_t at(std::int64_t x, std::int64_t y) const {
    return cells[static_cast<std::size_t>(y * size.width + x)];
  }

  [[nodiscard]] Point position_of(std::int64_t index) const noexcept {
    return {index % size.width, index / size.width};
  }

  [[nodiscard]] CellView view();
  [[nodiscard]] ConstCellView view() const;

  friend bool operator==(const Grid&, const Grid&) = default;

  Shape size;
  std::vector<std::uint8_t> cells;
};

/// A board whose cell (x, y) is `state(x, y)`.
template <class State>
Grid make_grid(Shape size, const State& state) {
  Grid grid(size);
  for (std::int64_t y = 0; y < size.height; ++y) {
    for (std::int64_t x = 0; x < size.width; ++x) {
      grid.at(x, y) = static_cast<std::uint8_t>(state(x, y));
    }
  }
  return grid;
}

Grid soup(Shape size, double density, std::uint64_t seed);

/// Gives each live cell one of the rule's states from 1 on.
Grid in_random_states(Grid grid, const Rule& rule, std::uint64_t seed);

/// The same for a pattern that is a soup, which then has this rule. Others keep their states.
Pattern in_random_states(const Pattern& pattern, const Rule& rule, std::uint64_t seed);

/// The rule's fields, with values so small that no cell's probabilities add up to more than 1.
Perturbation random_fields(const Rule& rule, Size board);

/// A board with this boundary, for where its size does not matter.
inline Topology edges_like(Boundary boundary) { return {boundary, 1, 1}; }

struct World {
  Rule rule;
  Topology edges = edges_like(Boundary::dead);  ///< A board of any size that is joined alike.

  [[nodiscard]] Topology board(Shape size) const;
  [[nodiscard]] unsigned neighbourhood(const Grid& grid, Point cell) const;

  /// The reference's time for a cell, as a multiple of that under a table.
  [[nodiscard]] std::int64_t cost() const noexcept;
};

struct Trial {
  World world;
  Grid board;
  std::uint64_t generations = 1;

  /// With any fields that the rule needs.
  [[nodiscard]] Pattern pattern() const;
};

/// The state of a cell of the board.
using StateAt = FunctionRef<unsigned(Point cell)>;

/// How many of the cell's neighbours are in each state, under a rule that is not a table.
std::vector<unsigned> count_around(Point cell, const Rule& rule, const Topology& topology,
                                   StateAt state_at);

/// Unwinds to the public function once the caller has asked to stop.
struct Stopped {};

inline void throw_if_stopped(const std::atomic<bool>* stop) {
  if (stop != nullptr && *stop) throw Stopped{};
}

// Hashlife has no boards. But for a while, the middle of a torus that is repeated over part of the
// plane evolves as the torus does.

inline constexpr std::uint64_t kMostUnrolledGenerations = 256;

bool can_unroll(const Trial& trial) noexcept;

/// Where one of tilelife's engines takes the trial. Hashlife needs one that can be unrolled.
Grid advance(const Trial& trial, const Options& options, const std::atomic<bool>* stop);

Options reference_options();

/// What a kernel is to run on. 0 threads leave its count alone, and 0 ranks say that it takes none.
struct Team {
  unsigned threads = 0;
  unsigned ranks = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's own.
  friend auto operator<=>(const Team&, const Team&) = default;
};

struct Answer {
  Fault fault = Fault::none;  ///< Whatever can be told without knowing the right cells.
  std::string detail;         ///< The fault, to follow "the kernel".
  std::string evidence;       ///< Indented lines under a heading, safe to print.
  Grid cells;                 ///< Empty after any fault but Fault::wrong_size.
};

/// A kernel under test.
struct Subject {
  std::function<Answer(const Trial&)> run;
  std::uint64_t fixed_generations = 0;  ///< What each run advances, if it cannot be told.
  bool costly = false;                  ///< Every run starts a process.
};

}  // namespace tilelife::detail::verifier
