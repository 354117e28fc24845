#pragma once

// Stepping an array on the calling thread, with no memory but the stack.

#include <cstdint>

#include "engine/surface.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// One generation of a board that is at most RowStream::kWidestUsualRow wide. `to` may be `from`.
void step_on_stack(const Kernels& kernels, const KernelRule& rule, bool torus, const Rect& board,
                   const CellSource& from, Surface& to) noexcept;

/// Whether planning would cost more than stepping, and the options leave the way to the library.
bool is_tiny_job(ConstCellView cells, std::uint64_t generations, const Rule& rule,
                 const Options& options) noexcept;

/// Does such a job. The views are valid, and may be the same. Errors: those of kernels_for.
void step_tiny_job(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
                   bool torus, const Options& options);

}  // namespace tilelife::detail
