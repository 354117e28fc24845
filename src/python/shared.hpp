#pragma once

// When work lets go of the GIL, and how Python's threads take turns at one object.
//
// Work is measured in the cells that it touches. A few microseconds of it keep the GIL, since
// letting go would cost as much again, and beside a busy thread the GIL takes 5 ms to come back.

#include <cstdint>
#include <limits>
#include <mutex>
#include <utility>

#include "python/gil.hpp"

namespace tilelife::python {

inline constexpr double kBriefWork = 0x1p17;
inline constexpr double kLongWork = std::numeric_limits<double>::max();

/// A narrow row costs as much as a word of cells.
inline double padded_cells(std::uint64_t width, std::uint64_t height) noexcept {
  return (static_cast<double>(width) + 64) * static_cast<double>(height);
}

template <class Action>
auto work_on(double cells, const Action& action) {
  if (cells <= kBriefWork) return action();
  const GilReleased released;
  return action();
}

/// No thread waits for the lock while it has the GIL, and no action may touch Python's objects.
template <class Value>
class Shared {
 public:
  Shared(Value value, double cells) : value_(std::move(value)), cells_(cells) {}

  [[nodiscard]] double cells() const noexcept { return cells_; }

  /// Calls action(value), which touches this many cells. The caller has the GIL.
  template <class Action>
  auto with_lock(double cells, const Action& action) {
    if (cells <= kBriefWork) {
      if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) return action(value_);
    }
    const GilReleased released;
    return with_lock_and_no_gil(action);
  }

  /// The same for an action that may touch all the value's cells.
  template <class Action>
  auto with_lock(const Action& action) {
    return with_lock(cells_, action);
  }

  template <class Action>
  auto with_lock_and_no_gil(const Action& action) {
    const std::lock_guard lock(mutex_);
    return action(value_);
  }

  /// Calls action(value, other's value). The two may be one.
  template <class Action>
  auto with_both_locks(Shared& other, const Action& action) {
    if (&other == this) return with_lock([&](Value& value) { return action(value, value); });
    if (cells_ + other.cells_ <= kBriefWork && std::try_lock(mutex_, other.mutex_) == -1) {
      const std::scoped_lock locks(std::adopt_lock, mutex_, other.mutex_);
      return action(value_, other.value_);
    }
    const GilReleased released;
    const std::scoped_lock locks(mutex_, other.mutex_);
    return action(value_, other.value_);
  }

 private:
  Value value_;
  double cells_;
  std::mutex mutex_;
};

}  // namespace tilelife::python
