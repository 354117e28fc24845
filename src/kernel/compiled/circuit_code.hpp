#pragma once

#include <cstddef>
#include <memory>

#include "kernel/compiled/walks.hpp"
#include "platform/executable_memory.hpp"
#include "rule/circuit.hpp"

namespace tilelife::detail {

/// A circuit as machine code, ready to run. It never changes, so threads may share it.
struct CircuitCode {
  ExecutableMemory memory;
  Walks walks;
  double gates_per_cell;
};

/// The circuit must have the gates_of_machine(lanes). Null if the system forbids generated code.
std::shared_ptr<const CircuitCode> compile(const Circuit& circuit, std::size_t lanes);

}  // namespace tilelife::detail
