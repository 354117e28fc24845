#pragma once

// A few generations of many boards of bytes, at nearly the speed of copying them.
//
// Converting to groups of 64 would take longer than the copy. Eight boards instead become the eight
// bands of the strided layout, which takes three instructions for each vector of cells.

#include <cstdint>

#include "engine/context.hpp"
#include "tilelife/batch.hpp"

namespace tilelife::detail {

/// For small boards, whose views have been checked.
bool suits_byte_boards(const ConstBatchView& in, const BatchView& out,
                       std::uint64_t generations) noexcept;

void step_byte_boards(const Context& context, const ConstBatchView& in, const BatchView& out,
                      std::uint64_t generations);

}  // namespace tilelife::detail
