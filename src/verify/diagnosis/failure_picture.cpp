#include "verify/diagnosis/failure_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/integers.hpp"

namespace tilelife::detail::verifier {
namespace {

constexpr std::int64_t kMostRows = 12;

/// How the cells of a rule are drawn, all equally wide.
class Symbols {
 public:
  explicit Symbols(const Rule& rule)
      : rule_(rule), width_(std::ssize(std::to_string(rule.states() - 1))) {}

  /// With the blank before it.
  [[nodiscard]] std::int64_t pitch() const noexcept { return width_ + 1; }

  [[nodiscard]] std::string operator()(std::uint8_t cell) const {
    std::string text = rule_.states() == 2 ? "O" : std::to_string(cell);
    if (cell == 0) text = ".";
    if (cell >= rule_.states()) text = cell == kUnwritten ? "?" : "!";
    return fmt::format("{:>{}}", text, width_);
  }

 private:
  const Rule& rule_;
  std::int64_t width_;
};

/// The columns, or the rows, on show.
class Window {
 public:
  Window(std::int64_t side, std::int64_t cell, std::int64_t most, bool wraps)
      : side_(side), cell_(cell), count_(std::min(side, most)), wraps_(wraps) {
    first_ = cell - count_ / 2;
    if (!wraps || is_whole()) first_ = std::clamp<std::int64_t>(first_, 0, side - count_);
  }

  [[nodiscard]] std::int64_t count() const noexcept { return count_; }
  [[nodiscard]] bool is_whole() const noexcept { return count_ == side_; }
  [[nodiscard]] std::int64_t operator[](std::int64_t i) const noexcept {
    return floor_mod(first_ + i, side_);
  }
  [[nodiscard]] std::int64_t cell_index() const noexcept { return cell_ - first_; }

  /// Whether line `i` is on show and within `reach` of the wrong cell.
  [[nodiscard]] bool is_near(std::int64_t i, std::int64_t reach) const noexcept {
    const std::int64_t distance = std::abs((*this)[i] - cell_);
    return i >= 0 && i < count_ && (distance <= reach || (wraps_ && side_ - distance <= reach));
  }

 private:
  std::int64_t side_;
  std::int64_t cell_;
  std::int64_t count_;
  std::int64_t first_;
  bool wraps_;
};

struct Panel {
  std::string title;
  const Grid* grid;
  std::int64_t reach;  ///< Of the marks around the wrong cell.
  std::string_view marks;
};

std::string draw_row(const Panel& panel, const Window& columns, const Window& rows,
                     std::int64_t row, const Symbols& symbol) {
  const auto marked = [&](std::int64_t column) {
    return rows.is_near(row, panel.reach) && columns.is_near(column, panel.reach);
  };
  std::string text;
  for (std::int64_t i = 0; i <= columns.count(); ++i) {
    text += marked(i) == marked(i - 1) ? ' ' : panel.marks[marked(i) ? 0 : 1];
    if (i < columns.count()) text += symbol(panel.grid->at(columns[i], rows[row]));
  }
  return text;
}

std::vector<Panel> panels_of(const Scene& scene, std::int64_t radius) {
  std::vector<Panel> panels{{"input", &scene.input, radius, "[]"}};
  if (scene.last_generation > scene.first_generation + 1) {
    panels[0].marks = "  ";
    panels.push_back(
        {fmt::format("generation {}", scene.last_generation - 1), &scene.before, radius, "[]"});
  }
  panels.push_back({"expected", &scene.expected, 0, "()"});
  panels.push_back({"actual", &scene.actual, 0, "()"});
  return panels;
}

std::string legend_of(const Grid& actual, const Rule& rule) {
  std::string text = rule.states() == 2 ? "O alive   . dead" : ". state 0";
  text += "   [ ] the neighbourhood   ( ) the cell";
  const auto is_missing = [&](std::uint8_t cell) { return is_unwritten(cell, rule); };
  const auto is_junk = [&](std::uint8_t cell) {
    return cell >= rule.states() && !is_missing(cell);
  };
  if (std::ranges::any_of(actual.cells, is_missing)) text += "   ? never written";
  if (std::ranges::any_of(actual.cells, is_junk)) text += "   ! no state";
  return text;
}

}  // namespace

std::string draw(const Scene& scene, const Rule& rule) {
  const std::vector<Panel> panels = panels_of(scene, rule.radius());
  const Symbols symbols(rule);
  const Window columns(scene.input.size.width, scene.cell.x,
                       (panels.size() == 3 ? 20 : 15) / symbols.pitch(), scene.wraps);
  const Window rows(scene.input.size.height, scene.cell.y, kMostRows, scene.wraps);
  const auto row_number = [&](std::int64_t row) {
    return std::to_string(scene.origin.y + rows[row]);
  };
  std::size_t margin = 0;
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    margin = std::max(margin, row_number(row).size() + 2);
  }
  const std::string column_number =
      std::string(symbols.pitch() * (columns.cell_index() + 1) - 1, ' ') +
      std::to_string(scene.origin.x + scene.cell.x);

  std::string text;
  const auto add_line = [&](const std::string& label, const auto& part_for) {
    text += fmt::format("{:>{}}", label, margin);
    for (const Panel& panel : panels) {
      const std::size_t width =
          std::max({static_cast<std::size_t>(symbols.pitch() * columns.count() + 1),
                    panel.title.size() + 1, column_number.size()});
      text += fmt::format(" {:{}} ", part_for(panel), width);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  add_line("", [](const Panel& panel) { return ' ' + panel.title; });
  add_line("", [&](const Panel& /*panel*/) -> const std::string& { return column_number; });
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    add_line(row_number(row),
             [&](const Panel& panel) { return draw_row(panel, columns, rows, row, symbols); });
  }

  text += "\n  " + legend_of(scene.actual, rule);
  if (!columns.is_whole()) {
    text += fmt::format("\n  Only columns {} to {} are shown.", scene.origin.x + columns[0],
                        scene.origin.x + columns[columns.count() - 1]);
  }
  return text + '\n';
}

std::string draw(const Grid& board, const Rule& rule) {
  constexpr std::int64_t kMostCharacters = 76;
  const Symbols symbol(rule);
  if (board.size.width * symbol.pitch() > kMostCharacters || board.size.height > kMostRows)
    return {};
  std::string text =
      fmt::format("Its input ({}):\n", rule.states() == 2 ? "O alive, . dead" : ". state 0");
  for (std::int64_t y = 0; y < board.size.height; ++y) {
    text += ' ';
    for (std::int64_t x = 0; x < board.size.width; ++x) text += ' ' + symbol(board.at(x, y));
    text += '\n';
  }
  return text;
}

}  // namespace tilelife::detail::verifier
