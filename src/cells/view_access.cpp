#include "cells/view_access.hpp"

#include <algorithm>
#include <array>
#include <atomic>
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

/// One row of an array of bits. A byte that is only partly wanted may hold another thread's cells,
/// so it is accessed atomically.
class BitRow {
 public:
  BitRow(ConstCellView view, std::int64_t y) noexcept
      : row_(const_cast<std::uint8_t*>(address_of(view, {0, y}))),
        is_big_(view.type() == CellType::bit_big) {}

  void read(std::size_t x, std::size_t count, std::uint8_t* bits, std::size_t bit) noexcept {
    for (std::size_t piece = 0; count != 0; x += piece, bit += piece, count -= piece) {
      piece = next_piece(x, count);
      if (piece < 8) {
        const std::uint8_t byte = ordered(std::atomic_ref(row_[x / 8]).load(kRelaxed));
        copy_bits(bits, bit, &byte, x % 8, piece);
      } else if (is_big_) {
        mirror(bytes_of(spare_.data()), row_ + x / 8, piece / 8);
        copy_bits(bits, bit, bytes_of(spare_.data()), 0, piece);
      } else {
        copy_bits(bits, bit, row_ + x / 8, 0, piece);
      }
    }
  }

  void write(std::size_t x, std::size_t count, const std::uint8_t* bits, std::size_t bit) noexcept {
    for (std::size_t piece = 0; count != 0; x += piece, bit += piece, count -= piece) {
      piece = next_piece(x, count);
      if (piece < 8) {
        const std::atomic_ref stored(row_[x / 8]);
        const std::uint8_t old = stored.load(kRelaxed);
        std::uint8_t byte = ordered(old);
        copy_bits(&byte, x % 8, bits, bit, piece);
        stored.fetch_xor(ordered(byte) ^ old, kRelaxed);
      } else if (is_big_) {
        copy_bits(bytes_of(spare_.data()), 0, bits, bit, piece);
        mirror(row_ + x / 8, bytes_of(spare_.data()), piece / 8);
      } else {
        copy_bits(row_ + x / 8, 0, bits, bit, piece);
      }
    }
  }

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;

  /// Part of one byte, or else whole bytes.
  [[nodiscard]] std::size_t next_piece(std::size_t x, std::size_t count) const noexcept {
    if (x % 8 != 0 || count < 8) return std::min(count, 8 - x % 8);
    return std::min(count / 8, sizeof spare_) * 8;
  }

  [[nodiscard]] std::uint8_t ordered(std::uint8_t byte) const noexcept {
    return is_big_ ? static_cast<std::uint8_t>(mirror_bytes(byte)) : byte;
  }

  static void mirror(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes) noexcept {
    std::size_t i = 0;
    for (; i + 8 <= bytes; i += 8) {
      store_element(to + i, mirror_bytes(load_element<std::uint64_t>(from + i)));
    }
    for (; i < bytes; ++i) to[i] = static_cast<std::uint8_t>(mirror_bytes(from[i]));
  }

  std::uint8_t* row_;
  bool is_big_;
  std::array<std::uint64_t, 128> spare_;
};

void check_bit_strides(ConstCellView view) {
  const std::size_t row = elements_of(view).width();
  if (view.x_stride() != 1) {
    fail(ErrorKind::bad_input,
         "the bytes in a row of a bit array must be adjacent, but its x stride is {} instead of 1",
         view.x_stride());
  }
  if (view.height() > 1 && Int128{view.y_stride()} * (view.y_stride() < 0 ? -1 : 1) < row) {
    fail(ErrorKind::bad_input,
         "a row of {} bits takes {} bytes, but the bit array's rows are {} bytes apart",
         view.width(), row, view.y_stride());
  }
}

}  // namespace

void check_view(ConstCellView view) {
  if (view.empty()) return;
  if (view.data() == nullptr) {
    fail(ErrorKind::bad_input, "the {}x{} array's pointer is null", view.width(), view.height());
  }
  if (view.type() < CellType::int8 || view.type() > CellType::bit_big) {
    fail(ErrorKind::bad_input, "unknown cell type number {}", static_cast<int>(view.type()));
  }
  if (holds_bits(view)) check_bit_strides(view);
  const auto overflows = [&] {
    constexpr auto kLongest = static_cast<std::size_t>(kMaxCoordinate);
    if (view.width() > kLongest || view.height() > kLongest) return true;
    const AddressRange range = addresses(elements_of(view));
    return range.begin <= 0 || range.end > std::numeric_limits<std::uintptr_t>::max() ||
           range.end - range.begin > kMaxCoordinate;
  };
  if (overflows()) {
    fail(ErrorKind::bad_input, "the {}x{} array's strides of {} and {} bytes overflow its address",
         view.width(), view.height(), view.x_stride(), view.y_stride());
  }
  if (!axes_nest(elements_of(view))) {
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
  if (holds_bits(view)) {
    constexpr std::array<std::uint8_t, 1> kDead{};
    for (std::int64_t y = 0; y < static_cast<std::int64_t>(view.height()); ++y) {
      std::memset(address_of(view, {0, y}), 0, view.width() / 8);
      BitRow(view, y).write(view.width() / 8 * 8, view.width() % 8, kDead.data(), 0);
    }
    return;
  }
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
  if (holds_bits(view)) return BitRow(view, first.y).read(first.x, count, bits, bit);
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
  if (holds_bits(view)) return BitRow(view, first.y).write(first.x, count, bits, bit);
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
