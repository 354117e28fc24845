#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <exception>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "mpi/device_block.hpp"
#include "mpi/halo_exchange.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail::mpi {

/// The engine that steps the blocks when this one is asked for. Errors: unsupported.
Engine engine_for_blocks(Engine asked);

/// One rank's side of a board that is split over many: the inside of an mpi::Universe.
/// All that is not noexcept is collective, unless it says otherwise.
class SplitBoard {
 public:
  /// Dead cells under the rule, topology and generation of `world`.
  SplitBoard(Communicator ranks, const Pattern& world, const Options& options, SplitSettings split);
  SplitBoard(const SplitBoard&) = delete;
  SplitBoard& operator=(const SplitBoard&) = delete;

  [[nodiscard]] const Communicator& ranks() const noexcept { return ranks_; }
  [[nodiscard]] const Partition& partition() const noexcept { return *partition_; }
  [[nodiscard]] const Context& context() const noexcept { return *context_; }
  [[nodiscard]] std::uint64_t generation() const noexcept { return generation_; }
  [[nodiscard]] double wait_seconds() const noexcept { return halos_->wait_seconds(); }

  /// Null on a rank that has no cells. With a device, it only carries cells to and from there: call
  /// download() before reading it, and upload() after filling it.
  [[nodiscard]] PackedCore* block() const noexcept { return cores_.block.get(); }

  void download() const;
  void upload();

  /// These two are not collective, and the rectangle lies in this rank's block.
  void read(const Rect& area, CellView out) const;
  void write(const Rect& area, ConstCellView cells);

  /// Kills every cell, and sets the generation.
  void restart_at(std::uint64_t generation);

  /// Copies into each dead block, on all its rank's threads, what that rank's `cells` has there.
  void paint(const CellSet& cells);

  void set_perturbation(const Perturbation& perturbation);

  std::uint64_t step(std::uint64_t generations, const std::atomic<bool>* stop = nullptr,
                     const tilelife::Universe::Progress& progress = {});

  [[nodiscard]] Uint128 population() const;
  [[nodiscard]] Rect bounds() const;

  /// As count_states().
  [[nodiscard]] std::vector<Uint128> state_counts() const;

  /// Of the cells as seen from `origin`.
  [[nodiscard]] std::uint64_t digest(Point origin = {}) const;

 private:
  struct Cores {
    std::unique_ptr<PackedCore> block;
    std::deque<PackedCore> patches;
  };

  /// For the context's perturbation, and with these cells in the block. Not collective.
  [[nodiscard]] Cores make_cores(const std::shared_ptr<const CellSet>& cells);

  /// Returns whether any rank wants to stop. An error in stepping is left in `failure`.
  bool exchange_and_advance(const KernelRule& rule, std::uint64_t generations, bool wants_stop,
                            std::exception_ptr& failure);

  template <class T, class Scan, class Combine>
  [[nodiscard]] T measure(const Scan& scan, Combine combine) const;

  Communicator ranks_;
  std::uint64_t generation_;

  // These are optional only so that making them can fail on all ranks together.
  std::optional<Partition> partition_;
  std::optional<Context> context_;
  std::optional<HaloExchange> halos_;

  Cores cores_;
  std::optional<DeviceBlock> device_;
  std::launch feeding_ = std::launch::async;  // How the device's passes are started.
  std::vector<Patch> seams_;
  Buffer mended_;             // A patch's result, on its way into the block.
  bool steps_block_ = false;  // Not if one patch covers it.
};

}  // namespace tilelife::detail::mpi
