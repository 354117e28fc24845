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

/// For each signal of the pair's gates, the last of them that reads it.
std::vector<std::size_t> last_uses(const Circuit& circuit) {
  std::vector<std::size_t> last(circuit.pair_inputs() + circuit.pair_gates.size());
  for (std::size_t i = 0; i < circuit.pair_gates.size(); ++i) {
    for (const Signal input : circuit.pair_gates[i].inputs) last[input] = i;
  }
  return last;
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
    const auto program = recent_result(std::pair(lanes, rule), [&] {
      return std::make_shared<const WalkProgram>(walk_program(*circuit, WalkKind::planes, lanes));
    });
    memory_ = ExecutableMemory::holding(machine_code(*program, lanes, plane_pitch));
  }
  if (memory_) {
    walk = memory_->function_at<Walk>(0);
  } else {
    list_gates(*recent_circuit(rule, Arity::two), 8 * lanes, plane_pitch);
  }
}

// A row gate has a chunk of the scratch. Any other value lives in a slot from its gate until its
// last use. Those gates skip every second vector, so two slots share a chunk.
void DiagramCode::list_gates(const Circuit& circuit, std::size_t vector_bytes,
                             std::size_t plane_pitch) {
  using Operand = ListedGate::Operand;
  const std::size_t chunk_bytes = 2 * (ListedGate::kMostPairs + 1) * vector_bytes;
  const auto in_scratch = [&](std::size_t slot) {
    return Operand{ListedGate::kScratch, slot / 2 * chunk_bytes + slot % 2 * vector_bytes};
  };
  const auto of_row = [&](std::size_t row, std::size_t signal) {
    const Operand first =
        signal < circuit.row_inputs()
            ? Operand{signal % Circuit::kRowCells, signal / Circuit::kRowCells * plane_pitch}
            : in_scratch(2 * (signal - circuit.row_inputs()));
    return Operand{first.area, first.offset + row * vector_bytes};
  };
  for (std::size_t signal = circuit.row_inputs(); const auto& [in, table] : circuit.row_gates) {
    for (const std::size_t row : {0, 1}) {
      gates_.push_back({of_row(row, in[0]), of_row(row, in[1]), of_row(row, signal), table, true});
    }
    ++signal;
  }

  std::vector<Operand> operands;
  const auto of_cell = [&](std::size_t area, std::size_t i, std::size_t planes) {
    return Operand{area, i / planes * vector_bytes + i % planes * plane_pitch};
  };
  for (std::size_t i = 0; i < Circuit::kRows * circuit.row_signals(); ++i) {
    operands.push_back(of_row(i / circuit.row_signals(), i % circuit.row_signals()));
  }
  for (std::size_t i = 0; i < 2 * circuit.extras; ++i) {
    operands.push_back(of_cell(ListedGate::kExtras, i, circuit.extras));
  }
  std::vector<std::vector<std::size_t>> freed_by(circuit.pair_gates.size());
  const std::vector<std::size_t> last_use = last_uses(circuit);
  std::vector<std::size_t> free_slots;
  std::size_t slots = 2 * circuit.row_gates.size();
  for (std::size_t i = 0; const auto& [in, table] : circuit.pair_gates) {
    std::ranges::copy(freed_by[i++], std::back_inserter(free_slots));
    if (const auto output = std::ranges::find(circuit.outputs, operands.size());
        output != circuit.outputs.end()) {
      operands.push_back(
          of_cell(ListedGate::kOut, output - circuit.outputs.begin(), circuit.planes));
    } else {
      if (free_slots.empty()) free_slots.push_back(slots++);
      freed_by[last_use[operands.size()]].push_back(free_slots.back());
      operands.push_back(in_scratch(free_slots.back()));
      free_slots.pop_back();
    }
    gates_.push_back({operands[in[0]], operands[in[1]], operands.back(), table});
  }
  for (std::size_t i = 0; i < circuit.outputs.size(); ++i) {
    const Operand from = operands[circuit.outputs[i]];
    const Operand to = of_cell(ListedGate::kOut, i, circuit.planes);
    if (from.area != to.area || from.offset != to.offset)
      gates_.push_back({from, from, to, Gate::kOr});
  }
  scratch_bytes = (slots / 2 + 1) * chunk_bytes;
  gates = gates_;
}

}  // namespace tilelife::detail
