#include "engine/sparse/state_tiles.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <tuple>

#include "base/split_mix.hpp"
#include "cells/for_languages.hpp"
#include "engine/bands.hpp"
#include "engine/state_arrays.hpp"
#include "kernel/counting/counting_kernels.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

constexpr Rect kWholeTile{0, 0, StateTiles::kSide, StateTiles::kSide};

/// Cuts the positions from `first` to `end` at the borders of tiles, and at those of a side that
/// wraps round or is dead. Calls `take(position, length, done)` for the runs that exist.
template <class Take>
void for_each_tile_run(std::int64_t first, std::int64_t end, std::uint64_t bound, bool wraps,
                       const Take& take) {
  const auto side = static_cast<std::int64_t>(bound);
  const bool is_cut = side != 0 && !wraps;
  if (is_cut) end = std::min(end, side);
  for (std::int64_t at = is_cut ? std::max<std::int64_t>(first, 0) : first; at < end;) {
    const std::int64_t position = side != 0 ? floor_mod(at, side) : at;
    std::int64_t length =
        std::min(end - at, StateTiles::kSide - (position & (StateTiles::kSide - 1)));
    if (side != 0) length = std::min(length, side - position);
    take(position, length, at - first);
    at += length;
  }
}

/// A bit for each byte of some rows that is not 0.
class NonzeroBytes {
 public:
  NonzeroBytes(const Kernels& kernels, const std::uint8_t* bytes, std::ptrdiff_t pitch,
               const Rect& part) noexcept
      : kernels_(kernels), part_(part) {
    kernels.pack[0]({const_cast<std::uint8_t*>(bytes), pitch, rows_.data(), 1, part.box().width,
                     part.box().height, 0});
  }

  [[nodiscard]] std::int64_t count() const noexcept {
    return static_cast<std::int64_t>(kernels_.count_bits({rows_.data(), part_.box().height}));
  }

  /// In the coordinates of the part.
  [[nodiscard]] Rect bounds() const noexcept {
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    for (std::int64_t y = 0; y < part_.height(); ++y) {
      columns |= rows_[y];
      rows |= std::uint64_t{rows_[y] != 0} << y;
    }
    return Rect{std::countr_zero(columns), std::countr_zero(rows), 64 - std::countl_zero(columns),
                64 - std::countl_zero(rows)}
        .moved(part_.left, part_.top);
  }

 private:
  const Kernels& kernels_;
  Rect part_;
  std::array<std::uint64_t, StateTiles::kSide> rows_;
};

constexpr std::array<std::uint8_t, StateTiles::kSide> kEmptyRow{};

}  // namespace

std::size_t StateTiles::HashCorner::operator()(Point corner) const noexcept {
  return split_mix(static_cast<std::uint64_t>(corner.x), static_cast<std::uint64_t>(corner.y));
}

StateTiles::StateTiles(Context& context, const CellSet& cells)
    : context_(context),
      space_(cells_of(context.topology)),
      radius_(context.rule.radius()),
      phases_(asks_if_generation_is_odd(context.rule) ? 2 : 1),
      tables_(context.rule, kSide + 2 * radius_, context.cap) {
  for_each_state_word(cells, kPlane, [&, planes = cells.planes()](StateWord word) {
    Tile& tile = tile_at({word.first.x, word.first.y & -kSide});
    std::ranges::reverse(std::span(word.planes).first(planes));
    context.kernels.counting->sum_strings(word.planes.data(), 1, planes, /*is_binary=*/true,
                                          &tile.cells[(word.first.y - tile.corner.y) * kSide], 1);
  });
  std::vector<Tile*> filled;
  for (auto& [corner, tile] : tiles_) filled.push_back(&tile);
  for (Tile* const tile : filled) {
    const NonzeroBytes live(context.kernels, tile->cells.data(), kSide, kWholeTile);
    population_ += tile->population = live.count();
    make_tiles(live.bounds().grown(radius_, radius_).moved(tile->corner.x, tile->corner.y));
    wake_around(*tile, live.bounds());
  }
  changes_ = static_cast<std::uint64_t>(population_);
}

template <class Take>
void StateTiles::for_each_part(const Rect& area, const Take& take) const {
  const Topology& topology = context_.topology;
  for_each_tile_run(area.top, area.bottom, topology.height(), context_.torus,
                    [&](std::int64_t y, std::int64_t height, std::int64_t down) {
                      for_each_tile_run(
                          area.left, area.right, topology.width(), context_.torus,
                          [&](std::int64_t x, std::int64_t width, std::int64_t across) {
                            const Point corner{x & -kSide, y & -kSide};
                            take(corner,
                                 Rect{x, y, x + width, y + height}.moved(-corner.x, -corner.y),
                                 Point{across, down});
                          });
                    });
}

void StateTiles::read(const Rect& area, std::uint8_t* states, std::ptrdiff_t pitch) const noexcept {
  for (std::int64_t y = 0; y < area.height() && !space_.contains(area); ++y) {
    std::fill_n(states + y * pitch, area.width(), 0);
  }
  for_each_part(area, [&](Point corner, const Rect& part, Point at) {
    const auto found = tiles_.find(corner);
    const bool is_empty = found == tiles_.end();
    context_.kernels.copy_byte_rows(
        states + at.y * pitch + at.x, pitch,
        is_empty ? kEmptyRow.data() : &found->second.cells[part.top * kSide + part.left],
        is_empty ? 0 : kSide, part.width(), part.height());
  });
}

void StateTiles::make_room_for(const Rect& area, const std::uint8_t* states, std::ptrdiff_t pitch) {
  for_each_part(area, [&](Point corner, const Rect& part, Point at) {
    const auto found = tiles_.find(corner);
    if ((found != tiles_.end() && found->second.population != 0) ||
        NonzeroBytes(context_.kernels, states + at.y * pitch + at.x, pitch, part).count() != 0) {
      make_tiles(part.moved(corner.x, corner.y).grown(radius_, radius_));
    }
  });
}

void StateTiles::write(const Rect& area, const std::uint8_t* states,
                       std::ptrdiff_t pitch) noexcept {
  for_each_part(area, [&](Point corner, const Rect& part, Point at) {
    const auto found = tiles_.find(corner);
    if (found == tiles_.end()) return;
    Tile& tile = found->second;
    const Kernels& kernels = context_.kernels;
    const Rect rows{0, part.top, kSide, part.bottom};
    std::uint8_t* const cells = &tile.cells[part.top * kSide];
    const auto bytes = static_cast<std::size_t>(kSide * part.height());
    std::array<std::uint64_t, kSide * kSide / 8> before;
    std::memcpy(before.data(), cells, bytes);
    const std::int64_t had = NonzeroBytes(kernels, cells, kSide, rows).count();
    kernels.copy_byte_rows(cells + part.left, kSide, states + at.y * pitch + at.x, pitch,
                           part.width(), part.height());
    kernels.combine_words(Operation::bit_xor, before.data(),
                          reinterpret_cast<const std::uint64_t*>(cells), bytes / 8);
    const NonzeroBytes changed(kernels, bytes_of(before.data()), kSide, rows);
    if (changed.count() == 0) return;
    const std::int64_t growth = NonzeroBytes(kernels, cells, kSide, rows).count() - had;
    tile.population += growth;
    population_ += growth;
    changes_ += changed.count();
    wake_around(tile, changed.bounds());
  });
}

StateTiles::Tile& StateTiles::tile_at(Point corner) {
  if (const auto found = tiles_.find(corner); found != tiles_.end()) return found->second;
  context_.cap.require(bytes_held() + sizeof(Tile), "the pattern's tiles");
  if (awake_.capacity() <= tiles_.size()) awake_.reserve(2 * tiles_.size() + 16);
  Tile& tile = tiles_[corner];
  tile.corner = corner;
  return tile;
}

void StateTiles::make_tiles(const Rect& area) {
  for_each_part(area, [&](Point corner, const Rect& /*part*/, Point /*at*/) { tile_at(corner); });
}

void StateTiles::drop_empty_tiles() noexcept {
  if (tiles_.size() < tiles_after_drop_ + tiles_after_drop_ / 4 + 16) return;
  std::erase_if(tiles_, [](const auto& entry) {
    return entry.second.population == 0 && !entry.second.is_listed;
  });
  tiles_after_drop_ = tiles_.size();
}

void StateTiles::wake(Tile& tile, const Rect& part) noexcept {
  const std::uint64_t columns = low_bits(static_cast<std::size_t>(part.width())) << part.left;
  for (Marks& marks : std::span(tile.awake).first(phases_)) {
    for (std::int64_t y = part.top; y < part.bottom; ++y) marks.rows[y] |= columns;
    marks.hull = marks.hull.hull(part);
  }
  if (!std::exchange(tile.is_listed, true)) awake_.push_back(&tile);
}

void StateTiles::wake_around(Tile& tile, const Rect& changed) noexcept {
  const Rect near = changed.grown(radius_, radius_);
  const Rect area = near.moved(tile.corner.x, tile.corner.y);
  if (kWholeTile.contains(near) && space_.contains(area)) return wake(tile, near);
  for_each_part(area, [&](Point corner, const Rect& part, Point /*at*/) {
    wake(corner == tile.corner ? tile : tiles_.find(corner)->second, part);
  });
}

void StateTiles::put_to_sleep() noexcept {
  for (Tile* const tile : awake_) tile->awake = {}, tile->is_listed = false;
  awake_.clear();
}

void StateTiles::find_changes(Tile& tile, Worker& worker, std::uint64_t generation) const {
  const Rect& hull = tile.awake[0].hull;
  if (hull.empty()) return;
  const Rect area = hull.moved(tile.corner.x, tile.corner.y);
  const bool is_at_limit = !kPlane.contains(area);
  const std::ptrdiff_t pitch = tables_.pitch();
  read(area.grown(radius_, radius_), worker.window.data(), pitch);
  worker.walker.begin(&worker.window[radius_ * (pitch + 1)], area, generation);
  std::array<std::uint16_t, kSide * kSide> cells;
  std::array<std::uint8_t, kSide * kSide> states;
  for (std::int64_t top = hull.top, y = top; top < hull.bottom; top = y) {
    std::size_t count = 0;
    for (const std::int64_t end = radius_ == 1 ? hull.bottom : top + 1; y < end; ++y) {
      for (std::uint64_t left = tile.awake[0].rows[y]; left != 0; left &= left - 1) {
        cells[count++] = static_cast<std::uint16_t>(y * kSide + std::countr_zero(left));
      }
    }
    if (count == 0) continue;
    worker.walker.begin_row(tile.corner.y + top);
    worker.walker.walk(
        count,
        [&](std::size_t i) {
          return Point{cells[i] % kSide - hull.left, cells[i] / kSide - top};
        },
        [](std::size_t /*question*/, std::size_t /*x*/) { return false; }, states.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (states[i] == tile.cells[cells[i]]) continue;
      if (is_at_limit)
        checked_rect(tile.corner.x + cells[i] % kSide, tile.corner.y + cells[i] / kSide, 1, 1);
      if (worker.changes.size() == worker.changes.capacity()) {
        context_.cap.require(
            bytes_held() + Uint128{3} * workers_.size() * worker.changes.size() * sizeof(Change),
            "the pattern's tiles with their changes");
      }
      worker.changes.push_back({&tile, cells[i], states[i]});
    }
  }
}

// A run of changes in a row wakes its surroundings at once.
void StateTiles::apply(std::span<const Change> changes) noexcept {
  changes_ += changes.size();
  std::int64_t run = 0;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const auto [tile, index, state] = changes[i];
    const int growth =
        (state != 0 ? 1 : 0) - (std::exchange(tile->cells[index], state) != 0 ? 1 : 0);
    tile->population += growth;
    population_ += growth;
    const Point cell{index % kSide, index / kSide};
    if (i + 1 < changes.size() && changes[i + 1].tile == tile &&
        changes[i + 1].index / kSide == cell.y && changes[i + 1].index <= index + 2 * radius_ + 1) {
      run += changes[i + 1].index - index;
      continue;
    }
    wake_around(*tile, {cell.x - std::exchange(run, 0), cell.y, cell.x + 1, cell.y + 1});
  }
}

void StateTiles::step(std::uint64_t generation) {
  constexpr double kWorkOfChange = 1 << 12;
  drop_empty_tiles();
  // NOLINTNEXTLINE(modernize-loop-convert): new tiles may move the list.
  for (std::size_t i = 0, count = awake_.size(); i < count; ++i) {
    const Tile& tile = *awake_[i];
    const Rect near =
        tile.awake[0].hull.grown(radius_, radius_).moved(tile.corner.x, tile.corner.y);
    if (!space_.intersection(kWholeTile.moved(tile.corner.x, tile.corner.y)).contains(near))
      make_tiles(near);
  }
  const std::int64_t tasks = count_tasks(context_.executor, std::ssize(awake_),
                                         kWorkOfChange * static_cast<double>(changes_));
  while (std::ssize(workers_) < tasks) {
    workers_.push_back({DiagramWalker(tables_, context_.kernels),
                        std::vector<std::uint8_t>(tables_.pitch() * tables_.pitch())});
  }
  for_each_band(context_.executor, {0, std::ssize(awake_)}, tasks,
                [&](Band tiles, std::size_t task) {
                  workers_[task].changes.clear();
                  for (auto i = tiles.top; i < tiles.bottom; ++i)
                    find_changes(*awake_[i], workers_[task], generation);
                });

  std::erase_if(awake_, [&](Tile* tile) {
    auto& [now, later] = tile->awake;
    std::fill(now.rows.begin() + now.hull.top, now.rows.begin() + now.hull.bottom, 0);
    now.hull = {};
    if (phases_ == 2) std::swap(now, later);
    return !(tile->is_listed = !now.hull.empty());
  });
  changes_ = 0;
  for (std::int64_t task = 0; task < tasks; ++task) apply(workers_[task].changes);
  threads_ = static_cast<unsigned>(tasks);
}

// Only a tile that reaches past the bounds so far needs a look.
Rect StateTiles::bounds() const noexcept {
  Rect bounds;
  for (const auto& [corner, tile] : tiles_) {
    if (tile.population == 0 || bounds.contains(kWholeTile.moved(corner.x, corner.y))) continue;
    const NonzeroBytes live(context_.kernels, tile.cells.data(), kSide, kWholeTile);
    bounds = bounds.hull(live.bounds().moved(corner.x, corner.y));
  }
  return bounds;
}

SharedCells StateTiles::snapshot() const {
  using Planes = std::array<std::array<std::uint64_t, kSide>, kMostPlanes>;
  std::vector<const Tile*> sorted;
  for (const auto& [corner, tile] : tiles_) {
    if (tile.population != 0) sorted.push_back(&tile);
  }
  std::ranges::sort(sorted, {},
                    [](const Tile* tile) { return std::pair(tile->corner.y, tile->corner.x); });
  const std::size_t planes = planes_for(context_.rule.states());
  StatesBuilder cells(context_.cap);
  std::vector<Planes> bits;
  for (auto first = sorted.begin(), end = first; first != sorted.end(); first = end) {
    for (bits.clear(); end != sorted.end() && (*end)->corner.y == (*first)->corner.y; ++end) {
      const std::array<std::uint8_t, kSide* kSide>& own = (*end)->cells;
      Planes& sliced = bits.emplace_back();
      for (std::size_t i = 0; i < planes; ++i) {
        read_plane(context_.kernels, {own.data(), own.size(), 1}, 0, own.size(), i,
                   {bytes_of(sliced[i].data()), 0});
      }
    }
    for (std::int64_t y = 0; y < kSide; ++y) {
      for (auto tile = first; tile != end; ++tile) {
        StateWord word{{(*tile)->corner.x, (*tile)->corner.y + y}};
        for (std::size_t i = 0; i < planes; ++i) word.planes[i] = bits[tile - first][i][y];
        cells.add(word);
      }
    }
  }
  return std::move(cells).finish();
}

}  // namespace tilelife::detail
