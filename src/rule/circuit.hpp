#pragma once

// A rule as bitwise gates. It is a plain value that knows no processor, so it can be run, printed
// as source code or turned into machine code.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// In a list of gates, the inputs of the list are numbered first and then the gates, in order.
using Signal = std::uint16_t;

/// The most inputs that a gate may have.
enum class Arity { two = 2, three = 3 };

/// The gates a cell of the built-in circuit for Life.
constexpr double life_gates(Arity arity) noexcept { return arity == Arity::two ? 16 : 7.5; }

struct Gate {
  // The tables that pass one input through. Bitwise operators on them give the others.
  static constexpr std::uint8_t kA = 0xF0;
  static constexpr std::uint8_t kB = 0xCC;
  static constexpr std::uint8_t kC = 0xAA;

  // The only tables in a circuit of Arity::two.
  static constexpr std::uint8_t kAnd = kA & kB;
  static constexpr std::uint8_t kOr = kA | kB;
  static constexpr std::uint8_t kXor = kA ^ kB;
  static constexpr std::uint8_t kAndNot = ~kA & kB;
  static constexpr std::uint8_t kNot = kA ^ 0xFF;

  /// The inputs a, b and c. A gate that needs fewer repeats one.
  std::array<Signal, 3> inputs;

  /// The result is bit 4a + 2b + c, as in `vpternlog` and `lop3`.
  std::uint8_t table;

  /// The gate on 64 sets of inputs at once.
  [[nodiscard]] constexpr std::uint64_t operator()(std::uint64_t a, std::uint64_t b,
                                                   std::uint64_t c) const noexcept {
    const auto entry = [this](unsigned index) { return -std::uint64_t{table >> index & 1U}; };
    const auto choose = [](std::uint64_t by, std::uint64_t no, std::uint64_t yes) {
      return no ^ (by & (no ^ yes));
    };
    return choose(a, choose(b, choose(c, entry(0), entry(1)), choose(c, entry(2), entry(3))),
                  choose(b, choose(c, entry(4), entry(5)), choose(c, entry(6), entry(7))));
  }

  /// The same function, for when the input in this place arrives inverted.
  constexpr void invert_input(std::size_t place) noexcept {
    const unsigned high = std::array{kA, kB, kC}[place];
    const unsigned distance = 4U >> place;
    table = static_cast<std::uint8_t>((table & high) >> distance | (table & ~high) << distance);
  }

  friend constexpr bool operator==(const Gate&, const Gate&) = default;
};

/// Makes the next generation of two cells, one above the other, from the four rows around them.
///
///     row 0    w c e  -- row_gates -->  signals  -+
///     row 1    w C e  -- row_gates -->  signals   +-- pair_gates -->  upper, the next C of row 1
///     row 2    w C e  -- row_gates -->  signals   |                   lower, the next C of row 2
///     row 3    w c e  -- row_gates -->  signals  -+
///
/// A kernel that walks down a column runs `row_gates` once for each row, and keeps the signals of
/// rows 2 and 3, which are rows 0 and 1 of the next pair.
///
/// With more than two states, each cell has several planes. A cell may also have extra inputs of
/// its own, such as whether its random number is below a threshold.
struct Circuit {
  static constexpr std::size_t kRows = 4;

  // The inputs of `row_gates`, for each plane in turn.
  static constexpr Signal kWest = 0;
  static constexpr Signal kCentre = 1;
  static constexpr Signal kEast = 2;
  static constexpr std::size_t kRowCells = 3;

  std::vector<Gate> row_gates;

  /// Their input number `row * row_signals() + s` is signal s of that row. Then come the extras.
  std::vector<Gate> pair_gates;

  /// The planes of the upper result and then of the lower one, as signals of `pair_gates`.
  std::vector<Signal> outputs{0, 0};

  std::size_t planes = 1;
  std::size_t extras = 0;

  [[nodiscard]] std::size_t row_inputs() const noexcept { return kRowCells * planes; }
  [[nodiscard]] std::size_t row_signals() const noexcept { return row_inputs() + row_gates.size(); }
  [[nodiscard]] std::size_t extra_signal(std::size_t half, std::size_t index) const noexcept {
    return kRows * row_signals() + half * extras + index;
  }
  [[nodiscard]] std::size_t pair_inputs() const noexcept { return extra_signal(2, 0); }

  [[nodiscard]] double gates_per_cell() const noexcept {
    return static_cast<double>(2 * row_gates.size() + pair_gates.size()) / 2;
  }
};

/// Whether both outputs follow the rule, for every state of the twelve cells.
bool computes(const Circuit& circuit, const Rule& rule);

}  // namespace tilelife::detail
