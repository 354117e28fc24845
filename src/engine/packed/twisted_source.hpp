#pragma once

// Most twisted boards unfold onto the plane, which their mirrored or shifted copies then tile. If
// the rule looks the same in those mirrors, halos can be read from the copies, as on a torus.

#include <optional>

#include "engine/packed/tile.hpp"
#include "tilelife/rule.hpp"
#include "topology/edges.hpp"

namespace tilelife::detail {

/// The edges of a twisted board, if tiles with halos can step it.
std::optional<Edges> unfolded_edges(const Topology& topology, const Rule& rule) noexcept;

/// A surface repeated endlessly in both directions, as these joins turn and move it.
class TwistedSource final : public CellSource {
 public:
  TwistedSource(const Surface& surface, const Rect& board, const Joins& joins) noexcept
      : surface_(surface), board_(board), joins_(joins) {}

  void read(const Rect& area, BitRows to) const noexcept override;

 private:
  void read_run(Point first, std::int64_t count, BitRows to) const noexcept;

  const Surface& surface_;
  Rect board_;
  Joins joins_;
};

}  // namespace tilelife::detail
