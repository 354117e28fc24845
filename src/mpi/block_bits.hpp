#pragma once

// Copying between a core and bits in reading order. `part` is in the coordinates of the whole
// board.

#include "engine/packed/packed_core.hpp"

namespace tilelife::detail::mpi {

inline Rect within(const PackedCore& core, const Rect& part) noexcept {
  return part.moved(-core.area().left, -core.area().top);
}

inline void read_bits(PackedCore& core, const Rect& part, BitRows to) {
  BitSurface bits(to, within(core, part), core.board().kernels());
  core.copy_out(within(core, part), bits);
}

inline void write_bits(PackedCore& core, const Rect& part, BitRows from) {
  core.write(within(core, part), BitSurface(from, within(core, part), core.board().kernels()));
}

}  // namespace tilelife::detail::mpi
