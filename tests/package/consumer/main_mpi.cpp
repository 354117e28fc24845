#include <iostream>
#include <sstream>
#include <tilelife/mpi.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    static_cast<void>(tilelife::mpi::Universe::load(MPI_COMM_WORLD, "/"));
    return 1;
  } catch (const tilelife::Error&) {  // Its type must be known outside both shared libraries.
    std::istringstream in("010\n001\n111\n000\n");
    auto life = tilelife::mpi::Universe::load(MPI_COMM_WORLD, in);
    life.step();
    std::stringstream out;
    life.save(out, tilelife::FileOptions().set_format(tilelife::Format::text));
    for (std::string row; out >> row;) std::cout << row << std::flush;
  }
  MPI_Finalize();
}
