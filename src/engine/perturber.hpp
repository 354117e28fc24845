#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cells/bitmap.hpp"
#include "engine/context.hpp"
#include "kernel/noise_kernels.hpp"

namespace tilelife::detail {

/// Finishes generations under the context's noise and fixed cells, in bitmaps that hold one area of
/// a board. The area may reach past the edges of a torus.
class Perturber {
 public:
  /// Check bytes_needed() against the memory cap first.
  Perturber(const Context& context, const Rect& area, Size board);

  [[nodiscard]] static Uint128 bytes_needed(const Context& context, const Rect& area) noexcept;

  /// About how many plain generations one of these takes as long as.
  [[nodiscard]] std::int64_t cost() const noexcept { return odds_ ? 8 : 1; }

  /// `after` is what the rule made of `before`, which is that generation. Only noise reads
  /// `before`. Threads may finish different rows.
  void finish(const Bitmap& before, Bitmap& after, std::int64_t top, std::int64_t bottom,
              std::uint64_t generation) const noexcept;

  /// The same for all rows, on the context's threads.
  void finish(const Bitmap& before, Bitmap& after, std::uint64_t generation) const;

  /// Only gives the fixed cells their states.
  void hold(Bitmap& cells, std::int64_t top, std::int64_t bottom) const noexcept;

 private:
  void add_noise_unaligned(const Bitmap& before, Bitmap& after, const Rect& part, Point on_board,
                           const NoiseKeys& keys) const noexcept;

  const Context& context_;
  Rect area_;
  Size board_;
  std::uint64_t seed_;
  std::optional<NoiseOdds> odds_;
  std::shared_ptr<const Bitmap> dead_;
  std::shared_ptr<const Bitmap> alive_;
};

/// Errors: unsupported if the options rule the perturbation out; those of require_perturbable.
void require_perturbable(const Perturbation& perturbation, const Topology& board,
                         const Options& options);

}  // namespace tilelife::detail
