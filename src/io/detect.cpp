#include "io/detect.hpp"

#include "io/formats.hpp"
#include "io/words.hpp"

namespace tilelife::detail {
namespace {

bool has_netpbm_magic(std::string_view text, std::string_view magic) {
  return text.size() > 2 && text.starts_with(magic) && (is_white_space(text[2]) || text[2] == '#');
}

/// The format that the first line announces.
std::optional<Format> marked_format(std::string_view text) {
  if (cut_word(text, "[m2]")) return Format::mc;
  if (has_netpbm_magic(text, "P1")) return Format::pbm;
  if (has_netpbm_magic(text, "P2")) return Format::pgm;
  if (starts_like_json(text)) return Format::json;
  if (cut_word(text, "#mcell")) return Format::mcell;
  if (cut_word(text, "#life")) {
    if (cut_word(text, "1.05")) return Format::life105;
    if (cut_word(text, "1.06")) return Format::life106;
  }
  return std::nullopt;
}

bool starts_like_row(std::string_view line) {
  cut_word(line, "\"");
  if (cut_word(line, "true") || cut_word(line, "false")) return true;
  cut_word(line, "-");
  return !line.empty() && is_digit(line[0]);
}

/// The format that the first line of data fits.
std::optional<Format> unmarked_format(std::string_view text) {
  bool has_block = false;
  std::string_view line = cut_line(text);
  for (; line.starts_with('#'); line = cut_line(text)) has_block |= line.starts_with("#P");
  if (line.empty()) return Format::rle;  // The only format whose comments are ever this long.
  if (line.starts_with('!')) return Format::cells;
  if (consists_only_of(line, ".O*") ||
      (line.find('.') != std::string_view::npos && consists_only_of(line, ".o"))) {
    return has_block ? Format::life105 : Format::cells;
  }
  if (starts_with_word(line, "sep=")) return Format::csv;
  if (is_bare_rle(line)) return Format::rle;
  if (starts_like_row(line)) {
    return line.find_first_of(",;") != std::string_view::npos ? Format::csv : Format::text;
  }
  if (line.starts_with('[')) return Format::json;  // Its reader says best what is wrong.
  return std::nullopt;
}

}  // namespace

std::optional<Format> detect_binary_format(Scanner& bytes) {
  const std::string_view head = bytes.ahead(6);
  if (head.starts_with("\x93NUMPY")) return Format::npy;
  if (has_netpbm_magic(head, "P4")) return Format::pbm;
  if (has_netpbm_magic(head, "P5")) return Format::pgm;
  return std::nullopt;
}

Format detect_text_format(Scanner& in) {
  const std::string_view head = in.ahead(Scanner::kWindow);
  if (trim_front(head).empty()) fail(ErrorKind::bad_input, "the input is empty");
  if (const std::optional<Format> format = marked_format(head)) return *format;
  if (has_rle_header(head)) return Format::rle;
  if (const std::optional<Format> format = unmarked_format(head)) return *format;
  for (in.skip_white_space(); in.peek() == '#'; in.skip_white_space()) in.skip_line();
  std::string_view rest = in.ahead(Scanner::kWindow);
  fail(ErrorKind::bad_input,
       "{} is not a pattern in any known format, such as RLE, a JSON matrix or rows of 0 and 1",
       quote(cut_line(rest)));
}

}  // namespace tilelife::detail
