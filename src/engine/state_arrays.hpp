#pragma once

// Callers' arrays whose elements are states.

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/surface.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// For a valid view whose first cell is `origin`. A table takes any value.
/// Errors: bad_input, naming the cell, for an element that is not one of the rule's states.
void require_states(const Kernels& kernels, ConstCellView cells, const Rule& rule,
                    Point origin = {});

/// Errors: bad_input if this is an array of bits, and the rule has more than two states.
void require_room_for_states(ConstCellView cells, const Rule& rule);

/// Takes the bits `mask` of the states of part of a row, from `first` on.
void load_states(const Kernels& kernels, ConstCellView cells, Point first,
                 std::span<std::uint8_t> states, unsigned mask = 0xFF) noexcept;

// These two convert `count` cells of each row, from column x on.

void read_plane(const Kernels& kernels, ConstCellView cells, std::int64_t x, std::size_t count,
                std::size_t plane, BitRows to) noexcept;

/// The elements have only the lower planes so far.
void add_plane(const Kernels& kernels, CellView cells, std::int64_t x, std::size_t count,
               std::size_t plane, BitRows from) noexcept;

}  // namespace tilelife::detail
