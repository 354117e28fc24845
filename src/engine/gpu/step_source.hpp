#pragma once

// Turns a rule's circuit into the OpenCL C of step.cl.

#include <string>

#include "rule/circuit.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail::gpu {

enum class Dialect {
  looped,    ///< For a CPU, which has no registers for a block, and compiles loops much sooner.
  unrolled,  ///< For any GPU.
  ptx,       ///< The same, with each gate and each shift as one instruction of NVIDIA's.
};

/// The seconds that a search for a circuit may take: about as long as a driver takes to build it.
inline constexpr double kLongestSearch = 1;

/// For NVIDIA's compiler. Within this many registers, two work-groups of 256 items share a
/// multiprocessor, and one can compute while the other waits at a barrier or for memory.
inline constexpr const char* kNvidiaOptions = "-cl-nv-maxrregcount=128";

/// Of three-input gates. The search takes up to about `seconds`, unless a decent one needs more.
Circuit circuit_for(const Rule& rule, double seconds);

/// The whole program, for work-groups of this many items.
std::string step_source(const Circuit& circuit, unsigned items, Dialect dialect);

}  // namespace tilelife::detail::gpu
