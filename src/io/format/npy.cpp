// NumPy's .npy: a magic string, a Python dict that describes the array, then its raw items.

#include <bit>
#include <cmath>
#include <cstring>
#include <string>

#include "base/memory_cap.hpp"
#include "io/format/matrix.hpp"
#include "io/formats.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

struct ItemType {
  std::size_t size = 1;
  bool big_endian = false;
  char kind = 'u';  ///< For `b`, NumPy takes any byte but 0 for true, and Pillow writes 255.
  std::uint64_t one = 1;
  std::uint64_t minus_zero = 0;

  /// The bits as they come out of the file when read as little-endian.
  [[nodiscard]] std::uint64_t as_stored(std::uint64_t bits) const {
    return big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
  }
};

std::uint64_t take_unsigned(Scanner& in, std::size_t size) {
  std::uint64_t value = 0;
  if (in.read({reinterpret_cast<char*>(&value), size}) != size) {
    fail(ErrorKind::bad_input, "the array's header ends early");
  }
  return value;
}

std::string take_header(Scanner& in) {
  if (!in.ahead(kMagic.size()).starts_with(kMagic)) in.refuse_next("a NumPy array");
  in.skip(kMagic.size());
  const std::uint64_t version = take_unsigned(in, 2) & 0xFF;
  if (version < 1 || version > 3) fail(ErrorKind::unsupported, "unknown .npy version {}", version);
  const std::uint64_t length = take_unsigned(in, version == 1 ? 2 : 4);
  if (length > Scanner::kWindow) fail(ErrorKind::bad_input, "the array's header is too long");
  std::string header(length, ' ');
  if (in.read(header) != length) fail(ErrorKind::bad_input, "the array's header ends early");
  std::replace(header.begin(), header.end(), '"', '\'');
  return header;
}

/// The header from the value of `key` on.
std::string_view value_of(std::string_view header, std::string_view key) {
  header.remove_prefix(std::min(header.find(key), header.size()));
  if (!cut_word(header, key) || !cut_word(header, ":")) {
    fail(ErrorKind::bad_input, "the array's header has no {}", key);
  }
  return trim_front(header);
}

ItemType parse_type(std::string_view value) {
  cut_word(value, "'");
  const std::string_view name = value.substr(0, value.find('\''));
  if (name.size() == 3 && consists_only_of(name.substr(0, 1), "<>|=") &&
      consists_only_of(name.substr(2), "1248")) {
    ItemType type{.size = static_cast<std::size_t>(name[2] - '0'), .big_endian = name[0] == '>'};
    type.kind = name[1];
    if (name[1] == 'b' || name[1] == 'i' || name[1] == 'u') return type;
    if (name[1] == 'f' && type.size > 1) {
      const std::uint64_t narrow_one = type.size == 2 ? 0x3C00 : 0x3F800000;
      type.one = type.size == 8 ? 0x3FF0000000000000 : narrow_one;
      type.minus_zero = std::uint64_t{1} << (8 * type.size - 1);
      return type;
    }
  }
  fail(ErrorKind::bad_input, "the array's type is {}, not bool, integer or float of up to 8 bytes",
       quote(name));
}

Size parse_shape(std::string_view value) {
  const std::string_view shape = value.substr(0, value.find(')') + 1);
  std::string_view rest = shape;
  const auto cut_side = [&] {
    const std::optional<std::uint64_t> side = cut_number(rest);
    cut_word(rest, "l");  // Python 2 marked its long integers.
    cut_word(rest, ",");
    return side;
  };
  cut_word(rest, "(");
  const std::optional<std::uint64_t> height = cut_side();
  const std::optional<std::uint64_t> width = cut_side();
  if (!height || !width || !cut_word(rest, ")")) {
    fail(ErrorKind::bad_input, "the array's shape is {}, but a board has two dimensions",
         quote(shape));
  }
  return {*width, *height};
}

/// Each row of `lines` is a row of the array, or in Fortran order a column.
template <class Item>
void read_items(Scanner& in, const ItemType& type, bool by_column, Bitmap& lines) {
  const auto decode = [boolean = type.kind == 'b',
                       one = static_cast<Item>(type.as_stored(type.one)),
                       minus_zero =
                           static_cast<Item>(type.as_stored(type.minus_zero))](const char* bytes) {
    Item item = 0;
    std::memcpy(&item, bytes, sizeof item);
    if (boolean) return static_cast<std::uint8_t>(item != 0);
    return static_cast<std::uint8_t>(item == one ? 1 : (item | minus_zero) == minus_zero ? 0 : 2);
  };
  for (std::int64_t line = 0; line < lines.height(); ++line) {
    const std::int64_t good = read_binary_row<sizeof(Item)>(in, lines, line, decode);
    if (good == lines.width()) continue;
    if (in.ahead(type.size).size() < type.size)
      fail(ErrorKind::bad_input, "the array's data ends early");
    refuse_bit(
        fmt::format("unlike item [{}, {}]", by_column ? good : line, by_column ? line : good));
  }
}

double half_as_double(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double endless = fraction == 0 ? HUGE_VAL : std::nan("");
  const double finite =
      std::ldexp(fraction + (exponent != 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return (bits >> 15 != 0 ? -1 : 1) * (exponent == 31 ? endless : finite);
}

double number_in(const char* bytes, const ItemType& type) {
  std::uint64_t bits = static_cast<unsigned char>(bytes[0]);
  if (type.size > 1) std::memcpy(&bits, bytes, type.size);
  bits = type.as_stored(bits);
  if (type.kind == 'b') return bits != 0 ? 1 : 0;
  if (type.kind == 'u') return static_cast<double>(bits);
  const std::size_t unused = 64 - 8 * type.size;
  if (type.kind == 'i')
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  if (type.size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return type.size == 8 ? std::bit_cast<double>(bits) : half_as_double(bits);
}

/// For states and probabilities, which are slower to read than bits.
Pattern read_numbers(Scanner& in, const ItemType& type, Size lines, MatrixBuilder matrix) {
  for (std::uint64_t line = 0; line < lines.height; ++line) {
    for (std::uint64_t item = 0; item < lines.width; ++item) {
      const std::string_view bytes = in.ahead(type.size);
      if (bytes.size() < type.size) fail(ErrorKind::bad_input, "the array's data ends early");
      matrix.add_number(number_in(bytes.data(), type));
      in.skip(type.size);
    }
    matrix.end_row();
  }
  require_end(in);
  return matrix.finish();
}

}  // namespace

Pattern read_npy(Scanner& in, const FileSettings& settings) {
  const std::string header = take_header(in);
  const ItemType type = parse_type(value_of(header, "'descr'"));
  const bool by_column = value_of(header, "'fortran_order'").starts_with("True");
  const Size size = parse_shape(value_of(header, "'shape'"));
  if (!settings.holds_bits()) {
    return read_numbers(in, type, by_column ? Size{size.height, size.width} : size,
                        MatrixBuilder(settings, by_column));
  }
  // Filled in the file's order, so that a file that ends early has touched little memory.
  const std::shared_ptr<Bitmap> lines =
      by_column ? declared_bitmap(size.height, size.width, settings.cap)
                : declared_bitmap(size.width, size.height, settings.cap);
  if (type.size == 1) read_items<std::uint8_t>(in, type, by_column, *lines);
  if (type.size == 2) read_items<std::uint16_t>(in, type, by_column, *lines);
  if (type.size == 4) read_items<std::uint32_t>(in, type, by_column, *lines);
  if (type.size == 8) read_items<std::uint64_t>(in, type, by_column, *lines);
  require_end(in);
  return matrix_pattern(by_column ? transposed(*lines, settings.cap) : lines, size.width,
                        size.height);
}

void write_npy(Printer& out, const PatternState& pattern, const Rect& box) {
  // With the magic, the version and its own length, this makes the data start at byte 128.
  constexpr char kHeaderLength = 118;
  const std::string header = fmt::format(
      "{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}", box.height(), box.width());
  out.put(kMagic);
  for (const char byte : {'\1', '\0', kHeaderLength, '\0'}) out.put(byte);
  out.put(header);
  out.repeat(' ', kHeaderLength - 1 - std::ssize(header));
  out.put('\n');
  put_state_bytes(out, *pattern.cells, box);
}

}  // namespace tilelife::detail
