#pragma once

// Numbers in a caller's array of any type and layout.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "base/bits.hpp"
#include "cells/view_access.hpp"
#include "kernel/counting/counting_kernels.hpp"
#include "kernel/kernels.hpp"

namespace tilelife::detail {

/// A view does not say whether its integers are signed.
inline std::uint64_t largest_exact_count(ConstCellView view) noexcept {
  if (holds_bits(view)) return 0;
  return with_cell_type(view.type(), []<class T>(T /*zero*/) {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    return std::is_integral_v<T> ? low_bits(kDigits - 1) : low_bits(kDigits) + 1;
  });
}

inline constexpr std::size_t kNumbersAtOnce = CountingKernels::kSlicedAtOnce;

/// Calls `take(elements, done, count)` for pieces of a row, as the kernels need them: adjacent and
/// aligned. `done` is a multiple of kNumbersAtOnce.
template <class Take>
void for_each_adjacent_run(ConstCellView cells, Point first, std::size_t count, const Take& take) {
  const bool is_adjacent = has_adjacent_elements(cells);
  for (std::size_t done = 0; done < count; done += kNumbersAtOnce, first.x += kNumbersAtOnce) {
    const std::size_t part = std::min(kNumbersAtOnce, count - done);
    const std::uint8_t* element = address_of(cells, first);
    if (is_adjacent) {
      take(element, done, part);
      continue;
    }
    with_cell_type(cells.type(), [&]<class T>(T /*zero*/) {
      std::array<T, kNumbersAtOnce> copy;
      for (std::size_t i = 0; i < part; ++i) {
        copy[i] = load_element<T>(element + static_cast<std::ptrdiff_t>(i) * cells.x_stride());
      }
      take(copy.data(), done, part);
    });
  }
}

/// For messages. Integers of more than a byte are taken to be signed.
inline double number_at(ConstCellView cells, Point cell) noexcept {
  return with_cell_type(cells.type(), [&]<class T>(T /*zero*/) -> double {
    const T value = load_element<T>(address_of(cells, cell));
    if constexpr (std::is_integral_v<T> && sizeof(T) > 1) {
      return static_cast<double>(static_cast<std::make_signed_t<T>>(value));
    }
    return static_cast<double>(value);
  });
}

/// A cell, if any, for which CountingKernels::fit fails.
inline std::optional<Point> find_misfit(const Kernels& kernels, ConstCellView cells, unsigned most,
                                        bool are_whole) noexcept {
  if (has_adjacent_columns(cells)) {
    const std::optional<Point> misfit = find_misfit(kernels, transposed(cells), most, are_whole);
    return misfit ? std::optional(Point{misfit->y, misfit->x}) : std::nullopt;
  }
  const auto fits = [&](Point first, std::size_t length) {
    bool all = true;
    for_each_adjacent_run(cells, first, length,
                          [&](const void* elements, std::size_t /*done*/, std::size_t count) {
                            all &= kernels.counting->fit[static_cast<std::size_t>(cells.type())](
                                elements, count, most, are_whole);
                          });
    return all;
  };
  for (Point cell; cell.y < cells_of(cells).bottom; ++cell.y) {
    if (fits(cell, cells.width())) continue;
    while (fits(cell, 1)) ++cell.x;
    return cell;
  }
  return std::nullopt;
}

/// Assigns `count` numbers to the elements of a row, from `first` on. With a weight, it adds each
/// number that many times instead.
template <class Number>
void store_numbers(const Kernels& kernels, const Number* numbers, std::size_t count, CellView out,
                   Point first, int weight = 0) noexcept {
  std::uint8_t* const row = address_of(out, first);
  if constexpr (sizeof(Number) == 1) {
    if (has_adjacent_elements(out)) {
      return kernels.counting->store[static_cast<std::size_t>(out.type())](numbers, row, count,
                                                                           weight);
    }
  }
  with_cell_type(out.type(), [&, stride = out.x_stride()]<class T>(T /*zero*/) {
    std::uint8_t* element = row;
    for (std::size_t x = 0; x < count; ++x, element += stride) {
      const auto number = static_cast<T>(static_cast<std::int64_t>(numbers[x]));
      store_element(element, weight != 0 ? static_cast<T>(load_element<T>(element) +
                                                          number * static_cast<T>(weight))
                                         : number);
    }
  });
}

}  // namespace tilelife::detail
