#include "engine/packed/packed_core.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/copy_on_write.hpp"
#include "engine/parallel_scans.hpp"

namespace tilelife::detail {

void PackedCore::reshape(const Rect& area, bool in_place) noexcept {
  if (area != area_) front_ = back_ = nullptr;
  area_ = area;
  in_place_ = in_place;
}

Uint128 PackedCore::bytes_needed() const noexcept {
  return Bitmap::bytes_needed(area_.width(), area_.height()) * (in_place_ ? 1 : 2) +
         (is_twisted(context_.topology) ? TwistedBorder::bytes_needed(extent()) : 0);
}

void PackedCore::prepare(std::uint64_t generations, Uint128 held_bytes, const Route* route) {
  const bool is_direct =
      route == nullptr && !in_place_ && direct_.emplace(context_, extent()).suits(generations);
  if (!is_twisted(context_.topology) || (!is_direct && runner_.unfolds_edges())) {
    border_.reset();
  } else if (!border_) {
    border_.emplace(context_, extent());
  }
  if (is_direct) return;
  direct_.reset();
  runner_.prepare(extent(), at_once(generations), in_place_,
                  route != nullptr && !route->uses_bitmap ? route->bits_per_cell : 1, held_bytes);
}

void PackedCore::load(const CellSet* cells, std::uint64_t generation) {
  generation_ = generation;
  Bitmap& bitmap = writable_bitmap();
  const Tiling& tiling = runner_.tiling();
  context_.executor.run_with_affinity(
      tiling.task_count(), [&](std::size_t task, unsigned /*slot*/) {
        const Rect part = tiling.region(task).cells;
        if (cells != nullptr) return bitmap.paint(*cells, part);
        const auto bytes = static_cast<std::size_t>(ceil_div(part.right, 8) - part.left / 8);
        for (std::int64_t y = part.top; y < part.bottom; ++y)
          std::memset(bitmap.row(y) + part.left / 8, 0, bytes);
      });
}

void PackedCore::share(const std::shared_ptr<const Bitmap>& cells,
                       std::uint64_t generation) noexcept {
  generation_ = generation;
  front_ = std::const_pointer_cast<Bitmap>(cells);
}

// The copy that is left behind is the Pattern's from then on, and no longer counts here.
Bitmap& PackedCore::writable_bitmap() {
  if (!front_) front_ = new_bitmap();
  if (is_shared(front_)) front_ = copy_to_bitmap(context_, *front_, 0);
  return *front_;
}

std::uint64_t PackedCore::run_pass(std::uint64_t remaining, StopToken stop) {
  const std::uint64_t generations = next_depth(remaining);
  return pass(generations, nullptr, nullptr, nullptr, stop) ? generations : 0;
}

// On a route through the bitmap, the first pass packs as it reads, and the last unpacks as it
// writes.
void PackedCore::run(std::uint64_t generations, const RowsObserver* observer, const Route* route) {
  const Surface* from = route != nullptr ? &route->from : nullptr;
  do {
    const std::uint64_t depth = next_depth(generations);
    generations -= depth;
    Surface* const to =
        route != nullptr && (generations == 0 || !route->uses_bitmap) ? &route->to : nullptr;
    pass(depth, from, to, observer, {});
    from = to;
  } while (generations != 0);
}

bool PackedCore::pass(std::uint64_t generations, const Surface* from, Surface* to,
                      const RowsObserver* observer, StopToken stop) {
  const PassPosition position{{area_.left, area_.top}, generation_, observer};
  if (border_) border_->advance(*front_, generations);
  if (from != nullptr && to != nullptr) {
    runner_.run(*from, *to, generations, position, {});
  } else if (in_place_) {
    BitmapSurface own(writable_bitmap(), context_.kernels);
    runner_.run(from != nullptr ? *from : own, to != nullptr ? *to : own, generations, position,
                {});
  } else {
    if (!back_ || is_shared(back_)) back_ = new_bitmap();
    const BitmapSurface front(*front_, context_.kernels);
    BitmapSurface back(*back_, context_.kernels);
    if (!(direct_ ? direct_->run(*front_, *back_, position, stop)
                  : runner_.run(front, back, generations, position, stop))) {
      return false;
    }
    std::swap(front_, back_);
  }
  if (border_) border_->write(*front_);
  generation_ += generations;
  ++passes_run_;
  return true;
}

std::uint64_t PackedCore::next_depth(std::uint64_t remaining) const noexcept {
  return direct_ ? 1 : runner_.next_depth(at_once(remaining));
}

// As many of these generations as the edges allow in one pass.
std::uint64_t PackedCore::at_once(std::uint64_t generations) const noexcept {
  return border_ ? std::min(generations, TwistedBorder::kDepth) : generations;
}

std::shared_ptr<Bitmap> PackedCore::new_bitmap() const {
  return std::make_shared<Bitmap>(area_.width(), area_.height());
}

}  // namespace tilelife::detail
