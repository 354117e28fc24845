#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <thread>
#include <vector>

#include "engine/packed/packed_core.hpp"
#include "mpi/communicator.hpp"
#include "mpi/partition.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail::mpi {

/// Fills a rank's patches with the present cells of whichever ranks hold them: one message to and
/// from each such rank. Every exchange also carries a vote on whether to stop.
///
/// Only the constructor and allocate() can fail.
class HaloExchange {
 public:
  HaloExchange(const Communicator& ranks, const Partition& partition, std::size_t planes);

  [[nodiscard]] Uint128 bytes_needed() const noexcept {
    return incoming_.bytes + outgoing_.bytes + own_.bytes;
  }
  void allocate();

  /// Takes all that anyone needs from the rank's block, which may then change. `read_block` must
  /// not throw.
  void start(FunctionRef<void(const Rect& part, BitRows to)> read_block, bool wants_stop);

  /// Most MPI libraries move data only while they are being called, so this calls MPI now and then.
  /// It does nothing except on the thread that called start().
  void keep_moving() noexcept;

  /// Waits until the patches are complete, and returns whether any rank wants to stop.
  bool finish(std::deque<PackedCore>& patches);

  /// Waits until the neighbours have what they were sent.
  void drain();

  [[nodiscard]] double wait_seconds() const noexcept { return waited_.count(); }

 private:
  using Clock = std::chrono::steady_clock;

  /// A rectangle of cells as it lies in a buffer, each row of each plane in whole bytes.
  struct Parcel {
    Rect cells;
    std::size_t patch = 0;
    std::size_t offset = 0;
  };
  struct Message {
    int peer = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  /// All that goes one way.
  struct Traffic {
    /// Those of one peer are added together.
    void add(int peer, const Rect& cells, std::size_t patch);
    [[nodiscard]] BitRows rows_of(const Parcel& parcel) const noexcept;

    std::size_t planes;
    std::vector<Parcel> parcels;
    std::vector<Message> messages;
    Uint128 bytes = 0;
    Buffer buffer;
    std::vector<MPI_Request> requests;
  };

  struct PatchPiece : Piece {
    std::size_t patch = 0;
  };

  void wait_for(std::vector<MPI_Request>& requests);

  const Communicator& ranks_;
  Traffic incoming_;  // Its last request is the vote's.
  Traffic outgoing_;
  Traffic own_;  // From the block to its own patches, without messages.
  std::vector<Rect> own_places_;
  int stop_vote_ = 0;
  std::thread::id caller_;
  Clock::time_point next_poll_;
  std::chrono::duration<double> waited_{};
};

}  // namespace tilelife::detail::mpi
