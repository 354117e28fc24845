# Gives a release's folder of examples, which EXAMPLES names, an installed tilelife to build on.
cmake_minimum_required(VERSION 3.22)
project(released_examples C CXX Fortran)

find_package(tilelife REQUIRED COMPONENTS fortran)
find_package(Python REQUIRED)
find_program(program tilelife REQUIRED)
add_executable(tilelife_program IMPORTED)
set_property(TARGET tilelife_program PROPERTY IMPORTED_LOCATION "${program}")
foreach(part PROGRAM FORTRAN PYTHON)
  set(TILELIFE_BUILD_${part} ON)
endforeach()

enable_testing()
add_subdirectory("${EXAMPLES}" examples)
