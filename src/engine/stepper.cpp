// The threaded stepping of callers' arrays.

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/pattern_state.hpp"
#include "core/view_access.hpp"
#include "engine/array_checks.hpp"
#include "engine/byte_tiles.hpp"
#include "engine/packed/pass_runner.hpp"
#include "tilelife/step.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace detail {
namespace {

Rect board_of(ConstCellView view) noexcept {
  return {0, 0, static_cast<std::int64_t>(view.width()), static_cast<std::int64_t>(view.height())};
}

int bits_per_cell(ConstCellView view) noexcept {
  return 8 * static_cast<int>(cell_size(view.type()));
}

bool is_column_major(ConstCellView view) noexcept {
  return view.width() == 1 ||
         (view.height() > 1 && std::abs(view.y_stride()) < std::abs(view.x_stride()));
}

bool has_adjacent_bytes(ConstCellView view) noexcept {
  return view.type() == CellType::int8 && view.x_stride() == 1;
}

void check_pair(ConstCellView in, ConstCellView out) {
  check_view(in);
  check_view(out);
  if (in.width() != out.width() || in.height() != out.height()) {
    fail(ErrorKind::bad_input, "the input is {}x{}, but the output is {}x{}", in.width(),
         in.height(), out.width(), out.height());
  }
  if (!in.empty() && !is_same_view(in, out) && may_overlap(in, out)) {
    fail(ErrorKind::bad_input,
         "the input and the output overlap; use separate arrays, or the very same view for both");
  }
}

class ArrayStepper {
 public:
  ArrayStepper(const Rule& rule, Boundary boundary, const Options& options)
      : boundary_(boundary), context_(rule, boundary, options), runner_(context_) {
    require_array_boundary(boundary);
  }

  void step(ConstCellView in, CellView out, std::uint64_t generations) {
    check_pair(in, out);
    const bool in_place = is_same_view(in, out);
    if (in.empty() || (in_place && generations == 0)) return;
    // The kernels work along rows, and a B/S rule cannot tell rows from columns.
    if (is_column_major(in) && is_column_major(out)) {
      in = transposed(in);
      out = transposed(out);
    }

    const Engine engine = context_.options.engine();
    if ((engine == Engine::automatic || engine == Engine::bytes) && generations == 1 && !in_place &&
        has_adjacent_bytes(in) && has_adjacent_bytes(out)) {
      ByteTiles(context_, board_of(in), /*in_place=*/false).step(in, out);
    } else if (needs_copy()) {
      step_copy(Pattern(in), generations).read({}, out);
    } else if (in_place) {
      ArraySurface surface(out, context_.kernels);
      step_surface(surface, board_of(out), bits_per_cell(out), generations);
    } else {
      step_packed(in, out, generations);
    }
  }

  void step(std::vector<std::vector<int>>& rows, std::uint64_t generations) {
    if (!check_rows(rows) || generations == 0) return;
    const Rect board{0, 0, std::ssize(rows[0]), std::ssize(rows)};
    ArraySurface surface(rows, context_.kernels);
    if (!needs_copy()) return step_surface(surface, board, 8 * sizeof(int), generations);

    context_.cap.require(Bitmap::bytes_needed(board.right, board.bottom), "a copy of the array");
    const auto copy = std::make_shared<Bitmap>(board.right, board.bottom);
    surface.read(board, {copy->row(0), copy->pitch()});
    const Universe result =
        step_copy(matrix_pattern(copy, rows[0].size(), rows.size()), generations);
    for (std::int64_t y = 0; y < board.bottom; ++y) {
      result.read({0, y}, CellView(rows[y].data(), rows[y].size(), 1));
    }
  }

 private:
  [[nodiscard]] bool needs_copy() const noexcept {
    return context_.options.engine() != Engine::automatic &&
           context_.options.engine() != Engine::packed;
  }

  [[nodiscard]] Universe step_copy(Pattern pattern, std::uint64_t generations) const {
    const Topology matrix = pattern.topology();
    pattern.set_rule(context_.rule).set_topology({boundary_, matrix.width(), matrix.height()});
    Universe universe(pattern, Options(context_.options).set_in_place(false));
    universe.step(generations);
    return universe;
  }

  void step_surface(Surface& surface, const Rect& board, int bits, std::uint64_t generations) {
    runner_.prepare(board, generations, /*in_place=*/true, bits, 0);
    while (generations != 0) {
      const std::uint64_t depth = runner_.next_depth(generations);
      runner_.run(surface, surface, depth);
      generations -= depth;
    }
  }

  /// The first pass packs as it reads and the last unpacks as it writes. Any between them, and only
  /// those, need a bitmap.
  void step_packed(ConstCellView in, CellView out, std::uint64_t generations) {
    const Rect board = board_of(in);
    const ArraySurface from(in, context_.kernels);
    ArraySurface to(out, context_.kernels);
    if (generations <= kMaxDepth) {
      runner_.prepare(board, generations, /*in_place=*/false,
                      std::max(bits_per_cell(in), bits_per_cell(out)), 0);
      if (runner_.next_depth(generations) == generations) {
        runner_.run(from, to, generations);
        return;
      }
    }
    if (!bitmap_ || bitmap_->extent() != board) {
      bitmap_.reset();
      context_.cap.require(Bitmap::bytes_needed(board.right, board.bottom), "a copy of the array");
      bitmap_.emplace(board.right, board.bottom);
    }
    BitmapSurface between(*bitmap_, context_.kernels);
    long_runner_.prepare(board, generations, /*in_place=*/true, 1,
                         Bitmap::bytes_needed(board.right, board.bottom));
    const Surface* source = &from;
    while (generations != 0) {
      const std::uint64_t depth = long_runner_.next_depth(generations);
      generations -= depth;
      long_runner_.run(*source, generations == 0 ? static_cast<Surface&>(to) : between, depth);
      source = &between;
    }
  }

  Boundary boundary_;
  Context context_;
  PassRunner runner_;
  PassRunner long_runner_{context_};  // Its own, so that neither has to plan again on every call.
  std::optional<Bitmap> bitmap_;
};

}  // namespace
}  // namespace detail

struct Stepper::State {
  detail::ArrayStepper stepper;
};

Stepper::Stepper(const Rule& rule, Boundary boundary, const Options& options)
    : state_(new State{{rule, boundary, options}}) {}

Stepper::Stepper(Stepper&& other) noexcept = default;
Stepper& Stepper::operator=(Stepper&& other) noexcept = default;
Stepper::~Stepper() = default;

void Stepper::step(ConstCellView in, CellView out, std::uint64_t generations) {
  state_->stepper.step(in, out, generations);
}

void Stepper::step_in_place(CellView cells, std::uint64_t generations) {
  step(cells, cells, generations);
}

void step(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
          Boundary boundary, const Options& options) {
  detail::ArrayStepper(rule, boundary, options).step(in, out, generations);
}

void step_in_place(CellView cells, std::uint64_t generations, const Rule& rule, Boundary boundary,
                   const Options& options) {
  step(cells, cells, generations, rule, boundary, options);
}

void step_in_place(std::vector<std::vector<int>>& board, std::uint64_t generations,
                   const Rule& rule, Boundary boundary, const Options& options) {
  detail::ArrayStepper(rule, boundary, options).step(board, generations);
}

}  // namespace tilelife
