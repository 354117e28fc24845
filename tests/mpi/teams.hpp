#pragma once

// Every test runs on all seven ranks. A rank that left a test early would leave the others waiting,
// so they use EXPECT and never ASSERT.

#include <functional>
#include <string>

#include "tilelife/mpi.hpp"

namespace tilelife::test {

int rank_in(MPI_Comm ranks = MPI_COMM_WORLD);
int size_of(MPI_Comm ranks = MPI_COMM_WORLD);

/// Calls `test` on a team of each size from 1 to 7, two teams at a time.
void on_each_team(const std::function<void(MPI_Comm team)>& test);

/// A path that is the same on all ranks, in a folder that lasts for the whole run.
std::string shared_path(const std::string& name);

/// Rank 0 acts while the others wait.
void on_rank_0(const std::function<void()>& action);

}  // namespace tilelife::test
