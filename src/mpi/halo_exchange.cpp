#include "mpi/halo_exchange.hpp"

#include <algorithm>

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

void copy_on_threads(const Context& context, BitRows to, BitRows from, const Rect& size) {
  constexpr std::int64_t kCellsInTask = std::int64_t{1} << 21;
  const std::int64_t rows = ceil_div(kCellsInTask, size.width());
  const auto tasks = static_cast<std::size_t>(ceil_div(size.height(), rows));
  context.executor.run(tasks, [&](std::size_t task, unsigned /*slot*/) {
    const std::int64_t top = size.top + static_cast<std::int64_t>(task) * rows;
    const Rect part{size.left, top, size.right, std::min(top + rows, size.bottom)};
    copy_rows(context.kernels, to.within(size, part), from.within(size, part), part);
  });
}

void HaloExchange::Traffic::add(int peer, const Rect& cells, std::size_t patch) {
  const auto offset = static_cast<std::size_t>(bytes);  // If it does not fit, the cap refuses.
  const Uint128 size = Uint128{packed_pitch(cells)} * static_cast<std::uint64_t>(cells.height());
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
                           const Context& context)
    : ranks_(ranks), context_(context) {
  std::vector<PatchPiece> wanted;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<Patch> patches = partition.patches(rank);
    for (std::size_t patch = 0; patch < patches.size(); ++patch) {
      partition.for_each_piece(patches[patch].with_halo, [&](const Piece& piece) {
        if (rank == ranks.rank()) {
          (piece.owner == rank ? own_pieces_ : wanted).push_back({piece, patch});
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
  for (Traffic* traffic : {&incoming_, &outgoing_}) {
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

void HaloExchange::for_each_source(FunctionRef<void(const Rect&)> take) const {
  for (const Parcel& parcel : outgoing_.parcels) take(parcel.cells);
  for (const PatchPiece& piece : own_pieces_) take(piece.cells);
}

void HaloExchange::start(const PackedCore* block, std::span<const PackedCore> patches,
                         bool wants_stop) {
  for (std::size_t i = 0; i < incoming_.messages.size(); ++i) {
    const Message& message = incoming_.messages[i];
    MPI_Irecv(incoming_.buffer.data() + message.offset, static_cast<int>(message.bytes), MPI_BYTE,
              message.peer, kHaloTag, ranks_.handle(), &incoming_.requests[i]);
  }
  drain();
  for (const Parcel& parcel : outgoing_.parcels) {
    copy_on_threads(context_, outgoing_.rows_of(parcel), block->rows_of(parcel.cells),
                    parcel.cells);
  }
  for (std::size_t i = 0; i < outgoing_.messages.size(); ++i) {
    const Message& message = outgoing_.messages[i];
    MPI_Isend(outgoing_.buffer.data() + message.offset, static_cast<int>(message.bytes), MPI_BYTE,
              message.peer, kHaloTag, ranks_.handle(), &outgoing_.requests[i]);
  }
  stop_vote_ = wants_stop ? 1 : 0;
  MPI_Iallreduce(MPI_IN_PLACE, &stop_vote_, 1, MPI_INT, MPI_MAX, ranks_.handle(),
                 &incoming_.requests.back());
  for (const PatchPiece& piece : own_pieces_) {
    copy_on_threads(context_, patches[piece.patch].rows_of(piece.place),
                    block->rows_of(piece.cells), piece.cells);
  }
  caller_ = std::this_thread::get_id();
  next_poll_ = Clock::now();
}

void HaloExchange::keep_moving() noexcept {
  if (std::this_thread::get_id() != caller_ || next_poll_ == Clock::time_point::max()) return;
  if (Clock::now() < next_poll_) return;
  const bool done = have_completed(incoming_.requests) && have_completed(outgoing_.requests);
  next_poll_ = done ? Clock::time_point::max() : Clock::now() + kPollInterval;
}

bool HaloExchange::finish(std::span<const PackedCore> patches) {
  wait_for(incoming_.requests);
  for (const Parcel& parcel : incoming_.parcels) {
    copy_on_threads(context_, patches[parcel.patch].rows_of(parcel.cells),
                    incoming_.rows_of(parcel), parcel.cells);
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
