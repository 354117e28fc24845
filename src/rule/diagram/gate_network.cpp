#include "rule/diagram/gate_network.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "rule/circuit.hpp"

namespace tilelife::detail {
namespace {

using Inputs = GateNetwork::Inputs;

/// Technology mapping by exact local area. A cut of a gate is up to three nodes that it can be
/// computed from. Each gate in turn takes the cut that adds the fewest gates to all the others'.
class GateMerger {
 public:
  GateMerger(GateNetwork& network, std::span<const std::uint32_t> outputs)
      : nodes_(network.nodes), cuts_(nodes_.size()), uses_(nodes_.size()) {
    constexpr int kPasses = 2;
    std::vector<std::uint32_t> gates = network.needed_for(outputs);
    std::erase_if(gates, [&](std::uint32_t node) { return nodes_[node].is_leaf; });
    for (const std::uint32_t gate : gates) list_cuts(gate);
    for (const std::uint32_t output : outputs) change_uses(output, 1);
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const std::uint32_t gate : gates) {
        if (uses_[gate] != 0) choose_cut(gate);
      }
    }
  }

 private:
  /// Its inputs are in falling order, and the last is repeated if there are fewer than three.
  using Cut = GateNetwork::Node;

  [[nodiscard]] static std::optional<Cut> join(const Cut& a, const Cut& b, std::uint8_t table) {
    std::array<std::uint32_t, 6> all{};
    std::ranges::merge(a.inputs, b.inputs, all.begin(), std::greater());
    const auto count = std::unique(all.begin(), all.end()) - all.begin();
    if (count > 3) return std::nullopt;
    Cut joined{{all[0], all[std::min<std::ptrdiff_t>(1, count - 1)], all[count - 1]}};
    const auto value = [&](const Cut& part) {
      const auto input = [&](std::size_t i) {
        const auto place = std::ranges::find(joined.inputs, part.inputs[i]) - joined.inputs.begin();
        return std::array{Gate::kA, Gate::kB, Gate::kC}[place];
      };
      return Gate{{}, part.table}(input(0), input(1), input(2));
    };
    joined.table = static_cast<std::uint8_t>(Gate{{}, table}(value(a), value(b), 0));
    return joined;
  }

  void list_cuts(std::uint32_t gate) {
    constexpr std::size_t kMostCuts = 16;
    const auto with_itself = [&](std::uint32_t node) {
      std::vector<Cut> cuts{{{node, node, node}, Gate::kA}};
      cuts.insert(cuts.end(), cuts_[node].begin(), cuts_[node].end());
      return cuts;
    };
    const GateNetwork::Node own = nodes_[gate];
    const std::vector<Cut> seconds = with_itself(own.inputs[1]);
    for (const Cut& first : with_itself(own.inputs[0])) {
      for (const Cut& second : seconds) {
        const std::optional<Cut> cut = join(first, second, own.table);
        if (cut && cuts_[gate].size() < kMostCuts &&
            std::ranges::count(cuts_[gate], cut->inputs, &Cut::inputs) == 0) {
          cuts_[gate].push_back(*cut);
        }
      }
    }
  }

  /// These return how many gates come into use, or go out of it.
  int change_uses(std::uint32_t node, int change) {
    const int before = std::exchange(uses_[node], uses_[node] + change);
    if (nodes_[node].is_leaf || (before != 0 && uses_[node] != 0)) return 0;
    return 1 + change_uses(nodes_[node].inputs, change);
  }
  int change_uses(const Inputs& inputs, int change) {
    int gates = 0;
    for (const std::uint32_t input : inputs) gates += change_uses(input, change);
    return gates;
  }

  // Among equals the earliest inputs win, so both outputs of a full adder come to skip its middle.
  void choose_cut(std::uint32_t gate) {
    // Taking the new inputs before dropping the old leaves alone all that lies behind both.
    const auto exchange = [&](const Inputs& old, const Inputs& next) {
      const int added = change_uses(next, 1);
      return added - change_uses(old, -1);
    };
    const Inputs old = nodes_[gate].inputs;
    std::pair<int, Inputs> least{1, {}};
    for (const Cut& cut : cuts_[gate]) {
      const std::pair cost(exchange(old, cut.inputs), cut.inputs);
      exchange(cut.inputs, old);
      if (cost < least) least = cost, nodes_[gate] = cut;
    }
    exchange(old, nodes_[gate].inputs);
  }

  std::vector<GateNetwork::Node>& nodes_;
  std::vector<std::vector<Cut>> cuts_;
  std::vector<int> uses_;
};

}  // namespace

std::vector<std::uint32_t> GateNetwork::needed_for(std::span<const std::uint32_t> outputs) const {
  std::vector<std::uint32_t> order;
  std::vector<bool> is_listed(nodes.size());
  std::vector<std::uint32_t> pending(outputs.rbegin(), outputs.rend());
  while (!pending.empty()) {
    const std::uint32_t node = pending.back();
    const Inputs& inputs = nodes[node].inputs;
    const auto* const missing =
        nodes[node].is_leaf
            ? inputs.end()
            : std::ranges::find_if(inputs, [&](std::uint32_t input) { return !is_listed[input]; });
    if (missing != inputs.end()) {
      pending.push_back(*missing);
      continue;
    }
    pending.pop_back();
    if (!is_listed[node]) order.push_back(node);
    is_listed[node] = true;
  }
  return order;
}

void GateNetwork::merge_gates(std::span<const std::uint32_t> outputs) {
  const GateMerger merger(*this, outputs);
}

}  // namespace tilelife::detail
