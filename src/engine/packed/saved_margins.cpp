#include "engine/packed/saved_margins.hpp"

namespace tilelife::detail {
namespace {

std::size_t pitch_for(std::int64_t width) noexcept {
  return ceil_div(static_cast<std::size_t>(width), 8);
}

}  // namespace

std::size_t SavedMargins::bytes_needed(std::int64_t width, std::int64_t height,
                                       std::int64_t halo) noexcept {
  return round_up(2 * pitch_for(width + 2 * halo) * static_cast<std::size_t>(halo) +
                      2 * pitch_for(halo) * static_cast<std::size_t>(height),
                  kCacheLine);
}

SavedMargins::SavedMargins(const Pass& pass, const CellSource& live, const Tile& tile,
                           std::uint8_t* storage) noexcept
    : pass_(pass), live_(live), inner_(tile.cells) {
  const Rect& outer = tile.reach;
  margins_[0].area = {outer.left, outer.top, outer.right, inner_.top};
  margins_[1].area = {outer.left, inner_.top, inner_.left, inner_.bottom};
  margins_[2].area = {inner_.right, inner_.top, outer.right, inner_.bottom};
  margins_[3].area = {outer.left, inner_.bottom, outer.right, outer.bottom};
  for (Margin& margin : margins_) {
    margin.rows = {storage, pitch_for(margin.area.width())};
    storage += margin.rows.pitch * static_cast<std::size_t>(margin.area.height());
  }
}

void SavedMargins::save(const CellSource& old_cells) noexcept {
  for (const Margin& margin : margins_) {
    if (!margin.area.empty()) old_cells.read(margin.area, margin.rows);
  }
}

void SavedMargins::read(const Rect& area, BitRows to) const noexcept {
  if (const Rect part = area.intersection(inner_); !part.empty()) {
    live_.read(part, to.within(area, part));
  }
  for (const Margin& margin : margins_) {
    if (const Rect part = area.intersection(margin.area); !part.empty()) {
      copy_rows(pass_.kernels, to.within(area, part), margin.rows.within(margin.area, part), part);
    }
  }
}

}  // namespace tilelife::detail
