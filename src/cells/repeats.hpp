#pragma once

// Telling whether a board has come back to earlier cells.

#include <cstdint>

#include "cells/cell_set.hpp"
#include "cells/word_list.hpp"

namespace tilelife::detail {

/// The sum of the aligned words, each times a key for its place, modulo 2^64 - 1. Being linear, it
/// is the same however the cells are stored and cut, which `auto` may change in mid-run. At one
/// multiplication a word, it is several times as fast as the digest.
std::uint64_t hash_board(const CellSet& cells);

bool have_same_cells(const WordList& a, const WordList& b) noexcept;

}  // namespace tilelife::detail
