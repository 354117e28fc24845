#include <chrono>
#include <iostream>
#include <thread>

#include "cli/mpi/job.hpp"
#include "cli/terminal/console.hpp"
#include "platform/program/signals.hpp"

namespace tilelife::cli {
namespace {

/// While it exists, the standard streams take everything and show nothing.
class Silence : private std::streambuf {
 public:
  Silence() : out_(std::cout.rdbuf(this)), err_(std::cerr.rdbuf(this)) {}
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() override {
    std::cout.rdbuf(out_);
    std::cerr.rdbuf(err_);
  }

 private:
  int_type overflow(int_type character) override { return traits_type::not_eof(character); }

  std::streambuf* out_;
  std::streambuf* err_;
};

/// Waits for all ranks to end their commands, and returns the lowest that failed, or the rank
/// count. Nothing if this rank has failed alone, so that the others will never come.
std::optional<int> meet_at_end(MPI_Comm meeting, bool failed) {
  using namespace std::chrono_literals;
  static int lowest = failed ? own_rank() : rank_count();  // It may outlive this call.
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, meeting, &request);
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  for (int done = 0;; std::this_thread::sleep_for(1ms)) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return lowest;
    if (failed && std::chrono::steady_clock::now() > deadline) return std::nullopt;
  }
}

int run_job(MPI_Comm meeting, int argc, char** argv) {
  int status = kSuccess;
  try {
    std::optional<Silence> silence;
    if (own_rank() != 0) {
      silence.emplace();
      set_quiet();  // The progress line does not go through the streams.
    }
    status = dispatch(this_program(), argc, argv);
  } catch (...) {
    const std::optional<int> speaker = meet_at_end(meeting, true);
    if (!speaker) MPI_Abort(MPI_COMM_WORLD, report_exception());
    return greatest_of_ranks(speaker == own_rank() ? report_exception() : kSuccess);
  }
  meet_at_end(meeting, false);
  return greatest_of_ranks(status);
}

}  // namespace
}  // namespace tilelife::cli

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);  // Otherwise a failed read looks like the end of the input.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED && tilelife::cli::own_rank() == 0) {
    tilelife::cli::warn("this MPI lacks MPI_THREAD_FUNNELED, so each rank steps on one thread");
  }
  tilelife::cli::install_signal_handlers();
  MPI_Comm meeting = MPI_COMM_NULL;  // Its own, so that no other collective call can match.
  MPI_Comm_dup(MPI_COMM_WORLD, &meeting);
  const int status = tilelife::cli::run_job(meeting, argc, argv);
  MPI_Comm_free(&meeting);
  MPI_Finalize();
  return status;
}
