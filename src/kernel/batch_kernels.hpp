#pragma once

// The kernels for a group of 64 boards, with one board in each bit position.
//
// A word holds the same cell of every board, and the words lie in reading order inside a frame of
// ghost words. A cell's side neighbours are then the words beside it, so a generation needs no
// shifts, and a row wastes less than a vector whatever its width.

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/integers.hpp"
#include "kernel/kernel_rule.hpp"

namespace tilelife::detail {

struct GroupLayout {
  static constexpr std::size_t kBoards = 64;

  constexpr GroupLayout(std::size_t board_width, std::size_t board_height, bool is_torus,
                        std::size_t lanes) noexcept
      : width(board_width),
        height(board_height),
        wrap(is_torus),
        pitch(round_up(width + 2, lanes)),
        origin(lanes + pitch),
        // Rows are stepped in pairs, so an odd height reads one row past the ghosts.
        words(round_up(origin + (height + 2) * pitch + lanes, 8)) {}

  std::size_t width;
  std::size_t height;
  bool wrap;

  // These count words.
  std::size_t pitch;
  std::size_t origin;  ///< Where cell (0, 0) is.
  std::size_t words;
};

/// A B/S rule for each board of a group, as a polynomial, over XOR and AND, in the four bits of the
/// nine cells' total. Term i is the product of the bits that i has.
struct GroupRules {
  void set(std::size_t board, Totalistic rule) noexcept {
    const auto coefficients_of = [](unsigned table) {
      table ^= (table & 0x5555) << 1;
      table ^= (table & 0x3333) << 2;
      table ^= (table & 0x0F0F) << 4;
      return table ^ (table & 0x00FF) << 8;
    };
    const unsigned dead = coefficients_of(rule.birth);
    const unsigned alive = coefficients_of(rule.survival << 1);  // It counts itself.
    for (std::size_t i = 0; i < if_dead.size(); ++i) {
      if_dead[i] |= std::uint64_t{dead >> i & 1} << board;
      change_if_alive[i] |= std::uint64_t{(dead ^ alive) >> i & 1} << board;
    }
  }

  std::array<std::uint64_t, 10> if_dead{};
  std::array<std::uint64_t, 10> change_if_alive{};
};

struct BatchKernels {
  /// Writes the next generation, under `own_rules` unless they are null. Both groups start on a
  /// cache line. The ghosts of `in` are filled first, and those of `out` are left undefined.
  void (*step_group)(const GroupLayout& layout, std::uint64_t* in, std::uint64_t* out,
                     const KernelRule& rule, const GroupRules* own_rules) noexcept;

  /// Transposes the square of bits that each column makes in 64 rows of whole vectors.
  void (*transpose)(std::uint64_t* rows, std::size_t pitch_words) noexcept;

  /// Bit i of each byte of `stack` becomes whether that byte of board i is nonzero. There are at
  /// least 64 cells.
  void (*stack_boards)(const std::array<const std::uint8_t*, 8>& boards, std::uint8_t* stack,
                       std::size_t cells) noexcept;

  /// The reverse for one board. Meanwhile it fetches as many bytes from each address `ahead`.
  void (*unstack_board)(const std::uint8_t* stack, std::size_t bit, std::uint8_t* board,
                        std::size_t cells, std::array<const std::uint8_t*, 2> ahead) noexcept;
};

}  // namespace tilelife::detail
