#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "base/memory_cap.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::detail {

/// Thrown when a stop request cuts a step short.
struct StepCutShort {};

/// Universe::step that does all the generations or throws StepCutShort.
void step_fully(Universe& universe, std::uint64_t generations, const std::atomic<bool>* stop,
                const Universe::Progress& progress = {});

/// The past of a run: a few snapshots, from which any generation can be computed again.
class Replay {
 public:
  struct Closure {
    Cycle cycle;
    Pattern last;  ///< Generation `from + period`.
  };

  /// Errors, here and for keep(): limit if the copies of such cells would pass the memory cap.
  Replay(const Pattern& start, const Options& options, const std::atomic<bool>* stop);

  /// Adds a snapshot, in place of the last but one.
  void keep(const Pattern& state);

  /// The cycle, if generation `seen + lag` repeats generation `seen`.
  ///
  /// `guesses` are generations that are likely to lie shortly before the cycle, latest first. They
  /// only save time.
  std::optional<Closure> find_cycle(std::uint64_t seen, std::uint64_t lag,
                                    std::initializer_list<std::uint64_t> guesses);

 private:
  enum Slot { kStart, kOlder, kNewer, kTrail, kLead, kSlots };

  [[nodiscard]] const Pattern& latest_up_to(std::uint64_t generation) const;
  [[nodiscard]] Pattern advanced(const Pattern& from, std::uint64_t generation) const;
  bool recurs(std::uint64_t generation, std::uint64_t lag);
  [[nodiscard]] Closure close_cycle(std::uint64_t from, std::uint64_t lag) const;

  const Options& options_;
  const std::atomic<bool>* stop_;
  MemoryCap cap_;
  std::array<Pattern, kSlots> kept_;
};

}  // namespace tilelife::detail
