#pragma once

// The inside of a Pattern, for the readers, writers and engines that make and use one.

#include <memory>
#include <optional>

#include "cells/cell_set.hpp"
#include "tilelife/pattern.hpp"
#include "tilelife/perturbation.hpp"

namespace tilelife::detail {

/// The size that a pattern has when it is centred on a board, if that is not its live cells' size.
struct Frame {
  Box box;
  bool exact = false;   ///< True of a matrix or a drawing. What a header declares may be wrong.
  bool floats = false;  ///< Whether the file gave no position, so that a mask is centred.
};

struct PatternState {
  std::shared_ptr<const CellSet> cells;  ///< Never null. Every live cell lies on the topology.
  Rule rule;
  Topology topology;
  std::uint64_t generation = 0;
  std::optional<Frame> frame;
  Perturbation perturbation;
  bool lost_values = false;  ///< An array came without a rule, and held more than 0 and 1.
};

struct PatternAccess {
  [[nodiscard]] static const PatternState& state(const Pattern& pattern) noexcept;
  [[nodiscard]] static Pattern make(PatternState state);
};

/// `cells` as a width x height board with dead edges, on which they all lie.
Pattern matrix_pattern(std::shared_ptr<const CellSet> cells, std::uint64_t width,
                       std::uint64_t height);

/// `pattern` for a file that gives neither a position nor a size.
Pattern floating(const Pattern& pattern);

/// Errors: bad_input if the values that `pattern` has lost may have been states of `rule`.
void require_values_kept(const Pattern& pattern, const Rule& rule);

/// Errors: bad_input if a live cell lies off the board.
void require_on_board(const CellSet& cells, const Topology& topology);

}  // namespace tilelife::detail
