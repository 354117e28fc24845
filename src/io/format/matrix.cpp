#include "io/format/matrix.hpp"

#include <algorithm>
#include <string>

#include "base/bits.hpp"
#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {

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

std::optional<bool> parse_cell_value(std::string_view text) {
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
  }
  if (text == "1" || (text.size() == 4 && starts_with_word(text, "true"))) return true;
  if (text == "0" || (text.size() == 5 && starts_with_word(text, "false"))) return false;

  // `01` is not a value: it is more likely two cells.
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) return std::nullopt;
  std::string number(text);
  std::replace(number.begin(), number.end(), ',', '.');
  const double value = parse_number<double>(number).value_or(-1);
  return value == 0 || value == 1 ? std::optional(value == 1) : std::nullopt;
}

bool take_cell_value(Scanner& in, std::string_view stops) {
  // Nearly always a lone digit.
  if (const std::string_view next = in.ahead(2);
      next.size() >= 2 && (next[0] == '0' || next[0] == '1') && next[1] == stops[0]) {
    in.skip(1);
    return next[0] == '1';
  }
  const std::string_view token = in.take_until(stops);
  if (token.empty()) in.refuse_next("a cell, 0 or 1");
  const std::optional<bool> value = parse_cell_value(token);
  if (!value) fail(ErrorKind::bad_input, "a cell is 0 or 1, not {}", quote(token));
  return *value;
}

std::shared_ptr<Bitmap> declared_bitmap(std::uint64_t width, std::uint64_t height,
                                        const MemoryCap& cap) {
  const Rect board = cells_of(Topology(Boundary::dead, width, height));
  cap.require(Bitmap::bytes_needed(board.right, board.bottom),
              fmt::format("a {}x{} board", width, height));
  return std::make_shared<Bitmap>(board.right, board.bottom);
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

void put_separated_cells(Printer& out, std::span<const std::uint64_t> row, std::int64_t width,
                         char separator) {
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

}  // namespace tilelife::detail
