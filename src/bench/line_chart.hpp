#pragma once

// One chart: two axes, curves with error bars, and lines to compare them with.

#include <string>
#include <vector>

#include "bench/svg.hpp"

namespace tilelife::detail {

/// Coordinates on a logarithmic axis must be positive.
struct ChartPoint {
  double x = 0;
  double y = 0;
  double low = y;  ///< The ends of the error bar.
  double high = y;
};

struct ChartCurve {
  CurveStyle style;
  std::vector<ChartPoint> points;
};

/// A limit, drawn in grey with its label above it.
struct ChartGuide {
  std::string label;
  std::vector<ChartPoint> points;  ///< From left to right. One point makes a level line.
  bool is_baseline = false;
};

struct ChartTick {
  double at;
  std::string label;
};

struct ChartAxis {
  std::string label;
  bool logarithmic = false;      ///< Otherwise it starts at 0.
  std::vector<ChartTick> ticks;  ///< Round numbers if there are none.
};

struct Chart {
  std::string title;
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartCurve> curves;
  std::vector<ChartGuide> guides;
};

/// SVG elements that fill the rectangle from the origin to (width, height).
std::string draw_chart(const Chart& chart, double width, double height);

}  // namespace tilelife::detail
