#pragma once

#include <cstddef>
#include <type_traits>

namespace tilelife {

/// How one cell is stored. Signedness makes no difference, and `bool` is int8.
enum class CellType { int8, int16, int32, int64, float32, float64 };

/// A 2-D array of cells in the caller's memory. It owns nothing and travels by value.
///
/// Cell (x, y) is at byte `x * x_stride + y * y_stride` from `data`. Strides may be negative, and
/// elements need no alignment. Any nonzero element is alive; results are written as 0 and 1, and
/// the bytes between elements are never touched.
///
/// Functions that take a view refuse, with bad_input, one whose pointer is null, whose strides
/// overflow, or whose cells overlap each other. A view with no cells is always valid.
template <class Void>
class BasicCellView {
  template <class T>
  using IfViewable = std::enable_if_t<std::is_convertible_v<T*, Void*>>;

 public:
  constexpr BasicCellView() noexcept = default;

  /// Rows that follow each other without gaps.
  template <class T, class = IfViewable<T>>
  constexpr BasicCellView(T* data, std::size_t width, std::size_t height) noexcept
      : BasicCellView(data, width, height, sizeof(T),
                      static_cast<std::ptrdiff_t>(width * sizeof(T))) {}

  /// Any layout. The strides are in bytes.
  template <class T, class = IfViewable<T>>
  constexpr BasicCellView(T* data, std::size_t width, std::size_t height, std::ptrdiff_t x_stride,
                          std::ptrdiff_t y_stride) noexcept
      : BasicCellView(data, type_of<T>(), width, height, x_stride, y_stride) {}

  /// Any layout, with the element type known only at run time.
  constexpr BasicCellView(Void* data, CellType type, std::size_t width, std::size_t height,
                          std::ptrdiff_t x_stride, std::ptrdiff_t y_stride) noexcept
      : data_(data),
        type_(type),
        width_(width),
        height_(height),
        x_stride_(x_stride),
        y_stride_(y_stride) {}

  /// A writable view converts to a read-only one.
  template <class Other, class = IfViewable<Other>>
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr BasicCellView(const BasicCellView<Other>& view) noexcept
      : BasicCellView(view.data(), view.type(), view.width(), view.height(), view.x_stride(),
                      view.y_stride()) {}

  [[nodiscard]] constexpr Void* data() const noexcept { return data_; }
  [[nodiscard]] constexpr CellType type() const noexcept { return type_; }
  [[nodiscard]] constexpr std::size_t width() const noexcept { return width_; }
  [[nodiscard]] constexpr std::size_t height() const noexcept { return height_; }
  [[nodiscard]] constexpr std::ptrdiff_t x_stride() const noexcept { return x_stride_; }
  [[nodiscard]] constexpr std::ptrdiff_t y_stride() const noexcept { return y_stride_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return width_ == 0 || height_ == 0; }

 private:
  template <class T>
  static constexpr CellType type_of() noexcept {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                  "a cell is a bool, an integer of up to 8 bytes, a float or a double");
    if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? CellType::float32 : CellType::float64;
    if (sizeof(T) <= 2) return sizeof(T) == 1 ? CellType::int8 : CellType::int16;
    return sizeof(T) == 4 ? CellType::int32 : CellType::int64;
  }

  Void* data_ = nullptr;
  CellType type_ = CellType::int8;
  std::size_t width_ = 0;
  std::size_t height_ = 0;
  std::ptrdiff_t x_stride_ = 0;
  std::ptrdiff_t y_stride_ = 0;
};

using CellView = BasicCellView<void>;
using ConstCellView = BasicCellView<const void>;

}  // namespace tilelife
