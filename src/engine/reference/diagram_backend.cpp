// The reference for rules that are diagrams. It walks the diagram for one cell at a time.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "cells/fixed_cells.hpp"
#include "cells/queries.hpp"
#include "cells/states.hpp"
#include "engine/noise.hpp"
#include "engine/reference/noise.hpp"
#include "engine/reference/reference.hpp"
#include "engine/state_backend.hpp"
#include "rule/diagram/diagram.hpp"

namespace tilelife::detail {
namespace {

class ReferenceForDiagram : public StateBackend {
 public:
  [[nodiscard]] Engine engine() const noexcept final { return Engine::reference; }

 protected:
  ReferenceForDiagram(Context& context, std::uint64_t generation)
      : StateBackend(context), diagram_(*diagram_of(context.rule)), generation_(generation) {
    const RuleShape& shape = diagram_.shape();
    for (int dy = -shape.radius; dy <= shape.radius; ++dy) {
      for (int dx = -shape.radius; dx <= shape.radius; ++dx) {
        if (shape.sees(dx, dy) && (dx != 0 || dy != 0)) neighbours_.push_back({dx, dy});
      }
    }
  }

  /// `state_at(x, y)` gives the cell that is seen there.
  template <class StateAt>
  [[nodiscard]] std::uint8_t next_state(std::int64_t x, std::int64_t y,
                                        const StateAt& state_at) const {
    return static_cast<std::uint8_t>(diagram_.next_state([&](const Question& asked) -> unsigned {
      switch (asked.kind) {
        case Question::Kind::cell: return state_at(x + asked.dx, y + asked.dy);
        case Question::Kind::count:
          return static_cast<unsigned>(std::ranges::count_if(neighbours_, [&](Point by) {
            return asked.states.has(state_at(x + by.x, y + by.y));
          }));
        case Question::Kind::x_odd: return x & 1;
        case Question::Kind::y_odd: return y & 1;
        case Question::Kind::generation_odd: return generation_ & 1;
        default: return is_below(asked.threshold, x, y) ? 1 : 0;
      }
    }));
  }

  const Diagram& diagram_;
  std::vector<Point> neighbours_;
  std::uint64_t generation_;

 private:
  [[nodiscard]] bool is_below(const Threshold& threshold, std::int64_t x, std::int64_t y) const {
    const Perturbation& given = context().perturbation;
    Uint128 limit = threshold.constant;
    for (const std::string& name : threshold.fields) {
      limit += Uint128{PerturbationAccess::field(given, name)->at({x, y})} << (60 - 16);
    }
    return reference::random_number(given.noise_seed(), generation_, x, y) < limit;
  }
};

class ReferenceStateBoard final : public ReferenceForDiagram {
 public:
  ReferenceStateBoard(Context& context, const BackendStart& start)
      : ReferenceForDiagram(context, start.generation),
        board_(cells_of(context.topology)),
        edges_(context.topology) {
    context.cap.require(
        Uint128{4} * board_.right * board_.bottom + start.cells->bytes_held(),
        fmt::format("a {}x{} board at one byte a cell", board_.right, board_.bottom));
    now_.resize(static_cast<std::size_t>(board_.right * board_.bottom));
    next_ = dead_ = alive_ = now_;
    read_cells(*start.cells, {}, view_of(now_));
    context.perturbation.keep_dead().read({}, view_of(dead_));
    context.perturbation.keep_alive().read({}, view_of(alive_));
    if (has_all_fields(context.rule, context.perturbation)) require_fields();
  }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken stop) override {
    if (!has_all_fields(context().rule, context().perturbation)) require_fields();
    const auto state_at = [&](std::int64_t x, std::int64_t y) -> unsigned {
      const std::optional<Point> seen = edges_.seen_at(x, y);
      return seen ? now_[index_of(*seen)] : 0;
    };
    for (std::int64_t y = 0; y < board_.bottom; ++y) {
      if (stop.requested()) return 0;
      for (std::int64_t x = 0; x < board_.right; ++x) {
        const std::size_t i = index_of({x, y});
        next_[i] = dead_[i] != 0 || alive_[i] != 0 ? alive_[i] : next_state(x, y, state_at);
      }
    }
    now_.swap(next_);
    ++generation_;
    return 1;
  }

  [[nodiscard]] SharedCells snapshot() const override {
    StatesBuilder cells(context().cap);
    for (std::int64_t y = 0; y < board_.bottom; ++y) {
      for (std::int64_t x = 0; x < board_.right; ++x)
        cells.add_run({x, y}, 1, now_[index_of({x, y})]);
    }
    return std::move(cells).finish();
  }

 private:
  /// It refuses the fields that the other engines refuse.
  void require_fields() const { const NoiseOdds checked(diagram_, {&context().perturbation, 1}); }

  [[nodiscard]] std::size_t index_of(Point cell) const noexcept {
    return static_cast<std::size_t>(cell.y * board_.right + cell.x);
  }
  [[nodiscard]] CellView view_of(std::vector<std::uint8_t>& cells) const noexcept {
    return {cells.data(), board_.box().width, board_.box().height};
  }

  void read_states(Point first, std::span<std::uint8_t> states) const override {
    std::copy_n(&now_[index_of(first)], states.size(), states.begin());
  }
  void write_states(Point first, std::span<const std::uint8_t> states) override {
    std::ranges::copy(states, &now_[index_of(first)]);
  }

  Rect board_;
  reference::Edges edges_;
  std::vector<std::uint8_t> now_;
  std::vector<std::uint8_t> next_;
  std::vector<std::uint8_t> dead_;
  std::vector<std::uint8_t> alive_;
};

class ReferenceStatePlane final : public ReferenceForDiagram {
 public:
  ReferenceStatePlane(Context& context, const BackendStart& start)
      : ReferenceForDiagram(context, start.generation) {
    require_expandable(*start.cells, context.cap);
    place(*start.cells);
  }

  std::uint64_t advance(std::uint64_t remaining, StopToken stop) override {
    if (cells_.empty()) return generation_ += remaining, remaining;
    const Topology& topology = context().topology;
    std::set<Point, reference::ReadingOrder> near_life;
    for (const auto& [cell, state] : cells_) {
      if (stop.requested()) return 0;
      near_life.insert(cell);
      for (const Point by : neighbours_) {
        const auto seen = reference::seen_on_strip(topology, cell.x - by.x, cell.y - by.y);
        if (seen) near_life.insert(*seen);
      }
      require_room(cells_.size() + 2 * near_life.size());
    }
    Cells next;
    for (const Point cell : near_life) {
      const std::uint8_t state = next_state(cell.x, cell.y, [&](std::int64_t x, std::int64_t y) {
        const std::optional<Point> seen = reference::seen_on_strip(topology, x, y);
        return seen ? state_of(*seen) : std::uint8_t{0};
      });
      if (state == 0) continue;
      checked_rect(cell.x, cell.y, 1, 1);
      next.emplace_hint(next.end(), cell, state);
    }
    cells_.swap(next);
    ++generation_;
    return 1;
  }

  [[nodiscard]] SharedCells snapshot() const override {
    StatesBuilder cells(context().cap);
    for (const auto& [cell, state] : cells_) cells.add_run(cell, 1, state);
    return std::move(cells).finish();
  }

 private:
  using Cells = std::map<Point, std::uint8_t, reference::ReadingOrder>;

  void require_room(std::size_t cells) const {
    constexpr unsigned kBytesPerCell = 64;
    context().cap.require(Uint128{cells} * kBytesPerCell, "the pattern on the reference engine");
  }

  [[nodiscard]] std::uint8_t state_of(Point cell) const {
    const auto found = cells_.find(cell);
    return found != cells_.end() ? found->second : 0;
  }

  void read_states(Point first, std::span<std::uint8_t> states) const override {
    for (std::uint8_t& state : states) state = state_of({first.x++, first.y});
  }

  void write_states(Point first, std::span<const std::uint8_t> states) override {
    require_room(cells_.size() + states.size());
    for (const std::uint8_t state : states) {
      state != 0 ? void(cells_[first] = state) : void(cells_.erase(first));
      ++first.x;
    }
  }

  Cells cells_;
};

}  // namespace

std::unique_ptr<Backend> make_reference_for_diagram(Context& context, const BackendStart& start) {
  if (context.topology.is_bounded()) return std::make_unique<ReferenceStateBoard>(context, start);
  return std::make_unique<ReferenceStatePlane>(context, start);
}

}  // namespace tilelife::detail
