find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_subdirectory(support)

# One program and one CTest entry for each layer.
function(tilelife_add_tests layer)
  add_executable(${layer}_tests ${ARGN})
  target_link_libraries(${layer}_tests PRIVATE test_support tilelife_objects)
  add_test(NAME ${layer} COMMAND ${layer}_tests --gtest_brief=1)
endfunction()

foreach(layer core kernel parallel engine io analysis)
  add_subdirectory(${layer})
endforeach()
if(TILELIFE_BUILD_PROGRAM)
  add_subdirectory(cli)
endif()
if(TILELIFE_BUILD_MPI)
  add_subdirectory(mpi)
endif()
if(TILELIFE_BUILD_PROGRAM AND NOT TILELIFE_SANITIZE)
  add_test(NAME package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/install_test.sh"
                                "${PROJECT_BINARY_DIR}" "${CMAKE_CXX_COMPILER}")
endif()
