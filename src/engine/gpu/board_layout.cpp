#include "engine/gpu/board_layout.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"

namespace tilelife::detail::gpu {
namespace {

/// A tile's first and last row of blocks are its halo.
constexpr std::uint64_t kLeastRows = 3;

/// Two such groups fill the registers of one of NVIDIA's multiprocessors; see kNvidiaOptions.
constexpr std::uint64_t kUsualItems = 256;

/// The local memory that a block publishes.
constexpr std::uint64_t kRimBytes =
    8 * std::uint64_t{BoardLayout::kBlockWords + BoardLayout::kBlockRows};

}  // namespace

BoardLayout::BoardLayout(const Topology& board, Size tile, const DeviceFacts& device)
    : width(static_cast<std::uint32_t>(board.width())),
      height(static_cast<std::uint32_t>(board.height())),
      is_torus(board.boundary() == Boundary::torus) {
  if (std::max(board.width(), board.height()) > kLongestSide) {
    fail(ErrorKind::limit, "the gpu engine takes sides of up to 2^31 cells, not {}x{}",
         board.width(), board.height());
  }
  const std::uint64_t most =
      std::min<std::uint64_t>(device.largest_group, device.local_memory / kRimBytes);
  if (most < kLeastRows) {
    fail(ErrorKind::unsupported, "the work-groups of {} are too small for a tile", device.name);
  }
  const std::uint64_t usual = std::max(kLeastRows, std::bit_floor(std::min(most, kUsualItems)));
  const std::uint64_t given_columns = std::clamp<std::uint64_t>(
      tile.width / (std::uint64_t{32} * kBlockWords), 1, most / kLeastRows);
  const auto rows_within = [](std::uint64_t wanted, std::uint64_t limit) {
    return std::clamp(wanted, kLeastRows, limit);
  };
  if (tile.width != 0) {
    const std::uint64_t wanted =
        tile.height != 0 ? tile.height / kBlockRows : usual / given_columns;
    cover_with(given_columns, rows_within(wanted, most / given_columns));
  } else if (tile.height != 0) {
    const std::uint64_t given_rows = rows_within(tile.height / kBlockRows, most);
    cover_with(std::max<std::uint64_t>(1, usual / given_rows), given_rows);
  } else {
    // These all have the same number of items, so that one program serves every board.
    cover_with(1, usual);
    BoardLayout other = *this;
    for (std::uint64_t across = 2; usual / across >= kLeastRows; across *= 2) {
      other.cover_with(across, usual / across);
      if (other.tiles() <= tiles()) *this = other;
    }
  }
}

void BoardLayout::cover_with(std::uint64_t tile_columns, std::uint64_t tile_rows) noexcept {
  columns = static_cast<std::uint32_t>(tile_columns);
  rows = static_cast<std::uint32_t>(tile_rows);
  const std::uint32_t own_words = kBlockWords * columns - 1;
  tiles_across = ceil_div(width + kHalo, 32 * own_words);
  tiles_down = ceil_div(height, kBlockRows * (rows - 2));
  pitch = std::max(tiles_across * own_words + 1, words() + 2);
}

std::uint64_t BoardLayout::tiles() const noexcept {
  return std::uint64_t{tiles_across} * tiles_down;
}

std::uint64_t BoardLayout::bytes() const noexcept {
  return std::uint64_t{4} * pitch * (tiles_down * kBlockRows * (rows - 2) + 2 * kHalo);
}

}  // namespace tilelife::detail::gpu
