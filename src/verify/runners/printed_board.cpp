#include "verify/runners/printed_board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "base/rect.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail::verifier {
namespace {

/// Removes the first line from `text`, and returns it with its end.
std::string_view take_line(std::string_view& text) noexcept {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

Answer load_board(std::string_view output, Shape size, const Rule& rule) {
  if (output.find_first_not_of(" \t\r\n") == std::string::npos) {
    return {Fault::junk, "printed nothing"};
  }
  Pattern pattern;
  try {
    std::istringstream in{std::string(output)};
    FileOptions options = FileOptions().set_max_memory(16 * most_output(size));
    if (!rule.is_table()) options.set_rule(rule);
    pattern = load(in, options).set_rule(rule);
  } catch (const Error& error) {
    return {Fault::junk, fmt::format("printed something that is not a board:\n  {}", error.what())};
  }

  const Rect board{0, 0, size.width, size.height};
  if (const Rect given = cells_of(pattern.topology()); given != kPlane && given != board) {
    Answer answer{Fault::wrong_size,
                  fmt::format("returned a board of {}x{} instead of {}x{}", given.right,
                              given.bottom, size.width, size.height)};
    // With as many cells it may be a transpose, which can be diagnosed.
    if (Int128{given.right} * given.bottom == size.area()) {
      answer.cells = Grid(pattern, {given.right, given.bottom});
    }
    return answer;
  }
  // Other formats state no size, and only their live cells can be too many.
  if (const std::optional<Box> live = pattern.bounds()) {
    const Rect rect = checked_rect(live->x, live->y, live->width, live->height);
    if (!board.contains(rect)) {
      return {Fault::wrong_size,
              fmt::format("returned live cells from ({}, {}) to ({}, {}), beyond the board",
                          rect.left, rect.top, rect.right - 1, rect.bottom - 1)};
    }
  }
  return {.cells = Grid(pattern, size)};
}

/// The last run of lines that is exactly a board in these characters for the states, or else
/// nothing.
std::optional<Grid> find_rows(std::string_view output, Shape size, std::string_view states) {
  std::optional<Grid> found;
  Grid rows;
  const auto end_run = [&] {
    rows.size = size;
    if (std::ssize(rows.cells) == size.area()) found = std::move(rows);
    rows = {};
  };
  while (!output.empty()) {
    const std::size_t before = rows.cells.size();
    bool is_row = true;
    for (const char c : take_line(output)) {
      if (const std::size_t state = states.find(c); state != std::string_view::npos) {
        rows.cells.push_back(static_cast<std::uint8_t>(state));
      } else {
        is_row &= std::string_view(" ,\t\r\n").find(c) != std::string_view::npos;
      }
    }
    if (is_row && std::cmp_equal(rows.cells.size() - before, size.width)) continue;
    rows.cells.resize(before);
    end_run();
  }
  end_run();
  return found;
}

/// The ways to draw the rule's states with a character each.
std::vector<std::string_view> drawings_of(const Rule& rule) {
  if (rule.states() == 2) return {"01", ".1", ".O", ".*", ".#", ".X"};
  if (rule.states() > 10) return {};
  return {std::string_view("0123456789", rule.states()),
          std::string_view(".123456789", rule.states())};
}

/// No format has a word on a line, but for its comments and headers. RLE's cells are b and o.
bool is_message(std::string_view line) noexcept {
  const bool is_header = line.starts_with("x =") || line.starts_with("x=") ||
                         line.find_first_of("#!") == 0 || line.starts_with("[M2]");
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z' && c != 'b' && c != 'o'; };
  return !is_header && std::ranges::any_of(line, is_letter);
}

std::string_view longest_part_without_messages(std::string_view output) noexcept {
  std::string_view longest;
  for (const char* start = output.data(); !output.empty();) {
    if (is_message(take_line(output))) start = output.data();
    const std::string_view part(start, output.data());
    if (part.size() >= longest.size()) longest = part;
  }
  return longest;
}

}  // namespace

Answer read_printed_board(std::string_view output, Shape size, const Rule& rule) {
  Answer whole = load_board(output, size, rule);
  if (whole.fault == Fault::none) return whole;
  for (const std::string_view states : drawings_of(rule)) {
    if (auto rows = find_rows(output, size, states)) return {.cells = std::move(*rows)};
  }
  Answer part = load_board(longest_part_without_messages(output), size, rule);
  return part.fault == Fault::junk ? whole : part;
}

}  // namespace tilelife::detail::verifier
