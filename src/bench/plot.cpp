// A study as a picture. The top row has speed against size, and the roofline. Each size then has a
// row of speed, speed-up and efficiency against threads, so no chart has two curves of one kernel.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "bench/figure.hpp"
#include "bench/results.hpp"

namespace tilelife::detail {
namespace {

constexpr std::size_t kMostSizesDrawn = 4;

std::string name_threads(unsigned threads) {
  return fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
}

double gcups(const BenchRow& row) noexcept { return row.cell_updates_per_second / 1e9; }

/// `y`, which is proportional to the row's speed, with the range of its timings.
ChartPoint with_error_bar(const MeasuredRow& row, double x, double y) noexcept {
  return {x, y, y * row.lowest_share(), y * row.highest_share()};
}

/// The row's kernel, and whichever of its settings tell it apart from the others among `rows`.
std::string name_series(const std::vector<MeasuredRow>& rows, const MeasuredRow& row) {
  const auto varies = [&](auto setting) {
    return std::ranges::any_of(rows, [&](const MeasuredRow& other) {
      return other.engine == row.engine && other.kernel == row.kernel &&
             other.*setting != row.*setting;
    });
  };
  std::string name = row.is_users() ? row.kernel : "tilelife " + row.name();
  if (varies(&MeasuredRow::ranks) && varies(&MeasuredRow::threads)) {
    name += ", ranks of " + name_threads(row.threads);
  }
  if (varies(&MeasuredRow::isa)) name += ", " + row.isa;
  if (varies(&MeasuredRow::tile_size) && row.tile_size != Size{}) {
    name += ", tiles of " + describe(row.tile_size);
  }
  if (varies(&MeasuredRow::pass_depth) && row.pass_depth != 0) {
    name += fmt::format(", passes of {}", row.pass_depth);
  }
  return varies(&MeasuredRow::rule) ? name + ", " + row.rule.name() : name;
}

/// The timed rows of this study or of its baseline.
struct Drawn {
  struct Entry {
    const MeasuredRow* row;
    CurveStyle style;
  };

  /// The most that this many threads can do, in Gcups.
  [[nodiscard]] double roof(unsigned count) const noexcept {
    return ceiling * processors_for(count, processors) / 1e9;
  }

  std::vector<Entry> entries;
  std::set<unsigned> threads;
  double ceiling = 0;
  unsigned processors = 0;
  bool is_baseline = false;
};

void add_point(Chart& chart, CurveStyle style, const ChartPoint& point) {
  auto curve = std::ranges::find(chart.curves, style, &ChartCurve::style);
  if (curve == chart.curves.end()) curve = chart.curves.insert(curve, {style});
  curve->points.push_back(point);
}

class StudyFigure {
 public:
  explicit StudyFigure(const BenchResults& results) : results_(results) {
    add_study(results.rows, results.processors, false);
    if (results.baseline) add_study(results.baseline->rows, results.baseline->processors, true);
    for (const MeasuredRow& row : results.rows) {
      if (std::ranges::count(sizes_, row.base_size) == 0) sizes_.push_back(row.base_size);
    }
    std::ranges::stable_sort(sizes_, {}, cells_in);
  }

  [[nodiscard]] Figure figure() const {
    Figure figure{.title = describe_workload(results_),
                  .subtitles = {fmt::format("{}; {}; {}", describe_machine(results_), results_.host,
                                            results_.date)},
                  .legend = legend_,
                  .rows = {{size_chart(), roofline_chart()}},
                  .notes = {"Gcups: 10^9 cell updates a second. Error bars run from the slowest "
                            "timing to the fastest."},
                  .warnings = find_warnings(results_)};
    if (const std::optional<Baseline>& baseline = results_.baseline) {
      figure.subtitles.push_back("Dashed and hollow: the baseline " + baseline->description);
    }
    figure.notes.emplace_back(kModelledNote);
    if (!std::ranges::all_of(results_.rows, &MeasuredRow::obeys_threads)) {
      figure.notes.emplace_back(
          "Rows that did not run on the threads that they were given are left out of the charts "
          "against threads.");
    }
    if (threads_.size() == 1) return figure;
    const std::size_t count = std::min(sizes_.size(), kMostSizesDrawn);
    for (std::size_t i = 0; i < count; ++i) {  // Evenly, from the smallest to the largest.
      figure.rows.push_back(
          thread_charts(sizes_[i * (sizes_.size() - 1) / std::max<std::size_t>(count - 1, 1)]));
    }
    return figure;
  }

 private:
  /// A series keeps its colour and marker in the baseline, where it needs no second legend.
  void add_study(const std::vector<MeasuredRow>& rows, unsigned processors, bool is_baseline) {
    Drawn& study =
        studies_.emplace_back(Drawn{.processors = processors, .is_baseline = is_baseline});
    for (const MeasuredRow& row : rows) {
      if (!row.is_timed()) continue;
      const std::string name = name_series(rows, row);
      auto entry = std::ranges::find(legend_, name, &LegendEntry::label);
      if (entry == legend_.end())
        entry = legend_.insert(entry, {name, {legend_.size(), is_baseline}});
      study.entries.push_back({&row, {entry->style.index, is_baseline}});
      study.threads.insert(total_threads(row));
      study.ceiling = std::max(study.ceiling, row.ceiling);
      threads_.insert(total_threads(row));
    }
  }

  /// The top row is at this study's most threads, and the baseline's nearest count to that.
  [[nodiscard]] unsigned top_threads(const Drawn& study) const {
    const auto above = study.threads.upper_bound(*studies_.front().threads.rbegin());
    return above == study.threads.begin() ? *above : *std::prev(above);
  }

  [[nodiscard]] std::string name_top_threads() const {
    const unsigned own = top_threads(studies_.front());
    const unsigned other = top_threads(studies_.back());
    return name_threads(own) + (other == own ? "" : fmt::format(" (baseline: {})", other));
  }

  [[nodiscard]] std::string name_size(Size size) const {
    return describe(size) + (results_.settings.weak ? " a thread" : "");
  }

  [[nodiscard]] Chart size_chart() const {
    Chart chart{.title = "Speed, given " + name_top_threads(),
                .x = {results_.settings.weak ? "board size for each thread" : "board size", true},
                .y = {"Gcups"}};
    for (const Size size : sizes_) chart.x.ticks.push_back({cells_in(size), describe(size)});
    for (const Drawn& study : studies_) {
      const unsigned threads = top_threads(study);
      for (const auto& [row, style] : study.entries) {
        if (total_threads(*row) != threads) continue;
        add_point(chart, style, with_error_bar(*row, cells_in(row->base_size), gcups(*row)));
      }
      chart.guides.push_back(
          {"ceiling", {{cells_in(sizes_.front()), study.roof(threads)}}, study.is_baseline});
    }
    choose_speed_scale(chart);
    return chart;
  }

  /// Only the largest board is drawn, since the smaller ones may never leave the caches.
  [[nodiscard]] Chart roofline_chart() const {
    Chart chart{.title = fmt::format("Roofline of {}, given {}", name_size(sizes_.back()),
                                     name_top_threads()),
                .x = {"cell updates for each byte of modelled traffic", true},
                .y = {"Gcups", true}};
    struct Roof {
      double bandwidth;  // In GB/s.
      double ceiling;
      bool is_baseline;
    };
    std::vector<Roof> roofs;
    std::vector<double> intensities;
    for (const Drawn& study : studies_) {
      const unsigned threads = top_threads(study);
      double bandwidth = 0;
      for (const auto& [row, style] : study.entries) {
        const double traffic = row->bandwidth * row->bandwidth_share;
        if (total_threads(*row) != threads || row->base_size != sizes_.back() || !(traffic > 0))
          continue;
        intensities.push_back(row->cell_updates_per_second / traffic);
        add_point(chart, style, with_error_bar(*row, intensities.back(), gcups(*row)));
        bandwidth = std::max(bandwidth, row->bandwidth / 1e9);
      }
      if (bandwidth == 0) continue;
      roofs.push_back({bandwidth, study.roof(threads), study.is_baseline});
      // Room on both sides of the ridge, for the labels.
      const double ridge = study.roof(threads) / bandwidth;
      intensities.insert(intensities.end(), {ridge / 20, ridge * 20});
    }
    for (const auto& [bandwidth, ceiling, is_baseline] : roofs) {
      const auto [left, right] = std::ranges::minmax(intensities);
      const ChartPoint ridge{ceiling / bandwidth, ceiling};
      chart.guides.push_back({fmt::format("memory, {:.0f} GB/s", bandwidth),
                              {{left / 2, left / 2 * bandwidth}, ridge},
                              is_baseline});
      chart.guides.push_back({fmt::format("ceiling, {:.0f} Gcups", ceiling),
                              {ridge, {right * 2, ceiling}},
                              is_baseline});
    }
    return chart;
  }

  /// Counts that double lie evenly on a logarithmic axis, and a full range on a linear one.
  [[nodiscard]] ChartAxis thread_axis() const {
    const unsigned most = *threads_.rbegin();
    const double doublings = std::log2(static_cast<double>(most) / *threads_.begin());
    ChartAxis axis{results_.settings.ranks.empty() ? "threads" : "threads of all ranks",
                   static_cast<double>(threads_.size()) <= 2 + 2 * doublings};
    std::set<unsigned> ticks = threads_;
    if (!axis.logarithmic && ticks.size() > 8) {
      const unsigned step = std::bit_ceil((most + 7) / 8);
      ticks = {*threads_.begin()};
      for (unsigned i = 1; i <= most / step; ++i) ticks.insert(i * step);
    }
    for (const unsigned tick : ticks) axis.ticks.push_back({1.0 * tick, fmt::to_string(tick)});
    return axis;
  }

  [[nodiscard]] std::vector<Chart> thread_charts(Size size) const {
    const ChartAxis axis = thread_axis();
    const unsigned fewest = *studies_.front().threads.begin();
    Chart speed{.title = "Speed, " + name_size(size), .x = axis, .y = {"Gcups"}};
    Chart speedup{.title = "Speed-up over " + name_threads(fewest),
                  .x = axis,
                  .y = {"speed-up", axis.logarithmic && *threads_.rbegin() > 4 * fewest}};
    Chart efficiency{.title = "Parallel efficiency", .x = axis, .y = {"efficiency, %"}};
    for (const Drawn& study : studies_) {
      for (const auto& [row, style] : study.entries) {
        if (row->base_size != size || !row->speedup || !row->efficiency) continue;
        const double threads = total_threads(*row);
        add_point(speed, style, with_error_bar(*row, threads, gcups(*row)));
        add_point(speedup, style, {threads, *row->speedup});
        add_point(efficiency, style, with_error_bar(*row, threads, 100 * *row->efficiency));
      }
    }
    for (const ChartCurve& curve : speedup.curves) {
      if (curve.points.front().x != fewest) speedup.title = "Speed-up over each curve's start";
    }
    speed.guides = {{"ceiling"}};
    speedup.guides = {{"ideal"}};
    efficiency.guides = {{"", {{1.0 * fewest, 100}}}};
    const auto working = [&](unsigned threads) -> double {
      return std::min(threads, std::max(studies_.front().processors, studies_.back().processors));
    };
    for (const unsigned threads : threads_) {
      speedup.guides[0].points.push_back({1.0 * threads, working(threads) / working(fewest)});
    }
    for (const unsigned threads : studies_.front().threads) {
      speed.guides[0].points.push_back({1.0 * threads, studies_.front().roof(threads)});
    }
    choose_speed_scale(speed);
    return {speed, speedup, efficiency};
  }

  /// Logarithmic if the slowest curve would otherwise lie on the axis.
  static void choose_speed_scale(Chart& chart) {
    const double roof = chart.guides.front().points.back().y;
    for (const ChartCurve& curve : chart.curves) {
      for (const ChartPoint& point : curve.points) chart.y.logarithmic |= 12 * point.y < roof;
    }
  }

  const BenchResults& results_;
  std::vector<Drawn> studies_;  // This one, and then the baseline.
  std::vector<LegendEntry> legend_;
  std::vector<Size> sizes_;     // Of this study, smallest first.
  std::set<unsigned> threads_;  // Of both studies.
};

}  // namespace

std::string format_svg(const BenchResults& results) {
  return draw_figure(StudyFigure(results).figure());
}

}  // namespace tilelife::detail
