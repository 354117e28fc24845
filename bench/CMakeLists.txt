find_package(benchmark REQUIRED)

add_executable(tilelife_benchmarks arrays.cpp engines.cpp kernels.cpp main.cpp periods.cpp)
target_link_libraries(tilelife_benchmarks PRIVATE tilelife_objects benchmark::benchmark)
