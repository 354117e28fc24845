#include "mpi/halo_exchange.hpp"

#include <algorithm>

#include "mpi/block_bits.hpp"

namespace tilelife::detail::mpi {
namespace {

constexpr int kHaloTag = 1;

/// A poll costs up to a microsecond, and a message needs a few of them to get through.
constexpr auto kPollInterval = std::chrono::microseconds(100);

std::size_t packed_pitch(const Rect& cells) noexcept {
  return static_cast<std::size_t>(ceil_div(cells.width(), 8));
}

bool have_completed(std::vector<MPI_Request>& requests) noexcept {
  int done = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
  return done != 0;
}

}  // namespace

void HaloExchange::Traffic::add(int peer, const Rect& cells, std::size_t patch) {
  const auto offset = static_cast<std::size_t>(bytes);  // If it does not fit, the cap refuses.
  const Uint128 size = Uint128{packed_pitch(cells)} * cells.box().height * planes;
  parcels.push_back({cells, patch, offset});
  if (messages.empty() || messages.back().peer != peer) messages.push_back({peer, offset});
  messages.back().bytes += static_cast<std::size_t>(size);
  bytes += size;
}

BitRows HaloExchange::Traffic::rows_of(const Parcel& parcel) const noexcept {
  return {buffer.data() + parcel.offset, packed_pitch(parcel.cells)};
}

// A sender goes through a receiver's pieces in the receiver's order, so messages need no headers.
HaloExchange::HaloExchange(const Communicator& ranks, const Partition& partition,
                           std::size_t planes)
    : ranks_(ranks), incoming_{planes}, outgoing_{planes}, own_{planes} {
  std::vector<PatchPiece> wanted;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<Patch> patches = partition.patches(rank);
    for (std::size_t patch = 0; patch < patches.size(); ++patch) {
      partition.for_each_piece(patches[patch].with_halo, [&](const Piece& piece) {
        if (rank == ranks.rank() && piece.owner == rank) {
          own_.add(rank, piece.cells, patch);
          own_places_.push_back(piece.place);
        } else if (rank == ranks.rank()) {
          wanted.push_back({piece, patch});
        } else if (piece.owner == ranks.rank()) {
          outgoing_.add(rank, piece.cells, patch);
        }
      });
    }
  }
  std::ranges::stable_sort(wanted, {}, &Piece::owner);
  for (const PatchPiece& piece : wanted) incoming_.add(piece.owner, piece.place, piece.patch);
}

void HaloExchange::allocate() {
  for (Traffic* traffic : {&incoming_, &outgoing_, &own_}) {
    traffic->buffer = Buffer(static_cast<std::size_t>(traffic->bytes));
    // Messages between two ranks arrive in order, so a long one can go in parts.
    std::vector<Message> parts;
    for (const auto& [peer, offset, bytes] : traffic->messages) {
      for (std::size_t at = 0; at < bytes; at += kMostBytesInCall) {
        parts.push_back({peer, offset + at, std::min(kMostBytesInCall, bytes - at)});
      }
    }
    traffic->messages = parts;
    traffic->requests.assign(parts.size(), MPI_REQUEST_NULL);
  }
  incoming_.requests.push_back(MPI_REQUEST_NULL);
}

void HaloExchange::start(FunctionRef<void(const Rect& part, BitRows to)> read_block,
                         bool wants_stop) {
  for (std::size_t i = 0; i < incoming_.messages.size(); ++i) {
    const Message& message = incoming_.messages[i];
    MPI_Irecv(incoming_.buffer.data() + message.offset, static_cast<int>(message.bytes), MPI_BYTE,
              message.peer, kHaloTag, ranks_.handle(), &incoming_.requests[i]);
  }
  drain();
  for (const Parcel& parcel : outgoing_.parcels)
    read_block(parcel.cells, outgoing_.rows_of(parcel));
  for (std::size_t i = 0; i < outgoing_.messages.size(); ++i) {
    const Message& message = outgoing_.messages[i];
    MPI_Isend(outgoing_.buffer.data() + message.offset, static_cast<int>(message.bytes), MPI_BYTE,
              message.peer, kHaloTag, ranks_.handle(), &outgoing_.requests[i]);
  }
  stop_vote_ = wants_stop ? 1 : 0;
  MPI_Iallreduce(MPI_IN_PLACE, &stop_vote_, 1, MPI_INT, MPI_MAX, ranks_.handle(),
                 &incoming_.requests.back());
  for (const Parcel& parcel : own_.parcels) read_block(parcel.cells, own_.rows_of(parcel));
  caller_ = std::this_thread::get_id();
  next_poll_ = Clock::now();
}

void HaloExchange::keep_moving() noexcept {
  if (std::this_thread::get_id() != caller_ || next_poll_ == Clock::time_point::max()) return;
  if (Clock::now() < next_poll_) return;
  const bool done = have_completed(incoming_.requests) && have_completed(outgoing_.requests);
  next_poll_ = done ? Clock::time_point::max() : Clock::now() + kPollInterval;
}

bool HaloExchange::finish(std::deque<PackedCore>& patches) {
  for (std::size_t i = 0; const Parcel& parcel : own_.parcels) {
    write_bits(patches[parcel.patch], own_places_[i++], own_.rows_of(parcel));
  }
  wait_for(incoming_.requests);
  for (const Parcel& parcel : incoming_.parcels) {
    write_bits(patches[parcel.patch], parcel.cells, incoming_.rows_of(parcel));
  }
  return stop_vote_ != 0;
}

void HaloExchange::drain() { wait_for(outgoing_.requests); }

void HaloExchange::wait_for(std::vector<MPI_Request>& requests) {
  const Clock::time_point begin = Clock::now();
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  waited_ += Clock::now() - begin;
}

}  // namespace tilelife::detail::mpi
