#include "kernel/compiled/rule_cache.hpp"

#include <algorithm>
#include <utility>

#include "kernel/compiled/machine_code.hpp"
#include "platform/fork_hooks.hpp"

namespace tilelife::detail {
namespace {

/// No rule can be compiled in this time.
constexpr double kSecondsOfBriefJob = 5e-4;

/// With its machine code, the first circuit takes up to this many times as long as the search.
constexpr double kCostOverSearch = 2;

/// Work that is done only suggests that more will come, so it pays for little.
constexpr double kShareOfPast = 1.0 / 16;

/// The share of the run that goes to finding a smaller circuit,
constexpr double kShareForSearch = 1.0 / 32;

/// in searches that are each at least this much longer than the last.
constexpr double kGrowthOfSearch = 4;

}  // namespace

RuleCache& RuleCache::shared() {
  // Never destroyed, because a caller's thread may still be at work when the process exits.
  static RuleCache& cache = *new RuleCache;
  return cache;
}

const bool RuleCache::kSurvivesForks = hold_during_forks<shared_mutex>();

std::shared_ptr<const CircuitCode> RuleCache::code_for(const CodeRequest& request) {
  std::unique_lock lock(mutex_);
  Entry& entry = entry_for(request);
  entry.work_done += request.work.done;
  const std::optional<double> seconds = seconds_to_search(entry, request);
  std::shared_ptr<const CircuitCode> code = entry.code;
  if (!seconds || is_forbidden_) return code;
  entry.last_search = seconds;
  lock.unlock();

  const Circuit circuit = synthesise(request.rule, *gates_of_machine(request.lanes), *seconds);
  if (code && code->gates_per_cell <= circuit.gates_per_cell()) return code;
  code = compile(circuit, request.lanes);

  lock.lock();
  is_forbidden_ |= !code;
  std::shared_ptr<const CircuitCode>& kept = entry_for(request).code;  // It may have moved.
  if (code && (!kept || code->gates_per_cell < kept->gates_per_cell)) kept = std::move(code);
  return kept;
}

RuleCache::Entry& RuleCache::entry_for(const CodeRequest& request) {
  auto* entry = std::ranges::find_if(entries_, [&](const Entry& one) {
    return one.lanes == request.lanes && one.rule == request.rule;
  });
  if (entry == entries_.end()) {
    entry = std::ranges::min_element(entries_, {}, &Entry::last_use);
    *entry = {.rule = request.rule, .lanes = request.lanes};
  }
  entry->last_use = ++uses_;
  return *entry;
}

std::optional<double> RuleCache::seconds_to_search(Entry& entry, const CodeRequest& request) {
  const double work = entry.work_done + request.work.ahead;
  if (work * request.general_gates < kSecondsOfBriefJob && !request.at_any_cost)
    return std::nullopt;
  if (!entry.forecast) entry.forecast = forecast_synthesis(request.rule);
  const auto [least, ample, likely_gates] = *entry.forecast;
  const double gates = entry.code ? entry.code->gates_per_cell : likely_gates;
  const double share = kShareForSearch * gates * work;
  if (request.at_any_cost && !entry.code) return std::min(share, ample);

  bool is_due = false;
  if (const std::optional<double> last = entry.last_search) {
    is_due = share >= std::max(least, kGrowthOfSearch * *last) && *last < ample / 2;
  } else {
    const double saving = (request.general_gates - likely_gates) * request.work.ahead;
    const double allowance = kShareOfPast * request.general_gates * entry.work_done;
    is_due = saving + allowance >= kCostOverSearch * least;
  }
  return is_due ? std::optional(std::clamp(share, least, ample)) : std::nullopt;
}

}  // namespace tilelife::detail
