#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernel/compiled/walk_plan.hpp"

namespace tilelife::detail {

/// Only `last` may be in memory, and the `result` of a copy.
struct Instruction {
  Opcode operation;
  Place result;
  Place middle;  ///< Only for a gate.
  Place last;

  /// A gate's inputs a, b and c are the old `result`, `middle` and `last`. With fewer than three it
  /// ignores a, and if it is AND-NOT then b is the inverted one.
  std::uint8_t table = 0;
};

struct WalkProgram {
  std::vector<Instruction> instructions;
  std::size_t stack_slots = 0;
};

/// There must be more registers than carried values.
WalkProgram allocate_registers(const WalkPlan& plan, std::size_t registers);

}  // namespace tilelife::detail
