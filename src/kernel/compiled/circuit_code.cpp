#include "kernel/compiled/circuit_code.hpp"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/integers.hpp"
#include "kernel/compiled/machine_code.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

std::shared_ptr<const CircuitCode> compile(const Circuit& circuit, std::size_t lanes) {
  std::vector<std::uint8_t> code;
  const auto append = [&](WalkKind kind) {
    const std::size_t start = round_up(code.size(), kCacheLine);
    const std::vector<std::uint8_t> walk = machine_code(walk_program(circuit, kind, lanes), lanes);
    code.resize(start);
    code.insert(code.end(), walk.begin(), walk.end());
    return start;
  };
  const std::size_t planes = append(WalkKind::planes);
  const std::size_t lone_words = append(WalkKind::lone_words);
  const std::size_t words = append(WalkKind::words);

  std::optional<ExecutableMemory> memory = ExecutableMemory::holding(code);
  if (!memory) return nullptr;
  const Walks walks{.planes = memory->function_at<Walks::Walk>(planes),
                    .lone_words = memory->function_at<Walks::Walk>(lone_words),
                    .words = memory->function_at<Walks::Walk>(words),
                    .lanes = lanes};
  return std::make_shared<const CircuitCode>(
      CircuitCode{std::move(*memory), walks, circuit.gates_per_cell()});
}

}  // namespace tilelife::detail
