#pragma once

// What the matrix formats share.

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "core/bitmap.hpp"
#include "io/printer.hpp"
#include "io/scanner.hpp"

namespace tilelife::detail {

/// Reads a value that ends at one of `stops`: `0`, `1.0`, `0e+00`, `"1"` or `TRUE`, say.
/// A comma that is not a stop is a decimal mark. Errors: bad_input for anything else.
bool take_cell_value(Scanner& in, std::string_view stops);

/// A dead board of the size that a header declares. Errors: those of Topology; limit past the cap.
std::shared_ptr<Bitmap> declared_bitmap(std::uint64_t width, std::uint64_t height,
                                        const MemoryCap& cap);

inline void set_alive(Bitmap& bitmap, std::int64_t x, std::int64_t y, bool alive) noexcept {
  bitmap.row(y)[x / 8] |= static_cast<std::uint8_t>(unsigned{alive} << (x % 8));
}

/// Errors: bad_input if more than white space follows, since it could be cells.
void require_end(Scanner& in);

/// Writes one byte for each of the first `width` cells.
void put_cells(Printer& out, std::span<const std::uint64_t> row, std::int64_t width, char dead,
               char alive);

/// Writes the first `width` cells as `0,1,1`.
void put_cells_with_commas(Printer& out, std::span<const std::uint64_t> row, std::int64_t width);

}  // namespace tilelife::detail
