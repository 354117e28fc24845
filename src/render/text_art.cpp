#include "render/text_art.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "render/palette.hpp"

namespace tilelife::render {
namespace {

/// The dots that one glyph shows.
Size glyph_dots(Glyphs glyphs) {
  if (glyphs == Glyphs::braille) return {2, 4};
  return {1, glyphs == Glyphs::half_blocks ? 2U : 1U};
}

/// Bit `row + 4 * column` of `dots` is set for each dot.
std::string glyph_for(unsigned dots, Glyphs glyphs) {
  if (glyphs == Glyphs::full_blocks) return dots != 0 ? "██" : "  ";
  if (glyphs == Glyphs::half_blocks) return std::array{" ", "▀", "▄", "█"}[dots];
  if (dots == 0) return " ";
  // Unicode numbers the upper three rows of each column first, and then the bottom row.
  const unsigned code = (dots & 0x07) | (dots & 0x70) >> 1 | (dots & 0x08) << 3 | (dots & 0x80);
  return {'\xE2', static_cast<char>(0xA0 | code >> 6), static_cast<char>(0x80 | (code & 0x3F))};
}

/// The nearest in the 6x6x6 cube that nearly every terminal has.
int terminal_colour(Colour colour) {
  const auto level = [](int value) { return value < 48 ? 0 : std::max(1, (value - 35) / 40); };
  return 16 + 36 * level(red_of(colour)) + 6 * level(green_of(colour)) + level(blue_of(colour));
}

/// The states whose colours a glyph and the space behind it have.
struct Pen {
  bool operator==(const Pen&) const = default;

  unsigned front = 0;
  unsigned back = 0;
};

class TextArt {
 public:
  TextArt(const Pattern& pattern, const Viewport& view, Glyphs glyphs, unsigned threads,
          bool in_colour)
      : view_(view),
        board_(pattern.topology()),
        glyphs_(glyphs),
        dots_(glyph_dots(glyphs)),
        densities_(sample(pattern, view, threads)),
        dithered_(is_crowded()) {
    tone_.include(densities_);
    if (!in_colour || pattern.rule().states() == 2) return;
    states_ = sample_states(pattern, view);
    colours_ = state_colours(pattern.rule(), false);
    has_own_colours_ = !pattern.rule().colours().empty();
  }

  [[nodiscard]] std::vector<std::string> lines() const {
    const std::string_view beyond = glyphs_ == Glyphs::full_blocks ? "░░" : "░";
    std::vector<std::string> result;
    for (std::size_t y = 0; y < view_.rows; y += dots_.height) {
      std::string& line = result.emplace_back();
      std::optional<Pen> pen;
      const bool row_on_board = touches(view_.first_row + y, dots_.height, board_.height());
      for (std::size_t x = 0; x < view_.columns; x += dots_.width) {
        if (row_on_board && touches(view_.first_column + x, dots_.width, board_.width())) {
          line += states_.empty() ? glyph_for(dots_at(x, y), glyphs_) : coloured_glyph(x, y, pen);
        } else {
          line.append(std::exchange(pen, {}) ? kPlain : "").append(beyond);
        }
      }
      if (pen) line += kPlain;
    }
    return result;
  }

 private:
  static constexpr std::string_view kPlain = "\x1B[m";

  /// Two half blocks can differ. Any other glyph takes the commonest state among its dots.
  [[nodiscard]] std::string coloured_glyph(std::size_t left, std::size_t top,
                                           std::optional<Pen>& pen) const {
    unsigned dots = dots_at(left, top);
    std::vector<unsigned> shown;
    for (unsigned dot = 0; dot < 8; ++dot) {
      if ((dots >> dot & 1) == 0) continue;
      shown.push_back(states_[(top + dot % 4) * view_.columns + left + dot / 4]);
    }
    Pen wanted{pen ? pen->front : 1};
    if (glyphs_ == Glyphs::half_blocks && shown.size() == 2 && shown[0] != shown[1]) {
      wanted = {shown[0], shown[1]};
      dots = 1;
    } else if (!shown.empty()) {
      wanted.front = std::ranges::max(
          shown, {}, [&](unsigned state) { return std::ranges::count(shown, state); });
    }
    if (std::exchange(pen, wanted) == wanted) return glyph_for(dots, glyphs_);
    // The default colours suit any background, but a rule's own were chosen for its state 0.
    const std::string back = wanted.back != 0 || has_own_colours_
                                 ? fmt::format("48;5;{}", terminal_colour(colours_[wanted.back]))
                                 : "49";
    return fmt::format("\x1B[38;5;{};{}m{}", terminal_colour(colours_[wanted.front]), back,
                       glyph_for(dots, glyphs_));
  }

  /// Whether a dot for every block with life would make solid areas, and hide what goes on there.
  [[nodiscard]] bool is_crowded() const {
    std::size_t occupied = 0;
    std::size_t enclosed = 0;
    for (std::size_t i = 0; i + view_.columns < densities_.size(); ++i) {
      if (densities_[i] == 0) continue;
      ++occupied;
      if (densities_[i + 1] != 0 && densities_[i + view_.columns] != 0) ++enclosed;
    }
    return 3 * enclosed > 2 * occupied;
  }

  /// Whether any of `count` blocks lies on a board with this side, which is 0 if it has no edges.
  [[nodiscard]] bool touches(Coordinate first, std::uint64_t count, std::uint64_t side) const {
    return side == 0 || (first + count > 0 && first <= (side - 1) >> view_.log2_scale);
  }

  /// An ordered dither, fixed to the plane so that it holds still when the view moves. A glyph with
  /// any life in it is never blank.
  [[nodiscard]] unsigned dots_at(std::size_t left, std::size_t top) const {
    static constexpr std::array<float, 16> kBayer{0, 8,  2, 10, 12, 4, 14, 6,
                                                  3, 11, 1, 9,  15, 7, 13, 5};
    unsigned dots = 0;
    unsigned darkest_dot = 0;
    float darkest = 0;
    for (std::size_t x = left; x < left + dots_.width; ++x) {
      for (std::size_t y = top; y < top + dots_.height; ++y) {
        const float ink = tone_.ink(densities_[y * view_.columns + x]);
        const auto place = static_cast<std::size_t>(((view_.first_row + y) & 3) * 4 +
                                                    ((view_.first_column + x) & 3));
        const unsigned dot = 1U << (y - top + 4 * (x - left));
        if (ink * ink > (dithered_ ? (kBayer[place] + 0.5F) / kBayer.size() : 0)) dots |= dot;
        if (ink > darkest) {
          darkest = ink;
          darkest_dot = dot;
        }
      }
    }
    return dots != 0 ? dots : darkest_dot;
  }

  Viewport view_;
  Topology board_;
  Glyphs glyphs_;
  Size dots_;
  std::vector<float> densities_;
  bool dithered_;
  Tone tone_;
  std::vector<std::uint8_t> states_;  // None without colour.
  std::vector<Colour> colours_;
  bool has_own_colours_ = false;
};

}  // namespace

Size dots_in(Size characters, Glyphs glyphs) {
  const Size each = glyph_dots(glyphs);
  return {characters.width / (glyphs == Glyphs::full_blocks ? 2 : 1) * each.width,
          characters.height * each.height};
}

std::vector<std::string> draw_text(const Pattern& pattern, const Viewport& view, Glyphs glyphs,
                                   unsigned threads, bool in_colour) {
  return TextArt(pattern, view, glyphs, threads, in_colour).lines();
}

}  // namespace tilelife::render
