#pragma once

#include <cstdint>
#include <optional>

#include "engine/context.hpp"
#include "engine/packed/planner.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail {

/// Runs the packed engine's passes from one surface to another, and owns their plan and scratch.
class PassRunner {
 public:
  /// Runners that never run at the same time may be lent one `scratch`, in place of their own.
  explicit PassRunner(Context& context, Buffer* scratch = nullptr) noexcept;

  /// Whether the passes deal with the board's twisted edges. Otherwise they take them for dead.
  [[nodiscard]] bool unfolds_edges() const noexcept { return unfolded_.has_value(); }

  /// Plans a run and allocates for it, unless the last plan serves. `other_bytes` also count
  /// towards the memory cap.
  ///
  /// Errors: limit; out_of_memory.
  void prepare(const Rect& board, std::uint64_t generations, bool in_place, int bits_per_cell,
               Uint128 other_bytes);

  // The rest need a plan.

  [[nodiscard]] const Tiling& tiling() const noexcept { return *tiling_; }
  [[nodiscard]] unsigned threads() const noexcept;

  /// The generations for the next pass, so that `remaining` takes the fewest passes, all alike.
  [[nodiscard]] std::uint64_t next_depth(std::uint64_t remaining) const noexcept;

  /// Writes to `to` what `from` becomes. They may be the same if the plan is for that. Otherwise a
  /// stop request can cut the pass short, which leaves `to` useless and returns false.
  bool run(const Surface& from, Surface& to, std::uint64_t generations,
           const PassPosition& position, StopToken stop);

 private:
  [[nodiscard]] std::uint8_t* scratch() const noexcept {
    return (lent_scratch_ != nullptr ? *lent_scratch_ : own_scratch_).data();
  }
  void advance(const Pass& pass, const Tile& tile, const CellSource& source, unsigned slot) const;
  bool run_tasks(const Pass& pass, const CellSource& source, StopToken stop);
  void run_in_place(const Pass& pass, const CellSource& board);
  void advance_in_place(const Pass& pass, std::size_t task, const CellSource& region,
                        unsigned slot) const;

  Context& context_;
  std::optional<Edges> unfolded_;
  PlanRequest request_;
  unsigned slots_ = 0;
  std::optional<Tiling> tiling_;

  // The scratch has each slot's work area and two tiles' halos, and then each task's halos in
  // place, or else each linked tile's work area.
  Buffer own_scratch_;
  Buffer* lent_scratch_;
  std::size_t scratch_bytes_ = 0;
  std::size_t work_bytes_ = 0;
  std::size_t tile_halo_bytes_ = 0;
  std::size_t slot_bytes_ = 0;
  std::size_t region_halo_bytes_ = 0;
  std::size_t tasks_offset_ = 0;
};

}  // namespace tilelife::detail
