// The reference on the plane, and on grids that are unbounded in one direction: a set of the cells
// that differ from the background, which without B0 are the live ones. Like the bounded reference,
// it is written to be checked by eye.

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>
#include <vector>

#include "core/word_list.hpp"
#include "engine/board.hpp"

namespace tilelife::detail {
namespace {

struct ReadingOrder {
  bool operator()(Point a, Point b) const noexcept {
    return std::tie(a.y, a.x) < std::tie(b.y, b.x);
  }
};

using LiveCells = std::set<Point, ReadingOrder>;

/// One live cell, as a bit in the neighbourhood of `cell`.
struct Sighting {
  Point cell;
  unsigned bit;
};

constexpr std::size_t kBytesPerSetEntry = 64;
constexpr unsigned kAllAlive = 0b111'111'111;

class ReferencePlane final : public Board, private CellSet {
 public:
  ReferencePlane(Context& context, const CellSet& cells, std::uint64_t generation)
      : context_(context),
        background_(context.rule.next_state(0) &&
                    (context.rule.next_state(kAllAlive) || generation % 2 == 1)) {
    require_expandable(cells, context.cap);
    require_room(count_live(cells, kPlane), 0);
    for (const Point cell : list_live(cells, context.cap)) live_.insert(live_.end(), cell);
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken /*stop*/) override {
    const unsigned empty_space = background_ ? kAllAlive : 0;
    const bool next_background = context_.rule.next_state(empty_space);
    if (live_.empty()) {
      if (remaining % 2 == 1) background_ = next_background;
      return remaining;
    }

    require_room(live_.size(), Uint128{9} * live_.size());
    std::vector<Sighting> sightings;
    sightings.reserve(9 * live_.size());
    unsigned bit = 1U << 8;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx, bit >>= 1) {
        for (const Point live : live_) {
          Point cell{live.x - dx, live.y - dy};
          if (bring_onto_grid(cell.x, context_.topology.width()) &&
              bring_onto_grid(cell.y, context_.topology.height())) {
            sightings.push_back({cell, bit});
          }
        }
      }
    }
    std::ranges::sort(sightings, ReadingOrder(), &Sighting::cell);

    LiveCells next;
    for (auto sighting = sightings.begin(); sighting != sightings.end();) {
      const Point cell = sighting->cell;
      unsigned neighbourhood = 0;
      for (; sighting != sightings.end() && sighting->cell == cell; ++sighting) {
        neighbourhood |= sighting->bit;
      }
      if (context_.rule.next_state(neighbourhood ^ empty_space) == next_background) continue;
      checked_rect(cell.x, cell.y, 1, 1);
      require_room(live_.size() + next.size() + 1, sightings.size());
      next.insert(next.end(), cell);
    }
    live_.swap(next);
    background_ = next_background;
    return 1;
  }

  [[nodiscard]] Engine engine() const noexcept override { return Engine::reference; }
  [[nodiscard]] const CellSet& cells() const noexcept override { return *this; }

  [[nodiscard]] std::shared_ptr<const CellSet> snapshot() const override {
    auto copy = std::make_shared<WordList>(context_.cap);
    for (const Point cell : live_) copy->add_bits(cell, 1);
    return copy;
  }

  void set_cells(Point first, std::uint64_t mask, std::uint64_t bits) override {
    require_room(live_.size() + std::popcount(mask & bits), 0);
    for (; mask != 0; mask &= mask - 1) {
      const int i = std::countr_zero(mask);
      if ((bits >> i & 1) != 0) {
        live_.insert({first.x + i, first.y});
      } else {
        live_.erase({first.x + i, first.y});
      }
    }
  }

 private:
  /// Wraps a coordinate round a side of the grid, if it has one. Returns false beyond a wall.
  bool bring_onto_grid(std::int64_t& coordinate, std::uint64_t side) const {
    const auto length = static_cast<std::int64_t>(side);
    if (length == 0 || (coordinate >= 0 && coordinate < length)) return true;
    coordinate = coordinate < 0 ? length - 1 : 0;
    return context_.topology.boundary() == Boundary::torus;
  }

  void require_room(Uint128 cells, Uint128 sightings) const {
    context_.cap.require(cells * kBytesPerSetEntry + sightings * sizeof(Sighting),
                         "the pattern on the reference engine");
  }

  [[nodiscard]] Rect extent() const noexcept override { return kPlane; }

  void visit(const Rect& window, SpanVisitor visitor) const override {
    auto cell = live_.lower_bound({window.left, window.top});
    while (cell != live_.end() && cell->y < window.bottom) {
      const Point first = *cell;
      std::uint64_t word = 0;
      for (; cell != live_.end() && cell->y == first.y && cell->x < first.x + 64; ++cell) {
        word |= std::uint64_t{1} << (cell->x - first.x);
      }
      visitor({first.x, first.y, {&word, 1}});
      if (first.y + 1 == window.bottom && first.x >= window.right) return;
    }
  }

  Context& context_;
  bool background_;
  LiveCells live_;
};

}  // namespace

std::unique_ptr<Board> make_reference_plane(Context& context, const CellSet& cells,
                                            std::uint64_t generation) {
  return std::make_unique<ReferencePlane>(context, cells, generation);
}

}  // namespace tilelife::detail
