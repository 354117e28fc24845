// Universe::accumulate. Each cell's counter is sliced into planes of bits, which are folded as the
// board is. Now and then the counters are emptied into the caller's arrays.

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "cells/bitmap.hpp"
#include "cells/view_overlap.hpp"
#include "engine/backend.hpp"
#include "engine/measures/number_rows.hpp"
#include "engine/packed/board/folding.hpp"
#include "engine/packed/stepping/planner.hpp"
#include "tilelife/universe.hpp"

namespace tilelife {
namespace detail {
namespace {

void check_counters(CellView counts, std::string_view name, const Topology& board,
                    std::uint64_t generations) {
  check_view(counts);
  if (counts.width() != board.width() || counts.height() != board.height()) {
    fail(ErrorKind::bad_input, "the board is {}x{}, but the array of {} is {}x{}", board.width(),
         board.height(), name, counts.width(), counts.height());
  }
  const std::uint64_t largest = largest_exact_count(counts);
  const bool has_room =
      !holds_bits(counts) && generations <= largest &&
      with_cell_type(counts.type(), [&]<class T>(T /*zero*/) {
        const auto most = static_cast<T>(largest - generations);
        const auto row_fits = [&](const std::uint8_t* row, auto stride) {
          unsigned misfits = 0;
          for (std::int64_t x = 0; x < cells_of(counts).right; ++x) {
            misfits |= load_element<T>(row + x * stride) <= most ? 0U : 1U;
          }
          return misfits == 0;
        };
        // A constant stride lets the compiler use vectors.
        constexpr std::integral_constant<std::ptrdiff_t, sizeof(T)> kAdjacent;
        for (std::int64_t y = 0; y < cells_of(counts).bottom; ++y) {
          const std::uint8_t* const row = address_of(counts, {0, y});
          if (!(counts.x_stride() == kAdjacent ? row_fits(row, kAdjacent)
                                               : row_fits(row, counts.x_stride())))
            return false;
        }
        return true;
      });
  if (has_room) return;
  fail(ErrorKind::bad_input,
       "an element of the array of {} is not a count to which {} can be added without passing {}; "
       "use a wider type",
       name, generations, largest);
}

class PlaneCounter {
 public:
  /// Emptying takes as long as a few hundred steps, so more digits would gain little.
  static constexpr std::size_t kMostDigits = 12;
  static constexpr std::uint64_t kMostAdditions = (1 << kMostDigits) - 1;

  PlaneCounter(const Context& context, std::shared_ptr<const Fold> fold, std::uint64_t additions)
      : context_(context),
        fold_(std::move(fold)),
        length_(length_for(additions)),
        bits_(fold_->across.cells,
              fold_->down.cells * static_cast<std::int64_t>(std::min<std::size_t>(length_, 8))) {
    for (std::size_t i = 0; i < 2 * length_ + 1; ++i) {
      const FoldedBoard& plane = planes_.emplace_back(fold_, context.kernels);
      (i % 2 == 0 ? waiting_ : digits_)[i / 2] = words_of(plane);
    }
  }

  [[nodiscard]] static Uint128 bytes_needed(const Fold& fold, std::uint64_t additions) noexcept {
    return FoldedBoard::bytes_needed(fold) * (3 * length_for(additions) + 2);
  }

  /// Counts the cells that are alive in `cells`, or that differ from those of `before`.
  void add(const FoldedBoard& cells, const FoldedBoard* before) {
    add_at(0, words_of(cells), before != nullptr ? words_of(*before) : nullptr);
  }

  /// Adds the counts to the array, and starts again.
  void empty_into(CellView counts) {
    if (added_ == 0) return;
    // Adding zeros, up to the next power of two, takes every carry into the digits.
    const auto top = static_cast<std::size_t>(63 - std::countl_zero(added_));
    while (added_ >> top == 1) add_at(std::countr_zero(added_), nullptr, nullptr);
    added_ = 0;
    for (std::size_t low = 0; low <= top; low += 8)
      empty_byte(low, std::min<std::size_t>(8, top + 1 - low), counts);
  }

 private:
  /// Adds up to eight digits to the array, from digit `low` up, and clears them.
  void empty_byte(std::size_t low, std::size_t digits, CellView counts) {
    const Rect board = fold_->extent();
    for (std::size_t i = 0; i < digits; ++i) {
      const std::size_t digit = low + digits - 1 - i;
      BitSurface to({bits_.row(static_cast<std::int64_t>(i)), digits * bits_.pitch()}, board,
                    context_.kernels);
      folder_.unfold(planes_[2 * digit + 1], board, to);
      std::fill_n(digits_[digit], words(), 0);
    }
    const auto add_rows = [&](Band rows, std::size_t /*task*/) {
      const auto width = static_cast<std::size_t>(board.right);
      std::vector<std::uint8_t> sums(round_up(width, 64));
      for (std::int64_t y = rows.top; y < rows.bottom; ++y) {
        const std::uint8_t* const first = bits_.row(y * static_cast<std::int64_t>(digits));
        context_.kernels.counting->sum_strings(reinterpret_cast<const std::uint64_t*>(first),
                                               bits_.pitch() / 8, digits, /*is_binary=*/true,
                                               sums.data(), sums.size() / 64);
        store_numbers(context_.kernels, sums.data(), width, counts, {0, y}, /*weight=*/1 << low);
      }
    };
    for_each_band(context_.executor, {0, board.bottom},
                  count_tasks(context_.executor, board.bottom, kConversionWork * cells_in(board)),
                  add_rows);
  }

  static std::size_t length_for(std::uint64_t additions) noexcept {
    return static_cast<std::size_t>(64 - std::countl_zero(std::min(additions, kMostAdditions)));
  }

  /// The ghosts are counted too, so that the rows make one run of words.
  static std::uint64_t* words_of(const FoldedBoard& board) noexcept {
    return board.words({0, 0}).data();
  }
  [[nodiscard]] std::size_t words() const noexcept {
    return static_cast<std::size_t>(fold_->down.length * fold_->pitch / 8);
  }

  void add_at(int digit, const std::uint64_t* a, const std::uint64_t* b) {
    const auto carries = static_cast<std::size_t>(std::countr_one(added_ >> digit));
    const auto add_rows = [&](Band rows, std::size_t /*task*/) {
      context_.kernels.counting->add_plane(
          {a, b, carries, &digits_[digit], &waiting_[digit],
           static_cast<std::size_t>(rows.top * fold_->pitch / 8),
           static_cast<std::size_t>(rows.bottom * fold_->pitch / 8)});
    };
    const Band rows{0, fold_->down.length};
    for_each_band(context_.executor, rows,
                  count_tasks(context_.executor, rows.rows(), cells_in(fold_->extent())), add_rows);
    added_ += std::uint64_t{1} << digit;
  }

  const Context& context_;
  std::shared_ptr<const Fold> fold_;
  std::size_t length_;
  Bitmap bits_;                     // The digits in reading order, with those of one row together.
  std::deque<FoldedBoard> planes_;  // Each digit's waiting carry, and then the digit.
  std::array<std::uint64_t*, kMostDigits + 1> digits_{};
  std::array<std::uint64_t*, kMostDigits + 1> waiting_{};
  Folder folder_{&context_.executor};
  std::uint64_t added_ = 0;
};

class Accumulator {
 public:
  Accumulator(const Context& context, const Universe& life, std::uint64_t generations,
              std::optional<CellView> occupancy, std::optional<CellView> flips)
      : context_(context),
        life_(life),
        fold_(fold_of_board(context)),
        occupancy_(occupancy),
        flips_(flips) {
    const auto plane =
        std::make_shared<Fold>(fold_->across, fold_->down, fold_->lanes, fold_->wraps);
    context.cap.require(
        PlaneCounter::bytes_needed(*plane, generations) * (occupancy && flips ? 2 : 1),
        "counting for each cell");
    if (occupancy) alive_.emplace(context, plane, generations);
    if (!flips) return;
    changed_.emplace(context, plane, generations);
    before_ = present_cells();
  }

  void count_generation() {
    const std::shared_ptr<const FoldedBoard> now = present_cells();
    if (alive_) add_live_cells(now, *alive_);
    if (!changed_) return;
    const std::shared_ptr<const FoldedBoard> before = std::exchange(before_, now);
    if (now->planes() == 1) return changed_->add(*now, before.get());
    const auto changes = std::make_shared<FoldedBoard>(fold_, context_.kernels);
    for (const FoldedBoard* const board : {now.get(), before.get()})
      changes->combine(Operation::bit_xor, *board, {0, fold_->down.length});
    add_live_cells(changes, *changed_);
  }

  void empty() {
    if (alive_ && occupancy_) alive_->empty_into(*occupancy_);
    if (changed_ && flips_) changed_->empty_into(*flips_);
  }

 private:
  static std::shared_ptr<const Fold> fold_of_board(const Context& context) {
    const bool is_noisy = context.perturbation.has_noise() || context.rule.has_chance();
    return std::make_shared<Fold>(
        Planner(context, {.area = cells_of(context.topology), .is_noisy = is_noisy}).choose_fold());
  }

  static void add_live_cells(std::shared_ptr<const FoldedBoard> board, PlaneCounter& counter) {
    counter.add(*FoldedBoard::of(*FoldedBoard::live_cells_of(std::move(board))), nullptr);
  }

  /// `packed` shares its own, and the others' are folded.
  [[nodiscard]] std::shared_ptr<const FoldedBoard> present_cells() const {
    const std::shared_ptr<const CellSet> cells = UniverseAccess::backend(life_).borrow();
    if (const FoldedBoard* const alike = FoldedBoard::folded_like(*fold_, *cells))
      return {cells, alike};
    auto board = std::make_shared<FoldedBoard>(fold_, context_.kernels);
    Folder(&context_.executor).combine(std::nullopt, *cells, *board);
    return board;
  }

  const Context& context_;
  const Universe& life_;
  std::shared_ptr<const Fold> fold_;
  std::optional<CellView> occupancy_;
  std::optional<CellView> flips_;
  std::optional<PlaneCounter> alive_;
  std::optional<PlaneCounter> changed_;
  std::shared_ptr<const FoldedBoard> before_;
};

}  // namespace
}  // namespace detail

std::uint64_t Universe::accumulate(std::uint64_t generations, std::optional<CellView> occupancy,
                                   std::optional<CellView> flips, const std::atomic<bool>* stop) {
  detail::last_generation(generation(), generations);
  if (!topology().is_bounded()) {
    detail::fail(ErrorKind::unsupported,
                 "counting for each cell needs a bounded board; give the board a size");
  }
  if (occupancy) detail::check_counters(*occupancy, "occupancy", topology(), generations);
  if (flips) detail::check_counters(*flips, "flips", topology(), generations);
  if (occupancy && flips && detail::views_overlap(*occupancy, *flips)) {
    detail::fail(ErrorKind::bad_input, "the arrays of occupancy and flips overlap");
  }
  if (generations == 0 || (!occupancy && !flips)) return step(generations, stop);

  detail::Accumulator counters(detail::UniverseAccess::context(*this), *this, generations,
                               occupancy, flips);
  std::uint64_t done = 0;
  try {
    while (done < generations && step(1, stop) == 1) {
      counters.count_generation();
      if (++done % detail::PlaneCounter::kMostAdditions == 0) counters.empty();
    }
  } catch (...) {
    counters.empty();  // The arrays then match the generation that was reached.
    throw;
  }
  counters.empty();
  return done;
}

}  // namespace tilelife
