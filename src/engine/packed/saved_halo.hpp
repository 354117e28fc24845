#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/packed/tile.hpp"

namespace tilelife::detail {

/// What stepping in place reads from: a tile live from the surface, and the halos
/// around it as they were before the neighbours overwrote them.
class SavedHalo final : public CellSource {
 public:
  /// Enough for the halos of any rectangle up to this size that is grown by `halo` on each side.
  [[nodiscard]] static std::size_t bytes_needed(std::int64_t width, std::int64_t height,
                                                std::int64_t halo) noexcept;

  /// The tile's cells come from `live`. Its halo is kept in `storage`, which may already hold it.
  SavedHalo(const Pass& pass, const CellSource& live, const Tile& tile,
            std::uint8_t* storage) noexcept;

  void save(const CellSource& old_cells) noexcept;

  void read(const Rect& area, BitRows to) const noexcept override;

 private:
  struct Side {
    Rect area;
    BitRows rows;
  };

  const Pass& pass_;
  const CellSource& live_;
  Rect inner_;
  std::array<Side, 4> sides_;
};

}  // namespace tilelife::detail
