#include "tilelife/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "arrays/array_checks.hpp"
#include "arrays/batch_checks.hpp"
#include "arrays/byte_boards.hpp"
#include "arrays/group_worker.hpp"
#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/engine_table.hpp"
#include "engine/noise.hpp"
#include "rule/totalistic.hpp"
#include "tilelife/step.hpp"

namespace tilelife {
namespace detail {
namespace {

constexpr std::size_t kInGroup = GroupLayout::kBoards;

/// Whether groups are faster than stepping the boards one after another.
bool suits_groups(const ConstBatchView& view, const Options& options) {
  if (!engine_info(options.engine()).has_packed_core) return false;
  constexpr double kMostCells = 1 << 16;  // A larger group is far from fitting in a core's cache.
  const double cells =
      static_cast<double>(view.first.width()) * static_cast<double>(view.first.height());
  return cells <= kMostCells && view.count >= kInGroup / 4;
}

/// All the boards of a batch, one below another, for the forecast that has a rule compiled.
Rect stacked_boards(std::size_t count, Size size) noexcept {
  return {0, 0, static_cast<std::int64_t>(size.width),
          static_cast<std::int64_t>(size.height * round_up(count, kInGroup))};
}

/// A mask in the layout of a group, the same for every board. Empty if it has no cells.
std::vector<std::uint64_t> group_mask(const Pattern& mask, const GroupLayout& layout) {
  if (!mask.bounds()) return {};
  std::vector<std::uint64_t> words(layout.words);
  mask.read({}, CellView(words.data() + layout.origin, layout.width, layout.height, 8,
                         static_cast<std::ptrdiff_t>(8 * layout.pitch)));
  for (std::uint64_t& word : words) word = 0 - word;
  return words;
}

}  // namespace
}  // namespace detail

using detail::fail;
using detail::GroupWorker;
using detail::kInGroup;

void step_batch(const ConstBatchView& in, const BatchView& out, std::uint64_t generations,
                const Rule& rule, Boundary boundary, const Options& options) {
  detail::require_array_boundary(boundary);
  detail::check_batch_pair(in, out);
  detail::last_generation(0, generations);
  if (in.count == 0 || in.first.empty()) return;
  if (!detail::suits_groups(in, options)) {
    Stepper stepper(rule, boundary, options);
    for (std::size_t i = 0; i < in.count; ++i) {
      stepper.step(detail::boards_of(in, i, 1).first, detail::boards_of(out, i, 1).first,
                   generations);
    }
    return;
  }
  detail::Context context(rule, boundary, options);
  const Size size{in.first.width(), in.first.height()};
  GroupWorker::require_room(context, size, 2);
  const detail::GroupLayout layout(size.width, size.height, context.torus, context.kernels.lanes);
  context.kernel_rules.expect_on_board(detail::stacked_boards(in.count, size), generations);
  if (detail::suits_byte_boards(in, out, generations)) {
    return detail::step_byte_boards(context, in, out, generations);
  }
  constexpr std::uint64_t kGenerationsInConversion = 16;
  detail::GroupWorkers(context, layout)
      .for_each(detail::ceil_div(in.count, kInGroup), generations + kGenerationsInConversion,
                [&](GroupWorker& worker, std::size_t group) {
                  const std::size_t first = group * kInGroup;
                  const std::size_t count = std::min(kInGroup, in.count - first);
                  worker.step(detail::boards_of(in, first, count),
                              detail::boards_of(out, first, count), generations);
                });
}

class Batch::State {
 public:
  State(std::size_t boards, Size board_size, const Rule& rule, Boundary boundary,
        const Options& options)
      : count(boards),
        size(board_size),
        context(rule, boundary, options),
        layout_(checked_layout(boundary)),
        cells_(8 * layout_.words * std::max<std::size_t>(groups_, 1)) {}

  void write(std::size_t first, const ConstBatchView& boards) {
    check_batch_view(first, boards, /*is_written=*/false);
    for_each_part(workers_, first, boards.count,
                  [&](GroupWorker& worker, std::size_t board, std::size_t number) {
                    worker.write(detail::boards_of(boards, board - first, number),
                                 group(board / kInGroup), board % kInGroup);
                    hold(board / kInGroup);
                  });
  }

  void read(std::size_t first, const BatchView& boards) const {
    check_batch_view(first, boards, /*is_written=*/true);
    detail::GroupWorkers workers(context, layout_);
    for_each_part(workers, first, boards.count,
                  [&](GroupWorker& worker, std::size_t board, std::size_t number) {
                    worker.read(group(board / kInGroup), board % kInGroup,
                                detail::boards_of(boards, board - first, number));
                  });
  }

  void set_rules(const std::vector<Rule>& rules) {
    require_one_each(rules.size(), "rules");
    if (std::ranges::adjacent_find(rules, std::not_equal_to()) == rules.end()) {
      if (!rules.empty()) context.set_rule(rules.front());
      own_rules_.clear();
      return;
    }
    std::vector<detail::GroupRules> own(groups_);
    std::optional<detail::Totalistic> counts;
    for (std::size_t i = 0; i < count; ++i) {
      if (i == 0 || rules[i] != rules[i - 1]) {
        counts = detail::as_totalistic(rules[i], detail::around::kMoore);
      }
      if (!counts) {
        fail(ErrorKind::unsupported,
             "boards can differ only in B/S rules of eight neighbours, but board {} has {}", i,
             to_string(rules[i]));
      }
      own[i / kInGroup].set(i % kInGroup, *counts);
    }
    own_rules_ = std::move(own);
  }

  void set_perturbation(const Perturbation& given, std::vector<std::uint64_t> seeds) {
    const Topology board(Boundary::dead, size.width, size.height);
    const Perturbation perturbation = detail::place_masks(given, board);
    detail::require_masks_given(perturbation);
    detail::require_perturbable(perturbation, board);
    if (seeds.empty()) {
      seeds.resize(count);
      std::iota(seeds.begin(), seeds.end(), perturbation.noise_seed());
    }
    require_one_each(seeds.size(), "noise seeds");
    std::vector<std::uint64_t> dead = detail::group_mask(perturbation.keep_dead(), layout_);
    alive_ = detail::group_mask(perturbation.keep_alive(), layout_);
    dead_ = std::move(dead);
    seeds_ = std::move(seeds);
    odds_.reset();
    if (perturbation.has_noise()) odds_ = detail::noise_odds(perturbation);
    for (std::size_t i = 0; i < groups_; ++i) hold(i);
  }

  /// Does as many generations as take a few hundredths of a second, or at least a few.
  std::uint64_t advance(std::uint64_t remaining) {
    constexpr std::uint64_t kWordsBetweenStops = 1 << 27;
    constexpr std::uint64_t kLeastGenerations = 16;  // They pay for fetching a group from memory.
    const std::uint64_t cost = odds_ ? 16 : 1;
    const std::uint64_t generations = std::min(
        remaining, std::max(kWordsBetweenStops / (cells_.size() / 8), kLeastGenerations) / cost);
    if (own_rules_.empty()) {
      context.kernel_rules.expect_on_board(detail::stacked_boards(count, size), remaining);
      context.kernel_rules.record_on_board(detail::stacked_boards(count, size), generations);
    }
    workers_.for_each(groups_, generations * cost, [&](GroupWorker& worker, std::size_t index) {
      worker.step(group(index), conditions_of(index), generation, generations);
    });
    generation += generations;
    return generations;
  }

  void count_populations(detail::GroupWorkers& workers, std::uint64_t* populations) const {
    for_each_part(workers, 0, count,
                  [&](GroupWorker& worker, std::size_t board, std::size_t number) {
                    worker.count(group(board / kInGroup), {populations + board, number});
                  });
  }

  [[nodiscard]] detail::GroupWorkers new_workers() const noexcept { return {context, layout_}; }

  const std::size_t count;
  const Size size;
  std::uint64_t generation = 0;
  detail::Context context;

 private:
  [[nodiscard]] detail::GroupLayout checked_layout(Boundary boundary) const {
    detail::require_array_boundary(boundary);
    if (size.width == 0 || size.height == 0) {
      fail(ErrorKind::bad_input, "the boards of a batch cannot be {}x{}", size.width, size.height);
    }
    if (const Engine engine = context.options.engine();
        !detail::engine_info(engine).has_packed_core) {
      fail(ErrorKind::unsupported, "the {} engine cannot step a batch; choose the auto engine",
           to_string(engine));
    }
    GroupWorker::require_room(context, size, groups_);
    return {size.width, size.height, context.torus, context.kernels.lanes};
  }

  void require_one_each(std::size_t given, std::string_view what) const {
    if (given == count) return;
    fail(ErrorKind::bad_input, "the batch has {} boards, but there are {} {}", count, given, what);
  }

  void check_batch_view(std::size_t first, const ConstBatchView& boards, bool is_written) const {
    detail::check_batch_view(boards, is_written);
    if (boards.first.width() != size.width || boards.first.height() != size.height) {
      fail(ErrorKind::bad_input, "the batch's boards are {}x{}, but the array's are {}x{}",
           size.width, size.height, boards.first.width(), boards.first.height());
    }
    if (first > count || boards.count > count - first) {
      fail(ErrorKind::bad_input, "{} boards from number {} on are not within the batch of {}",
           boards.count, first, count);
    }
  }

  /// Cuts a range of boards by group, and calls `work(worker, first_board, boards)` on the threads.
  template <class Work>
  static void for_each_part(detail::GroupWorkers& workers, std::size_t first, std::size_t boards,
                            const Work& work) {
    if (boards == 0) return;
    constexpr std::uint64_t kGenerationsInConversion = 8;
    const std::size_t end = first + boards;
    workers.for_each(detail::ceil_div(end, kInGroup) - first / kInGroup, kGenerationsInConversion,
                     [&](GroupWorker& worker, std::size_t i) {
                       const std::size_t start = (first / kInGroup + i) * kInGroup;
                       const std::size_t board = std::max(first, start);
                       work(worker, board, std::min(end, start + kInGroup) - board);
                     });
  }

  [[nodiscard]] std::uint64_t* group(std::size_t index) const noexcept {
    return reinterpret_cast<std::uint64_t*>(cells_.data()) + index * layout_.words;
  }

  [[nodiscard]] detail::GroupConditions conditions_of(std::size_t index) const noexcept {
    detail::GroupConditions conditions{
        .own_rules = own_rules_.empty() ? nullptr : &own_rules_[index],
        .dead = dead_.empty() ? nullptr : dead_.data(),
        .alive = alive_.empty() ? nullptr : alive_.data()};
    if (odds_) {
      const std::size_t first = index * kInGroup;
      conditions.odds = &*odds_;
      conditions.noise_seeds = std::span(seeds_).subspan(first, std::min(kInGroup, count - first));
    }
    return conditions;
  }

  void hold(std::size_t index) const noexcept {
    const detail::GroupConditions conditions = conditions_of(index);
    context.kernels.noise->hold(group(index), conditions.dead, conditions.alive, layout_.words);
  }

  std::size_t groups_ = detail::ceil_div(count, kInGroup);
  detail::GroupLayout layout_;
  detail::Buffer cells_;
  detail::GroupWorkers workers_{context, layout_};
  std::vector<detail::GroupRules> own_rules_;  // Empty if all have the context's rule.
  std::optional<detail::NoiseOdds> odds_;
  std::vector<std::uint64_t> seeds_;
  std::vector<std::uint64_t> dead_;
  std::vector<std::uint64_t> alive_;
};

Batch::Batch(std::size_t count, Size size, const Rule& rule, Boundary boundary,
             const Options& options)
    : state_(std::make_unique<State>(count, size, rule, boundary, options)) {}

Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

void Batch::write(std::size_t first, const ConstBatchView& boards) { state_->write(first, boards); }
void Batch::read(std::size_t first, const BatchView& boards) const { state_->read(first, boards); }
void Batch::set_rules(const std::vector<Rule>& rules) { state_->set_rules(rules); }

void Batch::set_perturbation(const Perturbation& perturbation,
                             const std::vector<std::uint64_t>& noise_seeds) {
  state_->set_perturbation(perturbation, noise_seeds);
}

void Batch::set_generation(std::uint64_t generation) {
  state_->generation = detail::last_generation(0, generation);
}

std::uint64_t Batch::step(std::uint64_t generations, const std::atomic<bool>* stop) {
  detail::last_generation(generation(), generations);
  const detail::StopToken token(stop);
  std::uint64_t done = 0;
  while (done < generations && !token.requested()) done += state_->advance(generations - done);
  return done;
}

std::vector<std::uint64_t> Batch::record(std::uint64_t generations, std::uint64_t every,
                                         const std::atomic<bool>* stop) {
  detail::last_generation(generation(), generations);
  if (every == 0) fail(ErrorKind::bad_input, "rows must be at least 1 generation apart");
  const std::uint64_t rows = generations / every + 1;
  state_->context.cap.require(detail::Uint128{rows} * count() * 8,
                              fmt::format("a record of {} rows", rows));
  std::vector<std::uint64_t> table;
  table.reserve(rows * count());
  detail::GroupWorkers workers = state_->new_workers();
  for (std::uint64_t row = 0; row < rows; ++row) {
    if (row != 0 && step(every, stop) != every) return table;
    table.resize(table.size() + count());
    state_->count_populations(workers, table.data() + row * count());
  }
  step(generations % every, stop);
  return table;
}

std::vector<std::uint64_t> Batch::populations() const {
  std::vector<std::uint64_t> populations(count());
  detail::GroupWorkers workers = state_->new_workers();
  state_->count_populations(workers, populations.data());
  return populations;
}

std::size_t Batch::count() const noexcept { return state_->count; }
Size Batch::size() const noexcept { return state_->size; }
std::uint64_t Batch::generation() const noexcept { return state_->generation; }

}  // namespace tilelife
