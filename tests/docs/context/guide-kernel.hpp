#pragma once

// What the fragments in docs/verifying.md take for granted.

#include <cassert>
#include <tilelife/tilelife.hpp>

#define EXPECT_TRUE(condition) assert(condition)

inline void my_kernel(tilelife::ConstCellView in, tilelife::CellView out) {
  tilelife::step(in, out);
}

inline void my_simd_kernel(tilelife::ConstCellView in, tilelife::CellView out) {
  assert(in.width() % 32 == 0);
  tilelife::step(in, out);
}
