#pragma once

// Putting counts into a caller's array of any type and layout.

#include <cstddef>
#include <cstdint>
#include <limits>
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
