find_package(benchmark REQUIRED)

add_executable(tilelife_benchmarks
  arrays.cpp engines.cpp files.cpp kernels.cpp main.cpp periods.cpp rules.cpp prediction.cpp scaling.cpp time_loop.cpp)
target_link_libraries(tilelife_benchmarks PRIVATE tilelife_objects benchmark::benchmark)

# For running the programs that the benchmarks compare with.
target_sources(tilelife_benchmarks PRIVATE ../tests/support/process.cpp ../tests/support/temp_dir.cpp)
target_include_directories(tilelife_benchmarks PRIVATE ../tests)

if(TILELIFE_BUILD_MPI)
  add_executable(tilelife_mpi_exchange mpi_exchange.cpp)
  target_link_libraries(tilelife_mpi_exchange PRIVATE tilelife_objects tilelife_mpi_objects)
endif()
