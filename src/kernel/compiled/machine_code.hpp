#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernel/compiled/register_allocation.hpp"
#include "rule/circuit.hpp"

namespace tilelife::detail {

/// The gates of the instruction set whose vectors have this many words, if code can be generated
/// for it. That is so for AVX2 and AVX-512.
std::optional<Arity> gates_of_machine(std::size_t lanes) noexcept;

/// The circuit must have those gates.
WalkProgram walk_program(const Circuit& circuit, WalkKind kind, std::size_t lanes);

/// One function of Walks, which runs at any address. With a `plane_pitch`, it is the walk of
/// DiagramWalk instead.
std::vector<std::uint8_t> machine_code(const WalkProgram& program, std::size_t lanes,
                                       std::size_t plane_pitch = 0);

}  // namespace tilelife::detail
