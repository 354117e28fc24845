// The auto engine for rules that are diagrams.
//
// A board is packed if the rule has a circuit, and otherwise stored as bytes. The plane is stored
// in tiles, and so is a small pattern on a costly board. While much of such a pattern changes, it
// goes in legs: it is copied to a board that is just large enough for the next few generations,
// which is far quicker for each cell.

#include <algorithm>

#include "cells/pattern_state.hpp"
#include "engine/packed/packed_core.hpp"
#include "engine/shortcuts.hpp"
#include "engine/sparse/diagram_tiles.hpp"

namespace tilelife::detail {
namespace {

// Rough costs, in nanoseconds.
constexpr double kCostOfChange = 50;
constexpr double kCostOfTile = 1000;
constexpr double kCostOfWalk = 5;
constexpr double kCostOfGate = 0.15;  // On a vector.
constexpr double kCostOfCopies = 1;   // Of a cell, to a board and back.
constexpr double kCostOfBoard = 2e5;
constexpr double kCostOfNode = 2e4;      // To compile it, for each plane.
constexpr double kCostOfEncoding = 500;  // A gate, for a board of a new width.
constexpr double kLongestLeg = 1e9;

std::unique_ptr<Backend> make_dense_board(Context& context, const BackendStart& start) {
  return PackedCore::pays(context, cells_of(context.topology))
             ? make_packed_backend(context, start)
             : make_bytes_for_diagram(context, start);
}

bool suits_tiles(const Context& context, const CellSet& cells) {
  constexpr double kLargeBoard = 1 << 28;
  constexpr double kLargestShare = 1.0 / 16;
  if (!context.topology.is_bounded()) return true;
  const Rect board = cells_of(context.topology);
  if (context.options.in_place() || DiagramTiles::obstacle(context) != nullptr) return false;
  const bool is_packed = PackedCore::pays(context, board);
  const double bytes_per_cell =
      is_packed ? static_cast<double>(planes_for(context.rule.states())) / 4 : 1;
  if (bytes_per_cell * cells_in(board) > static_cast<double>(context.cap.bytes())) {
    return cells.extent() != board;  // Otherwise the board's own error says more.
  }
  return !cells.extent().empty() && cells_in(cells.extent()) < kLargestShare * cells_in(board) &&
         (cells_in(board) > kLargeBoard || !is_packed);
}

class TilesWithLegs final : public DiagramTiles {
 public:
  using DiagramTiles::DiagramTiles;

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    const double on_tiles =
        kCostOfChange * static_cast<double>(tiles_.changes() * context().rule.radius()) +
        kCostOfTile * static_cast<double>(tiles_.awake_tiles());
    spent_ += on_tiles;
    // A review looks at every tile, so it waits until the steps have cost more than that.
    const auto of_review = static_cast<double>(tiles_.bytes_held()) / 4;
    const bool is_forced = !Shortcuts::are_on(context().options);
    const bool is_worth_it =
        spent_ + on_tiles * static_cast<double>(std::min<std::uint64_t>(remaining, 64)) >
        cost_of_circuit();
    if (!tiles_.is_asleep() && (is_forced || (is_worth_it && spent_ >= next_review_))) {
      const Leg leg = plan_leg(remaining);
      if (leg.generations != 0 && (is_forced || leg.cost < on_tiles) && try_leg(leg, stop)) {
        return leg.generations;
      }
      next_review_ = spent_ + of_review + kCostOfBoard;
    }
    return stop.requested() ? 0 : DiagramTiles::advance(remaining, stop);
  }

 private:
  struct Leg {
    Rect area;
    std::uint64_t generations = 0;
    double cost = 0;  ///< Of each.
  };

  [[nodiscard]] double cost_of_circuit() const {
    constexpr double kMostCost = 3e7;  // A larger circuit is given up.
    const Rule& rule = context().rule;
    const auto nodes =
        static_cast<double>((diagram_of(rule)->end() - kFirstNode) * planes_for(rule.states()));
    return std::min(kCostOfBoard + kCostOfNode * nodes, kMostCost);
  }

  /// Of a board, and of each of its cells in a generation.
  [[nodiscard]] std::pair<double, double> costs_of_stepping() const {
    constexpr double kGatesOfLoop = 20;
    constexpr double kGatesOfSums = 200;
    const Context& own = context();
    const auto circuit = DiagramCode::circuit_of(own.rule, own.kernels.lanes);
    if (!circuit) return {kCostOfBoard, kCostOfWalk};
    const double gates =
        circuit->gates_per_cell() + kGatesOfLoop + (own.rule.radius() > 1 ? kGatesOfSums : 0);
    return {kCostOfBoard + kCostOfEncoding * circuit->gates_per_cell(),
            kCostOfGate * gates / static_cast<double>(64 * own.kernels.lanes)};
  }

  [[nodiscard]] Leg plan_leg(std::uint64_t remaining) const {
    constexpr std::uint64_t kMostGenerations = 1024;
    constexpr std::uint64_t kLongestSide = 1 << 24;
    const Rect live = tiles_.bounds();
    const Box size = live.box();
    if (live.empty() || size.width > kLongestSide || size.height > kLongestSide) return {};
    const auto [of_board, of_cell] = costs_of_stepping();
    const Rect space = cells_of(context().topology);
    Leg best;
    for (std::uint64_t most = 1; most <= kMostGenerations && most / 2 < remaining; most *= 2) {
      const std::uint64_t generations = ceil_div(remaining, ceil_div(remaining, most));
      const auto margin = static_cast<std::int64_t>(generations * context().rule.radius());
      Rect area = live.grown(margin, margin);
      area.left &= -2, area.top &= -2;  // The parities stay as they are.
      if (!space.contains(area) && !context().topology.is_bounded()) break;
      if (!space.contains(area)) area = space;
      const double total =
          of_board + cells_in(area) * (kCostOfCopies + of_cell * static_cast<double>(generations));
      const double bytes = 4 * cells_in(area) + static_cast<double>(tiles_.bytes_held());
      if (bytes > static_cast<double>(context().cap.bytes()) / 2 ||
          (total > kLongestLeg && best.generations >= 16)) {
        break;
      }
      const Leg leg{area, generations, total / static_cast<double>(generations)};
      if (best.generations == 0 || leg.cost < best.cost) best = leg;
    }
    return best;
  }

  /// Returns false, with the cells as they were, after a stop request.
  bool try_leg(const Leg& leg, StopToken stop) {
    const Box size = leg.area.box();
    const auto pitch = static_cast<std::ptrdiff_t>(size.width);
    const bool is_whole = leg.area == cells_of(context().topology);
    Context inner(context().rule,
                  is_whole ? context().topology : Topology(Boundary::dead, size.width, size.height),
                  context().options);
    const auto board = make_dense_board(inner, {PatternAccess::state({}).cells, generation_});
    // The last generations say which cells are awake.
    const std::size_t kept = std::min<std::uint64_t>(leg.generations, tiles_.phases() + 1);
    copies_.reserve(kept * size.width * size.height);
    const auto copy = [&](std::size_t i) { return copies_.data() + i * size.width * size.height; };
    tiles_.read(leg.area, copy(0), pitch);
    board->write({}, ConstCellView(copy(0), size.width, size.height));
    for (std::size_t i = 0; i < kept; ++i) {
      for (std::uint64_t left = i == 0 ? leg.generations + 1 - kept : 1; left != 0;) {
        if (stop.requested()) return false;
        left -= board->advance(left, stop);
      }
      board->read({}, CellView(copy(i), size.width, size.height));
    }
    for (std::size_t i = 0; i < kept; ++i) tiles_.make_room_for(leg.area, copy(i), pitch);
    for (std::size_t i = 0; i < kept; ++i) {
      tiles_.forget_changes();
      tiles_.write(leg.area, copy(i), pitch);
      if (i == 0 && kept > tiles_.phases()) tiles_.put_to_sleep();
    }
    generation_ += leg.generations;
    return true;
  }

  double spent_ = 0;
  double next_review_ = 0;
  Buffer copies_;
};

}  // namespace

std::unique_ptr<Backend> make_auto_for_diagram(Context& context, const BackendStart& start) {
  if (suits_tiles(context, *start.cells)) return std::make_unique<TilesWithLegs>(context, start);
  return make_dense_board(context, start);
}

}  // namespace tilelife::detail
