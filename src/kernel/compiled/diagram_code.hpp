#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernel/compiled/diagram_walk.hpp"
#include "platform/executable_memory.hpp"
#include "rule/circuit.hpp"

namespace tilelife::detail {

/// A diagram's circuit for one layout, ready to run. It never changes, so threads may share it.
class DiagramCode : public DiagramWalk {
 public:
  /// The circuit that vectors of this many words would run; null if the rule has none.
  /// The process keeps the last few results of both functions, and any thread may call them.
  [[nodiscard]] static std::shared_ptr<const Circuit> circuit_of(const Rule& rule,
                                                                 std::size_t lanes);

  /// The rule must have a circuit.
  [[nodiscard]] static std::shared_ptr<const DiagramCode> of(const Rule& rule, std::size_t lanes,
                                                             std::size_t plane_pitch);

  DiagramCode(const Rule& rule, std::size_t lanes, std::size_t plane_pitch);
  DiagramCode(const DiagramCode&) = delete;
  DiagramCode& operator=(const DiagramCode&) = delete;

 private:
  void list_gates(const Circuit& circuit, std::size_t vector_bytes, std::size_t plane_pitch);

  std::optional<ExecutableMemory> memory_;
  std::vector<ListedGate> gates_;
};

}  // namespace tilelife::detail
