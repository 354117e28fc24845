#include "cli/mpi/job.hpp"

#include <limits>

#include "cli/options/values.hpp"

namespace tilelife::cli {

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

int greatest_of_ranks(int value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

void on_first_rank(const std::function<void()>& action) {
  mpi::fail_together(MPI_COMM_WORLD, [&] {
    if (own_rank() == 0) action();
  });
}

unsigned parse_small_count(std::string_view text) {
  return static_cast<unsigned>(parse_positive(text, std::numeric_limits<int>::max()));
}

OptionGroup split_option_group() {
  return {
      "Ranks (changes the speed, never the result)",
      {{"--rank-columns", "N", "The ranks side by side. Default: 1, so each has a band of rows"},
       {"--halo-depth", "K", "Exchange halos K cells deep, once in K generations"}}};
}

mpi::SplitOptions read_split_options(const Arguments& arguments) {
  return mpi::SplitOptions()
      .set_rank_columns(arguments.get("--rank-columns", parse_small_count).value_or(0))
      .set_halo_depth(arguments.get("--halo-depth", parse_small_count).value_or(0));
}

}  // namespace tilelife::cli
