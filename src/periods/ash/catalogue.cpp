#include "periods/ash/catalogue.hpp"

#include <algorithm>
#include <utility>

namespace tilelife::detail {
namespace {

std::uint64_t hash_shape(std::span<const Point> cells) noexcept {
  std::uint64_t hash = 0;
  for (const auto [x, y] : cells) {
    hash = hash * 0x9E3779B97F4A7C15 +
           static_cast<std::uint64_t>(x - cells[0].x + 4096 * (y - cells[0].y) + 1);
  }
  return hash;
}

}  // namespace

std::optional<Object> Catalogue::recall(std::span<const Point> cells,
                                        std::int64_t generation) const noexcept {
  const auto [first, end] = phases_.equal_range(hash_shape(cells));
  for (auto match = first; match != end; ++match) {
    const auto [kind, phase] = match->second;
    const CellList& known = kind->phases[phase].cells;
    if (have_same_shape(cells, known)) {
      return Object(*kind, generation - static_cast<std::int64_t>(phase),
                    {cells[0].x - known[0].x, cells[0].y - known[0].y});
    }
  }
  return std::nullopt;
}

std::optional<Object> Catalogue::identify(std::span<const Point> cells, std::int64_t generation,
                                          const Effort& effort) {
  std::optional<Object> object = recall(cells, generation);
  if (!object) {
    learn(cells, effort);
    object = recall(cells, generation);
  }
  return object && effort.allows(object->kind()) ? object : std::nullopt;
}

void Catalogue::learn(std::span<const Point> cells, const Effort& effort) {
  // The first time round keeps no generations, because most attempts fail.
  CellList now(cells.begin(), cells.end());
  CellList first_phase = now;
  std::int64_t period = 0;
  double work = 0;
  do {
    work += ListStepper::work_for(box_around(now));
    if (++period > effort.longest_period || work > effort.most_work) return;
    now = stepper_(now);
    if (now.empty() || recall(now, 0)) return;  // It has become something else.
    // So that a kind does not depend on the phase in which it was first met.
    if (hash_shape(now) < hash_shape(first_phase)) first_phase = now;
  } while (!have_same_shape(now, cells));

  std::vector<CellList> generations{std::move(first_phase)};
  const Point corner = generations[0][0];
  for (Point& cell : generations[0]) cell = {cell.x - corner.x, cell.y - corner.y};
  while (std::ssize(generations) < period) generations.push_back(stepper_(generations.back()));
  add(std::move(generations), {now[0].x - cells[0].x, now[0].y - cells[0].y});
}

void Catalogue::add(std::vector<CellList> generations, Point displacement) {
  constexpr std::size_t kBytesPerPhase = sizeof(Kind::Phase) + 64;
  const Kind& kind = kinds_.emplace_back(std::move(generations), displacement);
  bytes_held_ += sizeof(Kind);
  for (std::size_t phase = 0; phase < kind.phases.size(); ++phase) {
    const CellList& cells = kind.phases[phase].cells;
    phases_.emplace(hash_shape(cells), Entry{&kind, phase});
    bytes_held_ += kBytesPerPhase + cells.capacity() * sizeof(Point);
  }
}

void Catalogue::clear() noexcept {
  phases_.clear();
  kinds_.clear();
  bytes_held_ = 0;
}

}  // namespace tilelife::detail
