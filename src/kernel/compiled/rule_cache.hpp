#pragma once

// Decides when a rule is worth compiling and for how long, and keeps the results.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "kernel/compiled/circuit_code.hpp"
#include "rule/synthesis/synthesis.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

/// Work under one rule, as the seconds that a thread would take for each gate of a cell's circuit.
struct RuleWork {
  double done = 0;  ///< Since the last request.
  double ahead = 0;
};

struct CodeRequest {
  const Rule& rule;
  std::size_t lanes;     ///< One for which there are gates_of_machine().
  double general_gates;  ///< What the built-in circuit costs.
  RuleWork work;
  bool at_any_cost = false;
};

/// The rules that were asked for last. Work adds up over all who ask, so many small jobs under one
/// rule have it compiled as one large job does. Any thread may use it.
class RuleCache {
 public:
  static constexpr std::size_t kCapacity = 64;

  /// The process's own, which a forked child can use too.
  static RuleCache& shared();

  /// The best code so far, or null. The caller may first spend time on making it, but never waits
  /// for another thread to. The code lives on while it is held, also after it has left the cache.
  std::shared_ptr<const CircuitCode> code_for(const CodeRequest& request);

 private:
  struct Entry {
    Rule rule;
    std::size_t lanes = 0;
    std::uint64_t last_use = 0;
    double work_done = 0;
    std::optional<SynthesisForecast> forecast;  ///< Unknown until there is work to speak of.
    std::optional<double> last_search;          ///< Its seconds. It may be under way.
    std::shared_ptr<const CircuitCode> code;
  };

  static std::mutex& shared_mutex() { return shared().mutex_; }
  static const bool kSurvivesForks;

  Entry& entry_for(const CodeRequest& request);

  /// How long to search, if the rule is to be compiled now.
  static std::optional<double> seconds_to_search(Entry& entry, const CodeRequest& request);

  std::mutex mutex_;
  std::array<Entry, kCapacity> entries_;
  std::uint64_t uses_ = 0;
  bool is_forbidden_ = false;  // By the system, which is then not asked again.
};

}  // namespace tilelife::detail
