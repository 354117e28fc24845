#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tilelife::detail {

/// Gates, each of which comes after its inputs, and the leaves that they start from.
struct GateNetwork {
  using Inputs = std::array<std::uint32_t, 3>;

  struct Node {
    Inputs inputs;  ///< For a leaf, they mean whatever its owner likes.
    std::uint8_t table = 0;
    bool is_leaf = false;
  };

  /// The nodes that the outputs depend on, depth first, which keeps few values alive at once.
  [[nodiscard]] std::vector<std::uint32_t> needed_for(std::span<const std::uint32_t> outputs) const;

  /// Gives gates up to three inputs, so that the outputs need fewer of them.
  void merge_gates(std::span<const std::uint32_t> outputs);

  std::vector<Node> nodes;
};

}  // namespace tilelife::detail
