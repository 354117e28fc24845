// The bytes engine for rules that are diagrams. It runs any of them, however large.
//
// The board lies in a frame of ghosts as deep as the rule's radius. A generation goes down it in
// strips, and each strip's result is copied back once the next strip no longer needs the old cells.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "cells/fixed_cells.hpp"
#include "cells/pattern_state.hpp"
#include "cells/states.hpp"
#include "engine/array_copies.hpp"
#include "engine/bands.hpp"
#include "engine/bytes/diagram_walker.hpp"
#include "engine/noise.hpp"
#include "engine/state_backend.hpp"
#include "rule/diagram/extra_planes.hpp"

namespace tilelife::detail {
namespace {

/// The work of walking a diagram for a cell.
constexpr double kWalkWork = 256;

/// One thread's answers to the questions of chance, for a row.
class RowChances {
 public:
  RowChances(const Context& context, const NoiseOdds& odds, const Rect& area, Size board)
      : drawer_(context.kernels, odds, area, static_cast<std::int64_t>(board.width), 1),
        ranks_(area.box().width),
        height_(static_cast<std::int64_t>(board.height)) {
    const Diagram& diagram = *diagram_of(context.rule);
    const ExtraPlanes extras(diagram);
    rank_planes_ = extras.rank_planes();
    for (const Question& question : diagram.questions()) {
      places_.emplace_back(ExtraPlanes::is_ranked(question), extras.place_of(question));
    }
  }

  void draw(std::uint64_t generation, std::int64_t y) noexcept {
    drawer_.draw(generation, std::array{static_cast<std::uint32_t>(floor_mod(y, height_))});
    std::ranges::fill(ranks_, 0);
    for (std::size_t plane = rank_planes_; plane-- != 0;) {
      const std::uint8_t* const bits = drawer_.plane(plane).data;
      for (std::size_t x = 0; std::uint32_t & rank : ranks_) {
        rank = 2 * rank + ((rank & 1) ^ unsigned{test_bit(bits, x++)});
      }
    }
  }

  [[nodiscard]] bool is_below(std::size_t question, std::size_t x) const noexcept {
    const auto [is_ranked, place] = places_[question];
    return is_ranked ? ranks_[x] > place : test_bit(drawer_.plane(place).data, x);
  }

 private:
  NoiseDrawer drawer_;
  std::vector<std::uint32_t> ranks_;
  std::int64_t height_;
  std::size_t rank_planes_;
  std::vector<std::pair<bool, std::size_t>> places_;
};

class DiagramBoard final : public StateBackend {
 public:
  DiagramBoard(Context& context, const BackendStart& start)
      : StateBackend(context),
        board_(cells_of(context.topology)),
        area_(board_.moved(start.corner.x, start.corner.y)),
        whole_(start.board.value_or(Size{context.topology.width(), context.topology.height()})),
        radius_(context.rule.radius()),
        tables_(JumpTables::of(context.rule, board_.right + 2 * radius_, context.cap)),
        tasks_(count_tasks(context.executor, board_.bottom, kWalkWork * cells_in(board_))),
        generation_(start.generation) {
    constexpr std::int64_t kUsualCellsInTask = 1 << 16;
    const std::int64_t rows = std::max(2 * radius_, kUsualCellsInTask / board_.right);
    strip_rows_ = std::min(board_.bottom, tasks_ * rows);
    const Uint128 bytes = Uint128(tables_->pitch()) * (board_.bottom + 2 * radius_);
    const Uint128 strip = Uint128(board_.right) * strip_rows_;
    context.cap.require(
        bytes + 2 * strip + start.cells->bytes_held() +
            tasks_ * DiagramWalker::bytes_needed(
                         tables_->diagram(), {0, 0, board_.right, ceil_div(strip_rows_, tasks_)}),
        fmt::format("a {}x{} board at one byte a cell", board_.right, board_.bottom));
    cells_ = Buffer(static_cast<std::size_t>(bytes));
    for (Buffer& spare : strips_) spare = Buffer(static_cast<std::size_t>(strip));
    copy_to_array(context.kernels, &context.executor, *start.cells, {}, view());
    for (std::int64_t task = 0; task < tasks_; ++task) {
      // This allocates all that a step will, so that it cannot fail half way.
      walkers_.emplace_back(*tables_, context.kernels)
          .begin(at({0, 0}), {0, 0, board_.right, ceil_div(strip_rows_, tasks_)}, 0);
    }
    if (has_all_fields(context.rule, context.perturbation)) prepare_perturbation();
  }

  std::uint64_t advance(std::uint64_t /*remaining*/, StopToken /*stop*/) override {
    if (!is_prepared_) prepare_perturbation();
    fill_frame();
    std::size_t turn = 0;
    Band waiting{0, 0};
    for (std::int64_t top = 0; top < board_.bottom; top += strip_rows_, turn ^= 1) {
      const Band strip{top, std::min(board_.bottom, top + strip_rows_)};
      for_each_band(context().executor, strip, std::min(tasks_, strip.rows()),
                    [&](Band rows, std::size_t task) {
                      step_rows(rows, task, strips_[turn].data() + (rows.top - top) * board_.right);
                    });
      copy_back(std::exchange(waiting, strip), strips_[turn ^ 1]);
    }
    copy_back(waiting, strips_[turn ^ 1]);
    hold_fixed_cells();
    ++generation_;
    return 1;
  }

  [[nodiscard]] SharedCells snapshot() const override {
    return copy_of_array(context().kernels, view(), context().rule.states());
  }
  [[nodiscard]] Engine engine() const noexcept override { return Engine::bytes; }
  [[nodiscard]] unsigned threads() const noexcept override { return static_cast<unsigned>(tasks_); }

 private:
  struct FixedRun {
    std::uint8_t* first;
    std::uint8_t* end;
    std::uint8_t state;
  };

  [[nodiscard]] std::uint8_t* at(Point cell) const noexcept {
    return cells_.data() + (cell.y + radius_) * tables_->pitch() + cell.x + radius_;
  }
  [[nodiscard]] CellView view() const noexcept {
    return {at({0, 0}), board_.box().width, board_.box().height, 1, tables_->pitch()};
  }

  void read_states(Point first, std::span<std::uint8_t> states) const override {
    std::copy_n(at(first), states.size(), states.begin());
  }
  void write_states(Point first, std::span<const std::uint8_t> states) override {
    std::ranges::copy(states, at(first));
  }

  void prepare_perturbation() {
    chances_.clear();
    const NoiseOdds& odds =
        odds_.emplace(tables_->diagram(), std::span(&context().perturbation, 1));
    while (odds.planes != 0 && std::ssize(chances_) < tasks_) {
      chances_.emplace_back(context(), odds, area_, whole_);
    }
    fixed_.clear();
    const auto add_fixed = [&](std::uint8_t* cell, unsigned state) {
      if (!fixed_.empty() && fixed_.back().end == cell && fixed_.back().state == state)
        return void(++fixed_.back().end);
      if (fixed_.size() == fixed_.capacity()) {
        context().cap.require(cells_.size() + Uint128{3} * fixed_.size() * sizeof(FixedRun),
                              "the board with its fixed cells");
      }
      fixed_.push_back({cell, cell + 1, static_cast<std::uint8_t>(state)});
    };
    for (const bool alive : {false, true}) {
      const Perturbation& given = context().perturbation;
      const Pattern mask = alive ? given.keep_alive() : given.keep_dead();
      for_each_wrapped_piece(area_, whole_, [&](const Rect& piece, Point on_board) {
        const Rect part = piece.moved(on_board.x - piece.left, on_board.y - piece.top);
        const Point by{piece.left - area_.left - on_board.x, piece.top - area_.top - on_board.y};
        for_each_state(*PatternAccess::state(mask).cells, part, [&](Point cell, unsigned state) {
          add_fixed(at({cell.x + by.x, cell.y + by.y}), alive ? state : 0);
        });
      });
    }
    is_prepared_ = true;
  }

  void hold_fixed_cells() const noexcept {
    for (const auto& [first, end, state] : fixed_) std::fill(first, end, state);
  }

  void fill_frame() const noexcept {
    const Topology& topology = context().topology;
    if (topology.boundary() == Boundary::dead) return;
    const auto fill = [&](Point ghost) {
      const std::optional<Point> seen = context().torus ? Point{floor_mod(ghost.x, board_.right),
                                                                floor_mod(ghost.y, board_.bottom)}
                                                        : cell_seen_at(topology, ghost);
      *at(ghost) = seen ? *at(*seen) : 0;
    };
    for (std::int64_t y = -radius_; y < board_.bottom + radius_; ++y) {
      for (std::int64_t x = -radius_; x < board_.right + radius_; ++x) {
        if (board_.contains(Point{x, y})) x = board_.right;
        fill({x, y});
      }
    }
  }

  void step_rows(Band rows, std::size_t task, std::uint8_t* out) {
    DiagramWalker& walker = walkers_[task];
    const Rect part{area_.left, area_.top + rows.top, area_.right, area_.top + rows.bottom};
    walker.begin(at({0, rows.top}), part, generation_, whole_);
    for (std::int64_t y = part.top; y < part.bottom; ++y, out += board_.right) {
      walker.begin_row(y);
      if (!chances_.empty()) chances_[task].draw(generation_, y);
      walker.walk(
          board_.box().width,
          [](std::size_t x) {
            return Point{static_cast<std::int64_t>(x), 0};
          },
          [&](std::size_t question, std::size_t x) { return chances_[task].is_below(question, x); },
          out);
    }
  }

  void copy_back(Band rows, const Buffer& strip) const noexcept {
    context().kernels.copy_byte_rows(at({0, rows.top}), tables_->pitch(), strip.data(),
                                     board_.right, board_.right, rows.rows());
  }

  Rect board_;
  Rect area_;  // The same cells, on the board to which chance, parities and masks refer.
  Size whole_;
  std::int64_t radius_;
  std::shared_ptr<const JumpTables> tables_;
  std::int64_t tasks_;
  std::uint64_t generation_;
  std::int64_t strip_rows_;
  Buffer cells_;
  std::array<Buffer, 2> strips_;
  std::deque<DiagramWalker> walkers_;
  bool is_prepared_ = false;  // The rest must wait while a field is missing.
  std::optional<NoiseOdds> odds_;
  std::deque<RowChances> chances_;
  std::vector<FixedRun> fixed_;
};

}  // namespace

std::unique_ptr<Backend> make_bytes_for_diagram(Context& context, const BackendStart& start) {
  return std::make_unique<DiagramBoard>(context, start);
}

}  // namespace tilelife::detail
