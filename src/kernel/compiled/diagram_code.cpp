#include "kernel/compiled/diagram_code.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "kernel/compiled/machine_code.hpp"
#include "kernel/compiled/recent_results.hpp"
#include "rule/diagram/lowering.hpp"

namespace tilelife::detail {
namespace {

std::shared_ptr<const Circuit> recent_circuit(const Rule& rule, Arity arity) {
  return recent_result(std::pair(arity, rule), [&] {
    std::optional<Circuit> circuit = lower_to_circuit(*diagram_of(rule), arity);
    return circuit ? std::make_shared<const Circuit>(std::move(*circuit)) : nullptr;
  });
}

}  // namespace

std::shared_ptr<const Circuit> DiagramCode::circuit_of(const Rule& rule, std::size_t lanes) {
  return recent_circuit(rule, gates_of_machine(lanes).value_or(Arity::two));
}

std::shared_ptr<const DiagramCode> DiagramCode::of(const Rule& rule, std::size_t lanes,
                                                   std::size_t plane_pitch) {
  return recent_result(std::tuple(lanes, plane_pitch, rule), [&] {
    return std::make_shared<const DiagramCode>(rule, lanes, plane_pitch);
  });
}

DiagramCode::DiagramCode(const Rule& rule, std::size_t lanes, std::size_t plane_pitch) {
  constexpr std::size_t kFurthestDisplacement = std::numeric_limits<std::int32_t>::max();
  const std::shared_ptr<const Circuit> circuit = circuit_of(rule, lanes);
  if (gates_of_machine(lanes) &&
      plane_pitch <= kFurthestDisplacement / (circuit->planes + circuit->extras + 1)) {
    memory_ =
        ExecutableMemory::holding(machine_code(*circuit, WalkKind::planes, lanes, plane_pitch));
  }
  if (memory_) {
    walk = memory_->function_at<Walk>(0);
  } else {
    list_gates(*recent_circuit(rule, Arity::two), 8 * lanes, plane_pitch);
  }
}

// A value lives in a slot of the scratch from its gate until its last use. Gates skip every second
// vector, so two slots share each chunk of the scratch.
void DiagramCode::list_gates(const Circuit& circuit, std::size_t vector_bytes,
                             std::size_t plane_pitch) {
  constexpr std::size_t kScratch = ListedGate::kAreas - 1;
  constexpr std::size_t kUsualScratchBytes = 16 << 10;
  const std::vector<WalkPlan::Step> steps = plan_pair(circuit).steps;
  std::vector<std::size_t> last_use(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    for (const Signal input : steps[i].inputs) last_use[input] = i;
  }
  std::vector<ListedGate::Operand> operands;
  std::vector<std::size_t> free_slots;
  std::size_t slots = 0;
  for (const auto& [operation, inputs, table, place] : steps) {
    for (const Signal input : inputs) {
      if (operands[input].area != kScratch || last_use[input] != operands.size()) continue;
      free_slots.push_back(operands[input].offset);
      last_use[input] = 0;
    }
    if (place) {
      operands.push_back(
          {static_cast<std::size_t>(place.area) - static_cast<std::size_t>(Place::Area::west),
           place.index * vector_bytes + place.plane * plane_pitch});
    } else {
      if (free_slots.empty()) free_slots.push_back(slots++);
      operands.push_back({kScratch, free_slots.back()});
      free_slots.pop_back();
    }
    if (inputs.empty()) continue;
    gates_.push_back({operands[inputs.front()], operands[inputs.back()], operands.back(),
                      place ? Gate::kOr : table});
  }

  const std::size_t chunks = slots / 2 + 1;
  chunk_bytes =
      8 * vector_bytes * std::max<std::size_t>(1, kUsualScratchBytes / chunks / (8 * vector_bytes));
  scratch_bytes = chunks * chunk_bytes;
  for (ListedGate& gate : gates_) {
    for (ListedGate::Operand* const operand : {&gate.a, &gate.b, &gate.result}) {
      const auto [area, slot] = *operand;
      if (area == kScratch) operand->offset = slot / 2 * chunk_bytes + slot % 2 * vector_bytes;
    }
  }
  gates = gates_;
}

}  // namespace tilelife::detail
