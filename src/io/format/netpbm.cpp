// Netpbm images: P1 and P4 (black is alive), P2 and P5 (any grey but black is alive). Under
// a rule with more states, each grey is a state.

#include "cells/queries.hpp"
#include "io/cell_walks.hpp"
#include "io/detect.hpp"
#include "io/format/matrix.hpp"
#include "io/formats.hpp"
#include "io/pbm_header.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

void skip_comment(Scanner& in) {
  if (in.peek() != '#') return;
  while (!in.at_line_end() && in.peek() != '\r') in.skip(1);
}

void skip_to_value(Scanner& in) {
  for (in.skip_white_space(); in.peek() == '#'; in.skip_white_space()) skip_comment(in);
}

std::uint64_t take_number(Scanner& in, std::string_view what) {
  skip_to_value(in);
  if (!is_digit(in.peek())) in.refuse_next(what);
  const std::string_view token = in.take_until(" \t\r\v\f#");
  std::string_view rest = token;
  const std::uint64_t number = cut_number(rest).value_or(0);
  if (!rest.empty()) fail(ErrorKind::bad_input, "expected {}, but found {}", what, quote(token));
  return number;
}

bool take_plain_bit(Scanner& in) {
  skip_to_value(in);
  if (in.take('1')) return true;
  if (!in.take('0')) in.refuse_next("a pixel, 0 or 1");
  return false;
}

[[noreturn]] void refuse_grey(Point pixel, std::uint64_t max_grey) {
  fail(ErrorKind::bad_input, "pixel ({}, {}) is brighter than the image's maximum of {}", pixel.x,
       pixel.y, max_grey);
}

template <std::size_t kSize>
void read_raw_greys(Scanner& in, std::uint64_t max_grey, Bitmap& bitmap) {
  const auto decode = [most = static_cast<std::uint16_t>(max_grey)](const char* bytes) {
    std::uint16_t grey = static_cast<unsigned char>(bytes[kSize - 1]);
    if (kSize == 2) grey |= static_cast<std::uint16_t>(static_cast<unsigned char>(bytes[0]) << 8);
    return static_cast<std::uint8_t>(int{grey != 0} + int{grey > most});
  };
  for (std::int64_t y = 0; y < bitmap.height(); ++y) {
    const std::int64_t good = read_binary_row<kSize>(in, bitmap, y, decode);
    if (good == bitmap.width()) continue;
    if (in.ahead(kSize).size() >= kSize) refuse_grey({good, y}, max_grey);
    fail(ErrorKind::bad_input, "the data ends early; expected {} rows, not {}", bitmap.height(), y);
  }
}

void read_raw_bits(Scanner& in, Bitmap& bitmap) {
  const auto width = static_cast<std::size_t>(bitmap.width());
  const std::size_t bytes = ceil_div(width, 8);
  for (std::int64_t y = 0; y < bitmap.height(); ++y) {
    if (in.read({reinterpret_cast<char*>(bitmap.row(y)), bytes}) != bytes) {
      in.refuse_next(fmt::format("{} rows, not {}", bitmap.height(), y));
    }
    const std::span words(reinterpret_cast<std::uint64_t*>(bitmap.row(y)), ceil_div(width, 64));
    reverse_bits_in_bytes(words);
    words.back() &= low_bits((width - 1) % 64 + 1);  // The padding may hold anything.
  }
}

void read_plain_pixels(Scanner& in, bool grey, std::uint64_t max_grey, Bitmap& bitmap) {
  for (std::int64_t y = 0; y < bitmap.height(); ++y) {
    for (std::int64_t x = 0; x < bitmap.width(); ++x) {
      const std::uint64_t pixel =
          grey ? take_number(in, "a grey level") : std::uint64_t{take_plain_bit(in)};
      if (pixel > max_grey) refuse_grey({x, y}, max_grey);
      set_alive(bitmap, x, y, pixel != 0);
    }
  }
  skip_to_value(in);
}

/// Black on white is as usual as white on black.
void warn_if_mostly_alive(const Bitmap& bitmap, const FileSettings& settings) {
  const double share = static_cast<double>(count_live(bitmap, bitmap.extent())) /
                       static_cast<double>(bitmap.width()) / static_cast<double>(bitmap.height());
  if (share <= 0.6) return;
  settings.warn(fmt::format(
      "{:.0f}% of the cells are alive, since only black is dead; if black is alive, use --invert",
      100 * share));
}

struct ImageHeader {
  int kind = 0;  ///< The character after the `P`.
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t max_grey = 1;
  bool ends_in_crlf = false;  ///< The LF is then a pixel, unless the file was written as text.
};

ImageHeader take_image_header(Scanner& in) {
  in.skip_white_space();
  const int kind = in.take_word("p") ? in.peek() : 0;
  if (kind != '1' && kind != '2' && kind != '4' && kind != '5') in.refuse_next("P1, P2, P4 or P5");
  in.skip(1);
  const std::uint64_t width = take_number(in, "the image's width");
  const std::uint64_t height = take_number(in, "the image's height");
  const std::uint64_t max_grey = kind == '2' || kind == '5' ? take_number(in, "a maximum grey") : 1;
  if (max_grey < 1 || max_grey > 65535) {
    fail(ErrorKind::bad_input, "the maximum grey lies between 1 and 65535, unlike {}", max_grey);
  }
  // Exactly one byte of white space ends the header: the next may be a pixel that looks like one.
  skip_comment(in);
  if (!is_white_space(in.peek())) in.refuse_next("pixels");
  const bool ends_in_crlf = in.ahead(2).starts_with("\r\n");
  in.take(static_cast<char>(in.peek()));
  return {kind, width, height, max_grey, ends_in_crlf};
}

std::uint64_t take_grey(Scanner& in, const ImageHeader& image) {
  if (image.kind == '2') return take_number(in, "a grey level");
  std::uint64_t grey = 0;
  for (int bytes = image.max_grey > 255 ? 2 : 1; bytes != 0; --bytes, in.skip(1)) {
    if (in.peek() == Scanner::kEnd) in.refuse_next(fmt::format("{} rows", image.height));
    grey = grey << 8 | static_cast<unsigned>(in.peek());
  }
  return grey;
}

/// For states and probabilities, which are slower to read than bits.
Pattern read_grey_levels(Scanner& in, const ImageHeader& image, const FileSettings& settings) {
  const Rect board = cells_of(Topology(Boundary::dead, image.width, image.height));
  const double unit = settings.probabilities != nullptr ? static_cast<double>(image.max_grey) : 1;
  MatrixBuilder matrix(settings);
  for (std::int64_t y = 0; y < board.bottom; ++y, matrix.end_row()) {
    for (std::int64_t x = 0; x < board.right; ++x) {
      const std::uint64_t grey = take_grey(in, image);
      if (grey > image.max_grey) refuse_grey({x, y}, image.max_grey);
      matrix.add_number(static_cast<double>(grey) / unit);
    }
  }
  if (image.kind == '2') skip_to_value(in);
  return matrix.finish();
}

std::shared_ptr<Bitmap> read_live_pixels(Scanner& in, const ImageHeader& image,
                                         const MemoryCap& cap) {
  std::shared_ptr<Bitmap> bitmap = declared_bitmap(image.width, image.height, cap);
  if (image.kind == '4') {
    read_raw_bits(in, *bitmap);
  } else if (image.kind != '5') {
    read_plain_pixels(in, image.kind == '2', image.max_grey, *bitmap);
  } else if (image.max_grey > 255) {
    read_raw_greys<2>(in, image.max_grey, *bitmap);
  } else {
    read_raw_greys<1>(in, image.max_grey, *bitmap);
  }
  return bitmap;
}

void require_end_of_image(Scanner& in, const ImageHeader& image, const FileSettings& settings) {
  if (image.ends_in_crlf && in.peek() != Scanner::kEnd) {
    fail(ErrorKind::bad_input,
         "the header ends in CRLF, which shifts the pixels; write the image in binary mode");
  }
  in.skip_white_space();
  if (starts_like_image(in.ahead(3))) {
    settings.warn("the file holds several images; read only the first");
  } else {
    require_end(in);
  }
}

}  // namespace

bool starts_like_image(std::string_view text) {
  return text.size() > 2 && text[0] == 'P' && text[1] >= '1' && text[1] <= '6' &&
         (is_white_space(text[2]) || text[2] == '#');
}

std::string format_pbm_header(const PbmHeader& header) {
  return fmt::format("P4\n{}{}{} {}\n",
                     header.checkpoint ? checkpoint_comment(*header.checkpoint) : "",
                     header.comment ? header.comment->line() : "", header.width, header.height);
}

std::optional<PbmHeader> cut_pbm_header(std::string_view& head) {
  std::string_view unread = head;
  Scanner in(consuming(unread));
  if (detect_binary_format(in) != Format::pbm) return std::nullopt;
  const std::optional<StoredRule> stored = StoredRule::find(head);
  const std::optional<CheckpointHeader> checkpoint = find_checkpoint_header(head, stored);
  const auto comment = PerturbationComment::find(head, Format::pbm, stored);
  const ImageHeader image = take_image_header(in);
  const Topology board(Boundary::dead, image.width, image.height);
  if (checkpoint && cells_of(board) != cells_of(checkpoint->run.topology)) {
    refuse_damaged_checkpoint("its size is not its header's");
  }
  const std::size_t buffered = in.ahead().size();
  head.remove_prefix(head.size() - unread.size() - buffered);
  return PbmHeader{image.width, image.height, checkpoint, comment};
}

Pattern read_netpbm(Scanner& in, const FileSettings& settings) {
  const ImageHeader image = take_image_header(in);
  const bool is_grey = image.kind == '2' || image.kind == '5';
  if (is_grey && !settings.holds_bits()) {
    Pattern matrix = read_grey_levels(in, image, settings);
    require_end_of_image(in, image, settings);
    return matrix;
  }
  const std::shared_ptr<Bitmap> bitmap = read_live_pixels(in, image, settings.cap);
  require_end_of_image(in, image, settings);
  if (is_grey && !settings.inverted) warn_if_mostly_alive(*bitmap, settings);
  return matrix_pattern(bitmap, image.width, image.height);
}

void write_pbm(Printer& out, const PatternState& pattern, const Rect& box) {
  out.put(format_pbm_header({.width = box.box().width, .height = box.box().height}));
  const auto bytes = static_cast<std::size_t>(ceil_div(box.width(), 8));
  for_each_row(*pattern.cells, box, [&](std::int64_t /*y*/, std::span<std::uint64_t> row) {
    reverse_bits_in_bytes(row);
    out.put({reinterpret_cast<const char*>(row.data()), bytes});
  });
}

void write_pgm(Printer& out, const PatternState& pattern, const Rect& box) {
  const unsigned states = pattern.rule.states();
  out.put(fmt::format("P5\n{} {}\n{}\n", box.width(), box.height(), states > 2 ? states - 1 : 255));
  if (states > 2) return put_state_bytes(out, *pattern.cells, box);
  for_each_row(*pattern.cells, box, [&](std::int64_t /*y*/, std::span<const std::uint64_t> row) {
    put_cells(out, row, box.width(), '\0', '\xFF');
  });
}

}  // namespace tilelife::detail
