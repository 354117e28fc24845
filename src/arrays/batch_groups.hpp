#pragma once

// How a batch's boards are shared among folds and threads.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/split_mix.hpp"
#include "engine/bands.hpp"
#include "engine/packed/packed_core.hpp"

namespace tilelife::detail {

/// The noise seed of a board that was given none of its own. Seeds that merely counted up would
/// share nearly all their boards with those of the next job.
constexpr std::uint64_t seed_of_board(std::uint64_t seed, std::uint64_t board) noexcept {
  return split_mix(split_mix(seed, 2), board);
}

/// Perturbations that hold only those seeds, for the seed 0. There are none unless the rule has
/// chance.
std::vector<Perturbation> default_seeds(const Rule& rule, Band boards);

/// Between cores of any folds. To a core with one plane, any state but 0 is alive.
void copy_boards(const PackedCore& from, PackedCore& to, std::int64_t boards);

/// A group is the boards of one fold. It has a power of two of them: as many as the cache suits,
/// and in the last groups whatever is left over.
class BatchGroups {
 public:
  /// There may be no boards, but they have cells.
  BatchGroups(const Context& context, std::size_t boards, Size size);

  /// The same groups, for another context.
  BatchGroups(const Context& context, const BatchGroups& other) noexcept : BatchGroups(other) {
    context_ = &context;
  }

  [[nodiscard]] std::int64_t count() const noexcept { return count_; }

  /// The numbers of a group's boards.
  [[nodiscard]] Band boards_of(std::int64_t group) const noexcept;
  [[nodiscard]] std::int64_t group_of(std::int64_t board) const noexcept;
  [[nodiscard]] CoreShape shape_of(std::int64_t group) const noexcept;

  /// The tasks for work of this weight on each cell. A few large boards take turns instead, each
  /// with all the threads.
  [[nodiscard]] std::int64_t tasks_for(double weight) const;

  /// All the boards, one below another.
  [[nodiscard]] Rect stack() const noexcept {
    return {0, 0, board_.right, board_.bottom * boards_};
  }

 private:
  const Context* context_;
  std::int64_t boards_;
  Rect board_;
  std::int64_t in_group_ = 1;
  std::int64_t count_;
  bool take_turns_ = false;
};

}  // namespace tilelife::detail
