cmake_minimum_required(VERSION 3.22)
project(tilelife
  VERSION 0.3.0
  DESCRIPTION "Conway's Game of Life, exact and as fast as the processor allows"
  LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Parts.cmake)
include(cmake/Install.cmake)
include(cmake/Program.cmake)

set(TILELIFE_SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})  # The ABI may change.

# Until 2.34, glibc kept threads and dlopen in libraries of their own.
set(TILELIFE_SYSTEM_LIBRARIES pthread ${CMAKE_DL_LIBS})

# What a C or Fortran compiler does not link by itself.
set(TILELIFE_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER TILELIFE_CXX_RUNTIME INCLUDE REGEX "^((std)?c\\+\\+|m)$")

tilelife_require_packages("TBB 2021" "hwy 1.0.3" "fmt 9" ZLIB "nlohmann_json 3")
tilelife_part(PROGRAM "the tilelife command" PACKAGES "CLI11 2" PNG "GIF 5")
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
tilelife_part(HWLOC "moving pages to NUMA nodes" PACKAGES hwloc)
tilelife_part(GPU "the gpu engine" PACKAGES opencl_bindings)
set(MPI_CXX_SKIP_MPICXX ON)  # MPI's own C++ bindings are obsolete.
tilelife_part(MPI "tilelife::mpi and tilelife-mpi" PACKAGES "MPI 3.0 COMPONENTS CXX")
tilelife_part(FORTRAN "the Fortran module" LANGUAGE Fortran)
tilelife_python_part()

add_subdirectory(src)
if(TILELIFE_BUILD_FORTRAN)
  add_subdirectory(src/fortran)
endif()
if(TILELIFE_BUILD_PYTHON)
  add_subdirectory(src/python)
endif()
if(TILELIFE_BUILD_PROGRAM)
  add_subdirectory(src/render)
  add_subdirectory(src/cli)
endif()
if(TILELIFE_BUILD_MPI)
  add_subdirectory(src/mpi)
endif()
if(TILELIFE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
if(TILELIFE_BUILD_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(TILELIFE_BUILD_TESTS OR TILELIFE_BUILD_FUZZER)
  add_subdirectory(tests/fuzz)
endif()
if(TILELIFE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
