#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tilelife {

/// How one cell is stored. Signedness makes no difference, and `bool` is int8.
enum class CellType {
  int8,
  int16,
  int32,
  int64,
  float32,
  float64,
  bit_little,  ///< Cell x is bit x % 8 of byte x / 8, and so bit x % 64 of a word of 64 bits.
  bit_big,     ///< Cell x is bit 7 - x % 8 of byte x / 8, as by default in NumPy's packbits.
};

/// A 2-D array of cells in the caller's memory. It owns nothing and travels by value.
///
/// Cell (x, y) is at byte `x * x_stride + y * y_stride` from `data`. Strides may be negative, and
/// elements need no alignment. Any nonzero element is alive; results are written as 0 and 1, and
/// the bytes between elements are never touched.
///
/// In an array of bits, the width counts cells and `x_stride` is 1. Each row starts on a byte, and
/// the bits past its end keep their values.
///
/// Functions that take a view refuse, with bad_input, one whose pointer is null, whose strides
/// overflow, or whose cells overlap each other. A view with no cells is always valid.
template <class Void>
class BasicCellView {
  template <class T>
  using IfViewable = std::enable_if_t<std::is_convertible_v<T*, Void*>>;

 public:
  /// One cell of the array. It converts to bool, and in a CellView it can be assigned to.
  class Cell {
   public:
    Cell(const Cell&) noexcept = default;

    // NOLINTNEXTLINE(google-explicit-constructor)
    operator bool() const noexcept {
      return with_type([this](auto element) {
        std::memcpy(&element, address_, sizeof element);
        if constexpr (sizeof element == 1) element &= bits_;
        return element != 0;
      });
    }

    Cell& operator=(bool alive) noexcept {
      with_type([this, alive](auto element) {
        if constexpr (sizeof element == 1) {
          element = static_cast<std::uint8_t>((*address_ & ~bits_) | (alive ? bits_ & -bits_ : 0));
        } else {
          element = alive;
        }
        std::memcpy(address_, &element, sizeof element);
      });
      return *this;
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the state, which is harmless.
    Cell& operator=(const Cell& other) noexcept {
      *this = static_cast<bool>(other);
      return *this;
    }

   private:
    friend BasicCellView;
    using Byte = std::conditional_t<std::is_const_v<Void>, const std::uint8_t, std::uint8_t>;

    Cell(Byte* address, CellType type, unsigned bits) noexcept
        : address_(address), type_(type), bits_(static_cast<std::uint8_t>(bits)) {}

    template <class Action>
    [[nodiscard]] auto with_type(const Action& action) const noexcept {
      switch (type_) {
        case CellType::int16: return action(std::uint16_t{});
        case CellType::int32: return action(std::uint32_t{});
        case CellType::int64: return action(std::uint64_t{});
        case CellType::float32: return action(float{});
        case CellType::float64: return action(double{});
        default: return action(std::uint8_t{});
      }
    }

    Byte* address_;
    CellType type_;
    std::uint8_t bits_;  // Those of a byte that hold the cell.
  };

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

  /// An array of bits, in which each row takes a whole number of T, such as std::uint64_t. Other
  /// row strides, in bytes, can be given to the constructor.
  template <class T, class = IfViewable<T>>
  [[nodiscard]] static constexpr BasicCellView bits(T* data, std::size_t width, std::size_t height,
                                                    CellType type = CellType::bit_little) noexcept {
    static_assert(std::is_integral_v<T>, "bits are held in integers");
    const std::size_t row = (width + 8 * sizeof(T) - 1) / (8 * sizeof(T)) * sizeof(T);
    return {data, type, width, height, 1, static_cast<std::ptrdiff_t>(row)};
  }

  /// Cell (x, y), which must lie in the array.
  Cell operator()(std::size_t x, std::size_t y) const noexcept {
    auto* const row =
        static_cast<typename Cell::Byte*>(data_) + static_cast<std::ptrdiff_t>(y) * y_stride_;
    if (type_ == CellType::bit_little) return {row + x / 8, type_, 0x01U << x % 8};
    if (type_ == CellType::bit_big) return {row + x / 8, type_, 0x80U >> x % 8};
    return {row + static_cast<std::ptrdiff_t>(x) * x_stride_, type_, 0xFF};
  }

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
