#include "tilelife/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "arrays/array_checks.hpp"
#include "arrays/batch_checks.hpp"
#include "arrays/batch_groups.hpp"
#include "base/fail.hpp"
#include "cells/fixed_cells.hpp"
#include "engine/engine_table.hpp"
#include "engine/packed/packed_core.hpp"
#include "engine/state_arrays.hpp"
#include "rule/totalistic.hpp"

namespace tilelife {

using detail::Band;
using detail::fail;
using detail::PackedCore;

class Batch::State {
 public:
  State(std::size_t boards, Size board_size, const Rule& rule, Boundary boundary,
        const Options& options)
      : count(boards),
        size(board_size),
        context(rule, boundary, options),
        groups_(context, checked_count(boundary), size),
        perturbations_(detail::default_seeds(rule, {0, static_cast<std::int64_t>(count)})),
        cores_(make_cores(perturbations_, {})) {}

  State(const State& other)
      : count(other.count),
        size(other.size),
        generation(other.generation),
        context(other.context.rule, other.boundary(), other.context.options),
        groups_(context, other.groups_),
        perturbations_(other.perturbations_),
        own_rules_(other.own_rules_),
        cores_(make_cores(perturbations_, other.cores_)) {}
  State& operator=(const State&) = delete;
  ~State() = default;

  void write(std::size_t first, const ConstBatchView& boards) {
    check_batch_view(first, boards, /*is_written=*/false);
    detail::require_batch_states(boards, context.rule, first);
    for_each_part(first, boards.count,
                  [&](std::size_t group, const detail::Rect& stack, std::size_t board) {
                    cores_[group].write(
                        stack, detail::ArraySurface(boards, board - first, stack, context.kernels));
                  });
  }

  void read(std::size_t first, const BatchView& boards) const {
    check_batch_view(first, boards, /*is_written=*/true);
    detail::require_room_for_states(boards.first, context.rule);
    for_each_part(first, boards.count,
                  [&](std::size_t group, const detail::Rect& stack, std::size_t board) {
                    detail::ArraySurface to(boards, board - first, stack, context.kernels);
                    cores_[group].read(stack, to);
                  });
  }

  void flip(const std::int64_t* boards, const std::int64_t* xs, const std::int64_t* ys,
            std::size_t flips) {
    if (context.rule.states() > 2) {
      fail(ErrorKind::unsupported, "flipping needs a rule with two states, but this one has {}",
           context.rule.states());
    }
    detail::check_batch_cells(count, size, {boards, flips}, xs, ys);
    std::vector<detail::FoldedBoard*> edited(cores_.size());
    for (std::size_t i = 0; i < flips;) {
      const std::int64_t group = groups_.group_of(boards[i]);
      const Band own = groups_.boards_of(group);
      if (edited[group] == nullptr) edited[group] = &cores_[group].begin_edit();
      const std::int64_t* const first = boards + i;
      const auto in_group = [&](std::int64_t board) {
        return own.top <= board && board < own.bottom;
      };
      const auto run =
          static_cast<std::size_t>(std::find_if_not(first, boards + flips, in_group) - first);
      edited[group]->flip(own.top, {first, run}, xs + i, ys + i);
      i += run;
    }
    for (std::size_t group = 0; group < edited.size(); ++group) {
      if (edited[group] != nullptr) cores_[group].finish_edit();
    }
  }

  void set_rules(const std::vector<Rule>& rules) {
    require_one_each(rules.size(), "rules");
    const bool differ = std::ranges::adjacent_find(rules, std::not_equal_to()) != rules.end();
    auto own = differ ? detail::checked_counts_of(rules) : std::vector<detail::Totalistic>();
    if (!rules.empty() && !(context.rule.is_table() && rules.front().is_table())) {
      replace_rule(rules.front());
    } else if (!differ && !rules.empty()) {
      context.set_rule(rules.front());
    }
    own_rules_ = std::move(own);
    set_own_rules(cores_);
  }

  /// There is one perturbation for all the boards, or one for each.
  void set_perturbations(std::span<const Perturbation> given,
                         std::span<const std::uint64_t> seeds) {
    if (!seeds.empty()) require_one_each(seeds.size(), "noise seeds");
    const Topology topology(Boundary::dead, size.width, size.height);
    std::vector<Perturbation> each;
    for (const Perturbation& own : given) {
      detail::require_masks_given(each.emplace_back(detail::place_masks(own, topology)));
      detail::require_perturbable(each.back(), topology, context.rule);
    }
    if (!each.empty()) each.resize(count, Perturbation(each.front()));
    for (std::size_t i = 0; i < count; ++i) {
      each[i].set_noise_seed(seeds.empty() ? detail::seed_of_board(each[i].noise_seed(), i)
                                           : seeds[i]);
    }
    // The fold depends on the noise, so the boards move to new cores.
    cores_ = make_cores(each, cores_);
    perturbations_ = std::move(each);
  }

  [[nodiscard]] Rule rule(std::size_t board) const {
    require_board(board);
    if (own_rules_.empty()) return context.rule;
    return detail::make_rule([&](unsigned cells) {
      return own_rules_[board].next_state(cells, detail::around::kMoore);
    });
  }

  [[nodiscard]] Perturbation perturbation(std::size_t board) const {
    require_board(board);
    return perturbations_.empty() ? Perturbation() : perturbations_[board];
  }

  [[nodiscard]] Boundary boundary() const noexcept {
    return context.torus ? Boundary::torus : Boundary::dead;
  }

  /// Does as many generations as take a few hundredths of a second, or at least a few.
  std::uint64_t advance(std::uint64_t remaining) {
    constexpr double kWorkBetweenStops = 0x1p33;
    constexpr double kLeastWeight = 16;  // It pays for fetching a group from memory.
    double weight = 1;
    for (const PackedCore& core : cores_) weight = std::max(weight, core.weight());
    const double most = std::max(kWorkBetweenStops / (1 + cells_in(groups_.stack())), kLeastWeight);
    const auto generations =
        std::min(remaining, static_cast<std::uint64_t>(std::max(1.0, most / weight)));
    const detail::KernelRule& kernel_rule =
        own_rules_.empty()
            ? context.rule_supplier.for_board(groups_.stack(), generations, remaining)
            : context.rule_supplier.never_compiling();
    // Before any work, so that a failure leaves every board as it was.
    for (PackedCore& core : cores_) core.reserve_for_runs(generations);
    for_each_group(weight * static_cast<double>(generations), [&](std::size_t group) {
      cores_[group].run(kernel_rule, generation, generations);
    });
    generation += generations;
    return generations;
  }

  void count_populations(std::uint64_t* populations) const {
    for_each_group(1, [&](std::size_t group) {
      const Band boards = groups_.boards_of(static_cast<std::int64_t>(group));
      cores_[group].board().count_boards({populations + boards.top, populations + boards.bottom});
    });
  }

  [[nodiscard]] std::vector<std::uint64_t> count_states() const {
    const unsigned states = context.rule.states();
    std::vector<std::uint64_t> table(count * states);
    for_each_group(states, [&](std::size_t group) {
      const Band boards = groups_.boards_of(static_cast<std::int64_t>(group));
      std::vector<std::uint64_t> counts(static_cast<std::size_t>(boards.rows()));
      std::uint64_t* const rows = &table[static_cast<std::size_t>(boards.top) * states];
      for (std::size_t i = 0; i < counts.size(); ++i) rows[i * states] = size.width * size.height;
      for (unsigned state = 1; state < states; ++state) {
        cores_[group].board().count_state(state, counts);
        for (std::size_t i = 0; i < counts.size(); ++i) {
          rows[i * states] -= rows[i * states + state] = counts[i];
        }
      }
    });
    return table;
  }

  void count_differences(const ConstBatchView& targets, std::uint64_t* distances) const {
    check_batch_view(0, {targets.first, std::min(targets.count, count), targets.stride},
                     /*is_written=*/false);
    if (targets.count != 1) require_one_each(targets.count, "targets");
    detail::require_batch_states(targets, context.rule);
    const ConstBatchView each{targets.first, count, targets.count == 1 ? 0 : targets.stride};
    const auto compare = [&](Band groups, std::size_t /*task*/) {
      std::optional<detail::FoldedBoard> folded;
      detail::Folder folder(nullptr);
      for (std::int64_t group = groups.top; group < groups.bottom; ++group) {
        const PackedCore& core = cores_[group];
        const Band own = groups_.boards_of(group);
        // One target is folded once for all the groups that are alike.
        if (!folded || each.stride != 0 || folded->fold() != core.fold()) {
          const detail::Rect stack{0, 0, core.area().right, core.area().bottom * own.rows()};
          folder.fold(detail::ArraySurface(each, own.top, stack, context.kernels), stack,
                      folded.emplace(core.shared_fold(), context.kernels));
        }
        core.board().count_boards({distances + own.top, distances + own.bottom}, &*folded);
      }
    };
    for_each_band(context.executor, {0, groups_.count()}, groups_.tasks_for(2), compare);
  }

  void require_one_each(std::size_t given, std::string_view what) const {
    if (given == count) return;
    fail(ErrorKind::bad_input, "the batch has {} boards, but there are {} {}", count, given, what);
  }

  const std::size_t count;
  const Size size;
  std::uint64_t generation = 0;
  detail::Context context;

 private:
  [[nodiscard]] std::size_t checked_count(Boundary boundary) const {
    detail::require_array_boundary(boundary);
    if (size.width == 0 || size.height == 0) {
      fail(ErrorKind::bad_input, "the boards of a batch cannot be {}x{}", size.width, size.height);
    }
    if (const Engine engine = context.options.engine();
        !detail::engine_info(engine).has_packed_core) {
      fail(ErrorKind::unsupported, "the {} engine cannot step a batch; choose the auto engine",
           to_string(engine));
    }
    // Clamped far beyond any cap, so that the product cannot overflow.
    const detail::Uint128 cells = detail::Uint128{size.width} * size.height;
    require_room(std::min(cells, detail::Uint128{1} << 64) * count / 8);
    return count;
  }

  void require_room(detail::Uint128 bytes) const {
    context.cap.require(
        bytes, fmt::format("a batch of {} boards of {}x{}", count, size.width, size.height));
  }

  /// A core is made for one diagram, so the boards move to new ones.
  void replace_rule(const Rule& rule) {
    const Rule before = context.rule;
    if (!rule.is_table() && rule.states() < before.states()) {
      detail::check_batch_counts(count_states(), before.states(), rule.states());
    }
    std::vector<Perturbation> kept =
        perturbations_.empty() ? detail::default_seeds(rule, {0, static_cast<std::int64_t>(count)})
                               : perturbations_;
    for (Perturbation& own : kept) {
      own = detail::without_unused_fields(own, rule);
      detail::require_perturbable(own, {Boundary::dead, size.width, size.height}, rule);
    }
    context.set_rule(rule);
    try {
      cores_ = make_cores(kept, cores_);
    } catch (...) {
      context.set_rule(before);
      throw;
    }
    perturbations_ = std::move(kept);
  }

  /// With the cells of the `old` ones, if there are any.
  [[nodiscard]] std::deque<PackedCore> make_cores(std::span<const Perturbation> each,
                                                  const std::deque<PackedCore>& old) {
    std::deque<PackedCore> cores;
    detail::Uint128 bytes = 0;
    for (std::int64_t group = 0; group < groups_.count(); ++group) {
      const Band boards = groups_.boards_of(group);
      const std::span own = each.empty() ? each : each.subspan(boards.top, boards.rows());
      bytes += cores.emplace_back(context, groups_.shape_of(group), own).bytes_needed();
    }
    require_room(bytes);
    for_each_group(old.empty() ? 1 : detail::kConversionWork, [&](std::size_t group) {
      PackedCore& core = cores[group];
      if (old.empty()) return core.start(size);
      if (old[group].fold() == core.fold()) return core.start(size, old[group].shared_board());
      core.start(size);
      detail::copy_boards(old[group], core,
                          groups_.boards_of(static_cast<std::int64_t>(group)).rows());
    });
    set_own_rules(cores);
    return cores;
  }

  void set_own_rules(std::deque<PackedCore>& cores) const {
    for (std::int64_t group = 0; PackedCore & core : cores) {
      const Band boards = groups_.boards_of(group++);
      const std::span counts(own_rules_);
      core.set_own_rules(counts.empty() ? counts : counts.subspan(boards.top, boards.rows()));
    }
  }

  void require_board(std::size_t board) const {
    if (board >= count)
      fail(ErrorKind::bad_input, "there is no board {} in a batch of {}", board, count);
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

  template <class Work>
  void for_each_group(double weight, const Work& work) const {
    for_each_band(context.executor, {0, groups_.count()}, groups_.tasks_for(weight),
                  [&](Band groups, std::size_t /*task*/) {
                    for (auto i = groups.top; i < groups.bottom; ++i)
                      work(static_cast<std::size_t>(i));
                  });
  }

  /// Cuts a range of boards by group, and calls `work(group, stack, first_board)` on the threads.
  /// `stack` is where those boards lie in the group.
  template <class Work>
  void for_each_part(std::size_t first, std::size_t boards, const Work& work) const {
    const auto height = static_cast<std::int64_t>(size.height);
    const double share = static_cast<double>(boards) / static_cast<double>(count + 1);
    for_each_group(detail::kConversionWork * share, [&](std::size_t group) {
      const Band own = groups_.boards_of(static_cast<std::int64_t>(group));
      const auto top = std::max(own.top, static_cast<std::int64_t>(first));
      const auto bottom = std::min(own.bottom, static_cast<std::int64_t>(first + boards));
      if (top >= bottom) return;
      work(group,
           {0, (top - own.top) * height, static_cast<std::int64_t>(size.width),
            (bottom - own.top) * height},
           static_cast<std::size_t>(top));
    });
  }

  detail::BatchGroups groups_;
  std::vector<Perturbation> perturbations_;    // Empty until there are any.
  std::vector<detail::Totalistic> own_rules_;  // Empty if all have the context's rule.
  std::deque<PackedCore> cores_;
};

Batch::Batch(std::size_t count, Size size, const Rule& rule, Boundary boundary,
             const Options& options)
    : state_(std::make_unique<State>(count, size, rule, boundary, options)) {}

Batch::Batch(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

void Batch::write(std::size_t first, const ConstBatchView& boards) { state_->write(first, boards); }
void Batch::read(std::size_t first, const BatchView& boards) const { state_->read(first, boards); }
void Batch::set_rules(const std::vector<Rule>& rules) { state_->set_rules(rules); }

void Batch::set_perturbation(const Perturbation& perturbation,
                             const std::vector<std::uint64_t>& noise_seeds) {
  state_->set_perturbations({&perturbation, 1}, noise_seeds);
}

void Batch::set_perturbations(const std::vector<Perturbation>& perturbations,
                              const std::vector<std::uint64_t>& noise_seeds) {
  state_->require_one_each(perturbations.size(), "perturbations");
  state_->set_perturbations(perturbations, noise_seeds);
}

void Batch::flip(const std::int64_t* boards, const std::int64_t* xs, const std::int64_t* ys,
                 std::size_t count) {
  state_->flip(boards, xs, ys, count);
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
  for (std::uint64_t row = 0; row < rows; ++row) {
    if (row != 0 && step(every, stop) != every) return table;
    table.resize(table.size() + count());
    state_->count_populations(table.data() + row * count());
  }
  step(generations % every, stop);
  return table;
}

std::vector<std::uint64_t> Batch::populations() const {
  std::vector<std::uint64_t> populations(count());
  state_->count_populations(populations.data());
  return populations;
}

std::vector<std::uint64_t> Batch::state_counts() const { return state_->count_states(); }

std::vector<std::uint64_t> Batch::distance(const ConstBatchView& targets) const {
  std::vector<std::uint64_t> distances(count());
  state_->count_differences(targets, distances.data());
  return distances;
}

Batch Batch::copy() const { return Batch(std::make_unique<State>(*state_)); }

Rule Batch::rule(std::size_t board) const { return state_->rule(board); }
Perturbation Batch::perturbation(std::size_t board) const { return state_->perturbation(board); }
Boundary Batch::boundary() const noexcept { return state_->boundary(); }
Options Batch::options() const noexcept { return state_->context.options; }
std::size_t Batch::count() const noexcept { return state_->count; }
Size Batch::size() const noexcept { return state_->size; }
std::uint64_t Batch::generation() const noexcept { return state_->generation; }

}  // namespace tilelife
