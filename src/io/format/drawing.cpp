#include "io/format/drawing.hpp"

#include <array>

#include "base/memory_cap.hpp"
#include "base/text.hpp"
#include "cells/pattern_state.hpp"
#include "io/cell_builders.hpp"
#include "io/format/indentation.hpp"
#include "io/format/legend.hpp"
#include "io/format/row_groups.hpp"
#include "io/format/stated_size.hpp"
#include "io/text/tidy.hpp"

namespace tilelife::detail {
namespace {

class DrawingReader {
 public:
  DrawingReader(Scanner& in, Legend legend, const MemoryCap& cap)
      : in_(in), legend_(std::move(legend)), cursor_(-Int128{legend_.indent}, 0, {}, cap) {
    states_.fill(kNoCell);
    for (const char c : legend_.dead) states_[static_cast<unsigned char>(c)] = 0;
    for (const char c : legend_.alive) states_[static_cast<unsigned char>(c)] = 1;
  }

  /// Empty lines are dead rows, but only below the first row.
  void read() {
    for (; in_.peek() != Scanner::kEnd; in_.skip_line()) {
      in_.skip_blanks();
      if (in_.at_line_end()) {
        read_blank_line();
      } else if (legend_.is_comment(in_.ahead(kLineStart).substr(0, kLineStart))) {
        groups_.add_gap();
      } else {
        read_row();
      }
    }
    if (size_.height == 0) in_.refuse_next("a row of '.' and 'O' after the comments");
    // Who spells out the dead cells at the ends of rows would spell out a dead row too.
    if (is_rectangular_ && is_padded_) groups_.require_one_board();
  }

  /// The rows, and the lines above and below them that have a blank for each of their cells.
  [[nodiscard]] Box frame() const noexcept {
    const auto rows_in = [&](const BlankLines& margin) {
      return legend_.blanks_are_dead() && margin.length == size_.width ? margin.count : 0;
    };
    return {-static_cast<std::int64_t>(legend_.indent), -static_cast<std::int64_t>(rows_in(above_)),
            size_.width, rows_in(above_) + size_.height + rows_in(below_)};
  }

  [[nodiscard]] std::shared_ptr<const CellSet> finish() { return cursor_.finish(); }

  /// Up to the last row, and of the longest.
  [[nodiscard]] Size size() const noexcept { return size_; }

 private:
  static constexpr std::uint8_t kNoCell = 2;
  static constexpr std::size_t kLineStart = 256;

  /// Lines of one length.
  struct BlankLines {
    std::uint64_t length = 0;
    std::uint64_t count = 0;
  };

  void read_blank_line() {
    const std::uint64_t length = in_.column() - 1;
    if (length != size_.width || !legend_.blanks_are_dead()) groups_.add_gap();
    if (size_.height == 0) {
      above_ = {length, length == above_.length ? above_.count + 1 : 1};
      return;
    }
    const bool adjoins = cursor_.y() == size_.height + below_.count;
    if (adjoins && length == size_.width) below_ = {length, below_.count + 1};
    cursor_.next_row();
  }

  void read_row() {
    std::uint64_t width = 0;
    if (legend_.blanks_are_dead()) {
      width = in_.column() - 1;
      cursor_.add_run(0, width);
    } else {
      indentation_.require_aligned(in_);
    }
    width += legend_.gap == 0 ? read_packed_cells() : read_spaced_cells();
    in_.skip_blanks();
    if (!in_.at_line_end()) {
      in_.refuse_next(fmt::format(
          "an {} row of {} and {}", legend_.gap == 0 ? "unbroken" : "evenly spaced",
          quote_symbols(legend_.dead.substr(0, 1)), quote_symbols(legend_.alive.substr(0, 1))));
    }
    is_rectangular_ &= size_.height == 0 || width == size_.width;
    is_padded_ |= ends_dead_;
    groups_.add_row();
    below_ = {};
    cursor_.next_row();
    size_ = {std::max(size_.width, width), static_cast<std::uint64_t>(cursor_.y())};
  }

  std::uint64_t read_packed_cells() {
    std::uint64_t total = 0;
    for (std::size_t count = 1; count != 0; in_.skip(count), total += count) {
      const std::string_view text = in_.ahead().substr(0, 64);
      std::uint64_t bits = 0;
      for (count = 0; count < text.size(); ++count) {
        const std::uint8_t state = states_[static_cast<unsigned char>(text[count])];
        if (state == kNoCell) break;
        bits |= std::uint64_t{state} << count;
      }
      cursor_.add_bits(bits, count);
      if (count != 0) ends_dead_ = (bits >> (count - 1)) == 0;
    }
    return total;
  }

  std::uint64_t read_spaced_cells() {
    for (std::uint64_t total = 0;; ++total) {
      if (in_.at_line_end() || states_[in_.peek()] == kNoCell) return total;
      cursor_.add_bits(states_[in_.peek()], 1);
      ends_dead_ = states_[in_.peek()] == 0;
      in_.skip(1);
      const std::uint64_t column = in_.column();
      in_.skip_blanks();
      if (in_.column() - column != legend_.gap) return total + 1;
    }
  }

  Scanner& in_;
  Legend legend_;
  std::array<std::uint8_t, 256> states_{};  // A table, since a soup defeats branches.
  CellCursor cursor_;
  Indentation indentation_;
  Size size_;
  BlankLines above_;
  BlankLines below_;
  RowGroups groups_;
  bool ends_dead_ = false;  // Of the last row.
  bool is_padded_ = false;
  bool is_rectangular_ = true;
};

/// Blanks at the ends of rows, and blank rows at the bottom, are often left out.
Size board_around(Size drawn, Size stated) {
  const Size swapped{stated.height, stated.width};
  const auto holds = [&](Size board) {
    return drawn.width <= board.width && drawn.height <= board.height;
  };
  if (holds(stated) && (stated == swapped || !holds(swapped))) return stated;
  return holds(swapped) && !holds(stated) ? swapped : drawn;
}

}  // namespace

Pattern read_drawing(Scanner& in, const FileSettings& settings, const std::optional<Size>& stated) {
  Legend legend = find_legend(in.ahead(Scanner::kWindow), settings.alive);
  if (stated) legend.indent = 0;
  DrawingReader reader(in, legend, settings.cap);
  reader.read();
  if (!stated) {
    const Frame frame{.box = reader.frame(), .exact = true, .floats = true};
    return PatternAccess::make({.cells = reader.finish(), .frame = frame});
  }
  const Size size = legend.blanks_are_dead() ? board_around(reader.size(), *stated) : reader.size();
  require_stated_size(*stated, size);
  return matrix_pattern(reader.finish(), size.width, size.height);
}

}  // namespace tilelife::detail
