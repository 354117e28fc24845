#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "cells/bitmap.hpp"
#include "engine/bands.hpp"
#include "engine/context.hpp"
#include "engine/noise.hpp"

namespace tilelife::detail {

/// Noise and fixed cells for a board of bytes. They work on bits, so each row is packed for them.
class BytePerturber {
 public:
  /// Check bytes_needed() against the memory cap first.
  BytePerturber(const Context& context, const Rect& board, std::uint64_t generation);

  [[nodiscard]] static Uint128 bytes_needed(const Context& context, const Rect& board) noexcept;

  /// Call before and after the rule makes each generation.
  void begin(ConstCellView cells);
  void finish(CellView cells);

 private:
  void finish_rows(CellView cells, Band rows) const;
  void add_noise(const NoiseDrawer& drawn, std::int64_t y,
                 std::span<std::uint64_t> next) const noexcept;

  template <class Action>
  void on_threads(const Action& action) const;

  const Context& context_;
  Rect board_;
  std::uint64_t generation_;
  std::shared_ptr<const Bitmap> dead_;
  std::shared_ptr<const Bitmap> alive_;
  NoiseOdds odds_;
  std::optional<Bitmap> before_;  // Only under noise.
};

}  // namespace tilelife::detail
