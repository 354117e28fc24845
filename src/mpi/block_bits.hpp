#pragma once

// Copying between a core and bits in reading order. `part` is in the coordinates of the whole
// board. With more than two states, the rows of each plane follow those of the one before.

#include "engine/packed/packed_core.hpp"

namespace tilelife::detail::mpi {

inline Rect within(const PackedCore& core, const Rect& part) noexcept {
  return part.moved(-core.area().left, -core.area().top);
}

inline BitSurface surface_of(const PackedCore& core, const Rect& part, BitRows rows) noexcept {
  return {rows, within(core, part), core.board().kernels(), rows.pitch * part.box().height};
}

inline void read_bits(PackedCore& core, const Rect& part, BitRows to) {
  BitSurface bits = surface_of(core, part, to);
  core.copy_out(within(core, part), bits);
}

inline void write_bits(PackedCore& core, const Rect& part, BitRows from) {
  core.write(within(core, part), surface_of(core, part, from));
}

}  // namespace tilelife::detail::mpi
