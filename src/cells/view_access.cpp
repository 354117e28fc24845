#include "cells/view_access.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "base/bits.hpp"
#include "base/fail.hpp"
#include "base/integers.hpp"

namespace tilelife::detail {
namespace {

/// The addresses [begin, end) between a view's lowest and highest bytes.
struct AddressRange {
  Int128 begin;
  Int128 end;
};

AddressRange addresses(ConstCellView view) noexcept {
  const Int128 start = reinterpret_cast<std::uintptr_t>(view.data());
  const Int128 across = Int128{view.x_stride()} * (view.width() - 1);
  const Int128 down = Int128{view.y_stride()} * (view.height() - 1);
  return {start + std::min<Int128>(across, 0) + std::min<Int128>(down, 0),
          start + std::max<Int128>(across, 0) + std::max<Int128>(down, 0) + cell_size(view.type())};
}

/// Whether one axis steps over whole elements and the other over whole runs of the first. Every
/// slice, flip and transpose of an ordinary array does.
bool axes_nest(ConstCellView view) noexcept {
  const auto nests = [size = cell_size(view.type())](ConstCellView inner_first) {
    const std::ptrdiff_t inner = inner_first.width() > 1 ? std::abs(inner_first.x_stride()) : size;
    const auto run = inner * static_cast<std::ptrdiff_t>(inner_first.width() - 1) + size;
    return inner >= size && (inner_first.height() == 1 || std::abs(inner_first.y_stride()) >= run);
  };
  return nests(view) || nests(transposed(view));
}

constexpr std::uint64_t kEachByte = 0x0101010101010101;

/// Bit i is set if byte i of `cells` is not zero.
std::uint64_t gather_bytes(std::uint64_t cells) noexcept {
  const std::uint64_t tops = ((cells & 0x7F * kEachByte) + 0x7F * kEachByte) | cells;
  // The product brings bit 0 of byte i to bit 56 + i, and no two of its terms meet.
  return (tops >> 7 & kEachByte) * 0x0102040810204080 >> 56;
}

/// Byte i is bit i of `bits`.
std::uint64_t spread_bits(std::uint8_t bits) noexcept {
  return ((bits * kEachByte & 0x8040201008040201) + 0x7F * kEachByte) >> 7 & kEachByte;
}

template <class T>
std::uint64_t read_word(const std::uint8_t* cells, std::ptrdiff_t stride,
                        std::ptrdiff_t count) noexcept {
  std::uint64_t word = 0;
  std::ptrdiff_t i = 0;
  for (; sizeof(T) == 1 && stride == 1 && i + 8 <= count; i += 8) {
    word |= gather_bytes(load_element<std::uint64_t>(cells + i)) << i;
  }
  for (; i < count; ++i) word |= std::uint64_t{load_element<T>(cells + i * stride) != T{}} << i;
  return word;
}

template <class T>
void write_word(std::uint8_t* cells, std::ptrdiff_t stride, std::ptrdiff_t count,
                std::uint64_t word) noexcept {
  std::ptrdiff_t i = 0;
  for (; sizeof(T) == 1 && stride == 1 && i + 8 <= count; i += 8, word >>= 8) {
    store_element(cells + i, spread_bits(static_cast<std::uint8_t>(word)));
  }
  for (; i < count; ++i, word >>= 1) {
    store_element(cells + i * stride, static_cast<T>(static_cast<int>(word & 1)));
  }
}

}  // namespace

void check_view(ConstCellView view) {
  if (view.empty()) return;
  if (view.data() == nullptr) {
    fail(ErrorKind::bad_input, "the {}x{} array's pointer is null", view.width(), view.height());
  }
  if (view.type() < CellType::int8 || view.type() > CellType::float64) {
    fail(ErrorKind::bad_input, "unknown cell type number {}", static_cast<int>(view.type()));
  }
  const auto overflows = [&] {
    constexpr auto kLongest = static_cast<std::size_t>(kMaxCoordinate);
    if (view.width() > kLongest || view.height() > kLongest) return true;
    const AddressRange range = addresses(view);
    return range.begin <= 0 || range.end > std::numeric_limits<std::uintptr_t>::max() ||
           range.end - range.begin > kMaxCoordinate;
  };
  if (overflows()) {
    fail(ErrorKind::bad_input, "the {}x{} array's strides of {} and {} bytes overflow its address",
         view.width(), view.height(), view.x_stride(), view.y_stride());
  }
  if (!axes_nest(view)) {
    fail(ErrorKind::bad_input,
         "the {}x{} array's strides of {} and {} bytes make its {}-byte cells or its rows overlap; "
         "strides are in bytes",
         view.width(), view.height(), view.x_stride(), view.y_stride(), cell_size(view.type()));
  }
}

bool is_same_view(ConstCellView a, ConstCellView b) noexcept {
  return a.data() == b.data() && a.type() == b.type() && a.width() == b.width() &&
         a.height() == b.height() && (a.width() == 1 || a.x_stride() == b.x_stride()) &&
         (a.height() == 1 || a.y_stride() == b.y_stride());
}

void clear_view(CellView view) noexcept {
  with_cell_type(view.type(), [&](auto zero) {
    for (std::int64_t y = 0; y < static_cast<std::int64_t>(view.height()); ++y) {
      for (std::int64_t x = 0; x < static_cast<std::int64_t>(view.width()); ++x) {
        store_element(address_of(view, {x, y}), zero);
      }
    }
  });
}

void read_view(ConstCellView view, Point first, std::size_t count, std::uint8_t* bits,
               std::size_t bit) noexcept {
  with_cell_type(view.type(), [&]<class T>(T /*zero*/) {
    for (std::size_t done = 0; done < count; done += 64, first.x += 64) {
      const std::size_t chunk = std::min<std::size_t>(64, count - done);
      const std::uint64_t word = read_word<T>(address_of(view, first), view.x_stride(),
                                              static_cast<std::ptrdiff_t>(chunk));
      copy_bits(bits, bit + done, bytes_of(&word), 0, chunk);
    }
  });
}

void write_view(CellView view, Point first, std::size_t count, const std::uint8_t* bits,
                std::size_t bit) noexcept {
  with_cell_type(view.type(), [&]<class T>(T /*zero*/) {
    for (std::size_t done = 0; done < count; done += 64, first.x += 64) {
      const std::size_t chunk = std::min<std::size_t>(64, count - done);
      std::uint64_t word = 0;
      copy_bits(bytes_of(&word), 0, bits, bit + done, chunk);
      write_word<T>(address_of(view, first), view.x_stride(), static_cast<std::ptrdiff_t>(chunk),
                    word);
    }
  });
}

}  // namespace tilelife::detail
