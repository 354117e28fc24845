#include "bench/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/text.hpp"

namespace tilelife::detail {
namespace {

bool is_same_kernel(const MeasuredRow& a, const MeasuredRow& b) noexcept {
  return a.engine == b.engine && a.kernel == b.kernel;
}

/// Whether the rows of `row`'s kernel have several values of this setting.
template <class Setting>
bool is_swept(const std::vector<MeasuredRow>& rows, const MeasuredRow& row, Setting setting) {
  return std::ranges::any_of(rows, [&](const MeasuredRow& other) {
    return is_same_kernel(other, row) && other.*setting != row.*setting;
  });
}

/// Whether no timing of one row comes within `margin` of any timing of the other. Five timings a
/// side are kept apart by chance once in 126 times.
bool are_apart(const MeasuredRow& row, const MeasuredRow& old, double ratio,
               double margin) noexcept {
  return ratio * row.lowest_share() > margin * old.highest_share() ||
         ratio * row.highest_share() * margin < old.lowest_share();
}

bool has_spread(const MeasuredRow& row) noexcept { return row.min_seconds < row.max_seconds; }

}  // namespace

const MeasuredRow* find_counterpart(const Baseline& baseline, const std::vector<MeasuredRow>& rows,
                                    const MeasuredRow& row) {
  const auto found = std::ranges::find_if(baseline.rows, [&](const MeasuredRow& old) {
    const auto agrees = [&](auto setting) {
      return old.*setting == row.*setting ||
             !(is_swept(rows, row, setting) || is_swept(baseline.rows, old, setting));
    };
    return old.threads == row.threads && old.ranks == row.ranks && old.size == row.size &&
           is_same_kernel(old, row) && old.rule == row.rule && agrees(&MeasuredRow::isa) &&
           agrees(&MeasuredRow::tile_size) && agrees(&MeasuredRow::pass_depth);
  });
  return found != baseline.rows.end() ? &*found : nullptr;
}

void compare_with_baseline(Baseline& baseline, std::vector<MeasuredRow>& rows, double other_load) {
  // Two studies drift apart a little, and other work can slow down the whole of one.
  const double load = std::max(other_load, baseline.other_load);
  const double margin = 1.02 + (load > kBusy ? load : 0);
  const auto caution = [&](std::string caveat) {
    if (std::ranges::count(baseline.caveats, caveat) == 0) {
      baseline.caveats.push_back(std::move(caveat));
    }
  };
  for (MeasuredRow& row : rows) {
    const MeasuredRow* const old = row.is_timed() ? find_counterpart(baseline, rows, row) : nullptr;
    if (old == nullptr) {
      if (row.is_timed()) caution("the baseline lacks some of this study's rows");
      continue;
    }
    const double ratio = row.cell_updates_per_second / old->cell_updates_per_second;
    row.baseline_ratio = ratio;
    if (has_spread(row) && has_spread(*old))
      row.exceeds_noise = are_apart(row, *old, ratio, margin);

    if (old->isa != row.isa) caution(fmt::format("the baseline ran on {}", escape(old->isa)));
    if (old->tile_size != row.tile_size) caution("the baseline asked for another tile size");
    if (old->pass_depth != row.pass_depth) caution("the baseline asked for another pass depth");
    if (baseline.has_same_start && old->comparable_digest != 0 &&
        old->comparable_digest != row.comparable_digest) {
      caution(fmt::format("on {}, the baseline ended with different cells", describe(row.size)));
    }
  }
}

}  // namespace tilelife::detail
