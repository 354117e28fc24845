#pragma once

// What the commands of tilelife-mpi share. They run on every rank, over MPI_COMM_WORLD.

#include <functional>

#include "cli/options/command.hpp"
#include "tilelife/mpi.hpp"

namespace tilelife::cli {

int own_rank();
int rank_count();

/// Collective. The greatest of the ranks' values.
int greatest_of_ranks(int value);

/// Collective. Rank 0 acts, and its failure is that of all.
void on_first_rank(const std::function<void()>& action);

/// A count from 1 that fits in an int.
unsigned parse_small_count(std::string_view text);

OptionGroup split_option_group();
mpi::SplitOptions read_split_options(const Arguments& arguments);

Command mpi_run_command();
Command mpi_bench_command();

}  // namespace tilelife::cli
