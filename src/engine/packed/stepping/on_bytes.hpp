#pragma once

// Steps folded boards under a rule that has no circuit for them, by lending each to the bytes
// engine. Arrays, batches and MPI's blocks therefore take any rule.

#include <cstdint>
#include <span>

#include "engine/packed/board/folding.hpp"
#include "engine/packed/stepping/planner.hpp"

namespace tilelife::detail {

/// Roughly, for the memory cap.
Uint128 bytes_to_step_on_bytes(const Rule& rule, const Rect& area) noexcept;

struct ByteRun {
  const CoreShape& shape;
  Size board;                                   ///< On which the shape's area lies.
  std::span<const Perturbation> perturbations;  ///< One for each board, or none.
  std::uint64_t generation;
  std::uint64_t generations;
  const FunctionRef<void()>* poll;
};

void step_on_bytes(const Context& context, const ByteRun& run, Folder& folder, FoldedBoard& cells);

}  // namespace tilelife::detail
