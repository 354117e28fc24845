#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/packed/board/folding.hpp"
#include "engine/packed/stepping/fixed_planes.hpp"
#include "engine/packed/stepping/folded_extras.hpp"
#include "engine/packed/stepping/planner.hpp"
#include "engine/packed/stepping/twisted_ghosts.hpp"
#include "kernel/compiled/diagram_code.hpp"

namespace tilelife::detail {

/// A folded board and all that steps it, for universes, callers' arrays, batches and MPI's blocks
/// alike. It takes its area for the whole board. Its fixed cells have their states at all times.
///
/// Const members may be called from any number of threads.
class PackedCore {
 public:
  /// Whether the context's rule is a table, or has a circuit that suits boards of this size.
  [[nodiscard]] static bool can_run(const Context& context, const Rect& area);

  /// Whether it also beats `bytes`. A large radius leaves few patches, and most bits idle.
  [[nodiscard]] static bool pays(const Context& context, const Rect& area, std::int64_t boards = 1);

  /// Chooses the fold, and allocates nothing large. Call bytes_needed() and then start(). There is
  /// a perturbation for each board, or none, and then all have the context's.
  /// Errors: unsupported if it needs a circuit and cannot run; those of NoiseOdds, if no field is
  /// missing.
  PackedCore(Context& context, const CoreShape& shape,
             std::span<const Perturbation> perturbations = {});
  PackedCore(const PackedCore&) = delete;
  PackedCore& operator=(const PackedCore&) = delete;

  /// For the memory cap.
  [[nodiscard]] Uint128 bytes_needed() const noexcept;

  /// Makes dead boards, or takes over `cells` without a copy if they have the same fold. Noise and
  /// masks refer to a board of this size.
  void start(Size board, const std::shared_ptr<const CellSet>& cells = nullptr);

  /// Replaces the perturbation of a single board. Returns false, and changes nothing, if that needs
  /// another fold or more memory than the cap allows.
  bool follow(const Perturbation& perturbation);

  /// Allocates now what runs of up to this length need, so that they cannot fail.
  void reserve_for_runs(std::uint64_t generations);

  /// The same for write() and copy_out().
  void reserve_for_copies() { folder_.reserve(*fold_); }

  /// A rule for each board, or none for the context's rule.
  void set_own_rules(std::span<const Totalistic> rules);

  // In what follows, the shape's area is moved to (0, 0), and further boards lie below it.

  void read(const Rect& area, Surface& to) const;
  void write(const Rect& area, const CellSource& from);
  void set(Point cell, unsigned state);

  /// As read(), but with scratch that is kept for the next call.
  void copy_out(const Rect& area, Surface& to);

  /// For a single board.
  void combine(Operation operation, const CellSet& cells, bool on_this_thread = false);

  /// For changes of single cells anywhere. Call finish_edit() afterwards.
  FoldedBoard& begin_edit() { return writable_board(); }
  void finish_edit() { finish_change(all_rows()); }

  /// The live cells of the first board, or those in which it differs from `other`.
  [[nodiscard]] Uint128 count(const FoldedBoard* other = nullptr) const;

  /// Does as many of `remaining` generations as take a few milliseconds, or else one pass, and
  /// returns how many. `generation` is that of the cells. `poll` is called often, on any thread.
  /// The context's RuleSupplier gives `rule`, which a diagram ignores.
  /// Errors: bad_input if a field is missing.
  std::uint64_t advance(const KernelRule& rule, std::uint64_t generation, std::uint64_t remaining,
                        const FunctionRef<void()>* poll = nullptr);

  /// Does them all.
  void run(const KernelRule& rule, std::uint64_t generation, std::uint64_t generations,
           const FunctionRef<void()>* poll = nullptr);

  /// A cell's work in a generation, as a multiple of Life's.
  [[nodiscard]] double weight() const noexcept;

  [[nodiscard]] bool has_machine_code() const noexcept { return code_ && code_->walk != nullptr; }
  [[nodiscard]] const Rect& area() const noexcept { return shape_.area; }
  [[nodiscard]] const Fold& fold() const noexcept { return *fold_; }
  [[nodiscard]] const std::shared_ptr<const Fold>& shared_fold() const noexcept { return fold_; }

  /// While others share the cells, a change or a step works on a copy.
  [[nodiscard]] const FoldedBoard& board() const noexcept { return *front_; }
  [[nodiscard]] std::shared_ptr<const FoldedBoard> shared_board() const noexcept {
    has_shared_.store(true, std::memory_order_relaxed);
    return front_;
  }

  // These describe the last run, or before that a long one.
  [[nodiscard]] unsigned threads() const noexcept;
  [[nodiscard]] Rect largest_tile() const noexcept;
  [[nodiscard]] std::uint64_t pass_depth() const noexcept {
    return static_cast<std::uint64_t>(longest_.depth);
  }

 private:
  [[nodiscard]] const Executor* executor() const noexcept {
    return shape_.uses_threads ? &context_.executor : nullptr;
  }
  [[nodiscard]] Band all_rows() const noexcept { return {0, fold_->down.length}; }
  [[nodiscard]] Uint128 bytes_needed(unsigned fixed_planes) const noexcept;
  [[nodiscard]] std::unique_ptr<FixedPlanes> fold_masks(
      std::span<const Perturbation> perturbations);
  [[nodiscard]] std::shared_ptr<FoldedBoard> new_board(const FoldedBoard* twin = nullptr) const;

  bool shares(const std::shared_ptr<FoldedBoard>& board);
  void own_back();
  FoldedBoard& writable_board();
  void forget_ghosts(Band rows) noexcept;
  void finish_change(Band rows);
  void fill_ghosts();
  [[nodiscard]] std::optional<NoiseOdds> odds_of(std::span<const Perturbation> boards,
                                                 bool must_be_whole) const;
  void reserve_for(const Tiling& tiling);
  [[nodiscard]] PlaneRows planes_of(std::uint8_t* in, std::uint8_t* out, Band rows,
                                    std::uint64_t generation, unsigned slot) noexcept;
  void run_passes(const KernelRule& rule, const Tiling& tiling, std::uint64_t count,
                  std::uint64_t generation, const FunctionRef<void()>* poll);

  Context& context_;
  std::vector<Perturbation> perturbations_;
  CoreShape shape_;
  Planner planner_;
  std::shared_ptr<const Fold> fold_;
  Folder folder_;

  std::shared_ptr<FoldedBoard> front_;
  std::shared_ptr<FoldedBoard> back_;
  mutable std::atomic<bool> has_shared_ = false;
  Buffer spare_rows_;      // In place, they stand in for back_.
  Band stale_rows_{0, 0};  // Their ghosts must be filled before a step.
  Tiling planned_;
  std::uint64_t planned_for_ = 0;
  Tiling longest_;          // The first, and so the deepest, of the last run.
  std::uint64_t left_ = 0;  // What the last call of advance() left to do.

  // The planes beside the cells.
  std::optional<TwistedGhosts> twisted_;
  std::unique_ptr<FixedPlanes> fixed_;
  std::shared_ptr<const DiagramCode> code_;
  bool extras_vary_;
  std::optional<NoiseOdds> odds_;     // Missing while a field is.
  std::vector<FoldedExtras> extras_;  // For each of the executor's slots.
  std::unique_ptr<BitwiseRules> own_rules_;
  Size board_size_;

  // After a large board's population was asked for, the next run counts its rows while they are in
  // the cache.
  mutable std::atomic<bool> wants_population_ = false;
  std::optional<std::uint64_t> population_;
};

}  // namespace tilelife::detail
