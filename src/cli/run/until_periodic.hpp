#pragma once

// run --until-periodic.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/run/run_loop.hpp"
#include "cli/terminal/json_object.hpp"
#include "tilelife/periods.hpp"

namespace tilelife::cli {

/// The default for -g when looking for a period.
inline constexpr std::uint64_t kPeriodLimit = 1'000'000;

/// Advances to the first generation that repeats one since `start`, or to `last`. The universe may
/// be ahead of `start`, as after a checkpoint. A signal may cut it short; see stop_signal().
///
/// The search looks past the end of the cycle, so `events` may see generations beyond it, and see
/// theirs a little late.
std::optional<Cycle> advance_until_periodic(Universe& universe, const Simulation& simulation,
                                            const Pattern& start, std::uint64_t last,
                                            const std::vector<Event>& events,
                                            const StopRequest& stop);

/// Takes the universe back to `start`. Returns false, with nothing changed, if a signal comes
/// first.
[[nodiscard]] bool restart(Universe& universe, const Pattern& start);

/// Adds `period`, `displacement` and `periodic_from`.
void add_cycle(JsonObject& summary, const std::optional<Cycle>& cycle);

/// For people, given the universe where the search left it.
std::string describe_cycle(const std::optional<Cycle>& cycle, const Universe& universe);

}  // namespace tilelife::cli
