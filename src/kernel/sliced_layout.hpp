#pragma once

// The sliced layout, in which a generation needs no shifts.
//
// A row holds 4096 cells: eight segments of 512. In reading order, cell x of segment s is bit x % 8
// of the segment's byte x / 8. Slicing swaps the roles of "which bit" and "which segment":
//
//                 reading order                         sliced
//     segment 0   [ 0  1  2 .. 7][ 8  9 ..        plane 0   [0 0 0 .. 0][8 8 ..
//     segment 1   [ 0  1  2 .. 7][ 8  9 ..        plane 1   [1 1 1 .. 1][9 9 ..
//        ...                                         ...     ^ one bit from each segment
//
// so cell x of segment s is bit s of byte x / 8 in plane x % 8. The side neighbours of a whole
// vector of plane k are then the same vector of planes k - 1 and k + 1. West of plane 0 lies plane
// 7 read one byte earlier, and east of plane 7 lies plane 0 read one byte later. Those two loads
// each run one byte past their plane, into a ghost byte that holds the segments' outer neighbours.
//
// Segments may continue each other, to make one row of 4096 cells, or belong to different rows of
// the board, to make a narrower strip fill the vectors. Only the ghost bytes know the difference.

#include <array>
#include <cstddef>
#include <cstdint>

namespace tilelife::detail::sliced {

inline constexpr int kSegments = 8;
inline constexpr int kSegmentCells = 512;
inline constexpr std::size_t kPlaneBytes = kSegmentCells / 8;

/// Planes 1 to 6, plane 0, a line for both ghost bytes, plane 7. An odd number of cache lines also
/// spreads a column of rows over all the sets of a cache.
inline constexpr std::size_t kRowBytes = 9 * kPlaneBytes;

/// Where a plane starts in its row. Planes -1 and 8 are the neighbours of planes 0 and 7.
constexpr std::size_t plane_offset(int plane) noexcept {
  switch (plane) {
    case -1: return 8 * kPlaneBytes - 1;
    case 0: return 6 * kPlaneBytes;
    case 7: return 8 * kPlaneBytes;
    case 8: return 6 * kPlaneBytes + 1;
    default: return static_cast<std::size_t>(plane - 1) * kPlaneBytes;
  }
}

/// The byte that holds cell x of every segment.
constexpr std::size_t column_offset(int x) noexcept {
  return plane_offset(x % 8) + static_cast<std::size_t>(x / 8);
}

inline constexpr std::size_t kWestGhost = plane_offset(-1);
inline constexpr std::size_t kEastGhost = plane_offset(8) + kPlaneBytes - 1;

/// How segments join: the ghost bytes, as functions of the segments' last and first cells.
struct Seams {
  std::array<std::uint8_t, 256> west_of_first;
  std::array<std::uint8_t, 256> east_of_last;
};

/// Chains each `segments_across` segments (1, 2, 4 or 8) into a row, whose ends meet if `ring` and
/// otherwise see dead cells.
const Seams& seams_for(int segments_across, bool ring) noexcept;

}  // namespace tilelife::detail::sliced
