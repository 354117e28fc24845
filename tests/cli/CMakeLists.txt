tilelife_add_tests(cli bench_test.cpp checkpoint_test.cpp file_limits_test.cpp
  known_results_test.cpp perturbation_test.cpp render_test.cpp study_test.cpp terminal_test.cpp
  usage_test.cpp verify_test.cpp)
target_compile_definitions(cli_tests PRIVATE
  TILELIFE_PROGRAM="$<TARGET_FILE:tilelife_program>"
  TILELIFE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
  TILELIFE_EXAMPLE_LIBRARY="$<TARGET_FILE:life_step>")
target_link_libraries(cli_tests PRIVATE PNG::PNG GIF::GIF)
add_dependencies(cli_tests tilelife_program life_step)
