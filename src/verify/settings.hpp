#pragma once

#include <optional>
#include <vector>

#include "verify/trial.hpp"

namespace tilelife::detail::verifier {

/// The sizes that a kernel accepts.
struct SizeLimits {
  Shape least{1, 1};
  Shape most{kMaxCoordinate, kMaxCoordinate};
  Shape multiple{1, 1};
  bool square = false;
  std::vector<Shape> listed;

  /// An accepted size near `wanted`. Errors: bad_input if the limits contradict each other.
  [[nodiscard]] Shape fit(Shape wanted) const;
};

inline constexpr std::chrono::duration<double> kDefaultTimeout{10};

/// Errors: bad_input unless it is positive.
std::chrono::duration<double> checked_timeout(std::chrono::duration<double> timeout);

/// Ascending, and each once. Errors: bad_input for more than 4096 of the `noun`.
std::vector<unsigned> checked_counts(std::vector<unsigned> counts, std::string_view noun);

/// How long to wait for a kernel in another process.
struct Patience {
  std::chrono::duration<double> timeout;
  const std::atomic<bool>* stop = nullptr;
};

/// The inside of a VerifyOptions.
struct Settings {
  [[nodiscard]] static const Settings& of(const VerifyOptions& options) noexcept;

  /// `fallback`, with whatever the caller named in its place.
  [[nodiscard]] World world(const World& fallback = {}) const {
    const bool replaced = boundary && boundary != fallback.edges.boundary();
    return {rule.value_or(fallback.rule), replaced ? edges_like(*boundary) : fallback.edges};
  }

  /// The sizes that both the kernel and the world accept.
  [[nodiscard]] SizeLimits sizes_in(const World& world) const {
    SizeLimits limits = sizes;
    limits.square |= world.edges.boundary() == Boundary::sphere;
    return limits;
  }

  [[nodiscard]] Grid expected(const Trial& trial) const {
    return advance(trial, reference_options(), stop);
  }

  /// Only the caller asks for runs of over 1000 generations, which by default get more time.
  [[nodiscard]] Patience patience(Shape size, std::uint64_t count) const noexcept {
    const double updates = static_cast<double>(size.area()) * static_cast<double>(count);
    const std::chrono::duration<double> more(count > 1000 ? 2e-6 * updates : 0);
    return {timeout.value_or(kDefaultTimeout + more), stop};
  }

  std::optional<Rule> rule;
  std::optional<Boundary> boundary;
  std::uint64_t seed = 0;
  SizeLimits sizes;
  std::vector<Pattern> boards;
  std::uint64_t generations = 0;
  std::uint64_t repeats = 1;
  std::vector<unsigned> threads;  ///< Ascending.
  std::vector<unsigned> ranks;    ///< Ascending.
  bool shrinking = true;
  bool isolated = false;
  std::optional<std::chrono::duration<double>> timeout;
  CellLayout layout = CellLayout::bytes;
  const std::atomic<bool>* stop = nullptr;
  VerifyOptions::Progress progress;
};

}  // namespace tilelife::detail::verifier
