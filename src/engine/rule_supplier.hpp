#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/rect.hpp"
#include "kernel/compiled/self_compiling_rule.hpp"
#include "parallel/executor.hpp"
#include "tilelife/rule.hpp"

namespace tilelife::detail {

struct RegisterRun;

/// Hands a job's rule to its kernels, in return for the work that they will do with it. That work
/// decides when the rule is compiled. So the members named `for_` may compile, and no kernel may be
/// running then.
class RuleSupplier {
 public:
  struct Machine {
    std::size_t lanes;
    const Executor* executor;
    bool compiles_at_any_cost;
  };

  RuleSupplier(const Rule& rule, const Machine& machine) noexcept : machine_(machine) {
    set(rule, rule);
  }

  /// Under B0, an unbounded board follows one rule at even generations and perhaps another at odd.
  void set(const Rule& even, const Rule& odd) noexcept;

  /// Runs from generations of the same phase give the same cells.
  [[nodiscard]] unsigned phase(std::uint64_t generation) const noexcept {
    return odd_ ? static_cast<unsigned>(generation % 2) : 0;
  }

  [[nodiscard]] double cost_over_life() const noexcept {
    return even_.cost_over_life(machine_.lanes);
  }
  [[nodiscard]] const char* circuit_name() const noexcept {
    return (transposed_ && transposed_->walks != nullptr ? *transposed_ : even_).circuit_name();
  }

  /// For a folded board, and so with x and y exchanged. The board has `ahead` generations to go.
  /// `done` are those since the last call, or else those until the next.
  [[nodiscard]] const KernelRule& for_board(const Rect& board, std::uint64_t done,
                                            std::uint64_t ahead) {
    // Life has nothing to compile, and its steps can be so short that the forecast would show.
    if (!is_life()) weigh_board(board, done, ahead);
    return folded();
  }

  /// One thread's latest work on register tiles, which the next generations are taken to resemble.
  struct TileWork {
    double steps = 0;               ///< Of one tile by one generation.
    std::uint64_t generations = 1;  ///< Those that they add up to.
  };

  /// For register tiles that go `depth` generations on from generation `from`, with `ahead` to go.
  [[nodiscard]] RegisterRun for_tiles(std::uint64_t from, unsigned depth, const TileWork& work,
                                      std::uint64_t ahead) noexcept;

  /// For a call that steps an array. A repeated call may not allocate, so only a call that is
  /// larger than all before it compiles. If it is likely to be repeated, the repeats help to pay
  /// for that.
  [[nodiscard]] const KernelRule& for_call(const Rect& array, std::uint64_t generations,
                                           bool is_folded, bool is_repeated);

  /// Only for what compiling cannot help: a look at the rule, a few samples, or a kernel on bytes.
  [[nodiscard]] const KernelRule& never_compiling() const noexcept { return even_; }

 private:
  [[nodiscard]] bool is_life() const noexcept {
    return even_.kind == KernelRule::Kind::life && !odd_;
  }

  [[nodiscard]] SelfCompilingRule& folded() noexcept { return transposed_ ? *transposed_ : even_; }

  void weigh_board(const Rect& board, std::uint64_t done, std::uint64_t ahead);
  [[nodiscard]] double updates_per_thread(const Rect& board, std::uint64_t generations) const;
  [[nodiscard]] double near_updates(const Rect& board, std::uint64_t generations) const;

  void expect(SelfCompilingRule& rule, double updates) const noexcept;

  SelfCompilingRule even_;
  std::optional<SelfCompilingRule> odd_;
  std::optional<SelfCompilingRule> transposed_;  // Unless the rule is symmetric.
  Machine machine_;

  // In cell updates on one thread: in reading order, and folded.
  std::array<double, 2> largest_calls_{};
};

}  // namespace tilelife::detail
