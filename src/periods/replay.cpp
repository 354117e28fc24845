// Let the cycle start at `from`, and let `lag` be a multiple of its period. Generation g + lag then
// repeats generation g exactly if g >= from, so bisection finds `from`. The period is the least
// divisor of `lag` after which that generation comes back.

#include "periods/replay.hpp"

#include <algorithm>
#include <vector>

#include "cells/pattern_state.hpp"
#include "periods/repeats.hpp"

namespace tilelife::detail {
namespace {

/// In rising order, without the number itself.
std::vector<std::uint64_t> proper_divisors(std::uint64_t number) {
  std::vector<std::uint64_t> divisors;
  for (std::uint64_t divisor = 1; divisor * divisor <= number; ++divisor) {
    if (number % divisor != 0) continue;
    divisors.push_back(divisor);
    if (divisor * divisor != number) divisors.push_back(number / divisor);
  }
  std::ranges::sort(divisors);
  divisors.pop_back();
  return divisors;
}

}  // namespace

void step_fully(Universe& universe, std::uint64_t generations, const std::atomic<bool>* stop,
                const Universe::Progress& progress) {
  if (universe.step(generations, stop, progress) != generations) throw StepCutShort();
}

Replay::Replay(const Pattern& start, const Options& options, const std::atomic<bool>* stop)
    : options_(options), stop_(stop), cap_(options.max_memory()) {
  kept_.fill(start);
  keep(start);
}

void Replay::keep(const Pattern& state) {
  // Beside the slots: two universes of two copies each, and the generation being compared.
  constexpr unsigned kCopies = kSlots + 5;
  cap_.require(Uint128{PatternAccess::state(state).cells->bytes_held()} * kCopies,
               "looking for a period, with ten copies of the cells,");
  kept_[kOlder] = kept_[kNewer];
  kept_[kNewer] = state;
}

std::optional<Replay::Closure> Replay::find_cycle(std::uint64_t seen, std::uint64_t lag,
                                                  std::initializer_list<std::uint64_t> guesses) {
  // The first generation that recurs lies in [low, high]; seen + 1 stands for none.
  const std::uint64_t start = kept_[kStart].generation();
  std::uint64_t low = start;
  std::uint64_t high = seen + 1;
  const auto narrow_at = [&](std::uint64_t generation) {
    if (generation < low || generation >= high) return;
    if (recurs(generation, lag)) {
      high = generation;
    } else {
      low = generation + 1;
    }
  };
  for (const std::uint64_t guess : guesses) narrow_at(guess);
  narrow_at(start);
  while (low < high) narrow_at(low + (high - low) / 2);
  return low <= seen ? std::optional(close_cycle(low, lag)) : std::nullopt;
}

const Pattern& Replay::latest_up_to(std::uint64_t generation) const {
  const Pattern* latest = &kept_[kStart];
  for (const Pattern& state : kept_) {
    if (state.generation() <= generation && state.generation() > latest->generation()) {
      latest = &state;
    }
  }
  return *latest;
}

/// Starts from `from` unless a kept snapshot is nearer.
Pattern Replay::advanced(const Pattern& from, std::uint64_t generation) const {
  const Pattern& kept = latest_up_to(generation);
  const Pattern& nearest = kept.generation() > from.generation() ? kept : from;
  if (nearest.generation() == generation) return nearest;
  Universe universe(nearest, options_);
  step_fully(universe, generation - nearest.generation(), stop_);
  return universe.snapshot();
}

bool Replay::recurs(std::uint64_t generation, std::uint64_t lag) {
  const Pattern trail = advanced(kept_[kStart], generation);
  const Pattern lead = advanced(trail, generation + lag);
  if (displacement_between(trail, lead)) return true;
  // The bisection goes on beyond this pair, so that its steps add up to its first interval.
  kept_[kTrail] = trail;
  kept_[kLead] = lead;
  return false;
}

Replay::Closure Replay::close_cycle(std::uint64_t from, std::uint64_t lag) const {
  const Pattern first = advanced(kept_[kStart], from);
  Pattern last = first;
  for (const std::uint64_t period : proper_divisors(lag)) {
    last = advanced(last, from + period);
    if (const auto moved = displacement_between(first, last)) return {{from, period, *moved}, last};
  }
  last = advanced(last, from + lag);
  return {{from, lag, displacement_between(first, last).value()}, last};
}

}  // namespace tilelife::detail
