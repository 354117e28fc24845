#pragma once

// A walk as a list of steps on values, before those have registers.
//
// The loop makes two pairs of rows a turn, so that the rows can trade roles instead of registers:
//
//     prepare rows 0 and 1
//     begin_turn     prepare rows 2 and 3, store the next generation of rows 1 and 2
//     leave_if_done  prepare rows 4 and 5, store that of rows 3 and 4
//     end_turn       rows 4 and 5 become rows 0 and 1

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "rule/circuit.hpp"

namespace tilelife::detail {

/// As in Walks. That of a diagram is of the first kind.
enum class WalkKind { planes, lone_words, words };

enum class Opcode : std::uint8_t {
  copy,   ///< A load, a store or a move.
  logic,  ///< A gate.

  // Shifts of each 64-bit word.
  left_by_one,
  right_by_one,
  right_by_63,
  left_by_63,

  begin_turn,
  leave_if_done,
  end_turn,
};

/// Where a vector lies.
struct Place {
  enum class Area : std::uint8_t { nowhere, west, cells, east, out, extras, stack, registers };

  Area area = Area::nowhere;
  std::size_t index = 0;  ///< The row of a column, the slot on the stack, or the register.
  std::size_t plane = 0;

  explicit operator bool() const noexcept { return area != Area::nowhere; }
};

struct WalkPlan {
  /// Makes the value that has its own index in `steps`.
  struct Step {
    Opcode operation;
    std::vector<Signal> inputs;  ///< Three for a gate.
    std::uint8_t table = 0;

    /// For a copy: the source if it has no input, and otherwise the destination.
    Place place;
  };

  std::vector<Step> steps;

  /// The values that a turn starts with, each with the one that it becomes in the next turn.
  std::vector<std::pair<Signal, Signal>> carried;
};

/// What is not carried is computed again.
WalkPlan plan_walk(const Circuit& circuit, WalkKind kind, std::size_t most_carried);

}  // namespace tilelife::detail
