#include "kernel/compiled/self_compiling_rule.hpp"

#include <new>
#include <utility>

#include "kernel/compiled/machine_code.hpp"
#include "kernel/compiled/rule_cache.hpp"
#include "rule/synthesis/synthesis.hpp"

namespace tilelife::detail {
namespace {

/// A fast core's gates on whole vectors. A slower one compiles more slowly too.
constexpr double kGatesPerSecond = 1e10;

/// Less work than this is not worth a visit to the cache.
constexpr double kLeastReportedSeconds = 30e-6;

/// The time that a built-in circuit takes, as a number of such gates.
double general_gates(const KernelRule& rule) noexcept {
  if (rule.kind != KernelRule::Kind::table) return 42;
  return rule.terms == 8 ? 110 : rule.terms == 32 ? 240 : 600;
}

}  // namespace

double SelfCompilingRule::cost_over_life(std::size_t lanes) const noexcept {
  constexpr double kLifeGates = 19;
  if (kind == Kind::life) return 1;
  return (gates_of_machine(lanes) ? forecast_synthesis(rule_).gates : general_gates(*this)) /
         kLifeGates;
}

void SelfCompilingRule::consult_cache(double updates, std::size_t lanes,
                                      bool at_any_cost) noexcept {
  const double seconds_per_gate = 1 / (kGatesPerSecond * 64 * static_cast<double>(lanes));
  const double news = unreported_ + updates;
  // The visits grow rarer, so that threads with a universe each do not queue at the cache.
  const bool is_due = news * seconds_per_gate * general_gates(*this) >= kLeastReportedSeconds &&
                      news >= reported_ / 8;
  if (!(is_due || (at_any_cost && reported_ == 0)) || !gates_of_machine(lanes)) return;
  const RuleWork work{std::exchange(unreported_, 0) * seconds_per_gate, updates * seconds_per_gate};
  reported_ += news + 1;
  try {
    auto code =
        RuleCache::shared().code_for({rule_, lanes, general_gates(*this), work, at_any_cost});
    if (!code || (code_ && code_->gates_per_cell <= code->gates_per_cell)) return;
    code_ = std::move(code);
    walks = &code_->walks;
  } catch (const std::bad_alloc&) {
    return;  // Compiling only saves time.
  }
}

}  // namespace tilelife::detail
