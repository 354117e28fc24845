#include "mpi/partition.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail::mpi {
namespace {

constexpr std::int64_t kCellsInByte = 8;
constexpr std::int64_t kMaxDepth = 128;

void require_splittable(const Topology& topology) {
  if (!topology.is_bounded()) {
    fail(ErrorKind::unsupported, "only a bounded board can be split over ranks; give it a size");
  }
  if (is_twisted(topology)) {
    fail(ErrorKind::unsupported,
         "only a dead board or a plain torus can be split over ranks, not {}", to_string(topology));
  }
}

}  // namespace

Partition::Axis::Axis(std::int64_t cells, std::int64_t cells_in_unit,
                      std::int64_t most_parts) noexcept
    : length(cells), unit(cells_in_unit), parts(std::min(most_parts, ceil_div(length, unit))) {}

std::int64_t Partition::Axis::start_of(std::int64_t part) const noexcept {
  return part >= parts ? length : unit * even_split(ceil_div(length, unit), parts, part);
}

std::int64_t Partition::Axis::part_at(std::int64_t cell) const noexcept {
  const std::int64_t shorter = ceil_div(length, unit) / parts;
  const std::int64_t longer_parts = ceil_div(length, unit) % parts;
  return std::max(cell / unit / (shorter + 1), (cell / unit - longer_parts) / shorter);
}

void SplitSettings::require_fit(int ranks) const {
  if (rank_columns == 0 || static_cast<unsigned>(ranks) % rank_columns == 0) return;
  fail(ErrorKind::bad_input, "{} columns of ranks do not divide a rank count of {}", rank_columns,
       ranks);
}

Partition::Partition(const Topology& topology, int ranks, const SplitSettings& settings,
                     unsigned radius)
    : ranks_(ranks),
      columns_(static_cast<int>(std::max(1U, settings.rank_columns))),
      torus_(topology.boundary() == Boundary::torus),
      radius_(radius) {
  require_splittable(topology);
  settings.require_fit(ranks);
  const Rect board = cells_of(topology);
  across_ = {board.right, kCellsInByte, columns_};
  down_ = {board.bottom, 1, ranks / columns_};
  depth_ = settings.halo_depth != 0 ? settings.halo_depth : ceil_div(best_depth(), radius_);
  // A halo as deep as the board already holds all there is.
  for (const Axis& axis : {across_, down_}) {
    if (axis.is_cut()) depth_ = std::min(depth_, ceil_div(axis.length, radius_));
  }
}

// Every exchange costs a trip to memory and a message, and every generation the patches, which
// grow with the depth. For a block of A cells with seams of length s, k generations take
// (k + 4) (A + 3 k s) cell updates and one message. This is the k that makes a generation cheapest.
std::int64_t Partition::best_depth() const noexcept {
  constexpr double kGenerationsInTrip = 4;
  constexpr double kUpdatesInMessage = 1 << 22;
  const auto width = static_cast<double>(across_.start_of(1));
  const auto height = static_cast<double>(down_.start_of(1));
  const double seams = (down_.is_cut() ? 2 * width : 0) + (across_.is_cut() ? 2 * height : 0);
  if (seams == 0) return kMaxDepth;
  const double best =
      std::sqrt((kGenerationsInTrip * width * height + kUpdatesInMessage) / (3 * seams));
  const auto depth = static_cast<std::int64_t>(std::min<double>(best, kMaxDepth));
  return std::max(kCellsInByte, depth / kCellsInByte * kCellsInByte);
}

Rect Partition::block(int rank) const noexcept {
  const int column = rank % columns_;
  const int row = rank / columns_;
  if (column >= across_.parts || row >= down_.parts) return {};
  return {across_.start_of(column), down_.start_of(row), across_.start_of(column + 1),
          down_.start_of(row + 1)};
}

std::vector<Patch> Partition::patches(int rank) const {
  const Rect whole = block(rank);
  if (whole.empty()) return {};
  // Where one block spans the board, it and its patches meet the real edges, or wrap by themselves.
  const std::int64_t side = across_.is_cut() ? round_up(depth_ * radius_, kCellsInByte) : 0;
  const std::int64_t end = down_.is_cut() ? depth_ * radius_ : 0;
  const Rect board{0, 0, across_.length, down_.length};
  const auto with_halo_of = [&](const Rect& target) {
    return torus_ ? target.grown(side, end) : target.grown(side, end).intersection(board);
  };
  const Rect outer = with_halo_of(whole);
  if (outer == whole) return {};
  const Rect inner{outer.left < whole.left ? whole.left + side : whole.left,
                   outer.top < whole.top ? whole.top + end : whole.top,
                   outer.right > whole.right ? whole.right - side : whole.right,
                   outer.bottom > whole.bottom ? whole.bottom - end : whole.bottom};
  if (inner.empty()) return {{whole, outer}};

  std::vector<Patch> patches;
  for (const Rect& target : {Rect{whole.left, whole.top, whole.right, inner.top},
                             Rect{whole.left, inner.bottom, whole.right, whole.bottom},
                             Rect{whole.left, inner.top, inner.left, inner.bottom},
                             Rect{inner.right, inner.top, whole.right, inner.bottom}}) {
    if (!target.empty()) patches.push_back({target, with_halo_of(target)});
  }
  return patches;
}

void Partition::for_each_piece(const Rect& area, FunctionRef<void(const Piece&)> take) const {
  for (std::int64_t y = area.top; y < area.bottom;) {
    const std::int64_t top = floor_mod(y, down_.length);
    const std::int64_t row = down_.part_at(top);
    const std::int64_t height = std::min(area.bottom - y, down_.start_of(row + 1) - top);
    for (std::int64_t x = area.left; x < area.right;) {
      const std::int64_t left = floor_mod(x, across_.length);
      const std::int64_t column = across_.part_at(left);
      const std::int64_t width = std::min(area.right - x, across_.start_of(column + 1) - left);
      const Rect size{0, 0, width, height};
      take({static_cast<int>(row * columns_ + column), size.moved(left, top), size.moved(x, y)});
      x += width;
    }
    y += height;
  }
}

}  // namespace tilelife::detail::mpi
