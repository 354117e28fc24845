# The routes that compile the library again are in source_test.sh, which ./dev test --all runs.

# Never built. They give clang-tidy the consumers' flags.
add_library(consumers OBJECT EXCLUDE_FROM_ALL consumer/main.c consumer/main.cpp)
target_link_libraries(consumers PRIVATE tilelife::tilelife)
if(TILELIFE_BUILD_MPI)
  add_library(mpi_consumer OBJECT EXCLUDE_FROM_ALL consumer/main_mpi.cpp)
  target_link_libraries(mpi_consumer PRIVATE tilelife::mpi)
endif()

set(compilers "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" FC=)
if(TILELIFE_BUILD_FORTRAN)
  list(APPEND compilers "FC=${CMAKE_Fortran_COMPILER}")
endif()

add_test(NAME package.install
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(package.install PROPERTIES ENVIRONMENT "${compilers}" RESOURCE_LOCK install)

if(TILELIFE_BUILD_FORTRAN AND TILELIFE_BUILD_PYTHON)
  add_test(NAME docs COMMAND Python::Interpreter -B -m pytest "${PROJECT_SOURCE_DIR}/tests/docs")
  set_tests_properties(docs PROPERTIES
    ENVIRONMENT "${compilers};${mpi_environment};TILELIFE_BUILD=${PROJECT_BINARY_DIR}"
    RESOURCE_LOCK install COST 2)
endif()
