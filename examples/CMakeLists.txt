# The examples see the library as a user does, and the tests run them.
set(CMAKE_CXX_STANDARD 17)

add_executable(verify_kernel verify_kernel.cpp)
target_link_libraries(verify_kernel PRIVATE tilelife::tilelife)
add_test(NAME example.verify_kernel COMMAND verify_kernel)

if(TILELIFE_BUILD_PROGRAM)
  add_library(life_step MODULE life_step.cpp)
  set_target_properties(life_step PROPERTIES CXX_VISIBILITY_PRESET default)
  add_test(NAME example.life_step COMMAND tilelife_program verify --lib $<TARGET_FILE:life_step>)
endif()

find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(TILELIFE_BUILD_PROGRAM AND TILELIFE_BUILD_GPU AND OPENCL_LOADER AND NOT TILELIFE_SANITIZE)
  add_library(life_opencl MODULE life_opencl.c)
  set_target_properties(life_opencl PROPERTIES C_VISIBILITY_PRESET default)
  target_include_directories(life_opencl SYSTEM PRIVATE ${opencl_bindings_INCLUDE_DIRS})
  target_link_libraries(life_opencl PRIVATE "${OPENCL_LOADER}")
  add_test(NAME example.life_opencl COMMAND tilelife_program verify --lib $<TARGET_FILE:life_opencl>
    --threads 1 --max-size 130x40 -g 7 --timeout 120)
  set_tests_properties(example.life_opencl PROPERTIES SKIP_REGULAR_EXPRESSION "cannot find a device")
endif()

add_executable(coupled_heat coupled_heat.cpp)
target_link_libraries(coupled_heat PRIVATE tilelife::tilelife)
add_test(NAME example.coupled_heat COMMAND bash -ec
  [[a=$("$0" reference); b=$("$0"); echo "$b" | grep 'time 200: [1-9]'; test "$a" = "$b"]]
  $<TARGET_FILE:coupled_heat>)

add_executable(run_file run_file.c)
target_link_libraries(run_file PRIVATE tilelife::tilelife)
add_test(NAME example.run_file COMMAND run_file "${CMAKE_CURRENT_SOURCE_DIR}/acorn.rle" 5206)
set_tests_properties(example.run_file PROPERTIES
  PASS_REGULAR_EXPRESSION "^633 cells at generation 5206\n$")

if(TILELIFE_BUILD_FORTRAN)
  add_executable(ghost_blocks ghost_blocks.f90)
  target_link_libraries(ghost_blocks PRIVATE tilelife::fortran)
  add_test(NAME example.ghost_blocks COMMAND ghost_blocks)
endif()

if(TILELIFE_BUILD_PYTHON)
  add_test(NAME example.ash_density
    COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/ash_density.py")
  set_tests_properties(example.ash_density PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
    PASS_REGULAR_EXPRESSION "50% settles to (2\\.[789]|3\\.0)%")
  if(NOT TILELIFE_SANITIZE)  # It takes 10^11 noisy updates.
    add_test(NAME example.asynchronous_life
      COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/asynchronous_life.py")
    set_tests_properties(example.asynchronous_life PROPERTIES
      ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
      PASS_REGULAR_EXPRESSION "transition is near 0\\.9(0[5-9]|1[0-4])")
  endif()
endif()
