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
