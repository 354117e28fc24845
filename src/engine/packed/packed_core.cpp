#include "engine/packed/packed_core.hpp"

#include <algorithm>
#include <utility>

#include "base/copy_on_write.hpp"
#include "base/fail.hpp"
#include "engine/packed/stepping/node_rows.hpp"
#include "engine/packed/stepping/on_bytes.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {
namespace {

/// Calls `action(band)` on the threads that a plain sweep over some stored rows pays for.
template <class Action>
void sweep(const Executor* executor, const Fold& fold, Band rows, const Action& action) {
  const double cells = 8 * static_cast<double>(fold.pitch) * static_cast<double>(rows.rows());
  const std::int64_t tasks =
      executor != nullptr ? count_tasks(*executor, rows.rows(), cells / 2) : 1;
  if (tasks == 1) return action(rows);
  for_each_band(*executor, rows, tasks, [&](Band band, std::size_t /*task*/) { action(band); });
}

CoreShape under(const Context& context, std::span<const Perturbation> perturbations,
                CoreShape shape) {
  shape.is_on_bytes = !shape.needs_circuit && !PackedCore::pays(context, shape.area, shape.boards);
  if (shape.needs_circuit && !PackedCore::can_run(context, shape.area)) {
    fail(ErrorKind::unsupported,
         "the packed engine has no circuit for this rule{}; choose the auto engine",
         DiagramCode::circuit_of(context.rule, context.kernels.lanes) == nullptr
             ? ", which needs too many gates or asks for single cells beyond the 3x3"
             : " on a board that is hardly wider than its radius");
  }
  shape.is_noisy =
      context.rule.has_chance() || std::ranges::any_of(perturbations, &Perturbation::has_noise);
  return shape;
}

}  // namespace

bool PackedCore::can_run(const Context& context, const Rect& area) {
  const Rule& rule = context.rule;
  return rule.is_table() ||
         ((rule.radius() == 1 || std::min(area.width(), area.height()) >= rule.radius() + 2) &&
          DiagramCode::circuit_of(rule, context.kernels.lanes) != nullptr);
}

bool PackedCore::pays(const Context& context, const Rect& area, std::int64_t boards) {
  constexpr std::int64_t kLeastPatchesInWord = 4;
  if (!can_run(context, area)) return false;
  if (context.rule.radius() == 1) return true;
  const Fold fold = Planner(context, {.area = area, .boards = boards}).choose_fold();
  return fold.across.patches * fold.down.patches * boards >=
         kLeastPatchesInWord * static_cast<std::int64_t>(fold.lanes);
}

PackedCore::PackedCore(Context& context, const CoreShape& shape,
                       std::span<const Perturbation> perturbations)
    : context_(context),
      perturbations_(perturbations.empty() && context.is_perturbed()
                         ? std::vector(static_cast<std::size_t>(shape.boards), context.perturbation)
                         : std::vector(perturbations.begin(), perturbations.end())),
      shape_(under(context, perturbations_, shape)),
      planner_(context, shape_),
      fold_(std::make_shared<Fold>(planner_.choose_fold())),
      folder_(executor()),
      longest_(planner_.choose_tiling(*fold_, kMaxGeneration)),
      code_(context.rule.is_table() || shape_.is_on_bytes
                ? nullptr
                : DiagramCode::of(context.rule, fold_->lanes,
                                  static_cast<std::size_t>(fold_->plane_pitch))),
      extras_vary_(FoldedExtras::vary(context.rule, shape_.is_noisy)),
      odds_(odds_of(perturbations_, /*must_be_whole=*/false)) {}

std::optional<NoiseOdds> PackedCore::odds_of(std::span<const Perturbation> boards,
                                             bool must_be_whole) const {
  if (context_.rule.is_table())
    return shape_.is_noisy ? std::optional(NoiseOdds(boards)) : std::nullopt;
  const auto is_whole = [&](const Perturbation& own) { return has_all_fields(context_.rule, own); };
  if (!must_be_whole && !std::ranges::all_of(boards, is_whole)) return std::nullopt;
  return NoiseOdds(*diagram_of(context_.rule), boards);
}

Uint128 PackedCore::bytes_needed() const noexcept {
  return bytes_needed(FixedPlanes::count(perturbations_));
}

Uint128 PackedCore::bytes_needed(unsigned fixed_planes) const noexcept {
  const Uint128 board = FoldedBoard::bytes_needed(*fold_);
  if (shape_.is_on_bytes)
    return board * (1 + fixed_planes) + bytes_to_step_on_bytes(context_.rule, area());
  const Tiling tiling = planner_.choose_tiling(*fold_, kMaxGeneration);
  return board * (1 + fixed_planes) + (tiling.in_place ? tiling.spare_bytes(*fold_) : board) +
         FoldedExtras::bytes_needed(*fold_, context_.rule) * tiling.tiles;
}

void PackedCore::start(Size board, const std::shared_ptr<const CellSet>& cells) {
  board_size_ = board;
  if (is_twisted(context_.topology)) twisted_.emplace(*fold_, context_.topology);
  fixed_ = fold_masks(perturbations_);
  // Borrowed cells have no owner to keep them.
  if (cells.use_count() != 0 && FoldedBoard::folded_like(*fold_, *cells) != nullptr) {
    has_shared_ = true;
    front_ =
        std::const_pointer_cast<FoldedBoard>(std::static_pointer_cast<const FoldedBoard>(cells));
  } else {
    front_ = new_board();
    if (cells) folder_.combine(std::nullopt, *cells, *front_);
  }
  finish_change(all_rows());
}

bool PackedCore::follow(const Perturbation& perturbation) {
  std::vector next{perturbation};
  // The old planes live until the new ones are made.
  const unsigned planes = FixedPlanes::count(perturbations_) + FixedPlanes::count(next);
  if ((!code_ && perturbation.has_noise() != shape_.is_noisy) ||
      bytes_needed(planes) > context_.cap.bytes()) {
    return false;
  }
  std::optional<NoiseOdds> odds = odds_of(next, /*must_be_whole=*/false);
  writable_board();
  fixed_ = fold_masks(next);
  perturbations_ = std::move(next);
  extras_.clear();
  odds_ = std::move(odds);
  finish_change(all_rows());
  return true;
}

std::unique_ptr<FixedPlanes> PackedCore::fold_masks(std::span<const Perturbation> perturbations) {
  if (FixedPlanes::count(perturbations) == 0) return nullptr;
  return std::make_unique<FixedPlanes>(fold_, context_.kernels, folder_, perturbations, area(),
                                       board_size_);
}

void PackedCore::set_own_rules(std::span<const Totalistic> rules) {
  own_rules_ = rules.empty() ? nullptr : std::make_unique<BitwiseRules>();
  for (std::int64_t board = 0; const Totalistic rule : rules) {
    own_rules_->set(fold_->patches_of(board++), rule);
  }
}

std::shared_ptr<FoldedBoard> PackedCore::new_board(const FoldedBoard* twin) const {
  auto board = std::make_shared<FoldedBoard>(fold_, context_.kernels, twin);
  if (planner_.most_threads() > 1) {
    move_to_nodes(*board, planner_.choose_tiling(*fold_, kMaxGeneration).tiles,
                  context_.executor.processors());
  }
  return board;
}

// is_shared() also orders what comes after it, which takes as long as a small step. That is needed
// only if anyone has had a share.
bool PackedCore::shares(const std::shared_ptr<FoldedBoard>& board) {
  if (!has_shared_.load(std::memory_order_relaxed)) return false;
  if (is_shared(board)) return true;
  const std::shared_ptr<FoldedBoard>& other = board == front_ ? back_ : front_;
  has_shared_.store(is_shared(other), std::memory_order_relaxed);
  return false;
}

// A board that is left behind is the Pattern's from then on, and no longer counts here.
void PackedCore::own_back() {
  if (back_ && !shares(back_)) return;
  back_.reset();
  back_ = new_board(front_.get());
}

FoldedBoard& PackedCore::writable_board() {
  if (!shares(front_)) return *front_;
  own_back();
  sweep(executor(), *fold_, all_rows(),
        [&](Band rows) { std::ranges::copy(front_->words(rows), back_->words(rows).begin()); });
  std::swap(front_, back_);
  back_.reset();
  forget_ghosts({0, 1});  // Those above and below were not copied.
  return *front_;
}

void PackedCore::forget_ghosts(Band rows) noexcept {
  population_.reset();
  if (rows.rows() == 0) return;
  for (FoldedExtras& extras : extras_) extras.forget_sums();
  if (stale_rows_.rows() == 0) stale_rows_ = rows;
  stale_rows_ = {std::min(stale_rows_.top, rows.top), std::max(stale_rows_.bottom, rows.bottom)};
}

void PackedCore::finish_change(Band rows) {
  forget_ghosts(rows);
  if (!fixed_) return;
  FoldedBoard& board = writable_board();
  sweep(executor(), *fold_, rows, [&](Band band) { fixed_->hold(board, band); });
}

void PackedCore::fill_ghosts() {
  const FoldedBoard& board = writable_board();
  const FoldedKernels& kernels = *context_.kernels.folded;
  sweep(executor(), *fold_, twisted_ ? all_rows() : stale_rows_,
        [&](Band rows) { kernels.fill_sides(*fold_, board.row(rows.top), rows.rows()); });
  kernels.fill_seam(*fold_, board.row(0), board.row(fold_->down.length - 1));
  if (twisted_) kernels.copy_bits(twisted_->copies(), board.row(0));
  stale_rows_ = {0, 0};
}

void PackedCore::read(const Rect& area, Surface& to) const {
  Folder(executor()).unfold(*front_, area, to);
}

void PackedCore::copy_out(const Rect& area, Surface& to) { folder_.unfold(*front_, area, to); }

void PackedCore::write(const Rect& area, const CellSource& from) {
  folder_.fold(from, area, writable_board());
  finish_change(stored_rows_of(*fold_, area));
}

void PackedCore::set(Point cell, unsigned state) {
  FoldedBoard& board = writable_board();
  const unsigned changed = board.get(cell) ^ state;
  if (changed == 0) return;
  const std::int64_t bit = fold_->bit_of(cell);
  for (std::int64_t i = 0; i < fold_->planes; ++i) {
    board.row(0)[bit / 8 + i * fold_->plane_pitch] ^=
        static_cast<std::uint8_t>((changed >> i & 1) << bit % 8);
  }
  finish_change({bit / 8 / fold_->pitch, bit / 8 / fold_->pitch + 1});
}

void PackedCore::combine(Operation operation, const CellSet& cells, bool on_this_thread) {
  const FoldedBoard* const alike = FoldedBoard::folded_like(*fold_, cells);
  FoldedBoard& own = writable_board();
  Band changed = all_rows();
  try {
    if (alike != nullptr && own.planes() == 1) {
      sweep(executor(), *fold_, changed, [&](Band rows) { own.combine(operation, *alike, rows); });
    } else {
      Folder alone(nullptr);
      changed = (on_this_thread ? alone : folder_).combine(operation, cells, own);
    }
  } catch (...) {
    finish_change(changed);  // A visit of the cells may have been cut short.
    throw;
  }
  finish_change(changed);
}

Uint128 PackedCore::count(const FoldedBoard* other) const {
  if (other == nullptr) {
    constexpr std::uint64_t kBytesInCache = 256 << 10;
    if (front_->bytes_held() > kBytesInCache) {
      wants_population_.store(true, std::memory_order_relaxed);
    }
    if (population_) return *population_;
  }
  std::atomic<std::uint64_t> total = 0;
  sweep(executor(), *fold_, all_rows(), [&](Band rows) {
    total += context_.kernels.folded->count(*fold_, front_->row(rows.top),
                                            other != nullptr ? other->row(rows.top) : nullptr,
                                            {0, rows.top, fold_->across.length, rows.bottom});
  });
  return total.load();
}

std::uint64_t PackedCore::advance(const KernelRule& rule, std::uint64_t generation,
                                  std::uint64_t remaining, const FunctionRef<void()>* poll) {
  if (shape_.is_on_bytes) {
    step_on_bytes(context_, {shape_, board_size_, perturbations_, generation, remaining, poll},
                  folder_, writable_board());
    return remaining;
  }
  if (std::exchange(planned_for_, remaining) != remaining) {
    planned_ = planner_.choose_tiling(*fold_, remaining);
  }
  Tiling tiling = planned_;
  if (remaining != left_) longest_ = tiling;
  if (stale_rows_.rows() != 0 || (tiling.in_place && shares(front_))) fill_ghosts();
  std::uint64_t passes = 1;
  if (remaining > 1 && shares(front_)) {
    // One generation into the other buffer gets away from shared cells without copying them.
    tiling = planner_.choose_tiling(*fold_, 1);
  } else if (remaining > 1) {
    passes = planner_.passes_at_once(tiling, remaining);
  }
  reserve_for(tiling);

  if (twisted_) {
    for (std::uint64_t i = 0; i < passes; ++i) {
      run_passes(rule, tiling, 1, generation + i, poll);
      context_.kernels.folded->copy_bits(twisted_->copies(), front_->row(0));
    }
  } else {
    run_passes(rule, tiling, passes, generation, poll);
  }
  const std::uint64_t done = passes * static_cast<std::uint64_t>(tiling.depth);
  left_ = remaining - done;
  return done;
}

void PackedCore::run(const KernelRule& rule, std::uint64_t generation, std::uint64_t generations,
                     const FunctionRef<void()>* poll) {
  for (std::uint64_t done = 0; done < generations;) {
    done += advance(rule, generation + done, generations - done, poll);
  }
}

void PackedCore::reserve_for_runs(std::uint64_t generations) {
  reserve_for(planner_.choose_tiling(*fold_, generations));
}

void PackedCore::reserve_for(const Tiling& tiling) {
  if (shape_.is_on_bytes) {
    if (!odds_) odds_ = odds_of(perturbations_, /*must_be_whole=*/true);  // It checks the fields.
    return;
  }
  tiling.in_place ? spare_rows_.reserve(static_cast<std::size_t>(tiling.spare_bytes(*fold_)))
                  : own_back();
  while ((shape_.is_noisy || code_) &&
         extras_.size() < (tiling.tiles > 1 ? context_.executor.slots() : 1)) {
    if (!odds_) odds_ = odds_of(perturbations_, /*must_be_whole=*/true);
    extras_.emplace_back(*fold_, context_.kernels, context_.rule, code_.get(), odds_.value(),
                         area(), board_size_);
  }
}

PlaneRows PackedCore::planes_of(std::uint8_t* in, std::uint8_t* out, Band rows,
                                std::uint64_t generation, unsigned slot) noexcept {
  PlaneRows planes{
      in, out, rows.rows(), fixed_ ? fixed_->row(rows.top) : nullptr, nullptr, own_rules_.get()};
  if (!extras_.empty()) extras_[slot].supply(planes, rows.top, generation);
  return planes;
}

void PackedCore::run_passes(const KernelRule& rule, const Tiling& tiling, std::uint64_t count,
                            std::uint64_t generation, const FunctionRef<void()>* poll) {
  const Fold& fold = *fold_;
  const FoldedKernels& kernels = *context_.kernels.folded;
  const std::uint64_t generations = count * static_cast<std::uint64_t>(tiling.depth);
  population_.reset();
  const bool counts = wants_population_.load(std::memory_order_relaxed);
  const bool is_plain = !extras_vary_ && poll == nullptr;
  if (tiling.tiles == 1 && tiling.levels() == 1 && is_plain && !counts) {
    PlaneRows planes = planes_of(front_->row(0), back_->row(0), all_rows(), generation, 0);
    planes.whole_generations = count;
    kernels.step(fold, planes, rule);
    if (count % 2 != 0) std::swap(front_, back_);
    return;
  }

  constexpr std::int64_t kBytesInCache = 16 << 10;
  const std::int64_t at_once = extras_vary_ ? 1 : ceil_div(kBytesInCache, fold.pitch);
  std::atomic<std::uint64_t> population = 0;
  const auto step_rows = [&](std::uint8_t* in, std::uint8_t* out, Band rows, std::uint64_t done,
                             unsigned slot) {
    kernels.step(fold, planes_of(in, out, rows, generation + done, slot), rule);
  };
  const auto step = [&](std::uint8_t* in, std::uint8_t* out, Band rows, std::uint64_t done,
                        unsigned slot) {
    const bool is_counted = counts && done + 1 == generations;
    if (is_plain && !is_counted) return step_rows(in, out, rows, done, slot);
    for (std::int64_t top = rows.top; top < rows.bottom; top += at_once) {
      const Band part{top, std::min(rows.bottom, top + at_once)};
      const std::int64_t at = (top - rows.top) * fold.pitch;
      step_rows(in + at, out + at, part, done, slot);
      if (poll != nullptr) (*poll)();
      if (!is_counted) continue;
      population +=
          kernels.count(fold, out + at, nullptr, {0, part.top, fold.across.length, part.bottom});
    }
  };
  detail::run_passes(context_.executor,
                     {fold, kernels, tiling, count, front_->row(0),
                      tiling.in_place ? spare_rows_.data() : back_->row(0), step});
  if (!tiling.in_place && generations % 2 != 0) std::swap(front_, back_);
  if (counts) population_ = population.load();
  wants_population_.store(false, std::memory_order_relaxed);
}

double PackedCore::weight() const noexcept {
  constexpr double kWeightOnBytes = 512;
  if (shape_.is_on_bytes) return kWeightOnBytes;
  return shape_.is_noisy || code_ ? kNoiseWork : 1;
}

unsigned PackedCore::threads() const noexcept {
  return static_cast<unsigned>(std::min(longest_.tiles, planner_.most_threads()));
}

Rect PackedCore::largest_tile() const noexcept {
  const std::int64_t rows = ceil_div(fold_->down.length, longest_.tiles) * fold_->down.patches;
  return {0, 0, fold_->across.cells, std::min(fold_->down.cells, rows)};
}

}  // namespace tilelife::detail
