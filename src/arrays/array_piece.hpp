#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "arrays/row_stream.hpp"
#include "engine/packed/packed_core.hpp"

namespace tilelife::detail {

/// Steps an array or a piece of one, and keeps the scratch for the next call.
///
/// A plain single generation of a table is streamed through the cache in reading order. For
/// anything more, the cells are folded into a packed board.
class ArrayPiece {
 public:
  /// Where the array lies for the purposes of noise, masks and parities.
  struct Place {
    Point origin;  ///< On a torus it may be past an edge.
    Size board;
    std::uint64_t generation = 0;
  };

  /// `is_repeated` says that more calls are likely.
  ArrayPiece(Context& context, bool is_repeated) noexcept
      : context_(context), is_repeated_(is_repeated) {}

  /// Call when the perturbation or its board changes.
  void forget() noexcept { core_.reset(); }

  /// `to` may be `from`.
  void step(const ArraySurface& from, ArraySurface& to, std::uint64_t generations,
            const Place& place);

 private:
  void stream(const KernelRule& rule, const ArraySurface& from, ArraySurface& to);

  /// Returns false if the memory cap leaves no room, and the step can do without.
  bool make_core(const Rect& area, Size board, bool can_stream);

  Context& context_;
  bool is_repeated_;
  std::optional<PackedCore> core_;
  std::vector<RowStream> streams_;
  Buffer stream_scratch_;
};

}  // namespace tilelife::detail
