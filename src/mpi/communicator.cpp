#include "mpi/communicator.hpp"

#include <array>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>

#include "base/fail.hpp"
#include "tilelife/mpi.hpp"

namespace tilelife::detail::mpi {
namespace {

bool is_mpi_running() noexcept {
  int begun = 0;
  int ended = 0;
  MPI_Initialized(&begun);
  MPI_Finalized(&ended);
  return begun != 0 && ended == 0;
}

/// An exception as it travels between ranks: of a fixed size, since memory may be what ran out.
struct SentError {
  ErrorKind kind = ErrorKind::bad_input;
  std::array<char, 4096> message{};
};

SentError sent_error(ErrorKind kind, std::string_view message) noexcept {
  SentError failure{.kind = kind};
  message.copy(failure.message.data(), failure.message.size() - 1);
  return failure;
}

}  // namespace

Communicator::Communicator(MPI_Comm given) {
  if (!is_mpi_running()) {
    fail(ErrorKind::bad_input,
         "MPI is not running; call MPI_Init_thread with MPI_THREAD_FUNNELED first");
  }
  if (given == MPI_COMM_NULL) fail(ErrorKind::bad_input, "the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  MPI_Comm_test_inter(given, &is_inter);
  if (is_inter != 0) fail(ErrorKind::bad_input, "an intercommunicator cannot hold a board");
  MPI_Comm copy = MPI_COMM_NULL;
  if (MPI_Comm_dup(given, &copy) != MPI_SUCCESS) {
    fail(ErrorKind::limit, "MPI could not duplicate the communicator");
  }
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  adopt(copy);
}

Communicator::Communicator(Communicator&& other) noexcept
    : handle_(std::exchange(other.handle_, MPI_COMM_NULL)),
      rank_(other.rank_),
      size_(other.size_) {}

// A universe in main() outlives the MPI_Finalize at its end.
Communicator::~Communicator() {
  if (handle_ != MPI_COMM_NULL && is_mpi_running()) MPI_Comm_free(&handle_);
}

void Communicator::adopt(MPI_Comm handle) noexcept {
  handle_ = handle;
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

Communicator Communicator::node() const {
  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &handle);
  Communicator part;
  part.adopt(handle);
  return part;
}

Communicator Communicator::split(bool side) const {
  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Comm_split(handle_, side ? 1 : 0, rank_, &handle);
  Communicator part;
  part.adopt(handle);
  return part;
}

void Communicator::together(FunctionRef<void()> action) const {
  SentError failure;
  std::exception_ptr callers_own;
  int first_to_fail = rank_;
  try {
    action();
    first_to_fail = size_;
  } catch (const Error& error) {
    failure = sent_error(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    failure = sent_error(ErrorKind::out_of_memory, "the system is out of memory");
  } catch (const std::exception& error) {
    failure = sent_error(ErrorKind::bad_input, error.what());
    callers_own = std::current_exception();
  } catch (...) {
    failure = sent_error(ErrorKind::bad_input, "a callback threw an exception");
    callers_own = std::current_exception();
  }
  MPI_Allreduce(MPI_IN_PLACE, &first_to_fail, 1, MPI_INT, MPI_MIN, handle_);
  if (first_to_fail == size_) return;
  broadcast(failure, first_to_fail);
  if (callers_own) std::rethrow_exception(callers_own);
  // What fails on rank 0 is mostly about the job, and what fails only elsewhere is about a node.
  if (first_to_fail == 0) throw Error(failure.kind, failure.message.data());
  fail(failure.kind, "rank {}: {}", first_to_fail, failure.message.data());
}

void Communicator::on_root(FunctionRef<void()> action) const {
  together([&] {
    if (is_root()) action();
  });
}

void Communicator::sleep_until_all_arrive() const {
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(handle_, &barrier);
  for (int done = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
    if (done != 0) return;
  }
}

void Communicator::broadcast(std::string& text, int from) const {
  std::size_t size = text.size();
  broadcast(size, from);
  together([&] { text.resize(size); });
  for (std::size_t at = 0; at < size; at += kMostBytesInCall) {
    const auto count = static_cast<int>(std::min(kMostBytesInCall, size - at));
    MPI_Bcast(text.data() + at, count, MPI_BYTE, from, handle_);
  }
}

bool Communicator::all_same(std::uint64_t value) const {
  std::array bits{value, ~value};
  MPI_Allreduce(MPI_IN_PLACE, bits.data(), 2, MPI_UINT64_T, MPI_BOR, handle_);
  return (bits[0] & bits[1]) == 0;
}

void Communicator::reduce_bytes(void* value, int bytes, MPI_User_function* combine) const {
  MPI_Datatype whole = MPI_DATATYPE_NULL;  // So that MPI cannot cut a value in two.
  MPI_Type_contiguous(bytes, MPI_BYTE, &whole);
  MPI_Type_commit(&whole);
  MPI_Op operation = MPI_OP_NULL;
  MPI_Op_create(combine, /*commute=*/1, &operation);
  MPI_Allreduce(MPI_IN_PLACE, value, 1, whole, operation, handle_);
  MPI_Op_free(&operation);
  MPI_Type_free(&whole);
}

}  // namespace tilelife::detail::mpi

void tilelife::mpi::fail_together(MPI_Comm communicator, const std::function<void()>& action) {
  detail::mpi::Communicator(communicator).together(action);
}
