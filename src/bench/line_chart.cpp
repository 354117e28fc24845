#include "bench/line_chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace tilelife::detail {
namespace {

// The room around the plot, for the title and the axes.
constexpr double kPlotLeft = 60;
constexpr double kPlotRight = 12;
constexpr double kPlotTop = 28;
constexpr double kPlotBottom = 50;

/// Markers that are closer would hide the curves.
constexpr double kMarkerSpacing = 42;

/// Maps the values of one axis to the distance from `start` to `end`.
class Scale {
 public:
  /// `headroom` is the share of the axis to leave free above the highest value.
  Scale(const ChartAxis& axis, std::vector<double> values, double start, double end,
        double headroom)
      : logarithmic_(axis.logarithmic), start_(start), end_(end), ticks_(axis.ticks) {
    for (const ChartTick& tick : ticks_) values.push_back(tick.at);
    if (values.empty()) values = {1};
    const auto [least, most] = std::ranges::minmax(values);
    low_ = logarithmic_ ? std::log10(least) : 0;
    high_ = logarithmic_ ? std::log10(most) : most;
    const double span = logarithmic_ ? std::max(high_ - low_, 0.3) : most;
    const double widening = (span - (high_ - low_)) / 2;
    if (logarithmic_) low_ -= widening + 0.06 * span;
    high_ += widening + headroom * span;
    if (ticks_.empty()) logarithmic_ ? add_logarithmic_ticks() : add_linear_ticks();
    std::ranges::sort(ticks_, {}, &ChartTick::at);
  }

  [[nodiscard]] double operator()(double value) const {
    const double share = ((logarithmic_ ? std::log10(value) : value) - low_) / (high_ - low_);
    return start_ + (end_ - start_) * std::clamp(share, 0.0, 1.0);
  }

  [[nodiscard]] const std::vector<ChartTick>& ticks() const noexcept { return ticks_; }

 private:
  void add_tick(double value) { ticks_.push_back({value, fmt::format("{:g}", value)}); }

  void add_linear_ticks() {
    double step = std::pow(10, std::floor(std::log10(high_)) - 1);
    for (const double factor : {2.0, 2.5, 2.0, 2.0}) {
      if (high_ / step > 7) step *= factor;
    }
    for (int i = 0; i * step <= high_; ++i) add_tick(i * step);
  }

  void add_logarithmic_ticks() {
    const double decades = high_ - low_;
    std::vector<double> multiples{1};
    if (decades < 2.7) multiples = {1, 2, 5};
    if (decades < 0.9) multiples = {1, 1.5, 2, 3, 4, 5, 7};
    const int stride = 1 + static_cast<int>(decades / 9);
    for (auto decade = static_cast<int>(std::floor(low_)); decade <= high_; decade += stride) {
      for (const double multiple : multiples) {
        const double exponent = decade + std::log10(multiple);
        if (exponent >= low_ && exponent <= high_) add_tick(multiple * std::pow(10, decade));
      }
    }
  }

  bool logarithmic_;
  double start_;
  double end_;
  double low_;
  double high_;
  std::vector<ChartTick> ticks_;
};

std::vector<double> x_values(const Chart& chart) {
  std::vector<double> values;
  for (const ChartCurve& curve : chart.curves) {
    for (const ChartPoint& point : curve.points) values.push_back(point.x);
  }
  for (const ChartGuide& guide : chart.guides) {
    for (const ChartPoint& point : guide.points) values.push_back(point.x);
  }
  return values;
}

/// One stray timing should not squash the curves, so a long error bar may run off the plot.
std::vector<double> y_values(const Chart& chart) {
  std::vector<double> values;
  for (const ChartCurve& curve : chart.curves) {
    for (const ChartPoint& point : curve.points) {
      values.insert(values.end(), {point.y, std::min(point.high, 1.2 * point.y)});
    }
  }
  for (const ChartGuide& guide : chart.guides) {
    for (const ChartPoint& point : guide.points) values.push_back(point.y);
  }
  return values;
}

class Plot {
 public:
  Plot(const Chart& chart, double width, double height)
      : chart_(chart),
        right_(width - kPlotRight),
        bottom_(height - kPlotBottom),
        x_(chart.x, x_values(chart), kPlotLeft, right_, 0.06),
        y_(chart.y, y_values(chart), bottom_, kPlotTop, 0.12) {}

  [[nodiscard]] std::string draw() const {
    std::string svg = svg_text(kPlotLeft, kPlotTop - 9, chart_.title, "font-weight='bold'") +
                      draw_y_axis() + draw_x_axis();
    for (const ChartGuide& guide : chart_.guides) svg += draw_guide(guide);
    for (const bool baseline : {true, false}) {  // The present study lies on top.
      for (const ChartCurve& curve : chart_.curves) {
        if (curve.style.is_baseline == baseline) svg += draw_curve(curve);
      }
    }
    return svg;
  }

 private:
  [[nodiscard]] std::string draw_y_axis() const {
    std::string svg;
    for (const auto& [at, label] : y_.ticks()) {
      svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#e2e2e2'/>\n", kPlotLeft, y_(at), right_);
      svg += svg_text(kPlotLeft - 5, y_(at) + 4, label, "text-anchor='end'");
    }
    return svg + svg_text(-(kPlotTop + bottom_) / 2, 16, chart_.y.label,
                          "transform='rotate(-90)' text-anchor='middle'");
  }

  [[nodiscard]] std::string draw_x_axis() const {
    std::string svg = fmt::format("<path d='M{} {}V{}H{}' stroke='#444' fill='none'/>\n", kPlotLeft,
                                  kPlotTop, bottom_, right_);
    double free_from = 0;  // A label that would run into the one before is left out.
    for (const auto& [at, label] : x_.ticks()) {
      svg += fmt::format("<path d='M{:.1f} {}v4' stroke='#444'/>\n", x_(at), bottom_);
      const double half_width = text_width(label) / 2 + 2;
      const double centre = std::min(x_(at), right_ + kPlotRight - half_width);
      if (centre - half_width < free_from) continue;
      svg += svg_text(centre, bottom_ + 18, label, "text-anchor='middle'");
      free_from = centre + half_width;
    }
    return svg +
           svg_text((kPlotLeft + right_) / 2, bottom_ + 35, chart_.x.label, "text-anchor='middle'");
  }

  [[nodiscard]] std::string draw_guide(const ChartGuide& guide) const {
    std::vector<std::pair<double, double>> corners;
    for (const ChartPoint& point : guide.points) corners.emplace_back(x_(point.x), y_(point.y));
    if (corners.size() == 1)
      corners = {{kPlotLeft, corners[0].second}, {right_, corners[0].second}};
    std::string path;
    for (const auto& [x, y] : corners) path += fmt::format("{:.1f},{:.1f} ", x, y);
    std::string svg = fmt::format("<polyline fill='none' stroke='#777' {} points='{}'/>\n",
                                  guide.is_baseline ? "stroke-dasharray='5 3'" : "", path);
    if (guide.is_baseline) return svg;

    // The label runs along the last stretch of the line.
    const auto [from_x, from_y] = corners[corners.size() - 2];
    const auto [x, y] = corners.back();
    const double degrees = std::atan2(y - from_y, x - from_x) * 180 / std::numbers::pi;
    return svg + svg_text(x - 6, y - 5, guide.label,
                          fmt::format("text-anchor='end' fill='#555' "
                                      "transform='rotate({:.1f} {:.1f} {:.1f})'",
                                      degrees, x, y));
  }

  [[nodiscard]] std::string draw_curve(const ChartCurve& curve) const {
    std::vector<ChartPoint> points = curve.points;
    std::ranges::stable_sort(points, {}, &ChartPoint::x);
    const bool is_dense = static_cast<double>(points.size()) * 20 > right_ - kPlotLeft;
    // On dense curves, each starts its markers at another place, so that those do not pile up.
    double next_marker =
        kPlotLeft + static_cast<double>(curve.style.index % 7) * kMarkerSpacing / 7;
    std::string path;
    std::string bars;
    std::string markers;
    for (const ChartPoint& point : points) {
      const double x = x_(point.x);
      path += fmt::format("{:.1f},{:.1f} ", x, y_(point.y));
      const bool is_marked = !is_dense || x >= next_marker;
      if (is_marked) markers += curve.style.marker(x, y_(point.y));
      if (is_marked) next_marker = x + kMarkerSpacing;
      if (point.low == point.high) continue;
      const double cap = is_marked ? 3 : 0;
      bars += fmt::format("M{0:.1f} {1:.1f}V{2:.1f}m-{3} 0h{4}M{0:.1f} {1:.1f}m-{3} 0h{4}", x,
                          y_(point.low), y_(point.high), cap, 2 * cap);
    }
    if (!bars.empty()) {
      bars = fmt::format("<path class='error-bars' stroke-width='{}' d='{}'/>\n",
                         is_dense ? 0.6 : 1.0, bars);
    }
    return fmt::format("<g {}>\n{}{}{}</g>\n", curve.style.attributes(), bars,
                       curve.style.line(path), markers);
  }

  const Chart& chart_;
  double right_;
  double bottom_;
  Scale x_;
  Scale y_;
};

}  // namespace

std::string draw_chart(const Chart& chart, double width, double height) {
  return Plot(chart, width, height).draw();
}

}  // namespace tilelife::detail
