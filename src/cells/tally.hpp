#pragma once

// Counting the cells in which two patterns differ, and listing the first in reading order.

#include <cstddef>
#include <vector>

#include "cells/cell_set.hpp"
#include "cells/word_list.hpp"
#include "tilelife/diff.hpp"

namespace tilelife::detail {

struct Tally {
  Uint128 only_in_a = 0;
  Uint128 only_in_b = 0;
  std::vector<Difference::Cell> first_cells;
};

Tally tally_words(const WordList& a, const WordList& b, std::size_t max_listed);

/// Whether this is a quadtree with too many cells to compare as words.
bool is_huge(const CellSet& cells);

/// Compares each distinct pair of squares once. Either one is huge or both are quadtrees. The other
/// is expanded unless it is a quadtree with the same centre. Errors: limit past the default memory
/// cap.
Tally tally_trees(const CellSet& a, const CellSet& b, std::size_t max_listed);

}  // namespace tilelife::detail
