#include "kernel/sliced_layout.hpp"

#include <bit>

namespace tilelife::detail::sliced {
namespace {

constexpr Seams make_seams(int across, bool ring) {
  Seams seams{};
  for (int segment = 0; segment < kSegments; ++segment) {
    const bool ends_row = (segment + 1) % across == 0;
    if (ends_row && !ring) continue;
    const int next = ends_row ? segment + 1 - across : segment + 1;
    for (unsigned cells = 0; cells < 256; ++cells) {
      seams.west_of_first[cells] |= static_cast<std::uint8_t>((cells >> segment & 1U) << next);
      seams.east_of_last[cells] |= static_cast<std::uint8_t>((cells >> next & 1U) << segment);
    }
  }
  return seams;
}

constexpr std::array<Seams, 4> seams_by_width(bool ring) {
  return {make_seams(1, ring), make_seams(2, ring), make_seams(4, ring), make_seams(8, ring)};
}

constexpr std::array<Seams, 4> kOpenSeams = seams_by_width(false);
constexpr std::array<Seams, 4> kRingSeams = seams_by_width(true);

}  // namespace

const Seams& seams_for(int segments_across, bool ring) noexcept {
  return (ring ? kRingSeams : kOpenSeams)[std::countr_zero(static_cast<unsigned>(segments_across))];
}

}  // namespace tilelife::detail::sliced
