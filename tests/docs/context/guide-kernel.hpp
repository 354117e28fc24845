#pragma once

// What the fragments in docs/guide-kernel.md take for granted.

#include <cassert>
#include <tilelife/tilelife.hpp>

#define EXPECT_TRUE(condition) assert(condition)

inline void my_kernel(tilelife::ConstCellView in, tilelife::CellView out) {
  tilelife::step(in, out);
}
