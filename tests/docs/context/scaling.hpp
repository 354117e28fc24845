#pragma once

// What the fragments in docs/scaling.md take for granted.

#include <tilelife/tilelife.hpp>

inline void my_kernel(tilelife::ConstCellView in, tilelife::CellView out) {
  tilelife::step(in, out);
}
