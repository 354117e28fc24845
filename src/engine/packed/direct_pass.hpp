#pragma once

#include <cstdint>

#include "cells/bitmap.hpp"
#include "engine/context.hpp"
#include "engine/packed/tile.hpp"
#include "engine/perturber.hpp"

namespace tilelife::detail {

/// The tasks into which a pass of one generation is best divided, if it takes as long as `cost`
/// plain ones.
std::int64_t count_bands(const Context& context, const Rect& board, std::int64_t cost = 1);

/// A pass of one generation that goes straight from one bitmap to another, in bands of rows.
class DirectPass {
 public:
  static constexpr std::uint64_t kMostGenerations = 2;  ///< From three on, slicing pays.

  /// A `perturber` finishes each group of rows while it is in the cache.
  DirectPass(Context& context, const Rect& board, const Perturber* perturber = nullptr);

  /// Whether this is the faster way to do `generations`, and can do them.
  [[nodiscard]] bool suits(std::uint64_t generations) const noexcept;

  [[nodiscard]] unsigned threads() const noexcept { return threads_; }
  [[nodiscard]] Rect largest_tile() const noexcept {
    return {0, 0, board_.right, ceil_div(board_.bottom, bands_)};
  }

  /// Returns false, leaving `to` useless, if a stop request cut the pass short.
  bool run(const Bitmap& from, Bitmap& to, const PassPosition& position, StopToken stop) const;

 private:
  void step_rows(const Bitmap& from, Bitmap& to, std::int64_t top, std::int64_t bottom,
                 bool bypass_cache) const noexcept;

  Context& context_;
  const Perturber* perturber_;
  Rect board_;
  std::int64_t bands_;
  unsigned threads_;
};

}  // namespace tilelife::detail
