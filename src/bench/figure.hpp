#pragma once

// Rows of charts on one page, under a heading and a legend that they share.

#include <string>
#include <vector>

#include "bench/line_chart.hpp"

namespace tilelife::detail {

struct LegendEntry {
  std::string label;
  CurveStyle style;
};

struct Figure {
  std::string title;
  std::vector<std::string> subtitles;
  std::vector<LegendEntry> legend;
  std::vector<std::vector<Chart>> rows;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// A whole SVG file.
std::string draw_figure(const Figure& figure);

}  // namespace tilelife::detail
