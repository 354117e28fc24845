#include <iostream>
#include <sstream>
#include <tilelife/mpi.hpp>

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SINGLE, &provided);
  try {
    static_cast<void>(tilelife::mpi::Universe::load(MPI_COMM_WORLD, "/"));
    return 1;
  } catch (const tilelife::Error&) {  // Its type must be known outside both shared libraries.
    std::istringstream in("010\n001\n111\n000\n");
    auto life = tilelife::mpi::Universe::load(MPI_COMM_WORLD, in);
    const tilelife::mpi::Universe large(MPI_COMM_WORLD, tilelife::Pattern::soup(4096, 4096, 0.5),
                                        tilelife::Options().set_threads(2));
    if (provided == MPI_THREAD_SINGLE && large.threads() != 1) return 1;
    life.step();
    std::stringstream out;
    life.save(out, tilelife::FileOptions().set_format(tilelife::Format::text));
    for (std::string row; out >> row;) std::cout << row << std::flush;
  }
  MPI_Finalize();
}
