cmake_minimum_required(VERSION 3.22)
project(tilelife
  VERSION 0.1.0
  DESCRIPTION "Conway's Game of Life, exact and as fast as the processor allows"
  LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/Options.cmake)

add_subdirectory(src)
if(TILELIFE_BUILD_PROGRAM)
  add_subdirectory(src/cli)
endif()
if(TILELIFE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(TILELIFE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
include(cmake/Install.cmake)
