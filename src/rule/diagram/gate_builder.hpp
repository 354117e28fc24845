#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "rule/circuit.hpp"
#include "rule/diagram/gate_network.hpp"

namespace tilelife::detail {

/// A value in a circuit that is being built. Inverting it is free.
struct Wire {
  /// The places below Circuit::kRows are those rows.
  static constexpr std::uint8_t kPair = Circuit::kRows;
  static constexpr std::uint8_t kConstant = kPair + 1;

  static constexpr Wire constant(bool value) noexcept { return {kConstant, 0, value}; }
  constexpr Wire operator~() const noexcept { return {place, node, !is_inverted}; }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend constexpr auto operator<=>(Wire, Wire) = default;

  std::uint8_t place = kConstant;
  std::uint32_t node = 0;
  bool is_inverted = false;
};

/// Builds a Circuit from logic. Constants are folded, and no gate is made twice. A gate whose
/// inputs lie in one row becomes a row gate, so the cells beside each other share it without being
/// told.
class GateBuilder {
 public:
  GateBuilder(std::size_t planes, std::size_t extras);

  /// `column` is Circuit::kWest, kCentre or kEast.
  [[nodiscard]] static Wire cell(std::size_t row, std::size_t column, std::size_t plane) noexcept;
  [[nodiscard]] Wire extra(std::size_t half, std::size_t index);

  [[nodiscard]] Wire both(Wire a, Wire b);
  [[nodiscard]] Wire either(Wire a, Wire b) { return ~both(~a, ~b); }
  [[nodiscard]] Wire differ(Wire a, Wire b);
  [[nodiscard]] Wire choose(Wire by, Wire no, Wire yes);

  /// The value whose index these digits spell, the lowest first. No higher index occurs.
  [[nodiscard]] Wire choose(std::span<const Wire> digits, std::span<const Wire> values);

  /// Also counts the gates that turn out not to be needed.
  [[nodiscard]] std::size_t size() const noexcept {
    return rows_.nodes.size() + pair_.nodes.size();
  }

  /// The outputs are in the order of the circuit's. size() must be below 2^14.
  [[nodiscard]] Circuit finish(std::span<const Wire> outputs, Arity arity) &&;

 private:
  /// These two ignore whether wires are inverted.
  [[nodiscard]] Wire gate(std::uint8_t table, Wire a, Wire b);
  [[nodiscard]] std::uint32_t in_pair(Wire wire);

  [[nodiscard]] std::uint32_t add(GateNetwork& network, const GateNetwork::Node& node);

  Circuit circuit_;
  GateNetwork rows_;
  GateNetwork pair_;  // A leaf has a row and its node, or a number past the rows and an extra.
  std::unordered_map<std::uint64_t, std::uint32_t> known_;
};

}  // namespace tilelife::detail
