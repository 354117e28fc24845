#pragma once

// Checking, reading and writing a caller's array of any type and layout, one element at a time.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "base/rect.hpp"
#include "tilelife/cell_view.hpp"
#include "tilelife/geometry.hpp"

namespace tilelife::detail {

/// Calls `action` with a zero of the C++ type that stands for `type`.
template <class Action>
decltype(auto) with_cell_type(CellType type, const Action& action) {
  switch (type) {
    case CellType::int16: return action(std::uint16_t{});
    case CellType::int32: return action(std::uint32_t{});
    case CellType::int64: return action(std::uint64_t{});
    case CellType::float32: return action(float{});
    case CellType::float64: return action(double{});
    default: return action(std::uint8_t{});
  }
}

inline std::ptrdiff_t cell_size(CellType type) noexcept {
  return with_cell_type(type, [](auto zero) { return std::ptrdiff_t{sizeof zero}; });
}

inline bool holds_bits(ConstCellView view) noexcept { return view.type() >= CellType::bit_little; }

/// The view itself, or the bytes that hold an array of bits.
inline ConstCellView elements_of(ConstCellView view) noexcept {
  if (!holds_bits(view)) return view;
  return {view.data(),
          CellType::int8,
          view.width() / 8 + (view.width() % 8 != 0 ? 1 : 0),
          view.height(),
          1,
          view.y_stride()};
}

// Through memcpy, because elements may be unaligned, or of another type of the same size.
template <class T>
T load_element(const std::uint8_t* address) noexcept {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void store_element(std::uint8_t* address, T value) noexcept {
  std::memcpy(address, &value, sizeof value);
}

/// This and transposed() are not for arrays of bits.
template <class Void>
auto* address_of(const BasicCellView<Void>& view, Point cell) noexcept {
  using Byte = std::conditional_t<std::is_const_v<Void>, const std::uint8_t, std::uint8_t>;
  return static_cast<Byte*>(view.data()) + (cell.x * view.x_stride() + cell.y * view.y_stride());
}

template <class Void>
BasicCellView<Void> transposed(const BasicCellView<Void>& view) noexcept {
  return {view.data(), view.type(), view.height(), view.width(), view.y_stride(), view.x_stride()};
}

/// Whether a valid view's cells lie closer together down a column than along a row.
inline bool is_column_major(ConstCellView view) noexcept {
  if (holds_bits(view)) return false;
  return view.width() == 1 ||
         (view.height() > 1 && std::abs(view.y_stride()) < std::abs(view.x_stride()));
}

/// Whether the view's rows are runs of aligned elements, which vector kernels can take.
inline bool has_adjacent_elements(ConstCellView view) noexcept {
  const std::ptrdiff_t size = cell_size(view.type());
  const auto address = reinterpret_cast<std::intptr_t>(view.data());
  return !holds_bits(view) && view.x_stride() == size &&
         ((address | view.y_stride()) & (size - 1)) == 0;
}

/// Whether its columns are such runs instead, and long enough to be worth transposing.
inline bool has_adjacent_columns(ConstCellView view) noexcept {
  return view.height() >= 16 && view.width() >= 4 && has_adjacent_elements(transposed(view));
}

inline Rect cells_of(ConstCellView view) noexcept {
  return {0, 0, static_cast<std::int64_t>(view.width()), static_cast<std::int64_t>(view.height())};
}

/// Errors: bad_input for a null pointer, strides that overflow, or cells that overlap.
void check_view(ConstCellView view);

bool is_same_view(ConstCellView a, ConstCellView b) noexcept;

void clear_view(CellView view) noexcept;

/// Copies `count` cells of a row, from `first` on, into `bits` from position `bit` on.
void read_view(ConstCellView view, Point first, std::size_t count, std::uint8_t* bits,
               std::size_t bit) noexcept;

/// The reverse of read_view. Threads may write different cells of one byte of an array of bits.
void write_view(CellView view, Point first, std::size_t count, const std::uint8_t* bits,
                std::size_t bit) noexcept;

}  // namespace tilelife::detail
