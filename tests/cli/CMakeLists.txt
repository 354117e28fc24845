tilelife_add_tests(cli bench_test.cpp checkpoint_test.cpp file_limits_test.cpp
  golly_collection_test.cpp known_results_test.cpp openmp_test.cpp perturbation_test.cpp programs_test.cpp
  render_test.cpp states_test.cpp study_test.cpp
  terminal_test.cpp usage_test.cpp verify_test.cpp)
target_compile_definitions(cli_tests PRIVATE
  TILELIFE_PROGRAM="$<TARGET_FILE:tilelife_program>"
  TILELIFE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
  TILELIFE_EXAMPLE_LIBRARY="$<TARGET_FILE:life_step>")
target_link_libraries(cli_tests PRIVATE PNG::PNG GIF::GIF nlohmann_json::nlohmann_json)
add_dependencies(cli_tests tilelife_program life_step)

find_package(OpenMP COMPONENTS CXX)
set(openmp_library "")
if(OpenMP_CXX_FOUND)
  add_library(openmp_kernels MODULE openmp_kernels.cpp)
  set_target_properties(openmp_kernels PROPERTIES CXX_VISIBILITY_PRESET default)
  target_link_libraries(openmp_kernels PRIVATE OpenMP::OpenMP_CXX)
  add_dependencies(cli_tests openmp_kernels)
  set(openmp_library "$<TARGET_FILE:openmp_kernels>")
endif()
target_compile_definitions(cli_tests PRIVATE TILELIFE_OPENMP_KERNELS="${openmp_library}")

add_test(NAME cli.run_only COMMAND tilelife-run run "${PROJECT_SOURCE_DIR}/examples/acorn.rle" -g 5206 --json)
set_property(TEST cli.run_only PROPERTY PASS_REGULAR_EXPRESSION "\"population\":633,")

set_property(TEST cli PROPERTY COST 2)
