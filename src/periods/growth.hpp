#pragma once

// The proof that a pattern has not repeated, at about the cost of a plain run.
//
// A pattern that never repeats must grow without end. If it had repeated by some generation, every
// later one would be a copy of an earlier one. No edge moves further in a generation than the
// rule's radius, so a few measurements bound the width and height of all those. A later generation
// that exceeds either bound settles the matter.

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "base/integers.hpp"
#include "tilelife/universe.hpp"

namespace tilelife::detail {

/// For a topology that is open in at least one direction.
class GrowthProof {
 public:
  using Clock = std::chrono::steady_clock;

  enum class Outcome { proved, paused, failed };

  /// Of no repeat from the universe's present generation up to `end`.
  GrowthProof(const Universe& start, std::uint64_t end);

  /// Measures a later generation, up to the end, which someone else has reached.
  void measure(const Universe& universe);

  /// Advances the universe, which is at the generation last measured. It pauses if the pattern is
  /// hardly growing once the deadline has passed. After a proof the universe is at the end.
  /// Throws StepCutShort, with the universe no later than the end.
  Outcome run(Universe& universe, Clock::time_point deadline, const std::atomic<bool>* stop,
              const Universe::Progress& progress);

  [[nodiscard]] std::uint64_t generation() const noexcept { return last_.generation; }

 private:
  using Sizes = std::array<Uint128, 2>;  ///< 0 along an axis that has edges.

  struct Measurement {
    std::uint64_t generation;
    Sizes sizes;
  };

  static Sizes sizes_of(const Universe& universe);
  [[nodiscard]] bool is_exceeded_by(const Sizes& sizes) const noexcept;
  [[nodiscard]] double speed() const noexcept;
  [[nodiscard]] std::uint64_t next_stride() const noexcept;
  bool look_past_end(Universe& universe, const std::atomic<bool>* stop) const;

  std::uint64_t start_;
  std::uint64_t end_;
  unsigned radius_;
  Sizes bounds_{};  // For every generation before the last measured.
  Measurement last_;

  // The greatest sizes that were measured up to about a half and a quarter of the way.
  Measurement greatest_;
  Measurement newer_;
  Measurement older_;
};

}  // namespace tilelife::detail
