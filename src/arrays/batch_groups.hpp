#pragma once

// How a batch's boards are shared among folds and threads.

#include <cstddef>
#include <cstdint>

#include "engine/packed/stepping/planner.hpp"

namespace tilelife::detail {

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
