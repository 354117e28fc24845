#include "tilelife/universe.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/bits.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/moved_cells.hpp"
#include "core/pattern_state.hpp"
#include "core/view_access.hpp"
#include "engine/blocks.hpp"
#include "engine/board.hpp"

namespace tilelife {

using detail::fail;
using detail::Rect;

struct Universe::State {
  State(const detail::PatternState& pattern, const Options& options)
      : topology(pattern.topology),
        generation(pattern.generation),
        context(pattern.rule, topology, options),
        board(make_board(context, pattern)) {}

  [[nodiscard]] bool engine_skips() const noexcept {
    return board->engine() == Engine::sparse || board->engine() == Engine::hashlife;
  }

  /// Measures blocks of the board in parallel and combines the results. T{} is the empty measure.
  template <class T, class Measure, class Combine>
  [[nodiscard]] T reduce(const Measure& measure, const Combine& combine) const {
    const detail::CellSet& cells = board->cells();
    if (!topology.is_bounded() || engine_skips()) return measure(cells, detail::kPlane);
    const auto blocks = detail::Blocks::for_scanning(cells.extent());
    if (blocks.count() == 1) return measure(cells, blocks[0]);
    std::vector<T> totals(context.executor.slots());
    context.executor.run(blocks.count(), [&](std::size_t i, unsigned slot) {
      totals[slot] = combine(totals[slot], measure(cells, blocks[i]));
    });
    return std::accumulate(totals.begin(), totals.end(), T{}, combine);
  }

  /// Errors: limit or bad_input unless the whole rectangle is on the board.
  void require_on_board(Point origin, std::uint64_t width, std::uint64_t height) const {
    if (detail::cells_of(topology).contains(
            detail::checked_rect(origin.x, origin.y, width, height)))
      return;
    fail(ErrorKind::bad_input, "{}x{} cells at ({}, {}) are not within the {}x{} board", width,
         height, origin.x, origin.y, topology.width(), topology.height());
  }

  Topology topology;
  std::uint64_t generation;
  bool has_skipped_cells = false;
  detail::Context context;
  std::unique_ptr<detail::Board> board;
};

Universe::Universe(const Pattern& pattern, const Options& options)
    : state_(std::make_unique<State>(detail::PatternAccess::state(pattern), options)) {}

Universe::Universe(Universe&& other) noexcept = default;
Universe& Universe::operator=(Universe&& other) noexcept = default;
Universe::~Universe() = default;

std::uint64_t Universe::step(std::uint64_t generations, const std::atomic<bool>* stop,
                             const Progress& progress) {
  State& state = *state_;
  if (generations > kMaxGeneration - state.generation) {
    fail(ErrorKind::limit, "{} generations past generation {} is beyond the limit of 2^62",
         generations, state.generation);
  }
  if (generations == 0) return 0;
  state.board->prepare(generations);
  const detail::StopToken token(stop);
  std::uint64_t done = 0;
  while (done < generations && !token.requested()) {
    const std::uint64_t advanced = state.board->advance(generations - done, token);
    state.has_skipped_cells |= advanced != 0 && state.engine_skips();
    done += advanced;
    state.generation += advanced;
    if (progress && advanced != 0) progress(state.generation);
  }
  return done;
}

std::uint64_t Universe::generation() const noexcept { return state_->generation; }
Rule Universe::rule() const noexcept { return state_->context.rule; }
Topology Universe::topology() const noexcept { return state_->topology; }
Options Universe::options() const noexcept { return state_->context.options; }
Engine Universe::engine() const noexcept { return state_->board->engine(); }
bool Universe::has_skipped_cells() const noexcept { return state_->has_skipped_cells; }
unsigned Universe::threads() const noexcept { return state_->board->threads(); }

std::string Universe::isa() const {
  return std::string(engine() == Engine::reference ? "scalar" : state_->context.kernels.isa);
}

Count Universe::population() const {
  const auto count = [&](const detail::CellSet& cells, const Rect& block) {
    if (cells.as_quadtree() != nullptr) return count_live(cells, block);
    detail::Uint128 total = 0;
    cells.visit(block, [&](const detail::RowSpan& span) {
      total += state_->context.kernels.count_bits(span.words);
    });
    return total;
  };
  return detail::to_count(state_->reduce<detail::Uint128>(count, std::plus()));
}

std::optional<Box> Universe::bounds() const {
  return state_->reduce<Rect>(detail::live_bounds, std::mem_fn(&Rect::hull)).box_unless_empty();
}

std::uint64_t Universe::digest() const {
  return state_->reduce<std::uint64_t>(detail::digest_of, detail::add_digests);
}

std::vector<Point> Universe::live_cells() const {
  return list_live(state_->board->cells(), state_->context.cap);
}

void Universe::read(Point origin, CellView out) const {
  read_cells(state_->board->cells(), origin, out);
}

bool Universe::get(Point cell) const {
  bool alive = false;
  if (detail::kPlane.contains(cell)) read(cell, CellView(&alive, 1, 1));
  return alive;
}

void Universe::set(Point cell, bool alive) {
  state_->require_on_board(cell, 1, 1);
  state_->board->set_cells(cell, 1, alive ? 1 : 0);
}

void Universe::write(Point origin, ConstCellView cells) {
  detail::check_view(cells);
  if (cells.empty()) return;
  state_->require_on_board(origin, cells.width(), cells.height());
  const auto width = static_cast<std::int64_t>(cells.width());
  for (std::int64_t y = 0; y < static_cast<std::int64_t>(cells.height()); ++y) {
    for (std::int64_t x = 0; x < width; x += 64) {
      const auto count = static_cast<std::size_t>(std::min<std::int64_t>(64, width - x));
      std::uint64_t word = 0;
      detail::read_view(cells, {x, y}, count, detail::bytes_of(&word), 0);
      state_->board->set_cells({origin.x + x, origin.y + y}, detail::low_bits(count), word);
    }
  }
}

void Universe::place(Point offset, const Pattern& pattern) {
  const auto cells =
      detail::move_cells(detail::PatternAccess::state(pattern).cells, offset.x, offset.y);
  detail::require_on_board(*cells, state_->topology);
  require_expandable(*cells, state_->context.cap);
  cells->visit(detail::kPlane, [&](const detail::RowSpan& span) {
    Point first{span.x, span.y};
    for (const std::uint64_t word : span.words) {
      if (word != 0) state_->board->set_cells(first, word, word);
      first.x += 64;
    }
  });
}

Pattern Universe::snapshot() const {
  return detail::PatternAccess::make({.cells = state_->board->snapshot(),
                                      .rule = rule(),
                                      .topology = topology(),
                                      .generation = generation()});
}

}  // namespace tilelife
