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
