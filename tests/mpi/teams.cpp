#include "mpi/teams.hpp"

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

#include <iostream>

#include "mpi/communicator.hpp"
#include "support/temp_dir.hpp"

namespace tilelife::test {
namespace {

constexpr int kRanks = 7;
std::string shared_folder;

}  // namespace

int rank_in(MPI_Comm ranks) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  return rank;
}

int size_of(MPI_Comm ranks) {
  int size = 0;
  MPI_Comm_size(ranks, &size);
  return size;
}

void on_each_team(const std::function<void(MPI_Comm team)>& test) {
  for (int first_team = 0; 2 * first_team < kRanks; ++first_team) {
    MPI_Comm team = MPI_COMM_NULL;
    // Backwards, so that a team's ranks are not those of the world.
    MPI_Comm_split(MPI_COMM_WORLD, rank_in() < first_team ? 0 : 1, -rank_in(), &team);
    SCOPED_TRACE(testing::Message() << "rank " << rank_in(team) << " of " << size_of(team));
    test(team);
    MPI_Comm_free(&team);
  }
}

std::string shared_path(const std::string& name) { return shared_folder + '/' + name; }

void on_rank_0(const std::function<void()>& action) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank_in() == 0) action();
  MPI_Barrier(MPI_COMM_WORLD);
}

}  // namespace tilelife::test

int main(int argc, char** argv) {
  using namespace tilelife::test;
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  testing::InitGoogleTest(&argc, argv);
  int status = 1;
  if (size_of() == kRanks) {
    const tbb::global_control oversubscribe(tbb::global_control::max_allowed_parallelism, 4);
    const TempDir folder;
    shared_folder = folder.path();
    tilelife::detail::mpi::Communicator(MPI_COMM_WORLD).broadcast(shared_folder);
    status = RUN_ALL_TESTS();
    MPI_Barrier(MPI_COMM_WORLD);
  } else {
    std::cerr << "run these tests on " << kRanks << " ranks\n";
  }
  MPI_Finalize();
  return status;
}
