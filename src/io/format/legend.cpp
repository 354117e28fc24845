#include "io/format/legend.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "io/format/matrix.hpp"
#include "io/text/tidy.hpp"
#include "io/text/tokens.hpp"

namespace tilelife::detail {
namespace {

constexpr std::string_view kPlaintextAlive = "Oo*";
constexpr std::string_view kLooksAlive = "Oo*#Xx@+1\x7F";  // The last is kFullBlock.
constexpr std::string_view kLooksDead = ".-_0";
constexpr std::size_t kNowhere = std::string_view::npos;

bool is_one_of(char c, std::string_view set) { return set.find(c) != kNowhere; }

/// The distinct characters of `text` other than blanks, added to `symbols`.
std::string with_symbols_of(std::string_view text, std::string symbols = {}) {
  std::array<bool, 256> seen{};
  for (const char c : symbols) seen[static_cast<unsigned char>(c)] = true;
  bool is_all_seen = true;  // Nearly always, and without a branch for each character.
  for (const char c : text) is_all_seen &= seen[static_cast<unsigned char>(c)];
  if (is_all_seen) return symbols;
  for (const char c : text) {
    if (seen[static_cast<unsigned char>(c)]) continue;
    seen[static_cast<unsigned char>(c)] = true;
    if (!is_blank(c)) symbols += c;
  }
  return symbols;
}

/// The first lines that are not empty, with their indentation but with no blanks at their ends.
std::vector<std::string_view> filled_lines(std::string_view text) {
  constexpr std::size_t kEnough = 1 << 16;
  text = text.substr(0, text.find('\n', kEnough));
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const std::string_view filled = trim(line); !filled.empty()) {
      lines.emplace_back(line.begin(), filled.end());
    }
  }
  return lines;
}

/// `#` starts comments too. It is a symbol if a row has it further on, or if the lines that start
/// with it make a drawing in two symbols together with the rows.
std::string symbols_of(const std::vector<std::string_view>& lines, std::string_view alive) {
  std::string symbols;
  std::string after_hash;
  for (const std::string_view line : lines) {
    const char first = trim_front(line)[0];
    if (first == '#') {
      const bool may_be_row = trim_front(line) != "#" && with_symbols_of(line).size() <= 2;
      if (may_be_row) after_hash = with_symbols_of(line, after_hash);
    } else if (first != '!' || is_one_of('!', alive)) {
      symbols = with_symbols_of(line, symbols);
    }
  }
  if (symbols.empty() && std::ranges::any_of(after_hash, is_letter)) return {};  // Such as `#C`.
  const std::string all = with_symbols_of(after_hash, symbols);
  return all.size() <= 2 ? all : symbols;
}

bool is_plaintext(std::string_view symbols) { return consists_only_of(symbols, ".Oo*"); }

/// Digits other than 0 and 1 are more likely wrong values, and the others belong to other formats.
bool are_drawn_symbols(std::string_view symbols) {
  return !symbols.empty() && symbols.size() <= 2 && std::ranges::all_of(symbols, [](char c) {
    return is_visible(c) && !is_one_of(c, "23456789,;|\"[]{}$!");
  });
}

/// Such as `1. 1.`, as NumPy prints them.
bool is_row_of_values(std::string_view line) {
  for (line = trim_front(line); !line.empty(); line = trim_front(line)) {
    const std::string_view field = line.substr(0, line.find_first_of(" \t"));
    if (!parse_cell_value(field)) return false;
    line.remove_prefix(field.size());
  }
  return true;
}

/// The live ones among the symbols, which may be none. Nothing if that is not plain.
std::optional<std::string> plainly_alive(std::string symbols) {
  if (is_plaintext(symbols)) return std::string(kPlaintextAlive);
  if (symbols.size() == 1) {
    if (is_one_of(symbols[0], kLooksDead)) return std::string(kPlaintextAlive);
    return is_one_of(symbols[0], kLooksAlive) ? std::optional(symbols) : std::nullopt;
  }
  std::erase_if(symbols, [](char c) { return is_one_of(c, kLooksDead); });
  return symbols.size() == 1 ? std::optional(symbols) : std::nullopt;
}

/// The blanks after the first cell of the first row that has two.
std::size_t first_gap(const std::vector<std::string_view>& rows) {
  for (const std::string_view line : rows) {
    const std::string_view row = trim_front(line);
    if (row.size() > 1) return row.find_first_not_of(" \t", 1) - 1;
  }
  return 0;
}

/// Whether every other column is blank, and some blank lies alone between two cells.
bool may_be_spaced(const std::vector<std::string_view>& rows, std::size_t indent) {
  bool has_neighbours = false;
  for (const std::string_view row : rows) {
    for (std::size_t x = indent; x < row.size(); ++x) {
      if (row[x] == ' ') continue;
      if ((x - indent) % 2 == 1) return false;
      has_neighbours |= x >= 2 && row[x - 2] != ' ';
    }
  }
  return has_neighbours;
}

/// Programs for terminals print each cell twice, to make it square.
bool may_be_doubled(const std::vector<std::string_view>& rows) {
  bool is_wide = false;
  for (const std::string_view row : rows) {
    for (std::size_t x = 0; x < row.size(); x += 2) {
      if (x + 1 == row.size() || row[x] != row[x + 1]) return false;
    }
    is_wide |= row.size() > 2;
  }
  return is_wide;
}

/// A line of `#` alone may frame a comment. Beside one, it must be as long as every other row.
void refuse_banners(const std::vector<std::string_view>& lines,
                    const std::vector<std::string_view>& rows, const Legend& legend) {
  const auto is_remark = [&](std::string_view line) {
    return trim_front(line).starts_with('#') && legend.is_comment(trim_front(line));
  };
  const auto is_bar = [](std::string_view line) { return consists_only_of(line, "# \t"); };
  const auto frames = [&](std::string_view a, std::string_view b) {
    return (is_bar(a) && is_remark(b)) || (is_remark(a) && is_bar(b));
  };
  const auto differ = [](std::string_view a, std::string_view b) { return a.size() != b.size(); };
  if (std::ranges::adjacent_find(lines, frames) == lines.end() ||
      std::ranges::adjacent_find(rows, differ) == rows.end()) {
    return;
  }
  fail(ErrorKind::bad_input,
       "a line of '#' beside a comment may be a comment or a row; start comments with '!'");
}

}  // namespace

bool Legend::is_comment(std::string_view line) const {
  line = line.substr(0, line.find('\n'));
  if (line.starts_with('!')) return !is_one_of('!', alive);
  if (!line.starts_with('#')) return false;
  if (is_one_of('#', alive + dead)) return !consists_only_of(line, alive + dead + " \t");
  return line.size() > 1 && !is_one_of(line[1], "#.");  // A stray row must not be lost.
}

bool could_be_drawn(std::string_view text, std::string_view alive) {
  // Most matrices give themselves away in their first row, which saves reading the others twice.
  const std::string_view first = trim(text.substr(0, text.find('\n')));
  if (alive.empty() && is_one_of('0', first) && is_one_of('1', first) && is_digit(first[0])) {
    return false;
  }
  std::vector<std::string_view> lines = filled_lines(text);
  const std::string symbols = symbols_of(lines, alive);
  if (!alive.empty())
    return std::ranges::count_if(symbols, [&](char c) { return !is_one_of(c, alive); }) <= 1;
  if (!are_drawn_symbols(symbols)) return false;
  if (symbols.size() == 2 && is_plaintext(symbols)) return true;  // Without reading it again.
  std::erase_if(lines,
                [&](std::string_view line) { return !consists_only_of(line, symbols + " \t"); });
  const auto has_tab = [](std::string_view line) { return is_one_of('\t', line); };
  const bool alike = std::ranges::adjacent_find(lines, std::not_equal_to()) == lines.end();
  // With no 0, rows of 1 are a matrix only if their blanks cannot be cells.
  if (symbols == "1")
    return !alike && std::ranges::none_of(lines, has_tab) &&
           std::ranges::any_of(lines, [](auto line) { return is_one_of(' ', line); });
  if (consists_only_of(symbols, "01") || std::ranges::all_of(lines, is_row_of_values)) return false;
  // One line may be a number such as `-1`, a word, or RLE.
  return lines.size() > 1 || (plainly_alive(symbols) && symbols.find_first_of("01") == kNowhere);
}

Legend find_legend(std::string_view text, std::string_view alive) {
  const std::vector<std::string_view> lines = filled_lines(text);
  std::string symbols = symbols_of(lines, alive);
  if (alive.empty() && !is_plaintext(symbols) && !are_drawn_symbols(symbols)) symbols = ".O";
  const std::optional<std::string> live =
      alive.empty() ? plainly_alive(symbols) : std::string(alive);
  if (!live) {
    fail(ErrorKind::bad_input,
         "the cells are drawn with {}, and it is not plain which symbol is alive; say so with "
         "--alive CHARS",
         quote_symbols(symbols));
  }
  Legend legend{.alive = *live};
  const std::size_t dead = symbols.find_first_not_of(*live);
  if (dead != kNowhere) legend.dead = symbols[dead];
  if (dead == kNowhere) legend.dead = is_one_of('.', *live) ? " " : " .";
  if (!alive.empty() && symbols.size() > 1 && symbols.find_first_of(alive) == kNowhere) {
    fail(ErrorKind::bad_input, "the cells are drawn with {}, none of which is among the live {}",
         quote_symbols(symbols), quote_symbols(alive));
  }

  if (const std::size_t mark = symbols.find_first_of(",;");
      mark != kNowhere && !is_one_of(symbols[mark], *live)) {
    fail(
        ErrorKind::bad_input,
        "{} splits the fields of a table, but --alive is for drawings, in which every character is "
        "a cell; write 0 or 1 in each field, and leave out --alive",
        quote(symbols.substr(mark, 1)));
  }

  std::vector<std::string_view> rows = lines;
  std::erase_if(rows, [&](std::string_view line) { return legend.is_comment(trim_front(line)); });
  if (is_one_of('#', legend.alive + legend.dead)) refuse_banners(lines, rows, legend);
  if (alive.empty() && is_one_of(kFullBlock, legend.alive) && may_be_doubled(rows)) {
    fail(ErrorKind::bad_input,
         "all characters come in pairs, which may be one cell or two; draw each cell once, or use "
         "--alive {} if each character is a cell",
         quote_symbols(legend.alive));
  }
  if (!legend.blanks_are_dead()) {
    legend.gap = first_gap(rows);
    return legend;
  }
  legend.indent = rows.empty() ? 0 : kNowhere;
  for (const std::string_view row : rows) {
    legend.indent = std::min(legend.indent, row.size() - trim_front(row).size());
  }
  const auto tab_indents = [&](std::string_view row) {
    return row.substr(0, row.size() - trim_front(row).size()).find('\t', legend.indent) != kNowhere;
  };
  if (std::ranges::any_of(rows, tab_indents)) {
    fail(ErrorKind::bad_input,
         "a tab may stand for any number of cells; write '.' for each dead cell");
  }
  if (alive.empty() && may_be_spaced(rows, legend.indent)) {
    fail(ErrorKind::bad_input,
         "every other column is blank, which may be spacing or dead cells; write '.' for each dead "
         "cell, or use --alive {} if each blank is one",
         quote_symbols(symbols));
  }
  return legend;
}

}  // namespace tilelife::detail
