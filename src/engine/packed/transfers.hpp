#pragma once

// Copying rectangles between the packed engine's two layouts and callers' arrays, on the threads.

#include "cells/bitmap.hpp"
#include "engine/context.hpp"
#include "engine/packed/strided_board.hpp"
#include "tilelife/cell_view.hpp"

namespace tilelife::detail {

// The array's first cell is the board's cell `origin`, and `area` lies in both.

void transfer(const Context& context, const Bitmap& from, const Rect& area, Point origin,
              CellView to);
void transfer(const Context& context, const StridedBoard& from, const Rect& area, Point origin,
              CellView to);
void transfer(const Context& context, ConstCellView from, const Rect& area, Point origin,
              Bitmap& to);
void transfer(const Context& context, ConstCellView from, const Rect& area, Point origin,
              StridedBoard& to);

// Between boards of one size.

void transfer(const Context& context, const Bitmap& from, StridedBoard& to);
void transfer(const Context& context, const StridedBoard& from, Bitmap& to);

}  // namespace tilelife::detail
