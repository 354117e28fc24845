// Run-length encoding, with Golly's extensions: comments, `x = 3, y = 3, rule = B3/S23`, a body.

#include <array>
#include <charconv>

#include "io/cell_walks.hpp"
#include "io/format/rle_body.hpp"
#include "io/formats.hpp"
#include "io/golly.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

/// All that comes before the body.
struct Preamble {
  RuleField rule;
  std::optional<Size> size;
  std::optional<Point> position;
  std::uint64_t generation = 0;
};

bool is_header(std::string_view line) {
  line = line.substr(0, line.find('\n'));
  if (!cut_word(line, "x") || !cut_word(line, "=")) return false;
  cut_word(line, "-");
  return cut_number(line).has_value();
}

/// Removes `key =`, and returns the key.
std::optional<std::string_view> cut_key(std::string_view& rest) {
  std::string_view text = trim_front(rest);
  const std::string_view key(text.begin(), std::ranges::find_if_not(text, is_letter));
  text.remove_prefix(key.size());
  if (key.empty() || !cut_word(text, "=")) return std::nullopt;
  rest = trim_front(text);
  return key;
}

/// A rule may hold blanks and commas, so it runs up to a comma that another key follows.
std::string_view cut_rule(std::string_view& rest) {
  std::size_t end = rest.find_first_of(",;");
  for (; end != std::string_view::npos; end = rest.find_first_of(",;", end + 1)) {
    if (std::string_view after = rest.substr(end + 1); cut_key(after)) break;
  }
  const std::string_view rule = rest.substr(0, end);
  rest.remove_prefix(rule.size());
  return rule;
}

void parse_header(std::string_view line, Preamble& preamble, const FileSettings& settings) {
  std::string_view rest = line;
  const auto cut_side = [&](std::string_view key) -> std::optional<std::uint64_t> {
    if (!cut_word(rest, key) || !cut_word(rest, "=")) return std::nullopt;
    const bool negative = cut_word(rest, "-");  // Wrong, as sizes often are, but harmless.
    const std::optional<std::uint64_t> side = cut_number(rest);
    cut_comma(rest);
    return negative ? 0 : side;
  };
  const std::optional<std::uint64_t> width = cut_side("x");
  const std::optional<std::uint64_t> height = cut_side("y");
  for (std::optional<std::string_view> key; (key = cut_key(rest)); cut_comma(rest)) {
    if (fold_spelling(*key) != "rule") {
      settings.warn(fmt::format("ignored the key {} in the header", quote(*key)));
      rest.remove_prefix(std::min(rest.find_first_of(",; \t"), rest.size()));
    } else if (const std::string_view rule = cut_rule(rest); !trim(rule).empty()) {
      preamble.rule = parse_rule_field(rule, settings);
    }
  }
  if (!width || !height || !rest.empty()) {
    fail(ErrorKind::bad_input, "invalid RLE header {}; expected x = W, y = H, rule = R",
         quote(line));
  }
  preamble.size = {*width, *height};
}

void parse_extension(std::string_view fields, Preamble& preamble) {
  for (std::string_view rest = trim(fields); !rest.empty(); rest = trim(rest)) {
    bool valid = true;
    if (cut_word(rest, "pos")) {
      cut_word(rest, "=");
      preamble.position = cut_point(rest);
      valid = preamble.position.has_value();
    } else if (cut_word(rest, "gen")) {
      cut_word(rest, "=");
      const std::optional<std::uint64_t> generation = cut_number(rest);
      if (generation > kMaxGeneration) fail(ErrorKind::limit, "Gen is past the limit of 2^62");
      preamble.generation = generation.value_or(0);
      valid = generation.has_value();
    } else {
      rest.remove_prefix(std::min(rest.find_first_of(" \t"), rest.size()));
    }
    if (!valid || (!rest.empty() && !is_blank(rest[0]))) {
      fail(ErrorKind::bad_input, "expected Pos=X,Y or Gen=N, but found {}", quote(trim(fields)));
    }
  }
}

void read_comment(Scanner& in, Preamble& preamble, const FileSettings& settings) {
  const std::string_view mark = in.ahead(4).substr(0, 4);
  if (is_rule_comment(mark, "#r")) {
    preamble.rule = parse_rule_field(in.take_rest_of_line().substr(2), settings);
  } else if (starts_with_word(mark, "#p") || mark.starts_with("#R")) {
    const std::optional<Point> position = parse_point(in.take_rest_of_line().substr(2));
    if (!preamble.position) preamble.position = position;
  } else if (in.take_word("#cxrle")) {
    parse_extension(in.take_rest_of_line(), preamble);
  }
  in.skip_line();
}

Preamble read_preamble(Scanner& in, const FileSettings& settings) {
  constexpr std::size_t kHeaderStart = 80;
  const bool header_ahead = has_rle_header(in.ahead(Scanner::kWindow));
  Preamble preamble{.rule = RuleField::given(settings)};
  while (!preamble.size) {
    in.skip_white_space();
    if (in.peek() == Scanner::kEnd) in.refuse_next("an RLE pattern");
    if (in.peek() == '#') {
      read_comment(in, preamble, settings);
    } else if (is_header(in.ahead(kHeaderStart))) {
      parse_header(in.take_rest_of_line(), preamble, settings);
    } else if (header_ahead) {
      in.skip_line();  // A title.
    } else {
      break;
    }
  }
  return preamble;
}

/// Where the body's first cell goes, in the file's coordinates.
Point first_cell(const Preamble& preamble) {
  if (preamble.position) return *preamble.position;
  const Topology& grid = preamble.rule.topology;
  const auto [width, height] = preamble.size.value_or(Size{});
  const bool centred =
      width > 0 && height > 0 && grid != Topology() && fits_on({width, height}, grid);
  return {-static_cast<std::int64_t>((centred ? width : grid.width()) / 2),
          -static_cast<std::int64_t>((centred ? height : grid.height()) / 2)};
}

/// With no final `!`, only the header can tell a whole file from one that was cut off.
void require_whole(const CellCursor& cursor, std::int64_t top, Size size) {
  const Int128 rows = cursor.y() - top + (cursor.row_length() != 0 ? 1 : 0);
  if (rows >= size.height && cursor.longest_row() >= size.width) return;
  fail(ErrorKind::bad_input,
       "the file was cut short: it has no '!', and its cells do not reach the size {}x{} in its "
       "header; if it is whole, end it with '!'",
       size.width, size.height);
}

/// Writes items, and breaks the lines between them.
class ItemWriter {
 public:
  explicit ItemWriter(Printer& out) : out_(out) {}

  /// A prefix of 0 is none.
  void put(Int128 count, char tag, char prefix = 0) {
    // A gap can be as wide as the plane, which is twice the largest count.
    for (; count > kMaxCoordinate; count -= kMaxCoordinate) put_item(kMaxCoordinate, tag, prefix);
    if (count > 0) put_item(static_cast<std::int64_t>(count), tag, prefix);
  }

 private:
  void put_item(std::int64_t count, char tag, char prefix) {
    constexpr std::size_t kLongestLine = 70;
    std::array<char, 20> digits;
    char* const first = digits.data();
    char* const last = count > 1 ? std::to_chars(first, first + digits.size(), count).ptr : first;
    const auto length = static_cast<std::size_t>(last - first) + (prefix != 0 ? 2 : 1);
    if (column_ + length > kLongestLine) {
      out_.put('\n');
      column_ = 0;
    }
    for (const char* digit = first; digit != last; ++digit) out_.put(*digit);
    if (prefix != 0) out_.put(prefix);
    out_.put(tag);
    column_ += length;
  }

  Printer& out_;
  std::size_t column_ = 0;
};

}  // namespace

bool is_bare_rle(std::string_view line) {
  const std::string_view body = line.substr(0, line.find('!'));
  // Capitals alone could be a word, and `100$` has no cells.
  const bool has_rows = body.find('$') != std::string_view::npos;
  return body.find_first_of(has_rows ? "boBO" : "bo") != std::string_view::npos &&
         consists_only_of(body, has_rows ? "0123456789bo$ \tBO" : "0123456789bo \t");
}

bool has_rle_header(std::string_view text) {
  for (std::string_view line = cut_line(text); !line.empty(); line = cut_line(text)) {
    if (is_header(line)) return true;
    // A header below a whole pattern belongs to a second one.
    if (line.find('!') != std::string_view::npos && is_bare_rle(line)) return false;
  }
  return false;
}

Pattern read_rle(Scanner& in, const FileSettings& settings) {
  const Preamble preamble = read_preamble(in, settings);
  const Topology& topology = preamble.rule.topology;
  const Point first = first_cell(preamble);
  const Point origin = file_origin(topology);
  const Point corner{first.x + origin.x, first.y + origin.y};

  in.skip_white_space();
  if (in.peek() == Scanner::kEnd && preamble.size.value_or(Size{}).height != 0)
    in.refuse_next("the cells");

  CellCursor cursor(corner.x, corner.y, topology, settings.cap);
  RleBody body = preamble.size || preamble.rule.states > 2
                     ? RleBody(cursor, preamble.rule, Format::rle)
                     : RleBody(cursor);
  for (in.skip_white_space(); in.peek() != Scanner::kEnd; in.skip_white_space()) {
    if (in.peek() == '#') {
      in.skip_line();
    } else if (!body.read_line(in)) {
      break;
    }
  }
  body.finish(in);
  if (preamble.size && in.peek() != '!') require_whole(cursor, corner.y, *preamble.size);

  PatternState state{.cells = cursor.finish(),
                     .rule = preamble.rule.rule,
                     .topology = topology,
                     .generation = preamble.generation};
  if (preamble.size) {
    state.frame = Frame{.box = {corner.x, corner.y, preamble.size->width, preamble.size->height},
                        .floats = !preamble.position};
  }
  const Pattern pattern = PatternAccess::make(state);
  return preamble.size || preamble.position ? pattern : floating(pattern);
}

void write_rle(Printer& out, const PatternState& pattern, const Rect& box) {
  const Point origin = box.empty() ? Point{box.left, box.top} : file_origin(pattern.topology);
  out.put(fmt::format("#CXRLE Pos={},{}", box.left - origin.x, box.top - origin.y));
  if (pattern.generation != 0) out.put(fmt::format(" Gen={}", pattern.generation));
  out.put(fmt::format("\nx = {}, y = {}, rule = {}\n", box.box().width, box.box().height,
                      rule_field_of(pattern.rule, pattern.topology)));
  ItemWriter items(out);
  Point next{box.left, box.top};
  const auto go_to_run = [&](Point first, std::int64_t length, char dead) {
    if (first.y != next.y) {
      items.put(Int128{first.y} - next.y, '$');
      next.x = box.left;
    }
    items.put(Int128{first.x} - next.x, dead);
    next = {first.x + length, first.y};
  };
  if (pattern.rule.states() == 2) {
    for_each_run(*pattern.cells, [&](Point first, std::int64_t length) {
      go_to_run(first, length, 'b');
      items.put(length, 'o');
    });
  } else {
    for_each_run_of_states(*pattern.cells, [&](Point first, std::int64_t length, unsigned state) {
      go_to_run(first, length, '.');
      items.put(length, static_cast<char>('A' + (state - 1) % 24),
                static_cast<char>(state > 24 ? 'o' + (state - 1) / 24 : 0));
    });
  }
  items.put(1, '!');
  out.put('\n');
}

}  // namespace tilelife::detail
