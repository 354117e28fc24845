add_library(tilelife_mpi_objects OBJECT
  bench.cpp
  checkpoint.cpp
  communicator.cpp
  halo_exchange.cpp
  load_and_save.cpp
  local_board.cpp
  node_share.cpp
  partition.cpp
  pbm_file.cpp
  shared_file.cpp
  split_board.cpp
  split_options.cpp
  through_root.cpp
  universe.cpp
)
target_link_libraries(tilelife_mpi_objects PUBLIC tilelife_objects MPI::MPI_CXX)

add_library(tilelife_mpi $<TARGET_OBJECTS:tilelife_mpi_objects>)
target_link_libraries(tilelife_mpi PUBLIC tilelife::tilelife MPI::MPI_CXX)
if(BUILD_SHARED_LIBS)
  # The engine's insides are no part of the core's ABI, so this library takes a hidden copy of what
  # it needs of them.
  add_library(tilelife_insides STATIC $<TARGET_OBJECTS:tilelife_objects>)
  target_link_libraries(tilelife_insides PRIVATE tilelife_objects)
  target_link_libraries(tilelife_mpi PRIVATE tilelife_insides)
  target_link_options(tilelife_mpi PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
endif()
tilelife_add_component(mpi PUBLIC_PACKAGES "MPI 3.0 COMPONENTS CXX")
tilelife_install_pkg_config(tilelife-mpi "tilelife over MPI ranks; compile with mpicxx"
  REQUIRES tilelife LIBS -ltilelife_mpi)

if(TILELIFE_BUILD_PROGRAM)
  add_library(tilelife_mpi_commands OBJECT
    program/bench.cpp
    program/commands.cpp
    program/job.cpp
    program/run.cpp
  )
  target_link_libraries(tilelife_mpi_commands PUBLIC tilelife::mpi PRIVATE tilelife_cli)
  tilelife_add_program(tilelife_mpi_program tilelife-mpi program tilelife_mpi_commands)
endif()
