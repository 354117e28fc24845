#pragma once

// What the matrix formats share.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/memory_cap.hpp"
#include "cells/bitmap.hpp"
#include "io/cell_builders.hpp"
#include "io/text/printer.hpp"
#include "io/text/scanner.hpp"

namespace tilelife::detail {

/// The pieces between separators, without their quotes.
std::vector<std::string_view> fields_of(std::string_view line);

/// `0`, `1.0`, `0,0`, `0e+00`, `"1"` or `TRUE`, say, or any other number.
std::optional<double> parse_cell_number(std::string_view text);

/// The same, if it is 0 or 1.
std::optional<bool> parse_cell_value(std::string_view text);

/// Adds such a value, or any other that the matrix allows, which ends at one of `stops`.
/// Errors: bad_input for anything else.
void take_cell_value(Scanner& in, std::string_view stops, MatrixBuilder& matrix);

/// Errors: bad_input, always, saying that `what` is neither 0 nor 1.
[[noreturn]] void refuse_bit(std::string_view what);

/// A dead board of the size that a header declares. Errors: those of Topology; limit past the cap.
std::shared_ptr<Bitmap> declared_bitmap(std::uint64_t width, std::uint64_t height,
                                        const MemoryCap& cap);

/// The board whose columns are the rows of `columns`. Errors: limit past the cap.
std::shared_ptr<Bitmap> transposed(const Bitmap& columns, const MemoryCap& cap);

/// Fills row `y` from items of `kSize` bytes each. `decode` turns an item's bytes into 0 or 1, or
/// into 2 if it is no cell. Returns how many were good; if not all, `in` is at the first that is
/// not.
template <std::size_t kSize, class Decode>
std::int64_t read_binary_row(Scanner& in, Bitmap& bitmap, std::int64_t y, const Decode& decode) {
  for (std::int64_t x = 0; x < bitmap.width(); x += 64) {
    const auto wanted = static_cast<std::size_t>(std::min<std::int64_t>(bitmap.width() - x, 64));
    const std::string_view bytes = in.ahead(wanted * kSize);
    const std::size_t count = std::min(wanted, bytes.size() / kSize);
    std::array<std::uint8_t, 64> cells{};
    std::uint8_t all = 0;
    for (std::size_t i = 0; i < count; ++i) all |= cells[i] = decode(bytes.data() + i * kSize);
    if (all > 1 || count < wanted) {
      const std::int64_t good = std::find(cells.begin(), cells.begin() + count, 2) - cells.begin();
      in.skip(static_cast<std::size_t>(good) * kSize);
      return x + good;
    }
    std::uint8_t* const out = bitmap.row(y) + x / 8;
    for (std::size_t i = 0; i < 8; ++i) {
      std::uint64_t eight = 0;
      std::memcpy(&eight, &cells[8 * i], 8);
      out[i] = static_cast<std::uint8_t>(eight * 0x0102040810204080 >> 56);  // Byte k to bit k.
    }
    in.skip(count * kSize);
  }
  return bitmap.width();
}

inline void set_alive(Bitmap& bitmap, std::int64_t x, std::int64_t y, bool alive) noexcept {
  bitmap.row(y)[x / 8] |= static_cast<std::uint8_t>(unsigned{alive} << (x % 8));
}

/// Errors: bad_input if more than white space follows, since it could be cells.
void require_end(Scanner& in);

/// Writes one byte for each of the first `width` cells.
void put_cells(Printer& out, std::span<const std::uint64_t> row, std::int64_t width, char dead,
               char alive);

/// What surrounds the cells of a matrix in text.
struct Punctuation {
  std::string_view row_start;
  char separator = 0;  ///< 0 for none.
  std::string_view row_end = "\n";
  std::string_view between_rows;
};

/// Writes the states in `box` as decimal numbers.
void put_rows(Printer& out, const CellSet& cells, const Rect& box, const Punctuation& marks);

/// Writes one byte for each cell in `box`, which is its state.
void put_state_bytes(Printer& out, const CellSet& cells, const Rect& box);

}  // namespace tilelife::detail
