#pragma once

// What the kernels see of a diagram: its circuit along a stored row, as machine code or as a list
// of gates for the interpreter.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tilelife::detail {

/// A gate of two inputs, which is applied to every second vector of a chunk.
struct ListedGate {
  static constexpr std::size_t kMostPairs = 16;  ///< In a chunk.

  /// The areas that operands lie in. The first three are the rows that are read.
  static constexpr std::size_t kOut = 3;
  static constexpr std::size_t kExtras = 4;
  static constexpr std::size_t kScratch = 5;
  static constexpr std::size_t kAreas = 6;

  struct Operand {
    std::size_t area;
    std::size_t offset;
  };

  Operand a;
  Operand b;
  Operand result;
  std::uint8_t table;
  bool is_row_gate = false;  ///< It is applied to one more pair, since a pair reads four rows.
};

struct DiagramWalk {
  /// As Walks::planes, for vectors that are adjacent. Each row has all the planes of its fold.
  using Walk = void (*)(const void* above, const void* cells, const void* below, void* out,
                        const void* extras, std::size_t vectors) noexcept;

  /// Null if code cannot be generated. The rest is for that case.
  Walk walk = nullptr;

  std::span<const ListedGate> gates;
  std::size_t scratch_bytes = 0;
};

}  // namespace tilelife::detail
