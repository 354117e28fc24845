// A study as a picture: speed against size with the ceiling, and speed-up with the ideal line.

#include <fmt/format.h>

#include <algorithm>

#include "bench/line_chart.hpp"
#include "bench/results.hpp"

namespace tilelife::detail {
namespace {

void add_point(Chart& chart, const std::string& label, ChartLine::Point point, bool is_guide) {
  auto line = std::ranges::find(chart.lines, label, &ChartLine::label);
  if (line == chart.lines.end()) line = chart.lines.insert(line, {label, {}, is_guide});
  line->points.push_back(point);
}

std::string name_engine(const BenchRow& row) {
  return fmt::format("{}, {}{}", to_string(row.engine), row.isa,
                     row.tile_size == Size{} ? "" : ", tiles of " + describe(row.tile_size));
}

std::string name_threads(unsigned threads) {
  return fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
}

Chart speed_chart(const BenchResults& results) {
  const BenchSettings& settings = results.settings;
  Chart chart{.title = "Speed, in billions of cell updates a second",
              .x_label = settings.weak ? "board size for each thread" : "board size"};
  for (const Size size : settings.sizes) chart.x_ticks.push_back({cells_in(size), describe(size)});

  // The other chart shows the thread counts in between.
  std::vector<MeasuredRow> rows = results.rows;
  const std::vector<unsigned> counts = settings.thread_totals();
  std::erase_if(rows, [&](const BenchRow& row) {
    return total_threads(row) != counts.front() && total_threads(row) != counts.back();
  });
  for (const MeasuredRow& row : rows) {
    add_point(chart, name_engine(row) + ", " + name_threads(total_threads(row)),
              {cells_in(row.base_size), row.cell_updates_per_second / 1e9}, false);
  }
  for (const MeasuredRow& row : rows) {
    const unsigned cores = std::min(total_threads(row), results.processors);
    add_point(chart, fmt::format("ceiling, {}, {}", row.isa, name_threads(cores)),
              {cells_in(row.base_size), row.ceiling * cores / 1e9}, true);
  }
  const auto [slowest, fastest] = std::ranges::minmax(rows, {}, &BenchRow::cell_updates_per_second);
  chart.logarithmic_y = fastest.cell_updates_per_second > 20 * slowest.cell_updates_per_second;
  return chart;
}

Chart speedup_chart(const BenchResults& results) {
  const std::vector<unsigned> counts = results.settings.thread_totals();
  Chart chart{.title = "Speed-up over " + name_threads(counts.front()),
              .x_label = results.settings.ranks.empty() ? "threads" : "threads of all ranks",
              .logarithmic_y = counts.back() > 2 * counts.front()};
  for (const MeasuredRow& row : results.rows) {
    add_point(chart, describe(row.base_size) + ", " + name_engine(row),
              {static_cast<double>(total_threads(row)), row.speedup}, false);
  }
  for (const double threads : counts) {
    chart.x_ticks.push_back({threads, fmt::format("{}", threads)});
    add_point(chart, "ideal", {threads, threads / counts.front()}, true);
  }
  return chart;
}

}  // namespace

std::string format_svg(const BenchResults& results) {
  return draw_svg(describe_workload(results), describe_machine(results),
                  {speed_chart(results), speedup_chart(results)});
}

}  // namespace tilelife::detail
