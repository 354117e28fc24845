#include "bench/line_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

namespace tilelife::detail {
namespace {

constexpr double kPanelWidth = 480;
constexpr double kPlotLeft = 64;
constexpr double kPlotWidth = 380;
constexpr double kPlotTop = 100;
constexpr double kPlotHeight = 260;
constexpr double kPlotBottom = kPlotTop + kPlotHeight;
constexpr double kLegendTop = kPlotBottom + 66;
constexpr double kLegendPitch = 18;

// Okabe and Ito's palette, which survives colour blindness.
constexpr std::array<std::string_view, 7> kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                   "#e69f00", "#56b4e9", "#000000"};
constexpr std::array<std::string_view, 4> kDashes{"7 4", "2 3", "12 4 2 4", "16 6"};

std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += c >= ' ' && c <= '~' ? c : '?';
    }
  }
  return escaped;
}

std::string text_at(double x, double y, std::string_view text, std::string_view attributes = {}) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     escape_xml(text));
}

/// Round values that cover [low, high].
std::vector<double> y_ticks(double low, double high, bool logarithmic) {
  std::vector<double> ticks;
  if (logarithmic) {
    const double base = high / low > 200 ? 10 : 2;
    ticks.push_back(std::pow(base, std::floor(std::log(low) / std::log(base))));
    while (ticks.size() < 2 || ticks.back() < high) ticks.push_back(ticks.back() * base);
    return ticks;
  }
  double step = std::pow(10, std::floor(std::log10(high)) - 1);
  for (const double factor : {2.0, 2.5, 2.0, 2.0}) {
    if (high / step > 8) step *= factor;
  }
  for (int i = 0; ticks.empty() || ticks.back() < high; ++i) ticks.push_back(i * step);
  return ticks;
}

class Panel {
 public:
  explicit Panel(const Chart& chart) : chart_(chart) {
    double low = std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::min();
    for (const ChartLine& line : chart.lines) {
      for (const ChartLine::Point point : line.points) {
        low = std::min(low, point.y);
        high = std::max(high, point.y);
      }
    }
    y_ticks_ = y_ticks(low, high, chart.logarithmic_y);
    const auto [first, last] = std::ranges::minmax(chart.x_ticks, {}, &ChartTick::at);
    const double margin = std::max(0.05 * std::log(last.at / first.at), 0.01);
    log_x_low_ = std::log(first.at) - margin;
    log_x_high_ = std::log(last.at) + margin;
  }

  [[nodiscard]] std::string draw() const {
    std::string svg = draw_axes();
    std::size_t curves = 0;
    std::size_t guides = 0;
    for (const ChartLine& line : chart_.lines) {
      const double legend_y = kLegendTop + kLegendPitch * static_cast<double>(curves + guides);
      // Once the colours run out, they return with thinner lines.
      const std::string_view colour = line.is_guide ? "#666" : kColours[curves % kColours.size()];
      const std::string style =
          line.is_guide ? fmt::format("stroke-dasharray='{}'", kDashes[guides++ % kDashes.size()])
                        : fmt::format("stroke-width='{}'", curves++ < kColours.size() ? 2.2 : 1.0);
      svg += fmt::format("<g stroke='{0}' fill='{0}' {1}>\n{2}<path d='M{3} {4}h28'/></g>\n",
                         colour, style, draw_line(line), kPlotLeft, legend_y - 4);
      svg += text_at(kPlotLeft + 36, legend_y, line.label);
    }
    return svg;
  }

 private:
  [[nodiscard]] double x_of(double value) const {
    return kPlotLeft + kPlotWidth * (std::log(value) - log_x_low_) / (log_x_high_ - log_x_low_);
  }

  [[nodiscard]] double y_of(double value) const {
    const double low = y_ticks_.front();
    const double high = y_ticks_.back();
    return kPlotBottom -
           kPlotHeight *
               (chart_.logarithmic_y ? std::log(value / low) / std::log(high / low) : value / high);
  }

  [[nodiscard]] std::string draw_axes() const {
    std::string svg = text_at(kPlotLeft, kPlotTop - 16, chart_.title, "font-weight='bold'");
    for (const double tick : y_ticks_) {
      svg += fmt::format("<path d='M{} {:.1f}h{}' stroke='#e2e2e2'/>\n", kPlotLeft, y_of(tick),
                         kPlotWidth);
      svg += text_at(kPlotLeft - 8, y_of(tick) + 4, fmt::format("{:g}", tick), "text-anchor='end'");
    }
    svg += fmt::format("<path d='M{} {}h{}' stroke='#444'/>\n", kPlotLeft, kPlotBottom, kPlotWidth);
    double free_from = 0;  // A label that would run into the one before is left out.
    std::vector<ChartTick> ticks = chart_.x_ticks;
    std::ranges::sort(ticks, {}, &ChartTick::at);
    for (const auto& [at, label] : ticks) {
      svg += fmt::format("<path d='M{:.1f} {}v5' stroke='#444'/>\n", x_of(at), kPlotBottom);
      const double half_width = 3.7 * static_cast<double>(label.size()) + 2;
      if (x_of(at) - half_width < free_from) continue;
      svg += text_at(x_of(at), kPlotBottom + 19, label, "text-anchor='middle'");
      free_from = x_of(at) + half_width;
    }
    return svg + text_at(kPlotLeft + kPlotWidth / 2, kPlotBottom + 38, chart_.x_label,
                         "text-anchor='middle' fill='#555'");
  }

  [[nodiscard]] std::string draw_line(const ChartLine& line) const {
    std::vector<ChartLine::Point> points = line.points;
    std::ranges::sort(points, {}, &ChartLine::Point::x);
    if (line.is_guide && points.front().y == points.back().y) {
      return fmt::format("<path d='M{} {:.1f}h{}'/>\n", kPlotLeft, y_of(points[0].y), kPlotWidth);
    }
    std::string path;
    std::string markers;
    for (const auto [x, y] : points) {
      path += fmt::format("{:.1f},{:.1f} ", x_of(x), y_of(y));
      markers += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5'/>", x_of(x), y_of(y));
    }
    return fmt::format("<polyline fill='none' points='{}'/>{}\n", path,
                       line.is_guide ? "" : markers);
  }

  const Chart& chart_;
  std::vector<double> y_ticks_;
  double log_x_low_;
  double log_x_high_;
};

}  // namespace

std::string draw_svg(const std::string& title, const std::string& subtitle,
                     const std::vector<Chart>& charts) {
  std::string body = text_at(kPlotLeft, 30, title, "font-size='16' font-weight='bold'") +
                     text_at(kPlotLeft, 50, subtitle, "fill='#555'");
  double width = 0;
  std::size_t longest_legend = 0;
  for (const Chart& chart : charts) {
    body += fmt::format("<g transform='translate({})'>\n{}</g>\n", width, Panel(chart).draw());
    width += kPanelWidth;
    longest_legend = std::max(longest_legend, chart.lines.size());
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      width, kLegendTop + kLegendPitch * static_cast<double>(longest_legend) + 4, body);
}

}  // namespace tilelife::detail
