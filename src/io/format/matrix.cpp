#include "io/format/matrix.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "base/bits.hpp"
#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/queries.hpp"
#include "io/cell_walks.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// Calls `take(y, states)` for every row of `box`.
template <class Take>
void for_each_row_of_states(const CellSet& cells, const Rect& box, const Take& take) {
  constexpr std::int64_t kBandCells = 1 << 16;
  const auto width = static_cast<std::size_t>(box.width());
  const std::int64_t band = std::max<std::int64_t>(1, kBandCells / box.width());
  require_default_room(width, "a row of the matrix");
  std::vector<std::uint8_t> states(width * static_cast<std::size_t>(band));
  for (std::int64_t top = box.top; top < box.bottom; top += band) {
    const auto rows = static_cast<std::size_t>(std::min(band, box.bottom - top));
    read_cells(cells, {box.left, top}, CellView(states.data(), width, rows));
    for (std::size_t row = 0; row < rows; ++row) {
      take(top + static_cast<std::int64_t>(row), std::span(states).subspan(row * width, width));
    }
  }
}

void put_bits(Printer& out, std::span<const std::uint64_t> row, std::int64_t width,
              char separator) {
  if (separator == 0) return put_cells(out, row, width, '0', '1');
  const auto digit = [bits = bytes_of(row.data())](std::size_t x) {
    return static_cast<char>('0' + int{test_bit(bits, x)});
  };
  out.put(digit(0));
  for (std::size_t x = 1; x < static_cast<std::size_t>(width); ++x) {
    char* const bytes = out.claim(2);
    bytes[0] = separator;
    bytes[1] = digit(x);
  }
}

void put_states(Printer& out, std::span<const std::uint8_t> row, char separator) {
  for (std::size_t x = 0; x < row.size(); ++x) {
    if (x != 0 && separator != 0) out.put(separator);
    if (row[x] >= 100) out.put(static_cast<char>('0' + row[x] / 100));
    if (row[x] >= 10) out.put(static_cast<char>('0' + row[x] / 10 % 10));
    out.put(static_cast<char>('0' + row[x] % 10));
  }
}

}  // namespace

std::vector<std::string_view> fields_of(std::string_view line) {
  constexpr std::string_view kGaps = " \t,;|\"";
  std::vector<std::string_view> fields;
  for (std::size_t start = line.find_first_not_of(kGaps); start != line.npos;) {
    const std::size_t end = line.find_first_of(kGaps, start);
    fields.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(kGaps, end);
  }
  return fields;
}

std::optional<double> parse_cell_number(std::string_view text) {
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
  }
  if (text == "1" || (text.size() == 4 && starts_with_word(text, "true"))) return 1;
  if (text == "0" || (text.size() == 5 && starts_with_word(text, "false"))) return 0;

  // `01` is not a value: it is more likely two cells.
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) return std::nullopt;
  if (const std::optional<unsigned> whole = parse_number<unsigned>(text)) return *whole;
  std::string number(text);
  std::replace(number.begin(), number.end(), ',', '.');
  return parse_number<double>(number);
}

std::optional<bool> parse_cell_value(std::string_view text) {
  const double value = parse_cell_number(text).value_or(-1);
  return value == 0 || value == 1 ? std::optional(value == 1) : std::nullopt;
}

void take_cell_value(Scanner& in, std::string_view stops, MatrixBuilder& matrix) {
  // Nearly always a lone digit.
  if (const std::string_view next = in.ahead(2);
      next.size() >= 2 && (next[0] == '0' || next[0] == '1') && next[1] == stops[0]) {
    in.skip(1);
    return matrix.add(next[0] == '1' ? 1 : 0);
  }
  const std::string_view token = in.take_until(stops);
  if (token.empty()) in.refuse_next(matrix.holds_bits() ? "a cell, 0 or 1" : "a cell's value");
  const std::optional<double> value = parse_cell_number(token);
  if (matrix.holds_bits() && value != 0 && value != 1) {
    if (value >= 2 && value < Rule::kMaxStates) refuse_bit("not " + quote(token));
    fail(ErrorKind::bad_input, "a cell is 0 or 1, not {}", quote(token));
  }
  if (!value) fail(ErrorKind::bad_input, "a cell is a number, not {}", quote(token));
  matrix.add_number(*value);
}

void refuse_bit(std::string_view what) {
  fail(ErrorKind::bad_input,
       "a cell is 0 or 1, {}; a matrix of more states needs its rule (--rule)", what);
}

std::shared_ptr<Bitmap> declared_bitmap(std::uint64_t width, std::uint64_t height,
                                        const MemoryCap& cap) {
  const Rect board = cells_of(Topology(Boundary::dead, width, height));
  cap.require(Bitmap::bytes_needed(board.right, board.bottom),
              fmt::format("a {}x{} board", width, height));
  return std::make_shared<Bitmap>(board.right, board.bottom);
}

std::shared_ptr<Bitmap> transposed(const Bitmap& columns, const MemoryCap& cap) {
  cap.require(columns.bytes_held() + Bitmap::bytes_needed(columns.height(), columns.width()),
              "turning the array from Fortran order");
  auto rows = std::make_shared<Bitmap>(columns.height(), columns.width());
  // In blocks of 64x64, so that the rows being written stay in the cache.
  for (std::int64_t left = 0; left < rows->width(); left += 64) {
    for (std::int64_t top = 0; top < rows->height(); top += 64) {
      columns.visit({top, left, top + 64, left + 64}, [&](const RowSpan& column) {
        for (std::uint64_t bits = column.words[0]; bits != 0; bits &= bits - 1) {
          set_alive(*rows, column.y, top + std::countr_zero(bits), true);
        }
      });
    }
  }
  return rows;
}

void require_end(Scanner& in) {
  in.skip_white_space();
  if (in.peek() != Scanner::kEnd) in.refuse_next("nothing after the last row");
}

void put_cells(Printer& out, std::span<const std::uint64_t> row, std::int64_t width, char dead,
               char alive) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  const std::uint64_t all_dead = kEachByte * static_cast<unsigned char>(dead);
  const auto step = static_cast<unsigned char>(alive - dead);
  for (const std::uint64_t word : row) {
    std::array<std::uint64_t, 8> bytes;
    for (std::size_t i = 0; i < 8; ++i) {
      // Byte k keeps bit k of the eight cells, and the sum carries that into its top bit.
      const std::uint64_t spread = (word >> 8 * i & 0xFF) * kEachByte & 0x8040201008040201;
      bytes[i] = all_dead + ((spread + 0x7F * kEachByte) >> 7 & kEachByte) * step;
    }
    const auto count = static_cast<std::size_t>(std::min<std::int64_t>(width, 64));
    std::memcpy(out.claim(count), bytes.data(), count);
    width -= 64;
  }
}

void put_rows(Printer& out, const CellSet& cells, const Rect& box, const Punctuation& marks) {
  const auto punctuated = [&](const auto& put_row) {
    return [&, put_row](std::int64_t y, auto row) {
      if (y != box.top) out.put(marks.between_rows);
      out.put(marks.row_start);
      put_row(row);
      out.put(marks.row_end);
    };
  };
  if (cells.planes() == 1) {
    for_each_row(cells, box,
                 punctuated([&](auto row) { put_bits(out, row, box.width(), marks.separator); }));
  } else {
    for_each_row_of_states(cells, box,
                           punctuated([&](auto row) { put_states(out, row, marks.separator); }));
  }
}

void put_state_bytes(Printer& out, const CellSet& cells, const Rect& box) {
  if (cells.planes() == 1) {
    for_each_row(cells, box, [&](std::int64_t /*y*/, std::span<const std::uint64_t> row) {
      put_cells(out, row, box.width(), '\0', '\1');
    });
  } else {
    for_each_row_of_states(cells, box, [&](std::int64_t /*y*/, std::span<std::uint8_t> row) {
      out.put({reinterpret_cast<const char*>(row.data()), row.size()});
    });
  }
}

}  // namespace tilelife::detail
