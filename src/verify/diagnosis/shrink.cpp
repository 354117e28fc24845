// Greedy shrinking: make a big simplification, keep it if the fault survives, else try half of it.
// The board is cropped before its cells are cleared. Cropping moves a kernel's seams, and only a
// board that is still busy fails wherever they land.

#include "verify/diagnosis/investigate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

namespace tilelife::detail::verifier {
namespace {

/// Which lines of an axis survive a crop.
enum class Keep { start, end, around_cell, both_ends };

/// The old line that becomes line `index` when `from` lines are cut down to `to`.
std::int64_t source_line(std::int64_t index, std::int64_t from, std::int64_t to, Keep keep,
                         std::int64_t cell) {
  const std::int64_t cut = from - to;
  switch (keep) {
    case Keep::start: return index;
    case Keep::end: return index + cut;
    case Keep::around_cell: return index + std::clamp<std::int64_t>(cell - to / 2, 0, cut);
    default: return index < to / 2 ? index : index + cut;
  }
}

template <class Integer>
Integer power_of_two_within(Integer value) {
  return static_cast<Integer>(std::bit_floor(static_cast<std::uint64_t>(value)));
}

class Shrinker {
 public:
  Shrinker(const Checker& checker, Failure failure)
      : checker_(checker),
        best_(std::move(failure)),
        sizes_(checker.settings().sizes_in(best_.trial.world)),
        runs_left_(checker.subject().costly ? 150 : 3000) {}

  Failure shrink() && {
    do {
      improved_ = false;
      if (checker_.subject().fixed_generations == 0) skip_generations();
      crop({0, 1});
      crop({1, 0});
      if (sizes_.square || !sizes_.listed.empty()) crop({1, 1});
      clear_distant_cells();
      clear_cells();
      if (improved_) best_ = checker_.earliest(std::move(best_));
    } while (improved_);
    if (runs_left_ > 0) {  // One more run, since cropping a large board can use up the updates.
      updates_left_ = 1;
      clear_distant_cells();
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] const Grid& board() const noexcept { return best_.trial.board; }
  [[nodiscard]] bool exhausted() const noexcept { return runs_left_ <= 0 || updates_left_ <= 0; }

  /// Makes this the best failure if it has the same fault.
  bool attempt(Grid board, std::uint64_t generations) {
    const std::string_view bytes(reinterpret_cast<const char*>(board.cells.data()),
                                 board.cells.size());
    if (exhausted() ||
        !tried_.emplace(board.size, generations, std::hash<std::string_view>()(bytes)).second) {
      return false;
    }
    --runs_left_;
    updates_left_ -= static_cast<double>(board.size.area() * best_.trial.world.cost()) *
                     static_cast<double>(generations);
    auto failure = checker_.check({best_.trial.world, std::move(board), generations});
    if (failure && failure->answer.fault == Fault::timeout) runs_left_ = 0;  // Too slow to repeat.
    if (!failure || failure->answer.fault != best_.answer.fault) return false;
    best_ = std::move(*failure);
    improved_ = true;
    return true;
  }

  bool attempt(Grid board) { return attempt(std::move(board), best_.trial.generations); }

  /// Lets the reference do the first generations.
  void skip_generations() {
    for (std::uint64_t skip = best_.trial.generations - 1; skip > 0 && !exhausted();) {
      Grid later = checker_.settings().expected({best_.trial.world, board(), skip});
      if (!attempt(std::move(later), best_.trial.generations - skip)) skip /= 2;
      skip = std::min(skip, best_.trial.generations - 1);
    }
  }

  /// Cuts the sides for which `axes` has a 1.
  void crop(Shape axes) {
    const std::int64_t longest =
        std::max(axes.width * board().size.width, axes.height * board().size.height);
    for (std::int64_t cut = power_of_two_within(longest); cut > 0 && !exhausted();) {
      const Shape size = board().size;
      if (!crop_to(sizes_.fit({std::max<std::int64_t>(1, size.width - axes.width * cut),
                               std::max<std::int64_t>(1, size.height - axes.height * cut)}))) {
        cut /= 2;
      }
    }
  }

  bool crop_to(Shape to) {
    const Shape from = board().size;
    if (to == from || to.width > from.width || to.height > from.height) return false;
    const Point cell = best_.cell.value_or(Point{});
    return std::ranges::any_of(
        std::array{Keep::around_cell, Keep::start, Keep::end, Keep::both_ends}, [&](Keep keep) {
          return attempt(make_grid(to, [&](std::int64_t x, std::int64_t y) {
            return board().at(source_line(x, from.width, to.width, keep, cell.x),
                              source_line(y, from.height, to.height, keep, cell.y));
          }));
        });
  }

  /// One run removes all that cannot reach the wrong cell in time, even round the edges.
  void clear_distant_cells() {
    if (!best_.cell) return;
    const Point cell = *best_.cell;
    const Shape size = board().size;
    const auto reaches = [&](std::int64_t offset, std::int64_t side) {
      return std::cmp_less_equal(std::min(std::abs(offset), side - std::abs(offset)),
                                 best_.trial.generations * best_.trial.world.rule.radius());
    };
    Grid near = make_grid(size, [&](std::int64_t x, std::int64_t y) {
      return reaches(x - cell.x, size.width) && reaches(y - cell.y, size.height) ? board().at(x, y)
                                                                                 : 0;
    });
    if (near != board()) attempt(std::move(near));
  }

  /// Kills the live cells in ever smaller groups.
  void clear_cells() {
    const auto population = [&] {
      return board().size.area() - std::ranges::count(board().cells, 0);
    };
    for (std::int64_t group = population(); group > 0; group /= 2) {
      for (std::int64_t spared = 0; spared < population() && !exhausted();) {
        Grid fewer = board();
        std::int64_t rank = 0;
        for (std::uint8_t& cell : fewer.cells) {
          rank += cell != 0 ? 1 : 0;
          if (rank > spared && rank <= spared + group) cell = 0;
        }
        if (!attempt(std::move(fewer))) spared += group;
      }
    }
  }

  const Checker& checker_;
  Failure best_;
  SizeLimits sizes_;
  int runs_left_;
  double updates_left_ = 1.5e8;  // About a second of the reference engine.
  bool improved_ = false;
  std::set<std::tuple<Shape, std::uint64_t, std::size_t>> tried_;
};

}  // namespace

Failure shrink(const Checker& checker, Failure failure) {
  return Shrinker(checker, std::move(failure)).shrink();
}

}  // namespace tilelife::detail::verifier
