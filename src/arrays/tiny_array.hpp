#pragma once

#include <cstdint>

#include "tilelife/cell_view.hpp"
#include "tilelife/options.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// Whether planning would cost more than stepping, and the options leave the way to the library.
bool is_tiny_array(ConstCellView in, ConstCellView out, const Options& options) noexcept;

/// Steps such an array on the calling thread's stack. The views are valid, and may be the same.
/// Errors: those of kernels_for.
void step_tiny_array(ConstCellView in, CellView out, std::uint64_t generations, const Rule& rule,
                     bool torus, const Options& options);

}  // namespace tilelife::detail
