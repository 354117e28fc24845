#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include "engine/packed/packed_core.hpp"
#include "mpi/communicator.hpp"
#include "mpi/partition.hpp"
#include "platform/buffer.hpp"

namespace tilelife::detail::mpi {

/// Like copy_rows, but on all threads if it is large: the others would only wait meanwhile.
void copy_on_threads(const Context& context, BitRows to, BitRows from, const Rect& size);

/// Fills a rank's patches with the present cells of whichever ranks hold them: one message to and
/// from each such rank. Every exchange also carries a vote on whether to stop.
///
/// Only the constructor and allocate() can fail.
class HaloExchange {
 public:
  HaloExchange(const Communicator& ranks, const Partition& partition, const Context& context);

  [[nodiscard]] Uint128 bytes_needed() const noexcept { return incoming_.bytes + outgoing_.bytes; }
  void allocate();

  /// Names the parts of the block that start() reads.
  void for_each_source(FunctionRef<void(const Rect&)> take) const;

  /// Takes all that anyone needs from `block`, which may then change. It is null if it is empty.
  void start(const PackedCore* block, std::span<const PackedCore> patches, bool wants_stop);

  /// Most MPI libraries move data only while they are being called, so this calls MPI now and then.
  /// It does nothing except on the thread that called start().
  void keep_moving() noexcept;

  /// Waits until the patches are complete, and returns whether any rank wants to stop.
  bool finish(std::span<const PackedCore> patches);

  /// Waits until the neighbours have what they were sent.
  void drain();

  [[nodiscard]] double wait_seconds() const noexcept { return waited_.count(); }

 private:
  using Clock = std::chrono::steady_clock;

  /// A rectangle of cells as it lies in a buffer, each row in whole bytes.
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
  const Context& context_;
  std::vector<PatchPiece> own_pieces_;
  Traffic incoming_;  // Its last request is the vote's.
  Traffic outgoing_;
  int stop_vote_ = 0;
  std::thread::id caller_;
  Clock::time_point next_poll_;
  std::chrono::duration<double> waited_{};
};

}  // namespace tilelife::detail::mpi
