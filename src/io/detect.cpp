#include "io/detect.hpp"

#include <array>
#include <utility>

#include "io/format/legend.hpp"
#include "io/format/matrix.hpp"
#include "io/format/stated_size.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// `P2 oscillator` is a title.
bool has_netpbm_magic(std::string_view text, char kind) {
  if (text.size() < 3 || !starts_with_word(text, "p") || text[1] != kind) return false;
  const std::string_view rest = trim_front(text.substr(2));
  return (is_white_space(text[2]) || text[2] == '#') && (rest.empty() || !is_letter(rest[0]));
}

std::optional<Format> binary_format(std::string_view head) {
  if (head.starts_with("\x93NUMPY")) return Format::npy;
  if (has_netpbm_magic(head, '4')) return Format::pbm;
  if (has_netpbm_magic(head, '5')) return Format::pgm;
  return std::nullopt;
}

/// The format that the first line announces.
std::optional<Format> marked_format(std::string_view text) {
  if (cut_word(text, "[m2]")) return Format::mc;
  if (has_netpbm_magic(text, '1')) return Format::pbm;
  if (has_netpbm_magic(text, '2')) return Format::pgm;
  if (starts_like_json(text)) return Format::json;
  if (cut_word(text, "#mcell")) return Format::mcell;
  if (cut_word(text, "#life")) {
    if (cut_word(text, "1.05")) return Format::life105;
    if (cut_word(text, "1.06")) return Format::life106;
  }
  return std::nullopt;
}

bool starts_like_row(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("\",;| \t"), line.size()));
  if (cut_word(line, "true") || cut_word(line, "false")) return true;
  cut_word(line, "-");
  return !line.empty() && is_digit(line[0]);
}

/// Such as `NaN,1,0`, of which the reader of rows says best what is wrong.
bool has_cell_after_first_field(std::string_view line) {
  const std::size_t gap = line.find_first_of(",;\t");
  if (gap == std::string_view::npos) return false;
  line.remove_prefix(gap + 1);
  return parse_cell_number(trim(line.substr(0, line.find_first_of(",;\t")))) >= 0;
}

/// The format that a first line of data fits.
std::optional<Format> unmarked_format(std::string_view line) {
  if (line.empty()) return std::nullopt;
  if (line.starts_with('!')) return Format::cells;
  if (consists_only_of(line, ".Oo*")) return Format::cells;
  if (starts_with_word(line, "sep=")) return Format::csv;
  if (is_bare_rle(line)) return Format::rle;
  if (starts_like_row(line) || has_cell_after_first_field(line)) {
    return line.find_first_of(",;") != std::string_view::npos ? Format::csv : Format::text;
  }
  if (line.starts_with('[')) return Format::json;  // Its reader says best what is wrong.
  return std::nullopt;
}

/// The next line with more on it than the separators of a spreadsheet's empty row.
std::string_view cut_filled_line(std::string_view& rest) {
  std::string_view line = cut_line(rest);
  while (!line.empty() && consists_only_of(line, "\",;| \t")) line = cut_line(rest);
  return line;
}

/// Below words, a lone `100` or `***` is more likely the end of a note than a pattern.
bool is_surely_data(Format format, std::string_view line, std::string_view below) {
  if (format == Format::rle) return line.find('$') != std::string_view::npos;
  if (format == Format::cells) return unmarked_format(below) == format;
  return line.size() > 1 && starts_like_row(below);
}

/// Where the pattern is in a text.
struct Layout {
  std::optional<Format> format;
  std::string_view start;  ///< The text from where its reader takes over.
  std::string_view title;  ///< The last one, unless a mark vouches for what follows it.
};

/// `text` from the start of the line that holds its first word, since blanks there may be cells.
std::string_view from_first_line(std::string_view text) {
  const std::size_t line_end = text.rfind('\n', text.size() - trim_front(text).size());
  return text.substr(line_end + 1);
}

/// Whether there are only pairs of whole numbers, and some below the first pair are no cells.
bool looks_like_coordinates(std::string_view text) {
  int pairs = 0;
  bool has_other_numbers = false;
  for (std::string_view line = cut_line(text); !line.empty(); line = cut_line(text)) {
    if (line.starts_with('#')) continue;
    for (int axis = 0; axis < 2; ++axis) {
      if (axis == 1) cut_comma(line);
      const bool negative = cut_word(line, "-");
      const std::optional<std::uint64_t> number = cut_number(line);
      if (!number) return false;
      has_other_numbers |= pairs != 0 && (negative || *number > 1);
    }
    if (!line.empty()) return false;
    if (++pairs == 1000) break;  // The last line in view may be cut short.
  }
  return has_other_numbers && pairs > 2;
}

/// The format of the rows that follow a stated size, if `text` starts with one.
std::optional<Format> sized_format(std::string_view text) {
  if (!cut_stated_size(text)) return std::nullopt;
  return cut_line(text).find_first_of(",;") != std::string_view::npos ? Format::csv : Format::text;
}

bool places_cells(std::string_view line) { return starts_with_word(line, "#p ") || line == "#P"; }

bool is_setting(std::string_view line) {
  return places_cells(line) || is_rule_comment(line, "#r") || starts_with_word(line, "#r ") ||
         starts_with_word(line, "#cxrle");
}

/// `layout` with the format of the data that starts with `line`, or else no layout.
Layout with_data(Layout layout, std::string_view line, std::string_view below, bool has_block) {
  if (below.empty() && starts_like_apgcode(line)) return {Format::apgcode, layout.start};
  layout.format = unmarked_format(line);
  if (!layout.format || (!layout.title.empty() && !is_surely_data(*layout.format, line, below)))
    return {};
  if (has_block && layout.format == Format::cells) layout.format = Format::life105;
  return layout;
}

Layout find_layout(std::string_view text, const FileSettings& settings) {
  constexpr int kMostTitles = 8;
  Layout layout{.start = text};
  bool has_block = false;
  bool has_setting = false;  // In a comment, which must then not be passed along with a title.
  for (int titles = 0; titles <= kMostTitles;) {
    text = trim_front(text);
    if (const std::optional<Format> format = marked_format(text)) return {format, text};
    if (settings.alive.empty() && starts_like_dblife(text)) return {Format::dblife, text};
    const std::optional<Format> sized = sized_format(text);
    const std::string_view line = cut_filled_line(text);
    if (line.starts_with('#') || line.starts_with("//")) {
      has_block |= places_cells(line);
      has_setting |= is_setting(line);
      continue;
    }
    std::string_view rest = text;
    const std::string_view below = cut_filled_line(rest);
    // It is judged from the last title on, because its rows may look like comments or titles.
    const bool is_drawn = !has_setting && (titles == 0 || !below.empty()) &&
                          could_be_drawn(layout.start, settings.alive);
    if (is_drawn) return {Format::cells, layout.start, layout.title};
    // RLE is the only format whose comments are ever longer than the text in view.
    if (line.empty()) return titles == 0 ? Layout{Format::rle, layout.start} : Layout{};
    if (!has_setting && !line.starts_with('!') && !below.empty() && is_title(line, below)) {
      layout = {.start = text, .title = line};
      ++titles;
      continue;
    }
    if (sized || !settings.alive.empty())
      return {sized.value_or(Format::cells), layout.start, layout.title};
    return with_data(layout, line, below, has_block);
  }
  return {};
}

[[noreturn]] void refuse_junk(Scanner& in) {
  for (const std::string_view mark : {"= golly()", "import golly", "from glife"}) {
    if (in.ahead().find(mark) == std::string_view::npos) continue;
    fail(ErrorKind::unsupported, "the input is a script; run it in Golly, and save the pattern");
  }
  if (starts_with_word(trim_front(in.ahead()), "@rule")) {
    fail(ErrorKind::bad_input, "the input is a rule file, not a pattern; give it with --rule");
  }
  for (in.skip_white_space(); in.peek() == '#'; in.skip_white_space()) in.skip_line();
  std::string_view rest = in.ahead(Scanner::kWindow);
  fail(ErrorKind::bad_input,
       "{} is not a pattern in any known format, such as RLE, a JSON matrix or rows of 0 and 1",
       quote(cut_line(rest)));
}

}  // namespace

std::optional<Format> detect_binary_format(Scanner& bytes) {
  return binary_format(bytes.ahead(16));
}

void refuse_foreign_format(Scanner& bytes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kMagics{{
      {"PK\3\4", "a zip archive, as .npz and .xlsx files are; unpack it, or save as .npy or CSV"},
      {"\xD0\xCF\x11\xE0", "an Office document; save it as CSV"},
      {"\xFD"
       "7zXZ",
       "compressed with xz; unpack it first"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
      {"BZh9", "compressed with bzip2; unpack it first"},
      {"\x89PNG", "a PNG image; convert it to PBM or PGM"},
      {"GIF8", "a GIF image; convert it to PBM or PGM"},
      {"\xFF\xD8\xFF", "a JPEG image; convert it to PBM or PGM"},
  }};
  const std::string_view head = bytes.ahead(16);
  for (const auto& [magic, what] : kMagics) {
    if (head.starts_with(magic)) fail(ErrorKind::unsupported, "the input is {}", what);
  }
  if (has_netpbm_magic(head, '3') || has_netpbm_magic(head, '6')) {
    fail(ErrorKind::unsupported, "the input is a colour image (PPM); convert it to PBM or PGM");
  }
}

std::optional<std::string> describe_binary(std::string_view text) {
  constexpr std::size_t kLookedAt = 1024;
  constexpr std::size_t kShown = 8;
  const auto is_control = [](char c) {
    return (c & 0xE0) == 0 && !is_white_space(c) && c != '\x1B';
  };
  // One or two may be slips, which a line and a column help more to find.
  if (std::ranges::count_if(text.substr(0, kLookedAt), is_control) <= 2) return std::nullopt;
  return fmt::format(
      "the input is binary data of an unknown kind, starting with {}; save it as RLE, CSV, PBM or "
      ".npy, or as UTF-8 if it is text",
      quote(text.substr(0, kShown)));
}

Format find_text_format(Scanner& in, const FileSettings& settings) {
  const std::string_view head = trim_front(in.ahead(Scanner::kWindow));
  const bool named = settings.format != Format::automatic;
  if (head.empty() && !named) fail(ErrorKind::bad_input, "the input is empty");
  if (binary_format(head)) {  // Decoding has changed its bytes.
    fail(ErrorKind::bad_input,
         "the input is binary, but has white space or a mark before its start");
  }
  // RLE's reader passes titles itself, because comments that matter may lie between them.
  Layout layout = !marked_format(head) && has_rle_header(head)
                      ? Layout{Format::rle, head}
                      : find_layout(from_first_line(in.ahead()), settings);
  if (layout.format != Format::cells) {
    layout.start = trim_front(layout.start);
  } else if (layout.title.empty()) {
    layout.start = in.ahead();  // Lines of blanks may be a drawing's first rows.
  }
  if (layout.format) {
    if (!layout.title.empty()) settings.warn("skipped the title " + quote(layout.title));
    in.skip_text(static_cast<std::size_t>(layout.start.data() - in.ahead().data()));
  }
  if (named) return settings.format;
  if (!layout.format) refuse_junk(in);
  if (is_matrix(*layout.format) && settings.holds_bits() && looks_like_coordinates(in.ahead())) {
    fail(ErrorKind::bad_input,
         "this looks like a list of the live cells' coordinates, not rows of 0 and 1; if each line "
         "is X Y, use --from life106");
  }
  return *layout.format;
}

}  // namespace tilelife::detail
