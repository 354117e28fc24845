#include "kernel/compiled/rule_cache.hpp"

#include <algorithm>
#include <utility>

#include "kernel/compiled/machine_code.hpp"
#include "rule/synthesis/synthesis.hpp"

namespace tilelife::detail {
namespace {

/// Generating the code takes up to this many times the least that finding the circuit takes.
constexpr double kCostOverSynthesis = 2.5;

/// What a compiled rule costs in gates, loads and stores included, until that is known.
constexpr double kLikelyGates = 30;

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

std::shared_ptr<const CompiledRule> RuleCache::code_for(const CodeRequest& request) {
  std::unique_lock lock(mutex_);
  Entry& entry = entry_for(request);
  entry.work_done += request.work.done;
  const double seconds = is_forbidden_ ? 0 : seconds_to_spend(entry, request);
  std::shared_ptr<const CompiledRule> code = entry.code;
  if (seconds == 0) return code;
  entry.seconds_searched = std::max(seconds, entry.least_seconds / kGrowthOfSearch);
  lock.unlock();

  const Circuit circuit = synthesise(request.rule, *gates_of_machine(request.lanes), seconds);
  if (code && code->gates_per_cell <= circuit.gates_per_cell()) return code;
  code = compile(circuit, request.lanes);

  lock.lock();
  is_forbidden_ = !code;
  std::shared_ptr<const CompiledRule>& kept = entry_for(request).code;  // It may have moved.
  if (code && (!kept || code->gates_per_cell < kept->gates_per_cell)) kept = std::move(code);
  return kept;
}

RuleCache::Entry& RuleCache::entry_for(const CodeRequest& request) {
  auto* entry = std::ranges::find_if(entries_, [&](const Entry& one) {
    return one.lanes == request.lanes && one.rule == request.rule;
  });
  if (entry == entries_.end()) {
    entry = std::ranges::min_element(entries_, {}, &Entry::last_use);
    const SynthesisTimes times = synthesis_times(request.rule);
    *entry = {.rule = request.rule,
              .lanes = request.lanes,
              .least_seconds = kCostOverSynthesis * times.least,
              .ample_seconds = times.ample};
  }
  entry->last_use = ++uses_;
  return *entry;
}

double RuleCache::seconds_to_spend(const Entry& entry, const CodeRequest& request) {
  const double gates = entry.code ? entry.code->gates_per_cell : kLikelyGates;
  const double share = kShareForSearch * gates * (entry.work_done + request.work.ahead);
  const double seconds = std::min(share, entry.ample_seconds);
  const double shortest = entry.least_seconds / 8;
  if (request.at_any_cost && !entry.code) return std::max(seconds, shortest);
  if (entry.seconds_searched != 0) {
    const bool is_due = share >= kGrowthOfSearch * entry.seconds_searched &&
                        entry.seconds_searched < entry.ample_seconds / 2;
    return is_due ? seconds : 0;
  }
  const double saving = (request.general_gates - kLikelyGates) * request.work.ahead;
  const double allowance = kShareOfPast * request.general_gates * entry.work_done;
  return saving + allowance >= entry.least_seconds ? std::max(seconds, shortest) : 0;
}

}  // namespace tilelife::detail
