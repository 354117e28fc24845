#pragma once

// Line charts, side by side in one SVG picture.

#include <string>
#include <vector>

namespace tilelife::detail {

struct ChartLine {
  struct Point {
    double x;  ///< Positive: the axis is logarithmic.
    double y;
  };

  std::string label;
  std::vector<Point> points;
  bool is_guide = false;  ///< A limit to compare with, drawn dashed and without markers.
};

struct ChartTick {
  double at;
  std::string label;
};

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<ChartTick> x_ticks;  ///< Not empty. They set the range of the axis.
  bool logarithmic_y = false;      ///< Otherwise the axis starts at 0.
  std::vector<ChartLine> lines;
};

std::string draw_svg(const std::string& title, const std::string& subtitle,
                     const std::vector<Chart>& charts);

}  // namespace tilelife::detail
