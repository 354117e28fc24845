#include "periods/growth.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "periods/replay.hpp"
#include "tilelife/error.hpp"

namespace tilelife::detail {
namespace {

constexpr std::uint64_t kShortestStride = 8;

/// The share of the run by which the proof plans to go past its end. With less, it must measure
/// more often.
constexpr double kOvershoot = 1.0 / 8;

}  // namespace

GrowthProof::GrowthProof(const Universe& start, std::uint64_t end)
    : start_(start.generation()),
      end_(end),
      radius_(start.rule().radius()),
      last_{start_, sizes_of(start)},
      greatest_(last_),
      newer_(last_),
      older_(last_) {}

GrowthProof::Sizes GrowthProof::sizes_of(const Universe& universe) {
  const Box box = universe.bounds().value_or(Box{});
  const Topology topology = universe.topology();
  return {topology.width() == 0 ? box.width : 0, topology.height() == 0 ? box.height : 0};
}

void GrowthProof::measure(const Universe& universe) {
  const Measurement now{universe.generation(), sizes_of(universe)};
  greatest_.generation = now.generation;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Uint128 reach = Uint128{2} * radius_ * (now.generation - 1 - last_.generation);
    bounds_[axis] = std::max(bounds_[axis], last_.sizes[axis] + reach);
    greatest_.sizes[axis] = std::max(greatest_.sizes[axis], now.sizes[axis]);
  }
  if (now.generation - start_ >= 2 * (newer_.generation - start_)) {
    older_ = std::exchange(newer_, greatest_);
  }
  last_ = now;
}

bool GrowthProof::is_exceeded_by(const Sizes& sizes) const noexcept {
  return sizes[0] > bounds_[0] || sizes[1] > bounds_[1];
}

// In cells a generation, along the axis that grows faster.
double GrowthProof::speed() const noexcept {
  const Uint128 growth =
      std::max(greatest_.sizes[0] - older_.sizes[0], greatest_.sizes[1] - older_.sizes[1]);
  return growth == 0 ? 0
                     : static_cast<double>(growth) /
                           static_cast<double>(greatest_.generation - older_.generation);
}

// A power of two, which suits every engine. It adds to the bounds what the pattern should still
// grow.
std::uint64_t GrowthProof::next_stride() const noexcept {
  const std::uint64_t left = end_ - last_.generation;
  const double ahead = static_cast<double>(left) + kOvershoot * static_cast<double>(end_ - start_);
  const auto age = static_cast<double>(last_.generation - start_);
  const double stride =
      speed() == 0 ? age : std::min({8 * age, speed() * ahead / (2 * radius_), 0x1p62});
  return std::bit_floor(std::max(kShortestStride, static_cast<std::uint64_t>(stride)));
}

GrowthProof::Outcome GrowthProof::run(Universe& universe, Clock::time_point deadline,
                                      const std::atomic<bool>* stop,
                                      const Universe::Progress& progress) {
  try {
    while (last_.generation < end_) {
      const std::uint64_t stride = next_stride();
      const bool is_promising = speed() != 0 && stride > (last_.generation - start_) / 256;
      if (!is_promising && Clock::now() > deadline) return Outcome::paused;
      // The odd generations come first, while the pattern is smallest.
      step_fully(universe, (end_ - last_.generation - 1) % stride + 1, stop, progress);
      measure(universe);
    }
    return is_exceeded_by(last_.sizes) || look_past_end(universe, stop) ? Outcome::proved
                                                                        : Outcome::failed;
  } catch (const Error& error) {
    // The pattern may have repeated before it met the limit.
    if (error.kind() != ErrorKind::limit) throw;
    return Outcome::failed;
  }
}

bool GrowthProof::look_past_end(Universe& universe, const std::atomic<bool>* stop) const {
  const std::uint64_t run = end_ - start_;
  const Uint128 shortfall = std::min(bounds_[0] - last_.sizes[0], bounds_[1] - last_.sizes[1]);
  if (static_cast<double>(shortfall) >= speed() * static_cast<double>(run)) return false;

  const Pattern at_end = universe.snapshot();
  const Options options = universe.options();
  const auto restore = [&] { universe = Universe(at_end, options); };
  bool is_proved = false;
  try {
    // Only the parity of a generation can matter.
    if (run > kMaxGeneration - end_) {
      universe = Universe(Pattern(at_end).set_generation(end_ % 2), options);
    }
    const std::uint64_t stride = std::bit_floor(1 + run / 16);
    for (std::uint64_t past = stride; past <= run && !is_proved; past += stride) {
      step_fully(universe, stride, stop);
      is_proved = is_exceeded_by(sizes_of(universe));
    }
  } catch (...) {
    restore();
    throw;
  }
  restore();
  return is_proved;
}

}  // namespace tilelife::detail
