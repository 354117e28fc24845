tilelife_add_tests(gpu engine_test.cpp)
if(TILELIFE_BUILD_PROGRAM)
  target_sources(gpu_tests PRIVATE program_test.cpp)
  target_compile_definitions(gpu_tests PRIVATE TILELIFE_PROGRAM="$<TARGET_FILE:tilelife_program>")
  add_dependencies(gpu_tests tilelife_program)
endif()

add_executable(print_gpu_kernel EXCLUDE_FROM_ALL sm90/print_kernel.cpp)
target_link_libraries(print_gpu_kernel PRIVATE tilelife_objects)

# PoCL's compiler leaks, partly from libraries that are unloaded before they could be suppressed.
set_property(TEST gpu PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0)

# In a process of its own, because the other tests fork, and a driver has threads and signal handlers.
if(TILELIFE_BUILD_PYTHON)
  add_test(NAME gpu.python
    COMMAND Python::Interpreter -B -m pytest "${CMAKE_CURRENT_SOURCE_DIR}/python_test.py")
  set_property(TEST gpu.python PROPERTY ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
