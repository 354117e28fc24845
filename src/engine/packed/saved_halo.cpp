#include "engine/packed/saved_halo.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {
namespace {

std::size_t pitch_for(std::int64_t width) noexcept {
  return ceil_div(static_cast<std::size_t>(width), 8);
}

}  // namespace

std::size_t SavedHalo::bytes_needed(std::int64_t width, std::int64_t height,
                                    std::int64_t halo) noexcept {
  return round_up(2 * pitch_for(width + 2 * halo) * static_cast<std::size_t>(halo) +
                      2 * pitch_for(halo) * static_cast<std::size_t>(height),
                  kCacheLine);
}

SavedHalo::SavedHalo(const Pass& pass, const CellSource& live, const Tile& tile,
                     std::uint8_t* storage) noexcept
    : pass_(pass), live_(live), inner_(tile.cells) {
  const Rect& outer = tile.with_halo;
  sides_[0].area = {outer.left, outer.top, outer.right, inner_.top};
  sides_[1].area = {outer.left, inner_.top, inner_.left, inner_.bottom};
  sides_[2].area = {inner_.right, inner_.top, outer.right, inner_.bottom};
  sides_[3].area = {outer.left, inner_.bottom, outer.right, outer.bottom};
  for (Side& side : sides_) {
    side.rows = {storage, pitch_for(side.area.width())};
    storage += side.rows.pitch * static_cast<std::size_t>(side.area.height());
  }
}

void SavedHalo::save(const CellSource& old_cells) noexcept {
  for (const Side& side : sides_) {
    if (!side.area.empty()) old_cells.read(side.area, side.rows);
  }
}

void SavedHalo::read(const Rect& area, BitRows to) const noexcept {
  if (const Rect part = area.intersection(inner_); !part.empty()) {
    live_.read(part, to.within(area, part));
  }
  for (const Side& side : sides_) {
    if (const Rect part = area.intersection(side.area); !part.empty()) {
      copy_rows(pass_.kernels, to.within(area, part), side.rows.within(side.area, part), part);
    }
  }
}

}  // namespace tilelife::detail
