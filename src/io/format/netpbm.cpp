// Netpbm images: P1 and P4 (black is alive), P2 and P5 (any grey but black is alive).

#include "io/cell_walks.hpp"
#include "io/detect.hpp"
#include "io/format/matrix.hpp"
#include "io/formats.hpp"
#include "io/pbm_header.hpp"
#include "io/words.hpp"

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

std::uint64_t take_raw_grey(Scanner& in, std::uint64_t max_grey) {
  std::uint64_t grey = 0;
  for (int bytes = max_grey > 255 ? 2 : 1; bytes > 0; --bytes) {
    if (in.peek() == Scanner::kEnd) in.refuse_next("more pixels");
    grey = grey << 8 | static_cast<unsigned>(in.peek());
    in.skip(1);
  }
  return grey;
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

void read_pixels(Scanner& in, int kind, std::uint64_t max_grey, Bitmap& bitmap) {
  const auto take_pixel = [&]() -> std::uint64_t {
    if (kind == '1') return take_plain_bit(in) ? 1 : 0;
    return kind == '2' ? take_number(in, "a grey level") : take_raw_grey(in, max_grey);
  };
  for (std::int64_t y = 0; y < bitmap.height(); ++y) {
    for (std::int64_t x = 0; x < bitmap.width(); ++x) {
      const std::uint64_t pixel = take_pixel();
      if (pixel > max_grey) {
        fail(ErrorKind::bad_input, "pixel ({}, {}) is {}, more than the image's maximum of {}", x,
             y, pixel, max_grey);
      }
      set_alive(bitmap, x, y, pixel != 0);
    }
  }
}

struct ImageHeader {
  int kind = 0;  ///< The character after the `P`.
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t max_grey = 1;
};

ImageHeader take_image_header(Scanner& in) {
  in.skip_white_space();
  const int kind = in.take('P') ? in.peek() : 0;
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
  in.take(static_cast<char>(in.peek()));
  return {kind, width, height, max_grey};
}

}  // namespace

std::string format_pbm_header(const PbmHeader& header) {
  return fmt::format("P4\n{}{} {}\n",
                     header.checkpoint ? checkpoint_comment(*header.checkpoint) : "", header.width,
                     header.height);
}

std::optional<PbmHeader> cut_pbm_header(std::string_view& head) {
  std::string_view unread = head;
  Scanner in([&](std::span<char> out) {
    const std::size_t count = unread.copy(out.data(), out.size());
    unread.remove_prefix(count);
    return count;
  });
  if (detect_binary_format(in) != Format::pbm) return std::nullopt;
  const std::optional<CheckpointHeader> checkpoint = find_checkpoint_header(head);
  const ImageHeader image = take_image_header(in);
  const Topology board(Boundary::dead, image.width, image.height);
  if (checkpoint && cells_of(board) != cells_of(checkpoint->run.topology)) {
    refuse_damaged_checkpoint("its size is not its header's");
  }
  const std::size_t buffered = in.ahead().size();
  head.remove_prefix(head.size() - unread.size() - buffered);
  return PbmHeader{image.width, image.height, checkpoint};
}

Pattern read_netpbm(Scanner& in, const FileSettings& settings) {
  const auto [kind, width, height, max_grey] = take_image_header(in);
  const std::shared_ptr<Bitmap> bitmap = declared_bitmap(width, height, settings.cap);
  if (kind == '4') {
    read_raw_bits(in, *bitmap);
  } else {
    read_pixels(in, kind, max_grey, *bitmap);
  }
  skip_to_value(in);
  require_end(in);
  return matrix_pattern(bitmap, width, height);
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
  out.put(fmt::format("P5\n{} {}\n255\n", box.width(), box.height()));
  for_each_row(*pattern.cells, box, [&](std::int64_t /*y*/, std::span<const std::uint64_t> row) {
    put_cells(out, row, box.width(), '\0', '\xFF');
  });
}

}  // namespace tilelife::detail
