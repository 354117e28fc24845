// Once a threshold is known, comparing a number with it takes one gate for each digit, and testing
// for a tie takes less, since thresholds share the tests of their groups of digits.

#include "kernel/compiled/comparer_code.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "base/integers.hpp"
#include "kernel/compiled/machine_code.hpp"
#include "kernel/compiled/recent_results.hpp"
#include "platform/executable_memory.hpp"
#include "rule/diagram/gate_builder.hpp"

namespace tilelife::detail {
namespace {

Circuit comparing_circuit(std::span<const NoiseLimit> limits, const Comparer& shape, Arity arity) {
  GateBuilder gates(shape.planes + 1, static_cast<std::size_t>(shape.digits));
  std::vector<Wire> outputs(2 * (shape.planes + 1));
  for (const std::size_t half : {0, 1}) {
    const std::span own = std::span(outputs).subspan(half * (shape.planes + 1));
    for (const NoiseLimit& limit : limits) {
      Wire below;
      Wire tied = Wire::constant(true);
      Wire group = tied;
      for (int i = shape.digits; i-- != 0;) {
        const Wire is_zero = ~gates.extra(half, static_cast<std::size_t>(i));
        const bool has_one = (limit.threshold >> (kNoiseDigits - 1 - i) & 1) != 0;
        below = has_one ? gates.either(is_zero, below) : gates.both(is_zero, below);
        group = gates.both(group, has_one ? ~is_zero : is_zero);
        if (i % 3 == 0) tied = gates.both(tied, std::exchange(group, Wire::constant(true)));
      }
      own[limit.plane] = gates.differ(own[limit.plane], below);
      own[shape.planes] = gates.either(own[shape.planes], tied);
    }
  }
  return std::move(gates).finish(outputs, arity);
}

}  // namespace

std::shared_ptr<const Comparer> compile_comparer(std::span<const NoiseLimit> limits,
                                                 std::size_t lanes) {
  const std::optional<Arity> arity = gates_of_machine(lanes);
  if (!arity || limits.empty() || limits.size() > Comparer::kMostLimits) return nullptr;
  return recent_result(
      std::pair(lanes, std::vector(limits.begin(), limits.end())),
      [&]() -> std::shared_ptr<const Comparer> {
        // About one vector in thirty then has a tie.
        Comparer comparer{
            .digits = round_up(13 + static_cast<int>(std::bit_width(limits.size())), 3),
            .limits = limits.size(),
            .planes = std::ranges::max(limits, {}, &NoiseLimit::plane).plane + 1};
        auto memory = ExecutableMemory::holding(machine_code(
            walk_program(comparing_circuit(limits, comparer, *arity), WalkKind::planes, lanes),
            lanes, Comparer::kVectors * 8 * lanes));
        if (!memory) return nullptr;
        comparer.walk = memory->function_at<DiagramWalk::Walk>(0);
        const auto both =
            std::make_shared<std::pair<Comparer, ExecutableMemory>>(comparer, std::move(*memory));
        return {both, &both->first};
      });
}

}  // namespace tilelife::detail
