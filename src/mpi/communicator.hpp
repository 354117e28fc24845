#pragma once

#include <mpi.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#include "base/function_ref.hpp"

namespace tilelife::detail::mpi {

/// The most bytes in one call of MPI, whose counts are ints.
inline constexpr std::size_t kMostBytesInCall = std::size_t{1} << 30;

/// A communicator of the library's own. A failure of MPI itself on it ends the job, so no result
/// needs checking. All that is not noexcept is collective.
class Communicator {
 public:
  /// A duplicate. Errors, on this rank alone: bad_input if MPI is not running or `given` is unfit.
  explicit Communicator(MPI_Comm given);

  Communicator(Communicator&& other) noexcept;
  Communicator& operator=(Communicator&&) = delete;
  ~Communicator();

  /// The ranks that share this one's memory.
  [[nodiscard]] Communicator node() const;

  /// The ranks that pass the same `side`, in their present order.
  [[nodiscard]] Communicator split(bool side) const;

  [[nodiscard]] MPI_Comm handle() const noexcept { return handle_; }
  [[nodiscard]] int rank() const noexcept { return rank_; }
  [[nodiscard]] int size() const noexcept { return size_; }
  [[nodiscard]] bool is_root() const noexcept { return rank_ == 0; }

  /// Runs `action`. If that throws anywhere, every rank throws what the lowest such rank did.
  /// Whatever can fail goes through here, and so must not wait for another rank after it has.
  void together(FunctionRef<void()> action) const;

  /// The same, but only rank 0 acts.
  void on_root(FunctionRef<void()> action) const;

  /// Waits for all ranks, without keeping a processor busy.
  void sleep_until_all_arrive() const;

  void broadcast(std::string& text, int from = 0) const;

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void broadcast(T& value, int from = 0) const {
    MPI_Bcast(&value, sizeof value, MPI_BYTE, from, handle_);
  }

  /// Whether every rank passes the same value.
  [[nodiscard]] bool all_same(std::uint64_t value) const;

  /// All ranks' values combined, in any order, by `combine`, which captures nothing.
  template <class T, class Combine>
  requires std::is_trivially_copyable_v<T> && std::is_empty_v<Combine>
  [[nodiscard]] T reduce(T value, Combine /*combine*/) const {
    reduce_bytes(&value, sizeof value, [](void* in, void* in_out, int* count, MPI_Datatype*) {
      for (std::size_t at = 0; at < static_cast<std::size_t>(*count) * sizeof(T); at += sizeof(T)) {
        T a;  // Copied, because MPI need not align its buffers for a T.
        T b;
        std::memcpy(&a, static_cast<char*>(in) + at, sizeof a);
        std::memcpy(&b, static_cast<char*>(in_out) + at, sizeof b);
        a = Combine()(a, b);
        std::memcpy(static_cast<char*>(in_out) + at, &a, sizeof a);
      }
    });
    return value;
  }

 private:
  Communicator() noexcept = default;
  void adopt(MPI_Comm handle) noexcept;
  void reduce_bytes(void* value, int bytes, MPI_User_function* combine) const;

  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace tilelife::detail::mpi
