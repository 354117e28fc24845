#include "bench/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace tilelife::detail {
namespace {

// Printed 180 mm wide, the text is 7 points high.
constexpr double kPageWidth = 960;
constexpr double kPageMargin = 14;
constexpr double kChartHeight = 270;
constexpr double kLinePitch = 18;

/// Fills the page from the top.
class Page {
 public:
  /// Wraps between words where it can. `scale` is the font's size against the usual one.
  void add_paragraph(std::string_view text, std::string_view attributes, double scale = 1) {
    const auto fitting =
        static_cast<std::size_t>((kPageWidth - 2 * kPageMargin) / (scale * text_width("x")));
    while (!text.empty()) {
      const std::size_t length =
          text.size() <= fitting ? text.size() : std::min(text.rfind(' ', fitting), fitting) + 1;
      bottom_ += scale * kLinePitch;
      body_ += svg_text(kPageMargin, bottom_, text.substr(0, length), attributes);
      text.remove_prefix(length);
    }
  }

  void add_legend(const std::vector<LegendEntry>& entries) {
    constexpr double kSample = 34;
    constexpr std::size_t kLongest = 110;
    bottom_ += 8;
    double x = kPageWidth;
    for (const auto& [whole_label, style] : entries) {
      const std::string label =
          whole_label.size() <= kLongest ? whole_label : whole_label.substr(0, kLongest) + "...";
      const double width = kSample + 6 + text_width(label);
      if (x + width > kPageWidth - kPageMargin) {
        x = kPageMargin;
        bottom_ += kLinePitch;
      }
      const double y = bottom_ - 4;
      body_ +=
          fmt::format("<g {}>\n{}{}</g>\n", style.attributes(),
                      style.line(fmt::format("{:.1f},{:.1f} {:.1f},{:.1f}", x, y, x + kSample, y)),
                      style.marker(x + kSample / 2, y));
      body_ += svg_text(x + kSample + 6, bottom_, label);
      x += width + 16;
    }
    bottom_ += 12;
  }

  void add_charts(const std::vector<Chart>& charts) {
    const double width = kPageWidth / static_cast<double>(charts.size());
    for (std::size_t i = 0; i < charts.size(); ++i) {
      body_ += fmt::format("<g transform='translate({:.1f} {:.1f})'>\n{}</g>\n",
                           width * static_cast<double>(i), bottom_,
                           draw_chart(charts[i], width, kChartHeight));
    }
    bottom_ += kChartHeight;
  }

  [[nodiscard]] std::string svg() const {
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1:.0f}' "
        "viewBox='0 0 {0} {1:.0f}' font-family='Helvetica, Arial, sans-serif' font-size='{2}'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n{3}</svg>\n",
        kPageWidth, bottom_ + kPageMargin, kFontSize, body_);
  }

 private:
  std::string body_;
  double bottom_ = 4;
};

}  // namespace

std::string draw_figure(const Figure& figure) {
  Page page;
  page.add_paragraph(figure.title, "font-size='16' font-weight='bold'", 1.3);
  for (const std::string& subtitle : figure.subtitles) page.add_paragraph(subtitle, "fill='#444'");
  page.add_legend(figure.legend);
  for (const std::vector<Chart>& row : figure.rows) page.add_charts(row);
  for (const std::string& note : figure.notes) page.add_paragraph(note, "fill='#444'");
  for (const std::string& warning : figure.warnings) {
    page.add_paragraph("Warning: " + warning, "fill='#a02000'");
  }
  return page.svg();
}

}  // namespace tilelife::detail
