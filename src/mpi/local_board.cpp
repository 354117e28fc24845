#include "mpi/local_board.hpp"

#include <cstring>
#include <utility>

#include "core/moved_cells.hpp"
#include "mpi/partition.hpp"

namespace tilelife::detail::mpi {
namespace {

/// A bitmap that gives a sign of life whenever the engine has finished a few of its rows.
class PulsingSurface final : public Surface {
 public:
  PulsingSurface(Bitmap& bitmap, const Kernels& kernels, FunctionRef<void()> pulse) noexcept
      : bits_(bitmap, kernels), pulse_(pulse) {}

  void read(const Rect& area, BitRows to) const noexcept override { bits_.read(area, to); }
  void prefetch(const Rect& area) const noexcept override { bits_.prefetch(area); }

  void write(const Rect& area, BitRows from) noexcept override {
    bits_.write(area, from);
    pulse_();
  }

 private:
  BitmapSurface bits_;
  FunctionRef<void()> pulse_;
};

}  // namespace

void copy_on_threads(const Context& context, BitRows to, BitRows from, const Rect& size) {
  constexpr std::int64_t kCellsInTask = std::int64_t{1} << 21;
  const std::int64_t rows = ceil_div(kCellsInTask, size.width());
  const auto tasks = static_cast<std::size_t>(ceil_div(size.height(), rows));
  context.executor.run(tasks, [&](std::size_t task, unsigned /*slot*/) {
    const std::int64_t top = size.top + static_cast<std::int64_t>(task) * rows;
    const Rect part{size.left, top, size.right, std::min(top + rows, size.bottom)};
    copy_rows(context.kernels, to.within(size, part), from.within(size, part), part);
  });
}

LocalBoard::LocalBoard(Context& context, Buffer& scratch, const Rect& area, bool in_place)
    : context_(context),
      area_(area),
      runner_(context, &scratch),
      front_(std::make_unique<Bitmap>(area.width(), area.height())),
      back_(in_place ? nullptr : std::make_unique<Bitmap>(area.width(), area.height())) {}

Uint128 LocalBoard::bytes_needed(const Rect& area, bool in_place) noexcept {
  return Bitmap::bytes_needed(area.width(), area.height()) * (in_place ? 1 : 2);
}

void LocalBoard::clear() {
  const Tiling& tiling = runner_.tiling();
  context_.executor.run_with_affinity(tiling.task_count(), [&](std::size_t task, unsigned) {
    const Rect cells = tiling.region(task).cells;
    const std::int64_t first = cells.left / 8;
    const auto bytes = static_cast<std::size_t>(ceil_div(cells.right, 8) - first);
    for (std::int64_t y = cells.top; y < cells.bottom; ++y) {
      std::memset(front_->row(y) + first, 0, bytes);
    }
  });
}

void LocalBoard::paint(const CellSet& cells, const Rect& part) {
  const std::shared_ptr<const CellSet> borrowed(std::shared_ptr<void>(), &cells);
  front_->paint(*move_cells(borrowed, -area_.left, -area_.top), relative_to(area_, part));
}

void LocalBoard::prepare(std::uint64_t generations, Uint128 held_bytes) {
  runner_.prepare(front_->extent(), generations, back_ == nullptr, 1, held_bytes);
}

void LocalBoard::advance(std::uint64_t generations, FunctionRef<void()> pulse) {
  for (; generations != 0; ++passes_) {
    const std::uint64_t depth = runner_.next_depth(generations);
    PulsingSurface to(back_ ? *back_ : *front_, context_.kernels, pulse);
    if (back_) {
      runner_.run(BitmapSurface(*front_, context_.kernels), to, depth);
      std::swap(front_, back_);
    } else {
      runner_.run(to, to, depth);
    }
    generations -= depth;
  }
}

}  // namespace tilelife::detail::mpi
