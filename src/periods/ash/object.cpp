#include "periods/ash/object.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tilelife::detail {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Narrows `when` to the generations t at which gap + speed * t is at most one dead row or column.
void require_close(double gap, double speed, Interval& when) noexcept {
  constexpr double kWidestGap = 1.01;  // With room for rounding.
  if (speed > 0) {
    when.last = std::min(when.last, (kWidestGap - gap) / speed);
  } else if (speed < 0) {
    when.first = std::max(when.first, (kWidestGap - gap) / speed);
  } else if (gap > kWidestGap) {
    when = {kInfinity, -kInfinity};
  }
}

}  // namespace

std::optional<Interval> encounter(const Track& a, const Track& b) noexcept {
  Interval when{-kInfinity, kInfinity};
  require_close(a.left - b.right, a.speed_x - b.speed_x, when);
  require_close(b.left - a.right, b.speed_x - a.speed_x, when);
  require_close(a.top - b.bottom, a.speed_y - b.speed_y, when);
  require_close(b.top - a.bottom, b.speed_y - a.speed_y, when);
  return when.first <= when.last ? std::optional(when) : std::nullopt;
}

Kind::Kind(std::vector<CellList> generations, Point moved) : displacement(moved) {
  const auto period = static_cast<double>(generations.size());
  track = {.left = kInfinity,
           .top = kInfinity,
           .right = -kInfinity,
           .bottom = -kInfinity,
           .speed_x = static_cast<double>(moved.x) / period,
           .speed_y = static_cast<double>(moved.y) / period};
  for (CellList& cells : generations) {
    const Rect box = box_around(cells);
    const double dx = track.speed_x * static_cast<double>(phases.size());
    const double dy = track.speed_y * static_cast<double>(phases.size());
    track.left = std::min(track.left, static_cast<double>(box.left) - dx);
    track.top = std::min(track.top, static_cast<double>(box.top) - dy);
    track.right = std::max(track.right, static_cast<double>(box.right) - dx);
    track.bottom = std::max(track.bottom, static_cast<double>(box.bottom) - dy);
    work += ListStepper::work_for(box);
    phases.push_back({std::move(cells), box});
  }
}

Object::Object(const Kind& kind, std::int64_t epoch, Point offset) noexcept
    : kind_(&kind), epoch_(epoch), offset_(offset), track_(kind.track) {
  const double dx = static_cast<double>(offset.x) - track_.speed_x * static_cast<double>(epoch);
  const double dy = static_cast<double>(offset.y) - track_.speed_y * static_cast<double>(epoch);
  track_.left += dx;
  track_.right += dx;
  track_.top += dy;
  track_.bottom += dy;
}

}  // namespace tilelife::detail
