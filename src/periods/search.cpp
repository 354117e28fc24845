// Engines are fast only over many generations at once, so the search looks at few of them. It steps
// in strides, and records a fingerprint after each. Now and then it takes one stride a generation
// at a time, a burst, and looks each up:
//
//     generation   0     6     12    18    24    30
//     recorded     o     o     o     o     o     o
//     looked up    ^     ^     ^     ^     ^^^^^^^
//
// Whatever the period, one generation of a burst lies exactly a period after a recorded one. So a
// burst at g finds every cycle that has closed by g: these are Shanks's baby and giant steps. The
// stride grows as the square root of the run, which makes the number of fingerprints grow likewise.
// It is a multiple of 6, so the periods of ordinary ash show at once, without waiting for a burst.
//
// A match only proposes a multiple of the period. Replay checks it on the cells and narrows it
// down.
//
// Where the pattern can grow for ever, the search takes turns with a GrowthProof.

#include "periods/search.hpp"

#include <algorithm>
#include <chrono>
#include <unordered_map>
#include <utility>

#include "base/fail.hpp"
#include "engine/engine_table.hpp"
#include "periods/growth.hpp"
#include "periods/repeats.hpp"
#include "periods/replay.hpp"

namespace tilelife {
namespace detail {
namespace {

class CycleSearch {
 public:
  CycleSearch(Universe& universe, const Options& options, const std::atomic<bool>* stop,
              const SearchTuning& tuning)
      : universe_(universe),
        options_(options),
        stop_(stop),
        tuning_(tuning),
        start_(universe.generation()),
        last_burst_(start_),
        next_burst_(tuning.first_burst),
        replay_(universe.snapshot(), options, stop) {}

  /// Goes to the next sample. Returns false once the search is over. It may have found a cycle that
  /// closes after `end`, but leaves the universe no later than that.
  bool advance(std::uint64_t end, const Universe::Progress& progress) {
    if (sample()) return false;
    const std::uint64_t left = end - universe_.generation();
    if (left == 0) {
      // Only a burst that goes past the end can tell whether the cycle has closed by then.
      shed_cache(universe_);
      Universe scout(universe_.snapshot(), options_);
      burst(scout, {});
      return false;
    }
    widen_stride();
    if (age() >= next_burst_ && left >= stride_) {
      // Rarer bursts would overshoot the cycle by more, and leave more to bisect.
      next_burst_ = age() + age() / 3;
      if (burst(universe_, progress)) return false;
    }
    step_fully(universe_, std::min(stride_ - age() % stride_, left), stop_, progress);
    return true;
  }

  [[nodiscard]] const std::optional<Replay::Closure>& found() const noexcept { return found_; }

 private:
  [[nodiscard]] std::uint64_t age() const noexcept { return universe_.generation() - start_; }

  [[nodiscard]] std::uint64_t print_of(const Universe& universe) const {
    return fingerprint(universe) & tuning_.fingerprint_mask;
  }

  /// Hashlife may fill the memory cap, so it must make room before another universe steps.
  void shed_cache(Universe& universe) const {
    if (engine_info(universe.engine()).memoizes) universe = Universe(universe.snapshot(), options_);
  }

  /// Looks the present generation up and records it. Returns whether the cycle is found.
  bool sample() {
    const std::uint64_t print = print_of(universe_);
    if (look_up(universe_, print, stride_)) return true;
    samples_.emplace(print, universe_.generation());
    return false;
  }

  /// Goes up to the generation before the next sample.
  bool burst(Universe& walker, const Universe::Progress& progress) {
    const Pattern first = walker.snapshot();
    for (std::uint64_t i = 1; i < stride_ && walker.generation() < kMaxGeneration; ++i) {
      step_fully(walker, 1, stop_, progress);
      if (look_up(walker, print_of(walker), std::nullopt)) return true;
    }
    replay_.keep(first);
    last_burst_ = first.generation();
    return false;
  }

  /// `since_miss` is how long ago the same lag would last have been noticed, if that is known.
  bool look_up(Universe& walker, std::uint64_t print, std::optional<std::uint64_t> since_miss) {
    const auto before = [&](std::uint64_t generation, std::uint64_t distance) {
      return generation - std::min(distance, generation - start_);
    };
    const auto [first, end] = samples_.equal_range(print);
    for (auto match = first; match != end && !found_; ++match) {
      const std::uint64_t seen = match->second;
      const std::uint64_t lag = walker.generation() - seen;
      const std::uint64_t by_burst = before(last_burst_, lag);
      const std::uint64_t by_sample = since_miss ? before(seen, *since_miss) : by_burst;
      shed_cache(walker);
      found_ = replay_.find_cycle(seen, lag, {by_sample, by_burst});
    }
    return found_.has_value();
  }

  /// Balances the cost of the samples against that of the bursts, until the table is full.
  void widen_stride() {
    if (age() % (2 * stride_) != 0) return;
    const bool full = samples_.size() >= tuning_.most_samples;
    if (!full && age() / stride_ < 8 * stride_) return;
    stride_ *= 2;
    if (!full) return;
    std::erase_if(samples_,
                  [&](const auto& entry) { return (entry.second - start_) % stride_ != 0; });
  }

  Universe& universe_;
  const Options& options_;
  const std::atomic<bool>* stop_;
  SearchTuning tuning_;
  std::uint64_t start_;
  std::uint64_t last_burst_;
  std::uint64_t next_burst_;
  std::uint64_t stride_ = 6;
  std::unordered_multimap<std::uint64_t, std::uint64_t> samples_;  // Fingerprint to generation.
  Replay replay_;
  std::optional<Replay::Closure> found_;
};

/// Gives the search and the proof equal turns of growing length, on the one universe. The clock
/// decides only which of them finds the answer. Returns whether the search must still be finished.
bool take_turns(CycleSearch& search, Universe& universe, const Options& options, std::uint64_t end,
                const std::atomic<bool>* stop, const Universe::Progress& progress,
                std::uint64_t head_start) {
  using Clock = GrowthProof::Clock;
  GrowthProof proof(universe, end);
  const Clock::time_point began = Clock::now();
  for (const std::uint64_t start = universe.generation();
       universe.generation() - start < head_start;) {
    if (!search.advance(end, progress)) return false;
    if (universe.generation() - proof.generation() > (proof.generation() - start) / 8) {
      proof.measure(universe);
    }
  }
  if (universe.generation() != proof.generation()) proof.measure(universe);

  std::optional<Pattern> ahead;
  for (Clock::duration turn = Clock::now() - began;; turn *= 2) {
    const Pattern behind = universe.snapshot();
    if (ahead) universe = Universe(*std::exchange(ahead, std::nullopt), options);
    const GrowthProof::Outcome outcome = proof.run(universe, Clock::now() + turn, stop, progress);
    if (outcome == GrowthProof::Outcome::proved) return false;
    if (outcome == GrowthProof::Outcome::paused) ahead = universe.snapshot();
    universe = Universe(behind, options);
    if (!ahead) return true;
    for (const Clock::time_point deadline = Clock::now() + turn; Clock::now() < deadline;) {
      if (!search.advance(end, progress)) return false;
    }
  }
}

}  // namespace

std::optional<Cycle> search_cycle(Universe& universe, const Options& options,
                                  std::uint64_t max_generations, const std::atomic<bool>* stop,
                                  const Universe::Progress& progress, const SearchTuning& tuning) {
  const std::uint64_t end = last_generation(universe.generation(), max_generations);
  try {
    std::uint64_t reached = 0;
    Universe::Progress report;
    if (progress) {
      report = [&](std::uint64_t generation) {
        if (generation > reached) progress(reached = generation);
      };
    }
    CycleSearch search(universe, options, stop, tuning);
    if (universe.topology().is_bounded() ||
        take_turns(search, universe, options, end, stop, report, tuning.head_start)) {
      while (search.advance(end, report)) {
      }
    }
    const std::optional<Replay::Closure>& found = search.found();
    if (!found || found->last.generation() > end) return std::nullopt;
    universe = Universe(found->last, options);
    return found->cycle;
  } catch (const StepCutShort&) {
    return std::nullopt;
  }
}

}  // namespace detail

std::optional<Cycle> step_until_periodic(Universe& universe, std::uint64_t max_generations,
                                         const std::atomic<bool>* stop,
                                         const Universe::Progress& progress) {
  if (const bool has_noise = universe.perturbation().has_noise();
      has_noise || universe.rule().has_chance()) {
    detail::fail(ErrorKind::unsupported,
                 "a period cannot be sought under {}, where a board that repeats once need not "
                 "repeat again",
                 has_noise ? "noise" : "a rule with chance");
  }
  return detail::search_cycle(universe, universe.options(), max_generations, stop, progress, {});
}

}  // namespace tilelife
