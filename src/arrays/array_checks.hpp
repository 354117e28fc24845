#pragma once

// The checks that come before any of the caller's cells are touched.

#include <cstdint>
#include <vector>

#include "base/fail.hpp"
#include "cells/for_languages.hpp"
#include "tilelife/geometry.hpp"
#include "tilelife/rule.hpp"
#include "tilelife/topology.hpp"

namespace tilelife::detail {

inline void require_array_boundary(Boundary boundary) {
  if (boundary == Boundary::dead || boundary == Boundary::torus) return;
  fail(ErrorKind::bad_input,
       "an array cannot have the boundary {}; use dead or torus, or a Universe",
       to_string(boundary));
}

/// An array does not know its generation, and in a time loop, 0 would be wrong.
inline void require_no_generation(const Rule& rule, std::uint64_t generations) {
  if (rule.is_table()) return;
  if (!rule.has_chance() && (generations % 2 == 0 || !asks_if_generation_is_odd(rule))) return;
  fail(ErrorKind::bad_input,
       "every call would {}; use a Stepper or a Batch, which count the generations",
       rule.has_chance() ? "draw the same random numbers" : "start from an even generation");
}

/// Returns whether the board has cells.
inline bool check_rows(const std::vector<std::vector<int>>& board) {
  for (std::size_t y = 1; y < board.size(); ++y) {
    if (board[y].size() == board[0].size()) continue;
    fail(ErrorKind::bad_input, "the board is ragged: row {} has {} cells, but row 0 has {}", y,
         board[y].size(), board[0].size());
  }
  return !board.empty() && !board[0].empty();
}

}  // namespace tilelife::detail
