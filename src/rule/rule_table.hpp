#pragma once

// Rules as tables of 512 neighbourhoods, and the rules that derive from one.

#include <cstdint>

#include "base/function_ref.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// The bits of a neighbourhood, and the sets of them that rules count.
namespace around {

inline constexpr unsigned kNorthWest = 1U << 8;
inline constexpr unsigned kNorth = 1U << 7;
inline constexpr unsigned kNorthEast = 1U << 6;
inline constexpr unsigned kWest = 1U << 5;
inline constexpr unsigned kCentre = 1U << 4;
inline constexpr unsigned kEast = 1U << 3;
inline constexpr unsigned kSouthWest = 1U << 2;
inline constexpr unsigned kSouth = 1U << 1;
inline constexpr unsigned kSouthEast = 1U << 0;

inline constexpr unsigned kVonNeumann = kNorth | kWest | kEast | kSouth;
inline constexpr unsigned kHexagonal = kVonNeumann | kNorthWest | kSouthEast;
inline constexpr unsigned kMoore = kHexagonal | kNorthEast | kSouthWest;
inline constexpr unsigned kAll = kMoore | kCentre;

}  // namespace around

Rule make_rule(FunctionRef<bool(unsigned neighbourhood)> next_state);

/// Whether the cell itself and these neighbours decide the next state.
bool sees_only(const Rule& rule, unsigned neighbours) noexcept;

/// The neighbourhood with x and y swapped.
constexpr unsigned transposed_neighbourhood(unsigned cells) noexcept {
  return (cells & 0b100'010'001U) | (cells & 0b010'001'000U) >> 2 | (cells & 0b000'100'010U) << 2 |
         (cells & 0b001'000'000U) >> 4 | (cells & 0b000'000'100U) << 4;
}

/// What `rule` is to a board whose rows and columns have been swapped.
Rule transposed_rule(const Rule& rule);

// B0 brings empty space to life, so an unbounded board holds the cells that differ from that
// background. It is alive at odd generations, or at all of them if a full neighbourhood survives.

inline bool has_live_background(const Rule& rule, std::uint64_t generation) noexcept {
  return rule.next_state(0) && (rule.next_state(around::kAll) || generation % 2 == 1);
}

/// The rule, never one with B0, that takes the differing cells from `generation` to the next.
/// Only the parity of the generation matters, and without B0 this is `rule` itself.
Rule rule_over_background(const Rule& rule, std::uint64_t generation);

}  // namespace tilelife::detail
